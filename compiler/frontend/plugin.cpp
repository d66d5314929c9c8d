// The clang plugin. It reads kernels from the syntax tree, and then, before the first of
// clang's passes, compiles them and adds the result to the host module.
#include "frontend/compile.hpp"
#include "frontend/hidden_inputs.hpp"
#include "frontend/syntax.hpp"
#include "frontend/token_rewriting.hpp"
#include "support/debugging.hpp"
#include "support/masked_loads.hpp"
#include "support/ptx.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <deque>

using namespace clang;

namespace spoke::compiler {
namespace {

/// Notes whether SYCL_EXTERNAL stands in text that the host skips, and a device may read.
class skipped_text_reader : public PPCallbacks {
public:
  skipped_text_reader(const Preprocessor &preprocessor, bool &may_have_externals)
      : preprocessor_(preprocessor), may_have_externals_(may_have_externals) {}

private:
  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    const SourceManager &sources = preprocessor_.getSourceManager();
    if (!sources.isInSystemHeader(range.getBegin()))
      may_have_externals_ |= Lexer::getSourceText(CharSourceRange::getCharRange(range), sources,
                                                  preprocessor_.getLangOpts())
                                 .contains("SYCL_EXTERNAL");
  }

  const Preprocessor &preprocessor_;
  bool &may_have_externals_;
};

/// One file's way through the plugin.
class compilation {
public:
  compilation(CompilerInstance &clang, settings chosen)
      : clang_(clang), chosen_(std::move(chosen)) {
    lowering_options &lowering = chosen_.lowering;
    CodeGenOptions &generation = clang.getCodeGenOpts();
    const LangOptions &language = clang.getLangOpts();
    lowering.fast_math = language.FastMath;
    lowering.address_sanitizer = language.Sanitize.has(SanitizerKind::Address);
    lowering.thread_sanitizer = language.Sanitize.has(SanitizerKind::Thread);
    lowering.remarks = wants(remark_kind::done) || wants(remark_kind::missed);
    lowering.host_triple = clang.getTargetOpts().Triple;
    lowering.warn = [this](const std::string &text) {
      report(DiagnosticsEngine::Warning, {}, text);
    };
    lowering.debug_info = generation.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly;
    // The host's kernels are optimised as a GPU's are, unless the user means to debug them.
    const bool is_for_speed =
        chosen_.level_is_open && !lowering.debug_info && language.Sanitize.empty();
    lowering.optimization_level = is_for_speed ? 2 : generation.OptimizationLevel;
    // Errors in kernels are found in the IR, and need positions. So does gcov, which asks itself.
    added_positions_ = generation.getDebugInfo() == llvm::codegenoptions::NoDebugInfo &&
                       generation.CoverageNotesFile.empty() && generation.CoverageDataFile.empty();
    if (added_positions_) generation.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    clang.getPreprocessor().addPPCallbacks(
        std::make_unique<skipped_text_reader>(clang.getPreprocessor(), may_have_externals_));
  }

  void read_syntax() {
    if (clang_.getDiagnostics().hasErrorOccurred()) return;
    found_ = scan_kernels(clang_);
    Preprocessor &preprocessor = clang_.getPreprocessor();
    tested_ = tested_macros(preprocessor);
    const MacroInfo *external =
        preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("SYCL_EXTERNAL"));
    may_have_externals_ = external && (external->isUsed() || may_have_externals_);
    if (found_.kernels.empty() && !may_have_externals_) return;
    depend_on_hidden_inputs(clang_);
    if (clang_.getFrontendOpts().ProgramAction == frontend::ParseSyntaxOnly) {
      llvm::LLVMContext context;
      std::deque<device_parse> unused;
      parse_for_devices(context, unused);
    }
  }

  void compile(llvm::Module &host) {
    if (std::exchange(has_started_, true)) return;
    check(chosen_.linked_file.empty() ? compile_and_embed(host) : finish_link(host));
    adapt_to_host(host);
    if (added_positions_) llvm::StripDebugInfo(host);
  }

private:
  /// `parses` gets one for each of the results that has macros.
  std::vector<planned_parse> parse_for_devices(llvm::LLVMContext &context,
                                               std::deque<device_parse> &parses) {
    std::map<device_macros, std::string> texts;
    const auto text_of = [&](const device_macros &macros) -> const std::string & {
      std::string &text = texts[macros];
      if (text.empty()) text = text_for_device(clang_, macros);
      return text;
    };
    return plan_parses(
        tested_, kinds_of(chosen_.targets, chosen_.lowering.cuda_archs),
        {[&](const device_macros &macros) {
           return parses.emplace_back(parse_for_device(clang_, macros, context)).tested;
         },
         [&](const device_macros &a, const device_macros &b) { return text_of(a) == text_of(b); }});
  }

