// What libstdc++'s <random> does that no device can, although it needs none of it at run time.
//
//   call x86_fp80 @logl(2.0)                            ->    0.693...
//   uniform_int_distribution::operator() calls itself   ->    a few copies, each calling the next
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <cmath>
#include <cstring>
#include <limits>

using namespace llvm;

namespace spoke::compiler {

void bound_library_recursion(Module &module) {
  // Each level takes one number of the engine, so these serve engines of 13 bits or more.
  constexpr unsigned copies = 4;
  SmallVector<Function *> recursive;
  for (Function &function : module)
    if (function.getName().starts_with("_ZNSt24uniform_int_distribution") &&
        !calls_of(function, function.getName()).empty())
      recursive.push_back(&function);
  for (Function *function : recursive) {
    Function *level = function;
    for (unsigned count = 0; count < copies; ++count) {
      Function *next = copy_of(*level);
      for (CallInst *call : calls_of(*level, function->getName())) call->setCalledFunction(next);
      level = next;
    }
    for (CallInst *call : calls_of(*level, function->getName())) {
      IRBuilder<>(call).CreateIntrinsic(Intrinsic::trap, {});
      replace(call, Constant::getNullValue(call->getType()));
    }
  }
}

bool fold_long_logarithms(Module &module) {
  constexpr unsigned bits = 80;
  bool has_changed = false;
  for (CallInst *call : calls_of(module, "logl")) {
    const auto *known = dyn_cast<ConstantFP>(call->getArgOperand(0));
    if (!known || !known->getType()->isX86_FP80Ty() ||
        std::numeric_limits<long double>::digits != 64)
      continue;
    const APInt given = known->getValue().bitcastToAPInt();
    std::uint64_t words[2] = {};
    long double value = 0;
    std::memcpy(&value, given.getRawData(), bits / 8);
    value = std::log(value);
    std::memcpy(words, &value, bits / 8);
    replace(call, ConstantFP::get(call->getType(),
                                  APFloat(APFloat::x87DoubleExtended(), APInt(bits, words))));
    has_changed = true;
  }
  return has_changed;
}

} // namespace spoke::compiler
