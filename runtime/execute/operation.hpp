// What a command does, with every address resolved.
#pragma once

#include <runtime/kernel/kernel_impl.hpp>
#include <runtime/support/small_vector.hpp>

#include <sycl/detail/host_function.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <variant>

namespace sycl::detail {

template <typename... Functions> struct overloaded : Functions... {
  using Functions::operator()...;
};
template <typename... Functions> overloaded(Functions...) -> overloaded<Functions...>;

class accessor_impl;
class segment;
class work_queue;
struct recorded_native_work;

namespace operation {

/// Only orders others.
struct nothing {};

struct launch {
  const device_kernel *kernel;
  pi_geometry geometry;
  std::uint64_t local_bytes = 0;
  std::size_t stream_bytes = 0; ///< of the print buffer, beyond its usual size
  std::uint64_t results = 0;    ///< as pi_launch has them
  small_vector<std::byte, 192> arguments = {};
  char *variant = nullptr; ///< as pi_launch has it; in the command's observation
};

struct native_argument {
  pi_argument_kind kind = PI_ARGUMENT_VALUE;
  std::vector<std::byte> value = {};
  const void *address = nullptr;
  const accessor_impl *accessor = nullptr; ///< gives `address` at submission
  std::size_t bytes = 0;
  bool is_set = false;
};

struct native_launch {
  pi_kernel kernel;
  std::uint32_t dimensions;
  pi_geometry geometry;
  std::vector<native_argument> arguments;
};

struct copy {
  small_vector<pi_copy, 1> parts;
};

struct fill {
  pi_memory_kind kind;
  small_vector<std::byte, 16> pattern;
  small_vector<std::span<std::byte>, 1> parts = {};
};

/// Advice, or a prefetch when there is none.
struct hint {
  const void *address;
  std::size_t bytes;
  std::optional<int> advice;
};

/// A buffer's place on the device, as interop_handle gives it.
struct lent_memory {
  const accessor_impl *accessor;
  void *address;
  std::size_t bytes;
};

/// The user's own code.
struct host_call {
  host_function_kind kind;
  std::unique_ptr<host_function> function;
  std::vector<lent_memory> memories = {};
  /// Where it was submitted, which a graph may not be replayed on. It is only compared.
  const work_queue *origin = nullptr;
  recorded_native_work *recorded = nullptr; ///< of a native command in a graph
};

/// The runtime's own work on the host. Whoever completes its last dependency runs it.
struct host_step {
  std::function<void()> run;
  bool is_long = false; ///< then it is left to a worker
};

struct wait_for_native {
  std::vector<pi_event> events;
};

/// Its graph keeps the segment until the command is complete.
struct replayed {
  segment *part;
};

using any = std::variant<nothing, launch, native_launch, copy, fill, hint, host_call, host_step,
                         wait_for_native, replayed>;

} // namespace operation
} // namespace sycl::detail
