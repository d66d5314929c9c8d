#include "cuda/variants.hpp"

#include "cuda/objects.hpp"

#include <spoke/divide_up.hpp>

#include <algorithm>
#include <bit>
#include <sstream>

namespace spoke::cuda {
namespace {

constexpr unsigned items = gpu_abi::coarse_items;

unsigned attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  driver::get_function_attribute(&value, attribute, function);
  return value;
}

/// Neighbouring rows in one block share what a stencil reads.
constexpr std::uint64_t usual_row = 64, longest_row = 256;

mapping map_range(const std::uint64_t (&size)[3], unsigned most_threads, std::uint64_t row) {
  mapping map{};
  std::uint64_t threads = std::bit_floor(std::min(256U, most_threads));
  const std::uint64_t longest[3] = {size[1] * size[2] >= 4 ? row : threads, threads, 64};
  for (const int axis : {0, 1, 2}) {
    map.block[axis] = std::bit_ceil(std::min({size[axis], longest[axis], threads}));
    threads /= map.block[axis];
    map.blocks[axis] = divide_up(size[axis], map.block[axis]);
  }
  return map;
}

mapping map_groups(const pi_geometry &geometry) {
  mapping map{};
  for (const int axis : {0, 1, 2}) {
    const std::uint64_t local = std::max<std::uint64_t>(geometry.local[axis], 1);
    map.blocks[axis] = geometry.global[axis] / local;
    if (map.blocks[axis] > INT32_MAX)
      throw error(PI_ERROR_LAUNCH_SHAPE, "a dimension can have at most 2^31 - 1 work-groups");
    map.block[axis] = local;
  }
  return map;
}

} // namespace

