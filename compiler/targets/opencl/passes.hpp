// The passes of the OpenCL target, in order. Each kernel is a module of one function, and they
// reduce it to what both SPIR-V and OpenCL C can say: scalars of the usual widths, aligned accesses
// in named address spaces, and calls of built-in functions.
#pragma once

#include "support/ir.hpp"
#include "support/pass.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace spoke::compiler::opencl {

enum address_space : unsigned { private_space, global_space, constant_space, local_space };

/// Whether a work-item may trap while others go on to a barrier.
bool may_fail_before_barrier(llvm::Function &item);
/// The function attribute that remembers it once the traps are returns.
inline constexpr llvm::StringRef fails_before_barrier = "spoke-fails-before-barrier";

/// The function attribute of the form that has the driver's own sub-groups.
inline constexpr llvm::StringRef uses_own_functions = "spoke-own-functions";
/// It takes that driver's atomic additions too. A form that has no other to fall back on does not.
inline constexpr llvm::StringRef adds_reals = "spoke-adds-reals";
bool gains_from_own_functions(llvm::Function &item);
void call_own_functions(unit &code);
/// Whether it is an atomic addition that such a driver may have.
bool is_real_sum(const llvm::Value *value);
/// Whether it is a call of a reduction or a scan over the work-group, which is a barrier too.
bool is_group_function(const llvm::Value *value);

bool is_image_call(const llvm::Value *value);
/// Leaves each call of an image's intrinsic with an image that is loaded from a known argument.
llvm::Error choose_images(llvm::Function &item, const image::kernel_facts &facts);
/// What replaces such a call. `parameter` gives the kernel's parameter of a name and a type.
llvm::Value *
call_image_function(llvm::CallInst &call,
                    llvm::function_ref<llvm::Value *(const llvm::Twine &, llvm::Type *)> parameter);
bool takes_images(const llvm::Function &kernel);

/// A kernel for the launches that meet its needs, which are words of spoke/gpu_abi.hpp.
struct variant {
  llvm::StringRef name;
  std::string needs;
  std::unique_ptr<llvm::Module> ir;
};
/// Of a work-item that is not yet a kernel. The later ones are likely to be the faster.
std::vector<variant> make_variants(unit &code);

void use_restricted_pointers(llvm::Function &item);

/// A range kernel may be launched on more items than it has.
void skip_extra_items(llvm::Function &item, const image::kernel_facts &facts);

/// Makes the work-item a kernel, whose variants are its parameters as spoke/opencl_abi.hpp lists
/// them.
void make_entry_point(unit &code);

void attend_barriers(unit &code);
llvm::Error gather_tables(unit &code);

/// Must run before any pass drops a `freeze`, and again after those that add flags.
void drop_poison(llvm::Function &kernel);

void split_aggregates(llvm::Function &kernel);
void expand_atomics(llvm::Function &kernel);

/// Leaves no LLVM intrinsic but fmuladd, no vector and no switch.
llvm::Error expand_operations(llvm::Function &kernel);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits, and no misaligned access.
llvm::Error legalize_integers(llvm::Function &kernel);

llvm::Error assign_address_spaces(llvm::Function &kernel);

void legalize_booleans(llvm::Function &kernel);

/// Hints of the host's C++ mean nothing to a driver, and some become SPIR-V that needs extensions.
void drop_hints(llvm::Function &kernel);

/// Whether it has loops, and each is under no condition, has no inner loop and ends at one test.
bool has_only_plain_loops(llvm::Function &kernel);
/// Keeps PoCL from adding barriers to a kernel that has none, unless it gains from them safely.
void keep_loops_whole(llvm::Function &kernel, const image::kernel_facts &facts);

/// Keeps PoCL from repeating a load after the memory has changed. A pin is the only llvm.umin.
void pin_loads(llvm::Function &kernel);
/// The signed shifts that PoCL might compute in one vector with a mask.
llvm::SetVector<llvm::Instruction *> shifts_beside_masks(llvm::Function &kernel);
/// Keeps it from doing so. A pin hides a number's step, so this follows the passes that need those.
void pin_paired_shifts(llvm::Function &kernel);
/// A driver makes LLVM's own call of a comparison and a choice, which Intel's vectorises better
/// than one of OpenCL's `min`.
void spell_pins_for_spirv(llvm::Function &kernel);

/// How many sums and products may stand between an index and its address.
inline constexpr unsigned index_depth = 3;
/// An index cannot wrap and still be within its array.
bool is_only_an_index(const llvm::Value *number, unsigned depth = index_depth);
/// Keeps Intel's CPU runtime from taking a multiple of an id to grow evenly where it wraps.
void hide_wrapping_steps(llvm::Function &kernel);

