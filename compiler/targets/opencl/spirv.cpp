// Runs LLVM's SPIR-V backend.
#include "targets/opencl/passes.hpp"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// The backend keeps the ids of labels in a static map that it never clears, by the address of
/// their MachineFunction. A later function at the same address would get ids that its values have.
void give_new_address(Function &function, MachineModuleInfo &machine_code) {
  static DenseSet<const MachineFunction *> used;
  static std::vector<std::unique_ptr<char[]>> fillers;
  while (!used.insert(&machine_code.getOrCreateMachineFunction(function)).second) {
    machine_code.deleteMachineFunctionFor(function);
    fillers.push_back(std::make_unique<char[]>(sizeof(MachineFunction)));
  }
}

} // namespace

void fold_extensions_for_spirv(Function &kernel) {
  for (CastInst *extension : all<CastInst>(kernel)) {
    auto *narrow = dyn_cast<TruncInst>(extension->getOperand(0));
    if (!narrow || !isa<ZExtInst, SExtInst>(extension)) continue;
    IRBuilder<> builder(extension);
    Type *type = extension->getType();
    const unsigned spare = type->getIntegerBitWidth() - narrow->getType()->getIntegerBitWidth();
    Value *source = narrow->getOperand(0);
    while (isa<TruncInst>(source)) source = cast<TruncInst>(source)->getOperand(0);
    source = builder.CreateZExtOrTrunc(source, type);
    replace(extension, isa<ZExtInst>(extension)
                           ? builder.CreateAnd(
                                 source, APInt::getAllOnes(type->getIntegerBitWidth()).lshr(spare))
                           : builder.CreateAShr(builder.CreateShl(source, spare), spare));
  }
}

Expected<std::string> write_spirv(Function &kernel) {
  // Only an option lets the backend use an extension, which it then names only where it does.
  [[maybe_unused]] static const bool is_refused =
      cl::getRegisteredOptions()
          .at("spirv-ext")
          ->addOccurrence(0, "spirv-ext", "+SPV_EXT_shader_atomic_float_add");
  auto machine = create_target_machine(kernel.hasFnAttribute(uses_own_functions)
                                           ? "spirv64v1.3-unknown-unknown"
                                           : "spirv64v1.2-unknown-unknown",
                                       "", "", CodeGenOptLevel::None);
  if (!machine) return machine.takeError();
  retarget(*kernel.getParent(), **machine);
  return emit_code(
      *kernel.getParent(), **machine, CodeGenFileType::ObjectFile,
      [&](MachineModuleInfo &machine_code) { give_new_address(kernel, machine_code); });
}

} // namespace spoke::compiler::opencl
