// Failing without a trap instruction, for devices where that does too much or does not exist.
#pragma once

#include "support/ir.hpp"

#include <spoke/image.hpp>

namespace spoke::compiler {

/// In a kernel that has a print buffer, a work-item that traps notes that there and ends.
void count_traps_as_failures(llvm::Function &kernel, const image::kernel_facts &facts);

} // namespace spoke::compiler
