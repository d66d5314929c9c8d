#include "support/masked_loads.hpp"

#include "support/ir.hpp"

#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace spoke::compiler {

void guard_masked_loads(PassInstrumentationCallbacks &callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([](StringRef pass, Any unit) {
    const auto **function = any_cast<const Function *>(&unit);
    if (!function || pass != "InstCombinePass") return;
    for (IntrinsicInst *load : all<IntrinsicInst>(const_cast<Function &>(**function))) {
      if (load->getIntrinsicID() != Intrinsic::masked_load ||
          isa<Constant>(load->getArgOperand(1)) || all_of(load->users(), IsaPred<FreezeInst>))
        continue;
      auto *hidden = new FreezeInst(load, "", std::next(load->getIterator()));
      load->replaceUsesWithIf(hidden, [&](Use &use) { return use.getUser() != hidden; });
    }
  });
}

} // namespace spoke::compiler
