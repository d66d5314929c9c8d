// The macros of the language, the backends and the extensions. Each header beside it includes it.
#pragma once

#include <sycl/feature_test.hpp>
