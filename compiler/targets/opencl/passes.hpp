// The passes of the OpenCL target, in order. Each kernel is a module of one function, and they
// reduce it to what both SPIR-V and OpenCL C can say: scalars of the usual widths, aligned accesses
// in named address spaces, and calls of built-in functions.
#pragma once

#include "support/ir.hpp"
#include "support/pass.hpp"

namespace spoke::compiler::opencl {

enum address_space : unsigned { private_space, global_space, constant_space, local_space };

/// Makes the work-item a kernel, whose variants are its parameters as spoke/opencl_abi.hpp lists
/// them.
void make_entry_point(unit &code);

void copy_tables_of_addresses(llvm::Function &kernel);
void split_aggregates(llvm::Function &kernel);

/// Leaves no LLVM intrinsic but fmuladd, no vector, and no atomic that OpenCL 1.2 lacks.
llvm::Error expand_operations(llvm::Function &kernel);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits, and no misaligned access.
llvm::Error legalize_integers(llvm::Function &kernel);

llvm::Error assign_address_spaces(llvm::Function &kernel);

llvm::Expected<std::string> write_source(llvm::Function &kernel, unsigned sub_group_size);

/// Calls a built-in function of OpenCL C. Integers count as unsigned.
llvm::CallInst *call_builtin(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                             llvm::ArrayRef<llvm::Value *> arguments);

/// The error for an instruction that a pass has no rule for.
llvm::Error cannot_express(const llvm::Instruction &instruction);

} // namespace spoke::compiler::opencl
