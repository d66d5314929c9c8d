// Lays out the fields that the runtime appends to a kernel's function object.
#pragma once

#include "support/ir.hpp"

#include <spoke/image.hpp>

namespace spoke::compiler {

/// The field's offset. It is added to the argument block on first use. The last three are those of
/// its variable, if it has one.
std::uint32_t place_hidden_field(image::kernel_facts &facts, image::hidden_field::kind what,
                                 std::uint32_t variable = 0, std::uint32_t bytes = 8,
                                 std::uint32_t alignment = 8);

/// Tells the optimiser the size and the alignment of the argument block.
void describe_arguments(llvm::Function &kernel, const image::kernel_facts &facts);

} // namespace spoke::compiler
