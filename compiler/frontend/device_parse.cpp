// The second parse, which only a file that tests __SYCL_DEVICE_ONLY__ needs. It has the first one's
// target, options and macros, so the two differ only where the user's text does.
#include "frontend/syntax.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace spoke::compiler {
namespace {

constexpr llvm::StringRef device_macro = "__SYCL_DEVICE_ONLY__";

class scan_consumer : public ASTConsumer {
public:
  scan_consumer(CompilerInstance &clang, source_kernels &found) : clang_(clang), found_(found) {}

  void HandleTranslationUnit(ASTContext &) override {
    if (!clang_.getDiagnostics().hasErrorOccurred()) found_ = scan_kernels(clang_);
  }

private:
  CompilerInstance &clang_;
  source_kernels &found_;
};

class device_action : public EmitLLVMOnlyAction {
public:
  device_action(llvm::LLVMContext &context, source_kernels &found)
      : EmitLLVMOnlyAction(&context), found_(found) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef file) override {
    rewrite_attributes(clang.getPreprocessor());
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<scan_consumer>(clang, found_));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(clang, file));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  source_kernels &found_;
};

} // namespace

bool needs_device_parse(CompilerInstance &clang) {
  const IdentifierTable &seen = clang.getPreprocessor().getIdentifierTable();
  IdentifierInfoLookup *precompiled = seen.getExternalIdentifierLookup();
  return seen.find(device_macro) != seen.end() || (precompiled && precompiled->get(device_macro));
}

std::unique_ptr<llvm::Module> parse_for_device(CompilerInstance &host, llvm::LLVMContext &context,
                                               source_kernels &found) {
  auto options = std::make_shared<CompilerInvocation>(host.getInvocation());
  PreprocessorOptions &macros = options->getPreprocessorOpts();
  macros.addMacroDef(device_macro);
  if (const std::string header = std::exchange(macros.ImplicitPCHInclude, ""); !header.empty())
    macros.Includes.insert(macros.Includes.begin(),
                           ASTReader::getOriginalSourceFile(header, host.getFileManager(),
                                                            host.getPCHContainerReader(),
                                                            host.getDiagnostics()));
  options->getDependencyOutputOpts() = DependencyOutputOptions();
  options->getDiagnosticOpts().IgnoreWarnings = true;
  options->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  options->getFrontendOpts().ProgramAction = frontend::EmitLLVMOnly;
  options->getFrontendOpts().PluginArgs.erase("spoke");
  options->getCodeGenOpts().DisableLLVMPasses = true;
  options->getCodeGenOpts().PassBuilderCallbacks.clear();
  options->getCodeGenOpts().OptRecordFile.clear();

  CompilerInstance device(options, host.getPCHContainerOperations());
  device.setVirtualFileSystem(host.getVirtualFileSystemPtr());
  device.createDiagnostics();
  // Standard input cannot be read twice.
  const SourceManager &sources = host.getSourceManager();
  FrontendInputFile &input = options->getFrontendOpts().Inputs.front();
  if (input.isFile() && input.getFile() == "-")
    input = FrontendInputFile(sources.getBufferOrFake(sources.getMainFileID()), input.getKind());

  device_action action(context, found);
  if (device.ExecuteAction(action)) return action.takeModule();
  report_error(host, {}, "the errors above are in the text as it reads with " + device_macro);
  return nullptr;
}

} // namespace spoke::compiler
