// Everything is inlined, unless it can do without and either asks not to be or would make a kernel
// too large. Calls within calls multiply, so a short file could otherwise take hours.
//
//   f0() { ... }  f1() { f0(); f0(); }  ...  f20() { f19(); f19(); }    ->    some stay calls
#include "neutral/neutral.hpp"
#include "support/ir.hpp"
#include "support/ptx.hpp"

#include <llvm/ADT/MapVector.h>

#include <map>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// In instructions, before they are simplified in their callers.
constexpr double largest_kernel = 40000, smallest_kept_apart = 40;

/// Whether only a kernel itself can answer a call of this function.
bool is_about_the_work_item(const Function &function) {
  const intrinsic_row *row = intrinsic_of(function);
  return (row && row->id != intrinsic::in_scope) || function.getIntrinsicID() == Intrinsic::trap;
}

/// Whether the checks refuse it, unless what a caller knows removes it.
bool needs_its_caller(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call) return false;
  const Function *callee = call->getCalledFunction();
  return !callee || (callee->isDeclaration() && !callee->isIntrinsic() && !intrinsic_of(*callee) &&
                     !math_function_of(*callee));
}

void add_callers(SetVector<Function *> &functions) {
  for (std::size_t next = 0; next < functions.size(); ++next)
    for (User *user : functions[next]->users())
      if (auto *call = dyn_cast<CallInst>(user)) functions.insert(call->getFunction());
}

class inlining_budget {
public:
  explicit inlining_budget(const SetVector<Function *> &always_inlined) : always_(always_inlined) {}

  /// Keeps apart the function whose copies add most, until the rest fit.
  void fit(Function &kernel) {
    SetVector<Function *> order;
    SmallPtrSet<Function *, 32> seen;
    add_callees_first(kernel, seen, order);
    while (Function *worst = costliest(order)) worst->addFnAttr(Attribute::NoInline);
  }

private:
  struct outline {
    double own = 0;
    MapVector<Function *, unsigned> calls;
  };

  const outline &outline_of(Function &function) {
    const auto [place, is_new] = outlines_.try_emplace(&function);
    if (is_new)
      for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallInst>(&instruction);
        if (Function *callee = call ? call->getCalledFunction() : nullptr;
            callee && !callee->isDeclaration())
          ++place->second.calls[callee];
        else if (!isa<ReturnInst>(instruction))
          ++place->second.own;
      }
    return place->second;
  }

  void add_callees_first(Function &function, SmallPtrSetImpl<Function *> &seen,
                         SetVector<Function *> &order) {
    if (!seen.insert(&function).second) return;
    for (const auto &[callee, count] : outline_of(function).calls)
      add_callees_first(*callee, seen, order);
    order.insert(&function);
  }

  bool is_apart(Function *function) const {
    return function->hasFnAttribute(Attribute::NoInline) && !always_.contains(function);
  }

  /// Null if the kernel, which is the last, fits or can be made no smaller.
  Function *costliest(const SetVector<Function *> &order) {
    DenseMap<Function *, double> size, copies;
    double total = 0;
    for (Function *function : order) {
      double own = outline_of(*function).own;
      for (const auto &[callee, count] : outline_of(*function).calls)
        own += count * (is_apart(callee) ? 1 : size.lookup(callee));
      size[function] = own;
      if (is_apart(function) || function == order.back()) total += own;
    }
    if (total <= largest_kernel) return nullptr;

    Function *worst = nullptr;
    double most_added = largest_kernel / 20;
    for (Function *function : reverse(order)) {
      const double own_copies =
          is_apart(function) || function == order.back() ? 1 : copies.lookup(function);
      for (const auto &[callee, count] : outline_of(*function).calls)
        copies[callee] += own_copies * count;
      const double added = (own_copies - 1) * (size[function] - 1);
      if (added > most_added && size[function] >= smallest_kept_apart &&
          !always_.contains(function))
        std::tie(worst, most_added) = std::pair(function, added);
    }
    return worst;
  }

  const SetVector<Function *> &always_;
  std::map<Function *, outline> outlines_;
};

} // namespace

void choose_inlining(Module &module) {
  SetVector<Function *> needed;
  for (Function &function : module)
    if (is_about_the_work_item(function) || any_of(instructions(function), is_ptx))
      needed.insert(&function);
  add_callers(needed);
  for (Function *function : needed)
    if (!function->isDeclaration()) function->setConvergent();

  SetVector<Function *> always_inlined = needed;
  for (Function &function : module)
    if (!function.hasFnAttribute(Attribute::NoInline) &&
        any_of(instructions(function), needs_its_caller))
      always_inlined.insert(&function);
  add_callers(always_inlined);
  inlining_budget budget(always_inlined);
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage()) budget.fit(function);

  for (Function &function : module) {
    if (function.isDeclaration() || !function.hasLocalLinkage()) continue;
    if (needed.contains(&function) || !function.hasFnAttribute(Attribute::NoInline))
      force_inline(function);
    else
      function.removeFnAttr(Attribute::AlwaysInline);
  }
}

} // namespace spoke::compiler
