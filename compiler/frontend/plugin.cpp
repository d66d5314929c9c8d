// The clang plugin. It reads kernels from the syntax tree, and then, before the first of
// clang's passes, compiles them and adds the result to the host module.
#include "frontend/compile.hpp"
#include "frontend/hidden_inputs.hpp"
#include "frontend/syntax.hpp"
#include "support/debugging.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace spoke::compiler {
namespace {

/// One file's way through the plugin.
class compilation {
public:
  compilation(CompilerInstance &clang, settings chosen)
      : clang_(clang), chosen_(std::move(chosen)) {
    lowering_options &lowering = chosen_.lowering;
    CodeGenOptions &generation = clang.getCodeGenOpts();
    const LangOptions &language = clang.getLangOpts();
    lowering.optimization_level = generation.OptimizationLevel;
    lowering.fast_math = language.FastMath;
    lowering.address_sanitizer = language.Sanitize.has(SanitizerKind::Address);
    lowering.thread_sanitizer = language.Sanitize.has(SanitizerKind::Thread);
    lowering.host_triple = clang.getTargetOpts().Triple;
    lowering.warn = [this](const std::string &text) {
      report(DiagnosticsEngine::Warning, {}, text);
    };
    lowering.debug_info = generation.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly;
    // Errors in kernels are found in the IR, and need positions. So does gcov, which asks itself.
    added_positions_ = generation.getDebugInfo() == llvm::codegenoptions::NoDebugInfo &&
                       generation.CoverageNotesFile.empty() && generation.CoverageDataFile.empty();
    if (added_positions_) generation.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  }

  void read_syntax() {
    if (clang_.getDiagnostics().hasErrorOccurred()) return;
    found_ = scan_kernels(clang_);
    parses_ = needed_parses(clang_.getPreprocessor());
    assert(parses_.size() <= 1 && "no macro tells the targets apart");
    Preprocessor &preprocessor = clang_.getPreprocessor();
    const MacroInfo *external =
        preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("SYCL_EXTERNAL"));
    if (found_.kernels.empty() && !(external && external->isUsed())) return;
    depend_on_hidden_inputs(clang_);
    if (!parses_.empty() && clang_.getFrontendOpts().ProgramAction == frontend::ParseSyntaxOnly) {
      llvm::LLVMContext context;
      source_kernels unused;
      parse_for_device(clang_, parses_.front(), context, unused);
    }
  }

  void compile(llvm::Module &host) {
    if (std::exchange(has_started_, true)) return;
    check(chosen_.linked_file.empty() ? compile_and_embed(host) : finish_link(host));
    adapt_to_host(host);
    if (added_positions_) llvm::StripDebugInfo(host);
  }

private:
  llvm::Error compile_and_embed(llvm::Module &host) {
    read_annotations(host);
    const bool has_externals = llvm::any_of(host, [](const llvm::Function &function) {
      return function.hasFnAttribute(external_attribute);
    });
    if (found_.kernels.empty() && !has_externals) return embed(host, found_, nullptr, host);
    chosen_.file_id = identify(host);

    source_kernels found_again;
    std::unique_ptr<llvm::Module> second;
    if (!parses_.empty()) {
      second = parse_for_device(clang_, parses_.front(), host.getContext(), found_again);
      if (!second) return llvm::Error::success();
      read_annotations(*second);
    }
    const parsed_file device{second ? *second : host, second ? found_again : found_};
    allow_fusing(device.ir, (second ? found_again : found_).fusable_operators);
    if (llvm::Error error = export_functions(host, device.ir, chosen_.file_id)) return error;
    if (found_.kernels.empty()) return embed(host, found_, nullptr, host);

    llvm::Expected<device_code> code = compile_kernels({host, found_}, device, chosen_);
    if (!code) return code.takeError();
    for (const violation &fault : code->violations) report(fault);
    if (!code->violations.empty()) return llvm::Error::success();
    for (const violation &loss : code->losses)
      report(DiagnosticsEngine::Warning, locate(found_.kernels[loss.kernel].place), loss.message);
    return embed(host, found_, &*code, device.ir);
  }

  llvm::Error finish_link(llvm::Module &host) {
    llvm::Expected<device_code> code = compile_deferred(host, chosen_);
    if (!code) return code.takeError();
    // No source is loaded here, so the positions are part of the text.
    for (const violation &fault : code->violations) {
      std::string text = fault.message;
      for (const source_place &place : fault.call_chain)
        if (is_users_file(place.file))
          text += llvm::formatv("\n  in '{0}' at {1}:{2}", place.function, place.file, place.line);
      report(DiagnosticsEngine::Error, {}, text);
    }
    if (!code->violations.empty()) return llvm::Error::success();
    for (const violation &loss : code->losses) report(DiagnosticsEngine::Warning, {}, loss.message);
    return add_object(host, *code, host).takeError();
  }

