// The shape of an information descriptor.
#pragma once

#include <sycl/detail/config.hpp>

/// Declares the descriptor `name`, whose `query` takes the parameters that follow. The library
/// exports one plain function for each, which every compiler names alike.
#define SPOKE_DESCRIPTOR(name, type, ...)                                                          \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
    SPOKE_API static return_type query(__VA_ARGS__);                                               \
  };
