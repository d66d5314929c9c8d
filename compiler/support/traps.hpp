// Failing without a trap instruction, for devices where that does too much or does not exist.
#pragma once

#include "support/ir.hpp"

#include <spoke/image.hpp>

namespace spoke::compiler {

/// The address of print::header::failed_assertions, in a kernel that can fail.
llvm::Value *failure_count(llvm::IRBuilderBase &builder, const image::kernel_facts &facts);

/// Makes a work-item that traps raise that count, and end.
void count_traps_as_failures(llvm::Function &kernel, const image::kernel_facts &facts);

} // namespace spoke::compiler