  /// One source may be compiled several times for a program, with other macros.
  std::string identify(const llvm::Module &host) const {
    llvm::SmallString<256> text(host.getSourceFileName());
    clang_.getFileManager().makeAbsolutePath(text);
    for (const auto &[macro, is_undefined] : clang_.getPreprocessorOpts().Macros) text += macro;
    for (const llvm::Function &function : host)
      if (!function.isDeclaration()) text += function.getName();
    return llvm::utohexstr(llvm::xxh3_64bits(text));
  }

  SourceLocation locate(const source_place &place) const {
    const OptionalFileEntryRef file = clang_.getFileManager().getOptionalFileRef(place.file);
    if (!file) return {};
    return clang_.getSourceManager().translateFileLineCol(*file, place.line,
                                                          std::max(place.column, 1U));
  }

  void report(DiagnosticsEngine::Level level, SourceLocation where, const std::string &text) const {
    DiagnosticsEngine &engine = clang_.getDiagnostics();
    engine.Report(where, engine.getCustomDiagID(level, "%0")) << text;
  }

  /// Points at the user's own lines, not at the insides of library headers.
  void report(const violation &fault) const {
    const SourceLocation kernel = locate(found_.kernels[fault.kernel].place);
    std::string callee;
    for (const source_place &place : fault.call_chain) {
      const SourceLocation where = locate(place);
      if (where.isInvalid() || clang_.getSourceManager().isInSystemHeader(where)) continue;
      if (callee.empty())
        report(DiagnosticsEngine::Error, where, fault.message);
      else
        report(DiagnosticsEngine::Note, where, callee + " is called from here");
      callee = "'" + place.function + "'";
    }
    if (callee.empty())
      report(DiagnosticsEngine::Error, kernel, fault.message);
    else
      report(DiagnosticsEngine::Note, kernel, "in this kernel");
  }

  void check(llvm::Error error) const {
    if (error) report(DiagnosticsEngine::Error, {}, llvm::toString(std::move(error)));
  }

  CompilerInstance &clang_;
  settings chosen_;
  source_kernels found_;
  std::vector<device_parse> parses_;
  bool added_positions_ = false, has_started_ = false;
};

class consumer : public ASTConsumer {
public:
  explicit consumer(std::shared_ptr<compilation> state) : state_(std::move(state)) {}
  void HandleTranslationUnit(ASTContext &) override { state_->read_syntax(); }

private:
  std::shared_ptr<compilation> state_;
};

class header_consumer : public ASTConsumer {
public:
  explicit header_consumer(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}
  void HandleTranslationUnit(ASTContext &) override { remember_tested_macros(preprocessor_); }

private:
  Preprocessor &preprocessor_;
};

/// The start of clang's pipeline is too late, since -finstrument-functions comes before it. And
/// with -save-temps there is none, only a pass that writes the module for a process with no syntax
/// tree.
void run_before_first_pass(const std::shared_ptr<compilation> &state, llvm::PassBuilder &builder) {
  builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [state](StringRef, llvm::Any unit) {
        if (const auto **module = llvm::any_cast<const llvm::Module *>(&unit))
          state->compile(const_cast<llvm::Module &>(**module));
      });
}

class action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &clang,
                 const std::vector<std::string> &arguments) override {
    for (const StringRef argument : arguments) {
      const auto [key, value] = argument.split('=');
      if (key == "targets")
        for (const target &row : all_targets())
          if (llvm::is_contained(llvm::split(value, ','), row.name))
            chosen_.targets.push_back(&row);
      if (key == "linked-file") chosen_.linked_file = value;
      if (key == "linked-object") chosen_.linked_object = value;
      if (key == "save") chosen_.save_folder = value;
      chosen_.lowering.set(argument);
    }
    // The second parse has no arguments, and does its own scan.
    return !arguments.empty() && clang.getLangOpts().CPlusPlus;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef) override {
    rewrite_attributes(clang.getPreprocessor());
    if (clang.getLangOpts().CompilingPCH)
      return std::make_unique<header_consumer>(clang.getPreprocessor());
    auto state = std::make_shared<compilation>(clang, chosen_);
    clang.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        std::bind_front(run_before_first_pass, state));
    return std::make_unique<consumer>(state);
  }

  settings chosen_;
};

const FrontendPluginRegistry::Add<action> registration("spoke", "compiles SYCL kernels");

} // namespace
} // namespace spoke::compiler
