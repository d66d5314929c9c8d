// Each target compiles this with a NAME and a NUMBER of its own.
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#ifdef HAS_NUMBER_ELSEWHERE
SYCL_EXTERNAL int number();
#define NUMBER number()
#endif

extern "C" int NAME() {
  sycl::queue queue;
  int *place = sycl::malloc_device<int>(1, queue), result = 0;
  queue.copy(place, &result, 1, queue.single_task([=] { *place = NUMBER; })).wait_and_throw();
  sycl::free(place, queue);
  return result;
}
