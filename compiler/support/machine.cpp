// Creates LLVM's code generators and runs them.
#include "support/support.hpp"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetMachine.h>

namespace spoke::compiler {
namespace {

/// While it lives, a context's errors are collected instead of ending the compilation.
class error_collector {
public:
  explicit error_collector(llvm::LLVMContext &context)
      : context_(context), previous_(context.getDiagnosticHandler()) {
    auto handler = std::make_unique<llvm::DiagnosticHandler>(&text_);
    handler->DiagHandlerCallback = [](const llvm::DiagnosticInfo *info, void *text) {
      if (info->getSeverity() != llvm::DS_Error) return;
      llvm::raw_string_ostream stream(*static_cast<std::string *>(text));
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info->print(printer);
      stream << '\n';
    };
    context.setDiagnosticHandler(std::move(handler));
  }
  error_collector(const error_collector &) = delete;
  ~error_collector() { context_.setDiagnosticHandler(std::move(previous_)); }

  llvm::StringRef text() const { return llvm::StringRef(text_).rtrim(); }

private:
  llvm::LLVMContext &context_;
  std::unique_ptr<llvm::DiagnosticHandler> previous_;
  std::string text_;
};

} // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
create_target_machine(llvm::StringRef triple, llvm::StringRef cpu, llvm::StringRef features,
                      llvm::CodeGenOptLevel level) {
  [[maybe_unused]] static const bool registered = [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    return true;
  }();

  const llvm::Triple parsed(triple);
  std::string reason;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(parsed, reason);
  if (!target) return failure("this LLVM cannot generate code for " + triple + ": " + reason);
  llvm::TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      parsed, cpu, features, options, llvm::Reloc::PIC_, std::nullopt, level));
}

void retarget(llvm::Module &module, const llvm::TargetMachine &machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
}

llvm::Expected<std::string> emit_code(llvm::Module &module, llvm::TargetMachine &machine,
                                      llvm::CodeGenFileType type,
                                      llvm::function_ref<void(llvm::MachineModuleInfo &)> prepare) {
  const llvm::TimeTraceScope timed("Spoke code generation", machine.getTargetCPU());
  if (llvm::Error error = verify(module)) return error;
  const error_collector errors(module.getContext());
  llvm::SmallString<0> code;
  {
    llvm::raw_svector_ostream stream(code);
    llvm::legacy::PassManager passes;
    auto *machine_code = new llvm::MachineModuleInfoWrapperPass(&machine); // `passes` will own it
    if (machine.addPassesToEmitFile(passes, stream, nullptr, type, /*DisableVerify=*/true,
                                    machine_code))
      return failure("LLVM cannot write this kind of file for " + machine.getTargetTriple().str());
    if (prepare) prepare(machine_code->getMMI());
    passes.run(module);
  }
  if (!errors.text().empty()) return failure(errors.text());
  return std::string(code);
}

llvm::Error verify(const llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::verifyModule(module, &stream)) return failure("malformed device code: " + text);
  return llvm::Error::success();
}

} // namespace spoke::compiler
