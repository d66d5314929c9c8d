// The device library that all targets share: the functions of the C library and of the compiler's
// runtime that standard headers call. It is built for the host's ABI, as kernels are, and stands on
// spoke/intrinsics.hpp and LLVM's exact operations alone.

#include "real_math.inc"

#include "characters.inc"
#include "complex_math.inc"
#include "failures.inc"
#include "strings.inc"