const kernel_function::loaded &kernel_function::load() {
  const std::lock_guard lock(mutex_);
  if (is_loaded_) return code_;
  const std::string name = variant.empty() ? symbol_ : symbol_ + '_' + std::string(variant);
  driver::get_function(&code_.handle, module_, name.c_str());
  code_.most_threads = attribute_of(code_.handle, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  code_.registers = attribute_of(code_.handle, CU_FUNC_ATTRIBUTE_NUM_REGS);
  is_loaded_ = true;
  return code_;
}

kernel_variants::kernel_variants(CUmodule module, const std::string &symbol,
                                 const std::string &words)
    : plain_(module, symbol, "") {
  const kernel_function::loaded &plain = plain_.code();
  most_threads = plain.most_threads;
  static_shared_bytes = attribute_of(plain.handle, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  private_bytes = attribute_of(plain.handle, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);

  std::istringstream list(words);
  for (std::string word; list >> word;) {
    if (needs_.add(word)) continue;
    if (word == "waits") waits_for_predecessor = true;
    if (word == "ungrouped") ignores_groups_ = true;
    if (word.starts_with(divisor::prefix)) divisors.push_back(divisor::from_word(word));
    if (word == "deep") deep_.emplace(module, symbol, "deep");
    if (word == "usual") usual_.emplace(module, symbol, "usual");
    if (word == "x4") coarse_.emplace(module, symbol, "x4");
    if (word.starts_with("read@") || word.starts_with("written@"))
      distinct_pointers_.push_back(
          {static_cast<std::uint32_t>(std::stoul(word.substr(word.find('@') + 1))),
           word.starts_with("written@")});
  }
  if (needs_.folded_axis()) coarse_.emplace(module, symbol, "folded");
  if (!distinct_pointers_.empty()) distinct_.emplace(module, symbol, "distinct");
  if (needs_.guesses_tiles()) square_.emplace(module, symbol, "square");
}

mapping kernel_variants::regroup(mapping map, const pi_geometry &geometry,
                                 const pi_device_t &device) const {
  if (!ignores_groups_) return map;
  const auto blocks_per_unit = [&] {
    return map.blocks[0] * map.blocks[1] * map.blocks[2] / device.info.compute_units;
  };
  const auto resize = [&](int axis, unsigned side) {
    map.block[axis] = side;
    map.blocks[axis] = divide_up(geometry.global[axis], side);
    map.is_regrouped = true;
  };
  // A block runs on one multiprocessor, so a few large ones leave the others idle. Warps stay
  // whole.
  constexpr std::uint64_t enough_blocks = 4;
  for (int axis = 2; axis >= 0; --axis) {
    while (map.block[axis] % 2 == 0 && map.threads() % (2 * warp_size) == 0 &&
           blocks_per_unit() < (map.threads() > 2 * warp_size ? enough_blocks : 1))
      resize(axis, map.block[axis] / 2);
    if (map.block[axis] > 1) break;
  }
  // A multiprocessor holds 32 blocks at most, which tiny ones do not fill. Before Volta, items that
  // take turns at a lock must stay in warps of their own.
  constexpr std::uint64_t most_blocks = 32, volta = 70;
  while (device.sm >= volta && map.threads() <= warp_size && map.blocks[0] % 2 == 0 &&
         blocks_per_unit() >= 2 * most_blocks)
    resize(0, map.block[0] * 2);
  return map;
}

std::optional<mapping> kernel_variants::coarsen(mapping map, pi_kernel_kind kind) {
  const unsigned axis = needs_.folded_axis().value_or(0);
  if (needs_.folded_axis() && kind == PI_KERNEL_ND_RANGE) {
    if (!needs_.can_fold(map.block)) return std::nullopt;
    map.block[axis] /= items;
  } else {
    map.blocks[axis] = divide_up(map.blocks[axis], items);
  }
  map.function = &*coarse_;
  return map;
}

mappings kernel_variants::list_legal(mapping single, const pi_launch &launch, pi_kernel_kind kind,
                                     device_context &home) {
  const auto &size = launch.geometry.global;
  mappings found;
  const bool is_usual = needs_.has_aligned_rows(launch);
  const bool is_square = is_usual && needs_.has_square_tiles(launch);
  if (usual_ && is_usual) single.function = &*usual_;
  if (square_ && is_square) single.function = &*square_;
  const pi_device_t &device = *home.device;
  const mapping grouped = regroup(single, launch.geometry, device);
  const auto add_single = [&](kernel_function &function) {
    mapping each = grouped;
    each.function = &function;
    found.add(each);
  };
  if (distinct_ && home.memory.are_distinct(launch.arguments, distinct_pointers_))
    add_single(*distinct_);
  // With a quarter of the threads, each has four times the registers.
  if (deep_ && is_usual && device.forced_coarsening != true &&
      4 * size[0] * size[1] * size[2] <= device.resident_threads)
    add_single(*deep_);
  add_single(*single.function);

  if (!coarse_ || !is_square || device.forced_coarsening == false) return found;
  const std::optional<mapping> coarse = coarsen(single, kind);
  if (!coarse) return found;
  found.add(*coarse);

  // Past this, under half of the GPU's threads fit, and four items that share nothing gain little.
  constexpr unsigned most_x4_registers = 64;
  // Several items for each thread pay only when the GPU stays full.
  const bool pays = size[0] * size[1] * size[2] >= items * device.resident_threads &&
                    (coarse->threads() < single.threads() ||
                     plugin::folds_evenly(single.blocks[needs_.folded_axis().value_or(0)])) &&
                    (needs_.folded_axis() || coarse_->code().registers <= most_x4_registers);
  if (device.forced_coarsening.value_or(pays)) std::swap(found.all[0], found.all[found.count - 1]);
  if (device.forced_coarsening) found.count = 1;

  // A kernel that can be made coarse does not see its blocks, so they may have any shape.
  if (kind == PI_KERNEL_RANGE && pays && !device.forced_coarsening)
    if (const auto wide = coarsen(map_range(size, most_threads, longest_row), kind);
        wide && wide != coarse)
      found.add(*wide);
  return found;
}

mappings kernel_variants::map(const pi_launch &launch, pi_kernel_kind kind, device_context &home) {
  mapping plain = kind == PI_KERNEL_RANGE
                      ? map_range(launch.geometry.global, most_threads, usual_row)
                      : map_groups(launch.geometry);
  plain.function = &plain_;
  mappings usable;
  // Work-groups that are to run at the same time were counted for the plain function.
  if (launch.flags & PI_LAUNCH_CONCURRENT) return usable.add(plain), usable;
  if (needs_.is_usual(launch)) {
    const mappings legal = list_legal(plain, launch, kind, home);
    for (const mapping &each : std::span(legal.all).first(legal.count))
      if (usable.count != 0 || each.fits()) usable.add(each);
  }
  if (usable.count == 0) usable.add(regroup(plain, launch.geometry, *home.device));
  return usable;
}

} // namespace spoke::cuda
