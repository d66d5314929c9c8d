// The passes of the host target. They turn a function that runs one work-item into one that runs a
// pack of them, up to its next barrier.
//
// A kernel has several *forms*, which are the module's external functions: the scalar one, one or
// two for packs within a row, and one for packs that span rows. What a pass finds out about a form,
// it leaves in these attributes.
#pragma once

#include "support/ir.hpp"
#include "support/pass.hpp"

namespace spoke::compiler::host {

/// The work-items of a pack. The scalar form has no such attribute.
inline constexpr llvm::StringRef lanes_attribute = "spoke-lanes";
/// It is for AVX-512 alone, and the other form for packs has fewer lanes.
inline constexpr llvm::StringRef for_wide_registers = "spoke-for-wide-registers";
/// The form for packs has a second body, for packs that lie at no edge.
inline constexpr llvm::StringRef has_interior = "spoke-has-interior";
/// It takes a pack for a sub-group.
inline constexpr llvm::StringRef uses_sub_groups = "spoke-uses-sub-groups";
/// What it does may depend on the size of its sub-groups.
inline constexpr llvm::StringRef shows_width = "spoke-shows-width";
/// Its loops take a work-group for one row.
inline constexpr llvm::StringRef spans_rows = "spoke-spans-rows";
/// The lanes of a sub-group make each access of shared memory before any makes the next.
inline constexpr llvm::StringRef runs_in_step = "spoke-in-step";
/// All its packs come to the same barriers.
inline constexpr llvm::StringRef moves_as_one = "spoke-moves-as-one";
/// It leaves sums for its loops to add.
inline constexpr llvm::StringRef defers_sums = "spoke-defers-sums";
/// Its loops are to run a range in bands of rows.
inline constexpr llvm::StringRef wants_bands = "spoke-wants-bands";
/// Its loops are to run a range in bricks of rows and planes.
inline constexpr llvm::StringRef wants_bricks = "spoke-wants-bricks";
/// The bytes of scratch memory for each work-item, which are those of all its regions.
inline constexpr llvm::StringRef scratch_bytes_attribute = "spoke-scratch-bytes";
/// Private memory, as host_abi::variant has it.
inline constexpr llvm::StringRef thread_bytes_attribute = "spoke-thread-bytes",
                                 pack_bytes_attribute = "spoke-pack-bytes";

inline bool is_form(const llvm::Function &function) {
  return !function.isDeclaration() && function.hasExternalLinkage();
}
inline unsigned lanes_of(const llvm::Function &form) {
  return form.getFnAttributeAsParsedInteger(lanes_attribute, 1);
}

/// Whether it is a plain load from the kernel's arguments, which nothing writes.
inline bool reads_fixed_argument(const llvm::Instruction &step) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&step);
  if (!load || !load->isSimple()) return false;
  const auto *arguments =
      llvm::dyn_cast<llvm::Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
  return arguments && arguments->onlyReadsMemory();
}

/// Also the lanes of its packs. It is settled once `prepare` has run.
unsigned sub_group_width(const llvm::Function &kernel, const image::kernel_facts &facts);

/// Answers the intrinsics that are constant on the host. A work-item that traps then ends, and the
/// launch fails when the others have.
void prepare(llvm::Function &kernel, const image::kernel_facts &facts);

/// Part of `prepare`, for kernels that have no work-groups.
void make_items_lone(llvm::Function &kernel, const image::kernel_facts &facts);

bool asks_about_sub_groups(llvm::Function &function);
bool may_depend_on_width(llvm::Function &kernel);
bool may_count_on_lock_step(llvm::Function &kernel);

/// In a kernel that runs in step, makes the lanes meet between accesses that may conflict. It comes
/// before the optimiser, which takes each work-item to be alone.
void mark_steps(unit &code);
/// Makes the scalar form's lanes also meet at the end of each round of a loop in which they stop,
/// and puts its blocks in the order in which they are to run.
void order_steps(llvm::Function &form);

/// For -fsanitize=spoke: makes the kernel tell the plugin of its accesses and its barriers. It
/// comes before the optimiser, which may add loads that the source does not have.
void check_accesses(unit &code);
/// Makes it also tell which work-item runs, once it has been split at its barriers.
void announce_items(unit &code);
inline constexpr llvm::StringRef sanitizer_link_symbol = "spoke.sanitizer";

