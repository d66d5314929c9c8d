// The functions that spoke++ made of one kernel, and the ways to map a launch to one of them, as
// spoke/cuda_abi.hpp lays down.
#pragma once

#include "common/launch_needs.hpp"
#include "cuda/allocator.hpp"

#include <spoke/divisor.hpp>

#include <array>
#include <atomic>
#include <optional>

namespace spoke::cuda {

struct kernel_function {
  /// The module's context is current.
  kernel_function(CUmodule module, const std::string &symbol, std::string_view variant);

  const std::string_view variant; ///< a literal; empty for the plain function
  CUfunction handle = nullptr;
  unsigned most_threads = 0;
  std::atomic<bool> has_large_shared_memory = false;
};

struct mapping {
  kernel_function *function;
  unsigned block[3];
  std::uint64_t blocks[3];
  bool is_regrouped; ///< its blocks are not the work-groups that were asked for

  std::uint64_t threads() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
  bool operator==(const mapping &) const = default;
};

/// All give the same results. The first is likely to be the fastest.
struct mappings {
  static constexpr std::size_t most = 5;

  void add(const mapping &map) { all.at(count++) = map; }
  bool operator==(const mappings &) const = default;

  std::array<mapping, most> all{};
  std::size_t count = 0;
};

class kernel_variants {
public:
  /// Loads them all. A load may wait for every running kernel, which a program expects only of a
  /// kernel's first launch.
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
  bool ignores_groups_ = false, is_coarse_heavy_ = false;
  std::vector<pointer_argument> distinct_pointers_;
};

} // namespace spoke::cuda
