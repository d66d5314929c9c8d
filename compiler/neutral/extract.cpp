// Takes kernels out of a host module.
//
//   define @kernel_entry<...>(ptr %body)      define @symbol(ptr %arguments) {
//   define @main()                        ->    call @kernel_entry<...>(ptr %arguments) }
//                                             define internal @kernel_entry<...>(ptr %body)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

void add_kernel_function(Module &module, const kernel_source &kernel) {
  Function *entry = module.getFunction(kernel.entry);
  Function *function = Function::Create(entry->getFunctionType(), GlobalValue::ExternalLinkage,
                                        kernel.facts.symbol, module);
  function->addParamAttr(0, Attribute::NoAlias);
  function->addDereferenceableParamAttr(0, kernel.facts.object_bytes);
  function->addParamAttr(
      0, Attribute::getWithAlignment(module.getContext(), Align(kernel.facts.argument_alignment)));
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  describe_like(*function, *entry, builder);
  Value *object = function->getArg(0);
  if (kernel.is_rearranged) {
    AllocaInst *own =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), kernel.device_bytes));
    own->setAlignment(Align(kernel.device_alignment));
    const auto at = [&](Value *base, std::uint32_t offset) {
      return builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), base, offset);
    };
    for (const moved_bytes &move : kernel.moves)
      builder.CreateMemCpy(at(own, move.to), Align(1), at(object, move.from), Align(1), move.bytes);
    object = own;
  }
  builder.CreateCall(entry, object);
  builder.CreateRetVoid();
}

} // namespace

std::unique_ptr<Module> extract_kernels(const Module &source, ArrayRef<kernel_source> kernels) {
  std::vector<const Function *> entries;
  for (const kernel_source &kernel : kernels) entries.push_back(source.getFunction(kernel.entry));
  std::unique_ptr<Module> module = copy_reached(source, entries);
  for (const kernel_source &kernel : kernels) add_kernel_function(*module, kernel);
  return module;
}

} // namespace spoke::compiler
