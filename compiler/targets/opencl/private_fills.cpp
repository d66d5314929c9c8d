// In SPIR-V, Intel's CPU runtime makes a memset of stores that fill a private array, and with AVX2
// its vectoriser then leaves the array unset. So such stores get a value that it cannot know. A run
// of equal bytes is a memset whatever their value, and only the driver may find them equal, so
// stores of bytes become volatile.
//
//   int counts[128] = {};    ->    counts[k] = all_ones + 1
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::opencl {

void hide_private_fills(Function &kernel) {
  Value *all_ones = nullptr;
  for (StoreInst *store : all<StoreInst>(kernel)) {
    if (store->getPointerAddressSpace() != private_space || !store->isSimple()) continue;
    Value *value = store->getValueOperand();
    if (value->getType()->isIntegerTy(8)) {
      store->setVolatile(true);
      continue;
    }
    const auto *byte =
        dyn_cast_or_null<ConstantInt>(isBytewiseValue(value, kernel.getDataLayout()));
    if (!byte) continue;
    if (!all_ones) all_ones = hidden_all_ones(kernel);
    IRBuilder<> builder(store);
    const APInt bits = APInt::getSplat(kernel.getDataLayout().getTypeSizeInBits(value->getType()),
                                       byte->getValue());
    store->setOperand(
        0, builder.CreateAdd(builder.CreateTrunc(all_ones, builder.getIntNTy(bits.getBitWidth())),
                             builder.getInt(bits + 1)));
  }
}

} // namespace spoke::compiler::opencl
