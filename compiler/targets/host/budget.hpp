// How much code a kernel may become. Each copy of a kernel's body costs about as much to compile as
// the first, and they multiply: instruction sets, second bodies, and loops around regions. Copies
// pay most for short kernels, so a longer one gets fewer, and compile time grows with the source.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace spoke::compiler::host {

/// Roughly, the machine instructions that it will have with 256-bit vectors.
std::uint64_t weight_of(const llvm::Function &function);

// The greatest weights that get...
inline constexpr std::uint64_t
    /// a second body, for full packs or for those at no edge
    heaviest_copied = 1500,
    /// a pack of another width for AVX-512; this one is the weight of one work-item's code
    heaviest_for_each_width = 1500,
    /// code for each instruction set, and not only for the one that most processors have
    heaviest_for_each_set = 12000,
    /// packs at all
    heaviest_widened = 60000;

/// Of the gathers and scatters for which a variant has no instruction. The rest become loops.
inline constexpr std::uint64_t most_unrolled_lanes = 384;

/// The most regions that each get a loop of their own. Others share one, and jump at each pack.
inline constexpr unsigned most_separate_regions = 24;

} // namespace spoke::compiler::host
