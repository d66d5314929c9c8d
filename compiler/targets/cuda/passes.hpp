// The passes of the CUDA target.
#pragma once

#include "support/ir.hpp"
#include "support/pass.hpp"
#include "targets/cuda/architectures.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace spoke::compiler::cuda {

inline constexpr unsigned global_space = 1, shared_space = 3;
inline constexpr unsigned shared_alignment = 128;

inline constexpr unsigned warp = 32;
inline unsigned sub_group_width(const image::kernel_facts &facts) {
  return facts.required_sub_group_size ? facts.required_sub_group_size : warp;
}
/// With an intrinsic's name, its definition in library/work_items.cpp.
inline constexpr llvm::StringRef library_prefix = "__spoke_cuda_";

void fill_cyclic_tables(unit &code);

/// Replaces the function for one work-item with PTX entry points, and lists their variants as
/// spoke/cuda_abi.hpp has them.
void make_entry_points(unit &code);

/// Defines the rows of spoke/math.def that the module calls.
llvm::Error link_math(llvm::Module &module, const lowering_options &options);

/// Empty when there is no toolkit.
llvm::Expected<std::string> find_libdevice(const lowering_options &options);

/// A cubin; empty when there is no ptxas that knows the target.
llvm::Expected<std::string> assemble(llvm::StringRef ptx, const architecture &target,
                                     const lowering_options &options);

/// Tells the registers and spills of each function of a kernel's PTX, if ptxas is found.
llvm::Error remark_on_registers(unit &code, llvm::StringRef ptx, const architecture &target);

/// The architectures to write PTX for.
std::vector<architecture> ptx_targets(const architecture_choice &choice,
                                      const device_set &among = {});

/// Makes a sub-group's collectives call the library, with the lanes that take part.
void bind_collectives(llvm::Function &item, unsigned width);

void use_special_units(llvm::Module &module);
void use_textures(llvm::Module &module);

void keep_users_lines(llvm::Module &module);

/// Whether it is arithmetic, a plain access or a question about the item's place.
bool works_alone(const llvm::Instruction &instruction);
/// Null unless the item starts by deciding whether to do anything more. It then assumes that it
/// does.
llvm::AssumeInst *assume_guard(llvm::Function &item);
/// False, with the function as it was, if it has a loop or something that must stay in its branch.
bool flatten(llvm::Function &item);
/// A copy that is one block, and may assume its guard. Null if the item is too long, works with
/// others, or cannot be made so.
llvm::Function *straighten(llvm::Function &item);
/// What its block computes for `result`, in order and with that last.
llvm::SmallVector<llvm::Instruction *> steps_towards(llvm::Instruction &result);

/// A function that runs four items, a block's length apart on one axis, in a narrow launch.
struct folded_item {
  llvm::Function *function = nullptr; ///< null if it would not pay, or not be right
  unsigned axis = 0;
};
folded_item fold(llvm::Function &item, const image::kernel_facts &facts);

/// Whether it asks for its work-group's id, size or number, or for the item's place there.
bool asks_about_groups(const llvm::Instruction &instruction);
/// Whether its items would do the same in work-groups of any other shape.
bool ignores_groups(llvm::Function &item, const image::kernel_facts &facts);

/// Returns the words of spoke/cuda_abi.hpp that say of which.
std::string assume_narrow_arguments(llvm::Function &item);
/// Whether it divides an id, which takes several times as long in 64 bits.
bool divides_ids(llvm::Function &item);

// What a kernel may take for granted of its local accessors. The first holds for every launch; the
// others return the words of spoke/cuda_abi.hpp that say when they do.
void assume_aligned_arrays(llvm::Function &item, const image::kernel_facts &facts);
std::string assume_aligned_rows(llvm::Function &item, const image::kernel_facts &facts);
std::string assume_square_tiles(llvm::Function &item, const image::kernel_facts &facts);

void flatten_short_branches(llvm::Function &function);

void fold_alignment_tests(llvm::Function &item);

void widen_copies(llvm::Function &function);
/// Must wait until what can live in registers does.
void widen_long_copies(llvm::Function &function);
/// LLVM loses an array's alignment at the cast to its address space, and then joins no accesses.
void align_private_accesses(llvm::Function &function);

// For optimised entry points. They add their words to the variants.
void assume_distinct_pointers(unit &code);
void assume_aligned_pointers(unit &code);
void pass_reciprocals(unit &code);

/// Must come after the last instcombine, which would undo it.
void narrow_indices(llvm::Function &function);

void use_dot_products(llvm::Function &function);
void simplify_normal_roots(llvm::Function &function);

void use_bfloat16(llvm::Function &function);
llvm::Error pack_short_floats(unit &code);

/// Returns the bytes of __spoke_group_scratch that the item then needs.
std::uint64_t lay_out_scratch(llvm::Function &item, const image::kernel_facts &facts);

/// Must come before each inference of address spaces, and the back end has one too.
void hide_null_pointers(llvm::Function &function);

/// Must come after the last optimisation.
void hide_wide_zeros(llvm::Function &function);

/// An integer of 64 bits or a pointer, at the function's start, that not even ptxas knows to be 0.
llvm::CallInst *hidden_zero(llvm::Function &function, llvm::Type *type);

bool reads_global_memory(const llvm::Instruction &instruction);

/// Of an entry point for launches that leave most of the GPU's threads and registers unused. Only
/// the rounds of a thread's own loops can then hide the time that its loads take.
inline constexpr llvm::StringRef runs_deep = "spoke-deep";

void look_ahead_in_loops(llvm::Function &function);

/// Whether a loop that has this step is better not copied.
bool must_stay_rolled(const llvm::Instruction *step);
/// Several rounds of such work need so many registers that fewer threads fit, which costs more.
inline bool is_special_function(const llvm::Instruction *step) {
  return callee_name(step).contains(".approx");
}
void ask_for_unrolling(llvm::Function &function);
/// Whether it is short, and has loops that load from global memory and store nothing.
bool only_gathers_in_loops(llvm::Function &item);
/// Whether it has a short loop of unknown length that does little but load from global memory.
bool gains_from_depth(llvm::Function &item);
/// Whether it loads from global memory at a place that does not follow from an earlier round's
/// loads, and with no lasting branch before it.
bool has_loads_to_overlap(const llvm::Loop &loop);

/// Nothing if the PTX, which is for sm_90 or an earlier GPU, may need more than `target` has.
std::optional<std::string> for_earlier_gpu(llvm::StringRef ptx, const architecture &target,
                                           unsigned ptx_version);

std::string guard_narrow_stores(llvm::StringRef ptx);
std::string guard_negations(llvm::StringRef ptx);

/// Whether it has atomic updates, which have scopes from sm_60 on.
bool gains_from_pascal(llvm::Module &module);

/// Gives atomics the order and scope that LLVM's NVPTX backend would drop or refuse.
void lower_atomics(llvm::Module &module, unsigned sm);

} // namespace spoke::compiler::cuda