/// The constants that multiply an id in fewer than 64 bits.
llvm::SetVector<llvm::Use *> narrow_factors_of_ids(llvm::Function &kernel);
/// Keeps Intel's CPU runtime from giving every vector of work-items the first one's products.
void hide_narrow_factors(llvm::Function &kernel);

/// Keeps Intel's CPU runtime from giving all work-items what only the first has chosen.
void show_divergent_joins(llvm::Function &kernel);

/// What is compared to end a loop that does more than add up or fill rows.
llvm::SetVector<llvm::Use *> counters_of_intricate_loops(llvm::Function &kernel);
/// Keeps Intel's CPU runtime from running several rounds of those loops at once.
void hide_loop_counts(llvm::Function &kernel);

/// Keeps a driver from making an endless loop, which PoCL 3.1 cannot have beside barriers.
void end_settled_loops(llvm::Function &kernel);

/// Keeps Intel's CPU runtime from making a memset of private memory. The source has no need of it.
void hide_private_fills(llvm::Function &kernel);

/// Keeps Intel's CPU runtime from sharing a negated value among work-items, or losing its sign.
void hide_negations(llvm::Function &kernel);

/// LLVM's backend writes a fence that orders no memory, and plain accesses for atomic ones.
void spell_atomics_for_spirv(llvm::Function &kernel);

void spell_own_functions_for_spirv(llvm::Function &kernel, const image::kernel_facts &facts);

/// The backend also loses the width of a number that is cut short and extended again. This masks or
/// shifts.
void fold_extensions_for_spirv(llvm::Function &kernel);

/// The sums of multiples of ids: of all, or of those on axis 0, along which drivers vectorise.
llvm::SmallPtrSet<const llvm::Value *, 32> find_stepping(llvm::Function &kernel, bool on_any_axis);
/// The axis, if `value` is the id of its work-group's first work-item, in 32 bits or more.
llvm::Value *axis_of_group_start(const llvm::Value *value);
/// For SPIR-V, which CPU drivers take: computes `int` indices in 64 bits, where that is the same.
void widen_indices(unit &code);
/// And has a loop move an offset in place of a pointer that follows the id.
void count_walking_pointers(llvm::Function &kernel);
/// And adds to an address last what follows the id.
void put_ids_last(llvm::Function &kernel);
/// And branches past an access where a whole vector of work-items fails a part of its guard.
void split_mixed_guards(llvm::Function &kernel);

/// The loop counters that are compared for order, other than to end their loops.
llvm::DenseSet<const llvm::Use *> counters_in_tests(llvm::Function &kernel);
/// The sign extensions of fewer than 32 bits that go into an address.
llvm::DenseSet<const llvm::Instruction *> short_signed_indices(llvm::Function &kernel);

std::string prologue_for(const llvm::Function &kernel);
llvm::Expected<std::string> write_source(llvm::Function &kernel, unsigned sub_group_size);
llvm::Expected<std::string> write_spirv(llvm::Function &kernel);

/// Calls a built-in function of OpenCL C. Integers count as unsigned.
llvm::CallInst *call_builtin(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                             llvm::ArrayRef<llvm::Value *> arguments);

/// Computes 64 bits of ones at the kernel's start, which a driver can fold only once it knows the
/// work-group's size.
llvm::Value *hidden_all_ones(llvm::Function &kernel);
/// Has each of these uses take its integer through those ones.
void mask_with_hidden_ones(llvm::Function &kernel, llvm::ArrayRef<llvm::Use *> numbers);
/// Computes 64 hidden zero bits, which seem to differ among work-items, and from one index to
/// another.
llvm::Value *hidden_zero_of_each_item(llvm::Function &kernel, unsigned index = 0);
inline constexpr unsigned different_zeros = 8;
/// Whether it is the zero of which those are made.
bool is_hidden_zero(const llvm::Value &value);

bool is_work_item_id(const llvm::Value *value);

inline constexpr unsigned local_and_global_fence = 3;
llvm::CallInst *call_work_group_barrier(llvm::IRBuilderBase &builder);
std::vector<llvm::CallInst *> work_group_barriers(llvm::Function &kernel);
using loop_set = llvm::SmallPtrSet<const llvm::Loop *, 8>;
loop_set loops_with_barriers(llvm::Function &kernel, const llvm::LoopInfo &loops);

/// The error for an instruction that a pass has no rule for.
llvm::Error cannot_express(const llvm::Instruction &instruction);

} // namespace spoke::compiler::opencl
