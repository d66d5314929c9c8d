// A division by the kernel's arguments becomes a product with what spoke/divisor.hpp gives.
//
//   id / width    ->    ((id * factor >> 32) + id) >> shift
//
// One of 64 bits does so where both numbers prove to fit 32.
#pragma once

#include "support/ir.hpp"

#include <spoke/divisor.hpp>

namespace spoke::compiler {

/// `reciprocal_of` gives 64 bits, or null if the launch cannot pass any more. The function's first
/// parameter is the argument block.
void multiply_by_reciprocals(
    llvm::Function &kernel,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, const divisor &)> reciprocal_of);

} // namespace spoke::compiler
