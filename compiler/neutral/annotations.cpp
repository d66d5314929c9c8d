// Turns what the source says of a function into attributes, which follow it into other modules.
//
//   @llvm.global.annotations = [{@f, "sycl_external"}]    ->    declare @f() "spoke-external"
//   @llvm.global.annotations = [{@g, "spoke", device_has}] ->    declare @g() "spoke-aspects"="128"
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef aspects_attribute = "spoke-aspects";

/// `arguments` holds a sycl::detail::kernel_attribute.
void read_device_has(Function &function, Constant *arguments) {
  constexpr unsigned device_has = 3, kind_offset = 8;
  const auto field = [&](unsigned bits, unsigned offset) {
    Constant *value =
        ConstantFoldLoadFromConstPtr(arguments, IntegerType::get(function.getContext(), bits),
                                     APInt(64, offset), function.getDataLayout());
    return isa_and_nonnull<ConstantInt>(value) ? cast<ConstantInt>(value)->getZExtValue() : 0;
  };
  if (field(32, kind_offset) == device_has)
    function.addFnAttr(
        aspects_attribute,
        std::to_string(field(64, 0) | function.getFnAttributeAsParsedInteger(aspects_attribute)));
}

} // namespace

void read_annotations(Module &module) {
  const GlobalVariable *table = module.getNamedGlobal("llvm.global.annotations");
  if (!table) return;
  for (const Value *operand : table->getInitializer()->operands()) {
    const auto *row = cast<ConstantStruct>(operand);
    auto *function = dyn_cast<Function>(row->getOperand(0));
    StringRef text;
    if (!function || !getConstantStringInfo(row->getOperand(1), text)) continue;
    if (text == "sycl_external") function->addFnAttr(external_attribute);
    if (text == "spoke") read_device_has(*function, row->getOperand(4));
  }
}

void require_declared_aspects(Module &module) {
  for (Function &function : module) {
    const std::uint64_t aspects = function.getFnAttributeAsParsedInteger(aspects_attribute);
    if (function.isDeclaration() || !aspects) continue;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (unsigned aspect = 0; aspect < 64; ++aspect)
      if (aspects >> aspect & 1)
        call_intrinsic(builder, intrinsic::requires_aspect, builder.getVoidTy(),
                       builder.getInt32(aspect));
  }
}

} // namespace spoke::compiler
