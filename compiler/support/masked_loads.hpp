// LLVM 22's instcombine folds `select(mask, masked.load(mask), x)` into a new load at the select,
// and so moves it past any stores between the two. Our packs have that shape, and so does what
// LLVM's own vectoriser makes of `if (c[i]) { x = a[i]; a[i] = 1; }`.
#pragma once

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace spoke::compiler {

/// Hides each masked load behind a freeze, whenever that pass is about to run.
void guard_masked_loads(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace spoke::compiler
