// Failing without a trap instruction, for devices where that does too much or does not exist.
#pragma once

#include "support/ir.hpp"

#include <spoke/image.hpp>

namespace spoke::compiler {

/// Makes a work-item that traps note that in the print buffer, and end.
void count_traps_as_failures(llvm::Function &kernel, const image::kernel_facts &facts);

} // namespace spoke::compiler
