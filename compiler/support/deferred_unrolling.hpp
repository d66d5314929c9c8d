// A GPU wants long loops written out, as `#pragma unroll` asks. The host gains little from that and
// pays for every lane of every round, so the shared passes put the wish aside for targets to take.
#pragma once

namespace llvm {
class Function;
class Loop;
} // namespace llvm

namespace spoke::compiler {

/// Hides from LLVM's passes that the loop is to be unrolled.
void defer_unrolling(llvm::Loop &loop);

/// Grants those wishes, and simplifies what comes of them.
void unroll_deferred_loops(llvm::Function &function);

} // namespace spoke::compiler
