#include <sycl/queue.hpp>

SYCL_EXTERNAL int number() { return 2; }
