// The passes of the host target. They turn a function that runs one work-item into one that runs a
// pack of them, up to its next barrier.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler::host {

/// Makes a function for `lanes` neighbouring work-items, and erases `scalar`. Null when that would
/// be slower, or its control flow has no structured form, as with a loop that never ends.
llvm::Function *widen(llvm::Function &scalar, unsigned lanes);

/// The most instructions of a kernel that gets a second copy, for full packs.
inline constexpr unsigned largest_copied = 600;
/// Marks a function to which `widen` has given that copy itself.
inline constexpr llvm::StringRef has_interior = "spoke.has-interior";

/// Lays out private arrays so that the lanes' elements of one index are neighbours.
void interleave_private_arrays(llvm::Function &scalar, unsigned lanes);
/// Marks a variable that is the whole pack's, and not each lane's.
inline constexpr llvm::StringRef pack_variable = "spoke.pack";

struct regions {
  std::uint64_t thread_bytes = 0, pack_bytes = 0;
  std::vector<std::uint32_t> resume_points = {}; ///< one for each barrier
};

/// Makes the function return at each barrier, and resume there when it is next called.
regions split_at_barriers(llvm::Function &function);

/// Calls the C library for each row of spoke/math.def. `vector_bits` is that of the widest form in
/// glibc's libmvec that the function may use, or 0.
void call_math_library(llvm::Function &function, unsigned vector_bits);

} // namespace spoke::compiler::host