  bool is_for_cuda_alone(const device_set &devices) const {
    return llvm::all_of(chosen_.targets, [&](const target *each) {
      return (each->id == cuda_target) == bool(devices.targets & each->id);
    });
  }

  llvm::Error compile_and_embed(llvm::Module &host) {
    read_annotations(host);
    if (found_.kernels.empty() && !may_have_externals_) return embed(host, found_, nullptr, {});
    chosen_.file_id = identify(host);

    std::deque<device_parse> parses;
    const std::vector<planned_parse> plan = parse_for_devices(host.getContext(), parses);
    if (llvm::any_of(parses, [](const device_parse &each) { return !each.ir; }))
      return llvm::Error::success();
    std::vector<parsed_file> devices;
    auto next = parses.begin();
    for (const planned_parse &each : plan) {
      if (each.macros.empty()) {
        devices.push_back({host, found_, each.devices});
        continue;
      }
      read_annotations(*next->ir);
      if (is_for_cuda_alone(each.devices)) adopt_ptx(*next->ir);
      devices.push_back({*next->ir, next->found, each.devices});
      ++next;
    }
    for (const parsed_file &device : devices) {
      allow_fusing(device.ir, device.found.fusable_operators);
      SPOKE_TRY(export_functions(host, device, chosen_.file_id));
    }
    if (found_.kernels.empty()) return embed(host, found_, nullptr, {});

    llvm::Expected<device_code> code = compile_kernels({host, found_}, devices, chosen_);
    if (!code) return code.takeError();
    for (const violation &fault : code->violations) report(fault);
    if (!code->violations.empty()) return llvm::Error::success();
    for (const violation &loss : code->losses)
      report(DiagnosticsEngine::Warning, locate(found_.kernels[loss.kernel].place), loss.message);
    for (const auto &[kernel, said] : code->remarks) report(found_.kernels[kernel], said);
    return embed(host, found_, &*code, devices);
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
    return add_object(host, *code, {}).takeError();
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

  bool wants(remark_kind kind) const {
    const CodeGenOptions &options = clang_.getCodeGenOpts();
    return (kind == remark_kind::done ? options.OptimizationRemark
                                      : options.OptimizationRemarkMissed)
        .patternMatches(remarks_name);
  }

  void report(const found_kernel &kernel, const remark &said) const {
    if (!wants(said.kind)) return;
    const auto shares_place = [&](const found_kernel &other) {
      return &other != &kernel && other.place.line == kernel.place.line &&
             other.place.column == kernel.place.column && other.place.file == kernel.place.file;
    };
    const SourceLocation own = locate({said.file, said.line, said.column});
    clang_.getDiagnostics().Report(own.isValid() ? own : locate(kernel.place),
                                   said.kind == remark_kind::done
                                       ? diag::remark_fe_backend_optimization_remark
                                       : diag::remark_fe_backend_optimization_remark_missed)
        << AddFlagValue(remarks_name)
        << said.text + (llvm::any_of(found_.kernels, shares_place)
                            ? ", in " + kernel.facts.display_name
                            : "");
  }

  void check(llvm::Error error) const {
    if (error) report(DiagnosticsEngine::Error, {}, llvm::toString(std::move(error)));
  }

  CompilerInstance &clang_;
  settings chosen_;
  source_kernels found_;
  macro_names tested_;
  bool added_positions_ = false, has_started_ = false, may_have_externals_ = false;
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
      if (key == "level-is-open") chosen_.level_is_open = true;
      if (key == "sub-group-size") llvm::to_integer(value, chosen_.default_sub_group_size, 10);
      chosen_.lowering.set(argument);
    }
    // A further parse has no arguments, and does its own scan.
    return !arguments.empty() && clang.getLangOpts().CPlusPlus;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef) override {
    rewrite_tokens(clang.getPreprocessor());
    if (clang.getLangOpts().CompilingPCH)
      return std::make_unique<header_consumer>(clang.getPreprocessor());
    auto state = std::make_shared<compilation>(clang, chosen_);
    clang.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        std::bind_front(run_before_first_pass, state));
    clang.getCodeGenOpts().PassBuilderCallbacks.emplace_back([](llvm::PassBuilder &builder) {
      guard_masked_loads(*builder.getPassInstrumentationCallbacks());
    });
    return std::make_unique<consumer>(state);
  }

  settings chosen_;
};

const FrontendPluginRegistry::Add<action> registration("spoke", "compiles SYCL kernels");

} // namespace
} // namespace spoke::compiler
