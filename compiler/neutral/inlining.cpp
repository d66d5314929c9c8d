// Everything is inlined, unless it asks not to be and can do without.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Whether only a kernel itself can answer a call of this function.
bool is_about_the_work_item(const Function &function) {
  const intrinsic_row *row = intrinsic_of(function);
  return (row && row->id != intrinsic::in_scope) || function.getIntrinsicID() == Intrinsic::trap;
}

} // namespace

void choose_inlining(Module &module) {
  SetVector<Function *> needed;
  for (Function &function : module)
    if (is_about_the_work_item(function)) needed.insert(&function);
  for (std::size_t next = 0; next < needed.size(); ++next)
    for (User *user : needed[next]->users())
      if (auto *call = dyn_cast<CallInst>(user)) needed.insert(call->getFunction());
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (needed.contains(&function)) function.setConvergent();
    if (function.hasLocalLinkage() &&
        (needed.contains(&function) || !function.hasFnAttribute(Attribute::NoInline)))
      force_inline(function);
  }
}

} // namespace spoke::compiler
