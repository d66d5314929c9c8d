// What makes a kernel fast on any GPU. The CUDA and OpenCL targets build their variants with it.
#pragma once

#include "support/ir.hpp"
#include "support/pass.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace spoke::compiler::gpu {

/// Whether it is arithmetic, a plain access or a question about the item's place.
bool works_alone(const llvm::Instruction &instruction);
/// Null unless the item starts by deciding whether to do anything more. It then assumes that it
/// does.
llvm::AssumeInst *assume_guard(llvm::Function &item);
/// A copy that is one block, and may assume its guard. Null if the item is too long, works with
/// others, or cannot be made so.
llvm::Function *straighten(llvm::Function &item);
/// What its block computes for `result`, in order and with that last.
llvm::SmallVector<llvm::Instruction *> steps_towards(llvm::Instruction &result);

/// Whether it asks for its work-group's id, size or number, or for the item's place there.
bool asks_about_groups(const llvm::Instruction &instruction);
/// Whether a kernel of its kind could not tell if a thread ran several of its items.
bool may_share_threads(llvm::Function &item, const image::kernel_facts &facts);

/// Stores at fixed distances from each other, with no other access between them.
using store_run = llvm::SmallVector<llvm::Instruction *, 4>;
std::vector<store_run> runs_of_stores(llvm::Function &item);
/// Once the items run in step, puts each one's copies of those stores side by side.
void keep_together(const store_run &run,
                   llvm::function_ref<llvm::Value *(llvm::Instruction *, unsigned item)> copy_for);

/// A function that runs four items, a block's length apart on one axis, in a narrow launch.
struct folded_item {
  llvm::Function *function = nullptr; ///< null if it would not pay, or not be right
  unsigned axis = 0;
};
/// For items that load the same values in a loop.
folded_item fold(llvm::Function &item, const image::kernel_facts &facts);
/// For items that can be straightened, whose loads are then all in flight at once.
folded_item fold_straight(llvm::Function &item, const image::kernel_facts &facts);

/// Returns the words of spoke/gpu_abi.hpp that say of which.
std::string assume_narrow_arguments(llvm::Function &item);
/// Whether it is short and divides an id, which takes several times as long in 64 bits.
bool divides_ids(llvm::Function &item);

// What a kernel may take for granted of its local accessors. The first holds for every launch; the
// others return the words of spoke/gpu_abi.hpp that say when they do.
void assume_aligned_arrays(llvm::Function &item, const image::kernel_facts &facts);
std::string assume_aligned_rows(llvm::Function &item, const image::kernel_facts &facts);
std::string assume_square_tiles(llvm::Function &item, const image::kernel_facts &facts);

void flatten_short_branches(llvm::Function &function);

/// Must come after the last instcombine, which would undo it.
void narrow_indices(llvm::Function &function);

/// Of a float, whose reciprocal root is then cheaper.
bool is_never_subnormal(const llvm::Value *value);

bool reads_global_memory(const llvm::Instruction &instruction);

/// Of an entry point for launches that leave most of the GPU's threads and registers unused. Only
/// the rounds of a thread's own loops can then hide the time that its loads take.
inline constexpr llvm::StringRef runs_deep = "spoke-deep";

void look_ahead_in_loops(llvm::Function &function);

/// Whether a loop that has this step is better not copied.
bool must_stay_rolled(const llvm::Instruction *step);
/// Several rounds of such work need so many registers that fewer threads fit, which costs more.
inline bool is_special_function(const llvm::Instruction *step) {
  return callee_name(step).contains(".approx") || math_function_called(step);
}
void ask_for_unrolling(llvm::Function &function);
/// Whether it is short, and has loops that load from global memory and store nothing.
bool only_gathers_in_loops(llvm::Function &item);
/// Whether it has a short loop of unknown length that does little but load from global memory.
bool gains_from_depth(llvm::Function &item);
/// Whether it loads from global memory at a place that does not follow from an earlier round's
/// loads, and with no lasting branch before it.
bool has_loads_to_overlap(const llvm::Loop &loop);

} // namespace spoke::compiler::gpu