/// Each adds a form for packs, as yet for one work-item, if the kernel may have use for it.
void copy_for_packs(llvm::Function &kernel, const image::kernel_facts &facts);
void copy_for_spanning_packs(llvm::Function &kernel, const image::kernel_facts &facts);
/// Gives a copy of the kernel its lanes, and ids that are known to be small.
void make_form_for_packs(llvm::Function &form, const image::kernel_facts &facts);

/// Whether it is the start of local memory or of scratch memory.
bool is_groups_memory(const llvm::Value *object);
/// A work-group runs on one thread, so nothing races for its local memory.
void narrow_scopes(llvm::Function &function);

/// Finds the range kernels whose rows or planes use the same lines of the cache.
void choose_order_of_work(llvm::Function &kernel, const image::kernel_facts &facts);

/// Splits the form for packs' own short vectors into their elements.
void scalarize(llvm::Function &form);

/// In the form for packs, replaces each phi whose values are all one expression with that.
void rejoin_values(llvm::Function &form);

/// Gives the form for packs fewer lanes, where those are faster and nothing can tell.
void choose_width(unit &code);

/// Lays out private arrays so that the lanes' elements of one index are neighbours.
void interleave_private_arrays(llvm::Function &scalar);
/// Marks a variable that is the whole pack's, and not each lane's.
inline constexpr llvm::StringRef pack_variable = "spoke.pack";

/// Marks a gather or scatter that runs only where an index wraps within a pack.
inline constexpr llvm::StringRef seldom_access = "spoke.seldom";

/// Makes the form for packs run all its lanes. It erases one that would be slower so, might never
/// end so, or has no structured control flow.
void widen(llvm::Function &form);

/// After widening, since the lanes of a pack must still take turns.
void drop_needless_atomics(llvm::Function &function);

/// Lets a thread gather what it adds to each place in global memory, where nothing can tell.
void defer_sums(llvm::Function &form);

/// Makes a form return at each barrier, and resume there when it is next called.
void split_at_barriers(llvm::Function &form);
/// The switch with which such a form resumes; null if it has no barrier.
llvm::SwitchInst *dispatch_of(llvm::Function &form);

/// Replaces the forms with the kernel's variants, and its host_abi::kernel. Of those that differ
/// only in their instruction set, one has a body.
void make_variants(unit &code);
inline constexpr llvm::StringRef record_symbol = "spoke.kernel";

/// Gives the others a copy of that, once it is optimised.
void copy_for_instruction_sets(llvm::Module &module);

/// For a variant, after the optimiser, which would make masked accesses of them again.
void expand_masked_accesses(llvm::Function &function);

/// Part of that: gives neighbouring steps under one mask a copy for when all lanes are on.
void branch_on_full_masks(llvm::Function &function);
/// Marks the accesses that are left for when some are off.
inline constexpr llvm::StringRef partial_access = "spoke.partial";
llvm::Value *bits_of_mask(llvm::IRBuilderBase &builder, llvm::Value *mask);
llvm::Value *is_full_mask(llvm::IRBuilderBase &builder, llvm::Value *mask);

/// Part of that: makes each mask that is kept as bits into a vector just where one is needed.
void spread_bits_where_used(llvm::Function &function);

/// Each lane gets the 32-bit value of the lane that it names, which must be one of the pack's.
llvm::Value *permute(llvm::IRBuilderBase &builder, llvm::Value *values, llvm::Value *sources);
/// Gives those the instructions of a variant's set.
void expand_permutes(llvm::Function &function);

/// Must come after the last pass that makes vectors or folds constants.
void bound_shift_counts(llvm::Function &function);

/// Calls the C library for the rows of spoke/math.def, where one work-item calls them.
void call_scalar_math(llvm::Function &function);
/// The same where a pack does. `vector_bits` is that of the widest form in glibc's libmvec that the
/// function may use, or 0.
void call_vector_math(llvm::Function &function, unsigned vector_bits);

} // namespace spoke::compiler::host
