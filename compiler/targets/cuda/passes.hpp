// The passes of the CUDA target.
#pragma once

#include "targets/cuda/architectures.hpp"
#include "targets/gpu/passes.hpp"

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

/// Whether its items would do the same in work-groups of any other shape.
bool ignores_groups(llvm::Function &item, const image::kernel_facts &facts);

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

void use_dot_products(llvm::Function &function);
void simplify_normal_roots(llvm::Function &function);

/// Must come after unrolling, since it makes a loop seem longer.
void prefetch_past_barriers(llvm::Function &function);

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
