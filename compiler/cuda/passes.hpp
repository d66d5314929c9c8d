// The passes of the CUDA target.
#pragma once

#include "cuda/architectures.hpp"
#include "lowering.hpp"
#include "support/ir.hpp"

namespace spoke::compiler::cuda {

/// Replaces the function for one work-item with PTX entry points. Returns their variants, as
/// spoke/cuda_abi.hpp lists them.
std::string make_entry_points(llvm::Function &item, const image::kernel_facts &facts);

/// Defines the rows of spoke/math.def that the module calls.
llvm::Error link_math(llvm::Module &module, const lowering_options &options);

/// Empty when there is no toolkit.
llvm::Expected<std::string> find_libdevice(const lowering_options &options);

/// A cubin; empty when there is no ptxas that knows the target.
llvm::Expected<std::string> assemble(llvm::StringRef ptx, const architecture &target,
                                     const lowering_options &options);

void keep_users_lines(llvm::Module &module);

void ask_for_unrolling(llvm::Function &function);

/// Gives atomics the order and scope that LLVM's NVPTX backend would drop or refuse.
void lower_atomics(llvm::Module &module, const architecture &target);

} // namespace spoke::compiler::cuda
