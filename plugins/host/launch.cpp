#include "launch.hpp"

#include "common/entry.hpp"
#include "device.hpp"
#include "sanitizer/findings.hpp"
#include "sanitizer/sanitizer.hpp"
#include "thread_pool.hpp"

#include <spoke/divide_up.hpp>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <span>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace spoke::host {
namespace {

using sizes = std::uint64_t[3];

/// Saturates, so that an absurd shape fails its limit instead of wrapping under it.
std::uint64_t product(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  std::uint64_t result = 0;
  if (__builtin_mul_overflow(x, y, &result) || __builtin_mul_overflow(result, z, &result))
    return UINT64_MAX;
  return result;
}

/// The work-items that a variant divides into packs, along each axis.
std::array<std::uint64_t, 3> rows_of(const sizes &items, const host_abi::variant &variant) {
  if (!(variant.requirements & host_abi::spanning_packs)) return std::to_array(items);
  return {product(items[0], items[1], items[2]), 1, 1};
}

std::string describe(const host_abi::kernel &kernel) {
  return std::string("kernel '") + kernel.display_name + "'";
}

void set_work_groups(const host_abi::kernel &kernel, const sizes &asked, host_abi::launch &shape) {
  std::ranges::copy(asked, shape.local);
  if (asked[0] == 0) {
    shape.local[0] = std::min<std::uint64_t>(shape.global[0], 256);
    while (shape.global[0] % shape.local[0] != 0) --shape.local[0];
    shape.local[1] = shape.local[2] = 1;
  }
  for (int axis = 0; axis < 3; ++axis) shape.groups[axis] = shape.global[axis] / shape.local[axis];

  const std::uint64_t items = product(shape.local[0], shape.local[1], shape.local[2]);
  if (items > max_work_group_size)
    throw plugin::error(PI_ERROR_LAUNCH_SHAPE,
                        describe(kernel) + " has work-groups of " + std::to_string(items) +
                            " items; the host allows " + std::to_string(max_work_group_size));
  shape.scratch_bytes = host_abi::scratch_slots(items) * kernel.scratch_slot_bytes;
}

/// `block` is the work-group, or the whole range of a kernel that has none.
bool suits(const host_abi::variant &variant, const host_abi::launch &shape, const sizes &block) {
  const device &processor = device::instance();
  std::uint32_t met = processor.instruction_sets() | host_abi::spanning_packs | host_abi::few_calls;
  if (std::ranges::max(shape.offset) == 0 &&
      std::ranges::max(shape.global) <= host_abi::max_small_extent)
    met |= host_abi::small_ids;
  if (block[0] % variant.lanes == 0 || (block[1] == 1 && block[2] == 1))
    met |= host_abi::aligned_rows;
  if (variant.requirements & ~met) return false;

  constexpr std::uint64_t fewest_useful_lanes = 3;
  return variant.lanes == 1 ||
         (rows_of(block, variant)[0] >= fewest_useful_lanes && !processor.checks_barriers());
}

/// A thread that waits may run kernels, and its own traps, rounding and denormal modes must not
/// leak in.
class default_arithmetic {
#ifdef __x86_64__
public:
  default_arithmetic() {
    if (differs()) _mm_setcsr(standard);
  }
  default_arithmetic(const default_arithmetic &) = delete;
  default_arithmetic &operator=(const default_arithmetic &) = delete;
  ~default_arithmetic() {
    if (differs()) _mm_setcsr(before_);
  }

private:
  static constexpr unsigned standard = _MM_MASK_MASK;
  bool differs() const { return (before_ & ~_MM_EXCEPT_MASK) != standard; }
  const unsigned before_ = _mm_getcsr();
  const plugin::x87_traps_masked x87_;
#else
  const plugin::float_traps_masked traps_;
#endif
};

class kernel_loop final : public thread_pool::loop {
public:
  kernel_loop(const launch_plan &plan, const void *arguments)
      : plan_(plan), arguments_(arguments) {}

