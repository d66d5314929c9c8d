// The functions that spoke++ made of one kernel, and the ways to map a launch to one of them, as
// spoke/cuda_abi.hpp lays down.
#pragma once

#include "common/launch_needs.hpp"
#include "cuda/allocator.hpp"

#include <spoke/divisor.hpp>

#include <array>
#include <atomic>
#include <mutex>
#include <optional>

namespace spoke::cuda {

class kernel_function {
public:
  struct loaded {
    CUfunction handle;
    unsigned most_threads, registers;
  };

  /// `symbol` is the kernel's, and outlives this.
  kernel_function(CUmodule module, const std::string &symbol, std::string_view variant)
      : variant(variant), module_(module), symbol_(symbol) {}

  /// The first call loads it, which takes 10 to 20 µs. The module's context is current.
  const loaded &code() { return is_loaded_.load(std::memory_order_acquire) ? code_ : load(); }

  const std::string_view variant; ///< a literal; empty for the plain function
  std::atomic<bool> has_large_shared_memory = false;

private:
  const loaded &load();

  const CUmodule module_;
  const std::string &symbol_;
  std::mutex mutex_;
  std::atomic<bool> is_loaded_ = false;
  loaded code_{};
};

struct mapping {
  kernel_function *function;
  unsigned block[3];
  std::uint64_t blocks[3];
  bool is_regrouped; ///< its blocks are not the work-groups that were asked for

  std::uint64_t threads() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
  /// Whether its function's registers leave room for such a block. Asking loads the function.
  bool fits() const { return threads() <= function->code().most_threads; }
  bool operator==(const mapping &) const = default;
};

/// All give the same results. The first is likely to be the fastest, and alone is known to fit.
struct mappings {
  static constexpr std::size_t most = 5;

  void add(const mapping &map) { all.at(count++) = map; }
  bool operator==(const mappings &) const = default;

  std::array<mapping, most> all{};
  std::size_t count = 0;
};

class kernel_variants {
public:
  /// Loads only the plain function, which answers for the kernel.
  kernel_variants(CUmodule module, const std::string &symbol, const std::string &words);

  mappings map(const pi_launch &launch, pi_kernel_kind kind, device_context &home);

  kernel_function &plain() { return plain_; }

  std::vector<divisor> divisors;
  bool waits_for_predecessor = false;
  unsigned most_threads = 0, static_shared_bytes = 0, private_bytes = 0;

private:
  mapping regroup(mapping map, const pi_geometry &geometry, const pi_device_t &device) const;
  std::optional<mapping> coarsen(mapping map, pi_kernel_kind kind);
  mappings list_legal(mapping single, const pi_launch &launch, pi_kernel_kind kind,
                      device_context &home);

  kernel_function plain_;
  std::optional<kernel_function> usual_, deep_, distinct_, square_, coarse_;
  plugin::launch_needs needs_; ///< without a folded axis, `coarse_` is SYMBOL_x4
  bool ignores_groups_ = false;
  std::vector<pointer_argument> distinct_pointers_;
};

} // namespace spoke::cuda
