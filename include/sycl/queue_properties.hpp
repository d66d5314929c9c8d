// The properties of a queue.
#pragma once

#include <sycl/property_list.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1
#define SYCL_EXT_INTEL_QUEUE_IMMEDIATE_COMMAND_LIST 1

namespace sycl {

class queue;

#define SPOKE_QUEUE_PROPERTY(space, name)                                                          \
  namespace space {                                                                                \
  struct name {};                                                                                  \
  }                                                                                                \
  template <> struct is_property<space::name> : std::true_type {};                                 \
  template <> struct is_property_of<space::name, queue> : std::true_type {};

SPOKE_QUEUE_PROPERTY(property::queue, enable_profiling)
SPOKE_QUEUE_PROPERTY(property::queue, in_order)
SPOKE_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_low)
SPOKE_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_normal)
SPOKE_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_high)
// Changes nothing, since an event that the program drops costs no driver call.
SPOKE_QUEUE_PROPERTY(ext::oneapi::property::queue, discard_events)
// Hints for Level Zero. Every queue here hands a command to its driver as soon as it can.
SPOKE_QUEUE_PROPERTY(ext::intel::property::queue, immediate_command_list)
SPOKE_QUEUE_PROPERTY(ext::intel::property::queue, no_immediate_command_list)
#undef SPOKE_QUEUE_PROPERTY

} // namespace sycl