  void run(std::uint64_t begin, std::uint64_t end, workspace &memory) noexcept override {
    if (has_stopped()) return;
    try {
      if (plan_.kernel->kind == PI_KERNEL_ND_RANGE &&
          (device::instance().checks_barriers() || plan_.kernel->sanitizer))
        run_checked(begin, end, memory);
      else
        call(begin, end, memory);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void throw_if_failed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  bool has_stopped() const {
    return failed_.load(std::memory_order_relaxed) || trapped_.load(std::memory_order_relaxed);
  }

  std::uint32_t call(std::uint64_t begin, std::uint64_t end, workspace &memory) {
    const host_abi::launch &shape = plan_.shape;
    const bool exact = plan_.kernel->sanitized;
    const std::size_t margin = exact ? 0 : host_abi::margin_bytes;
    const auto within_margins = [&](reusable_block &block, std::size_t bytes) {
      return static_cast<std::byte *>(block.get(bytes + 2 * margin, exact)) + margin;
    };
    void *const local = within_margins(memory.local_memory, shape.local_bytes);
    void *const scratch = within_margins(memory.group_scratch, shape.scratch_bytes);
    void *const own = memory.private_memory.get(shape.private_bytes, exact);
    if (plan_.kernel->sanitizer) sanitized_launch::use_memory(local, scratch, own);
    const std::uint32_t outcome =
        plan_.variant->run(arguments_, &shape, local, scratch, own, begin, end);
#ifdef __x86_64__
    _mm_sfence();
#endif
    // The kernel has put the failure into its print buffer, where the runtime finds it.
    if (outcome & host_abi::trapped) trapped_.store(true, std::memory_order_relaxed);
    return outcome;
  }

  void run_checked(std::uint64_t begin, std::uint64_t end, workspace &memory) {
    // An item that has trapped misses its barriers with good reason.
    for (std::uint64_t group = begin; group < end && !has_stopped(); ++group)
      if (call(group, group + 1, memory) == host_abi::partial_barrier) {
        note_finding();
        throw plugin::error(
            PI_ERROR_KERNEL_FAULT,
            "SPOKE_CHECK: in " + describe(*plan_.kernel) + ", only part of work-group " +
                std::to_string(host_abi::group_order(plan_.shape, true, group).linear_id()) +
                " reached a barrier or group function");
      }
  }

  const launch_plan &plan_;
  const void *arguments_;
  std::atomic<bool> failed_{false}, trapped_{false};
  std::exception_ptr failure_;
};

/// A launch is taken to last as long as the last one of that kernel and size did.
void share_out(kernel_loop &body, const launch_plan &plan, workspace &memory) {
  constexpr std::chrono::microseconds brief{30};
  const workspace::launch_key key{reinterpret_cast<std::uintptr_t>(plan.variant), plan.units};
  auto &remembered = memory.brief_launches[(key.first + key.second) % memory.brief_launches.size()];
  const grain pieces = remembered == key                                  ? grain::whole_shares
                       : plan.variant->requirements & host_abi::few_calls ? grain::coarse
                                                                          : grain::fine;
  const auto start = std::chrono::steady_clock::now();
  memory.pool->run_loop(body, plan.units, pieces, memory);
  if (std::chrono::steady_clock::now() - start < brief)
    remembered = key;
  else if (remembered == key)
    remembered = {};
}

} // namespace

launch_plan plan_launch(const host_abi::kernel &kernel, const pi_launch &launch) {
  launch_plan plan{.kernel = &kernel, .variant = kernel.variants, .shape = {}, .units = 1};
  host_abi::launch &shape = plan.shape;
  std::ranges::copy(launch.geometry.global, shape.global);
  std::ranges::copy(launch.geometry.offset, shape.offset);
  shape.local_bytes = launch.local_bytes;
  shape.streaming_bytes = device::instance().streaming_bytes();
  const std::uint64_t local_limit = device::instance().info().local_memory_bytes;
  if (shape.local_bytes > local_limit)
    throw plugin::error(PI_ERROR_OUT_OF_MEMORY,
                        describe(kernel) + " needs " + std::to_string(shape.local_bytes) +
                            " bytes of local memory; the host has " + std::to_string(local_limit));

  const bool grouped = kernel.kind == PI_KERNEL_ND_RANGE;
  if (grouped) set_work_groups(kernel, launch.geometry.local, shape);
  const sizes &block = grouped ? shape.local : shape.global;
  while (!suits(*plan.variant, shape, block)) ++plan.variant;

  const auto rows = rows_of(block, *plan.variant);
  const std::uint64_t packs = product(divide_up(rows[0], plan.variant->lanes), rows[1], rows[2]);
  plan.units = grouped ? product(shape.groups[0], shape.groups[1], shape.groups[2]) : packs;
  shape.private_bytes = plan.variant->thread_bytes + packs * plan.variant->pack_bytes;
  return plan;
}

std::string name_of(const host_abi::variant &variant) {
  const std::string set = variant.requirements & host_abi::avx512 ? "avx512"
                          : variant.requirements & host_abi::avx2 ? "avx2"
                                                                  : "baseline";
  return set + (variant.lanes == 1 ? " scalar" : " x" + std::to_string(variant.lanes));
}

void run_launch(const launch_plan &plan, const std::byte *arguments, workspace &memory,
                threads runners) {
  const std::size_t bytes = plan.kernel->argument_bytes;
  const std::size_t alignment = plan.kernel->argument_alignment;
  void *aligned = const_cast<std::byte *>(arguments);
  if (reinterpret_cast<std::uintptr_t>(arguments) % alignment != 0) {
    std::size_t room = bytes + alignment;
    aligned = memory.arguments.get(room, false);
    std::memcpy(std::align(alignment, bytes, aligned, room), arguments, bytes);
  }

  [[maybe_unused]] const default_arithmetic modes;
  kernel_loop body(plan, aligned);
  if (plan.kernel->sanitizer) {
    const sanitized_launch checked(*plan.kernel, plan.shape);
    body.run(0, plan.units, memory);
  } else if (runners == threads::this_one || plan.units == 1) {
    body.run(0, plan.units, memory);
  } else {
    share_out(body, plan, memory);
  }
  body.throw_if_failed();
}

void repeated_launch::run(const std::byte *arguments, workspace &memory) {
  constexpr std::chrono::microseconds brief_alone{2}, brief_with_helpers{4};
  constexpr unsigned runs_between_trials = 64;

  const auto start = std::chrono::steady_clock::now();
  run_launch(plan_, arguments, memory, runners_);
  const auto taken = std::chrono::steady_clock::now() - start;

  if (runners_ == threads::this_one) {
    if (taken <= brief_alone) return;
    runners_ = threads::all_idle;
    runs_before_trial_ = runs_between_trials;
  } else if (runs_before_trial_ != 0) {
    --runs_before_trial_;
  } else if (taken <= brief_with_helpers) {
    runners_ = threads::this_one;
  }
}

} // namespace spoke::host
