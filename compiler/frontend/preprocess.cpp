// Takes the place of clang's preprocessing step, for -E, -M and -save-temps. Where a device's text
// differs from the host's, the output has both, and compiles to the same kernels as its source:
//
//   #if defined(__NVPTX__)
//   the whole file as CUDA reads it
//   #elif defined(__SPIR__)
//   the whole file as the other devices read it
//   #else
//   the whole file as the host reads it
//   #endif
#include "frontend/device_parse.hpp"
#include "frontend/hidden_inputs.hpp"
#include "frontend/lambda_numbers.hpp"
#include "frontend/token_rewriting.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Rewrite/Frontend/Rewriters.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace spoke::compiler {
namespace {

enum class output_kind : std::uint8_t { nothing, macros, text };

struct preprocessed {
  std::string text;
  std::vector<std::pair<std::size_t, std::string>> lambda_marks; ///< with their offsets, ascending
  macro_names tested;

  std::string marked_text() const {
    std::string marked;
    std::size_t done = 0;
    for (const auto &[offset, mark] : lambda_marks) {
      marked.append(text, done, offset - done).append(mark);
      done = offset;
    }
    return marked.append(text, done);
  }
};

/// Notes each bracket that may begin a lambda. It sees a token when the one before is printed.
class lambda_spotter {
public:
  lambda_spotter(const SourceManager &sources, preprocessed &output)
      : sources_(sources), output_(output) {}

  void operator()(const Token &token) {
    if (bracket_.isValid() && output_.text.ends_with('[') &&
        token.isOneOf(tok::equal, tok::amp, tok::r_square, tok::identifier, tok::kw_this, tok::star,
                      tok::ellipsis))
      output_.lambda_marks.emplace_back(output_.text.size(), lambda_mark(sources_, bracket_));
    const bool may_begin =
        token.is(tok::l_square) &&
        !llvm::is_contained({tok::identifier, tok::l_square, tok::kw_operator}, last_);
    bracket_ = may_begin ? token.getLocation() : SourceLocation();
    last_ = token.getKind();
  }

private:
  const SourceManager &sources_;
  preprocessed &output_;
  tok::TokenKind last_ = tok::unknown;
  SourceLocation bracket_;
};

preprocessed preprocess(CompilerInstance &clang, output_kind kind, const device_macros &macros) {
  Preprocessor &preprocessor = clang.getPreprocessor();
  watch_macro_tests(preprocessor);
  answer_extension_queries(preprocessor);
  PreprocessorOutputOptions options = clang.getPreprocessorOutputOpts();
  options.ShowCPP = kind == output_kind::text;
  preprocessed output;
  llvm::raw_string_ostream stream(output.text);
  if (kind == output_kind::nothing) {
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    preprocessor.LexTokensUntilEOF();
  } else if (options.RewriteIncludes) {
    RewriteIncludesInInput(preprocessor, &stream, options); // which keeps lines and columns
  } else {
    preprocessor.setTokenWatcher(lambda_spotter(clang.getSourceManager(), output));
    DoPrintPreprocessedInput(preprocessor, &stream, options);
    preprocessor.setTokenWatcher(nullptr);
  }
  output.tested = tested_macros(preprocessor, macros);
  return output;
}

class device_action : public PreprocessorFrontendAction {
public:
  device_action(output_kind kind, const device_macros &macros, preprocessed &output)
      : kind_(kind), macros_(macros), output_(output) {}

private:
  void ExecuteAction() override { output_ = preprocess(getCompilerInstance(), kind_, macros_); }

  output_kind kind_;
  const device_macros &macros_;
  preprocessed &output_;
};

/// Errors become part of the text, since they count only in a file that turns out to have kernels.
preprocessed preprocess_for_device(CompilerInstance &host, const device_macros &macros,
                                   output_kind kind) {
  std::string errors;
  llvm::raw_string_ostream error_stream(errors);
  DiagnosticOptions plain;
  plain.ShowCarets = false;
  TextDiagnosticPrinter printer(error_stream, plain);
  preprocessed output;
  device_action action(kind, macros, output);
  if (make_device_compiler(host, macros, &printer)->ExecuteAction(action)) return output;
  llvm::raw_string_ostream stream(output.text);
  (stream << "\n#error \"").write_escaped(StringRef(errors).trim()) << "\"\n";
  return output;
}

/// What tells a parse's devices from those of the branches that follow it.
std::string condition_for(const device_set &devices) {
  if (devices.targets == every_target) return ("defined(" + device_macro + ")").str();
  const target *row =
      llvm::find_if(all_targets(), [&](const target &each) { return devices.targets & each.id; });
  std::string condition = ("defined(" + row->macro + ")").str();
  if (devices.first_sm)
    condition += (" && " + architecture_macro + " >= " + Twine(10 * devices.first_sm)).str();
  return condition;
}

class action : public PluginASTAction {
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override {
    if (llvm::is_contained(arguments, "text")) kind_ = output_kind::text;
    if (llvm::is_contained(arguments, "macros")) kind_ = output_kind::macros;
    return true;
  }

  bool usesPreprocessorOnly() const override { return true; }
  bool hasPCHSupport() const override { return true; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return nullptr;
  }

  void ExecuteAction() override {
    CompilerInstance &clang = getCompilerInstance();
    const preprocessed host = preprocess(clang, kind_, {});
    const IdentifierTable &seen = clang.getPreprocessor().getIdentifierTable();
    const bool has_sycl = seen.find("kernel_entry") != seen.end();

    std::string branches;
    if (clang.getLangOpts().CPlusPlus && !clang.getDiagnostics().hasErrorOccurred())
      branches = device_branches(host);
    if (has_sycl) depend_on_hidden_inputs(clang);
    if (kind_ == output_kind::nothing) return;
    const auto file = clang.createDefaultOutputFile(false, getCurrentFileOrBufferName());
    if (!file) return;

    if (branches.empty()) {
      *file << (has_sycl ? host.marked_text() : host.text);
    } else {
      // clang takes the source's name from the first line.
      if (host.text.starts_with("# ")) *file << StringRef(host.text).split('\n').first << '\n';
      *file << branches << "#else\n" << host.marked_text() << "\n#endif\n";
    }
    if (has_sycl && kind_ == output_kind::text) *file << describe_hidden_inputs(clang);
  }

  /// A branch of an #if for each device's text. Nothing if none differs from the host's.
  std::string device_branches(const preprocessed &host) {
    CompilerInstance &clang = getCompilerInstance();
    // The output may be compiled for other devices than this command names.
    const auto targets = llvm::to_vector(llvm::make_pointer_range(all_targets()));
    const std::string archs = setting(clang, "cuda-archs").str();
    std::map<device_macros, preprocessed> texts;
    const std::vector<planned_parse> plan =
        plan_parses(host.tested, kinds_of(targets, archs == "none" ? "all" : "all," + archs),
                    {[&](const device_macros &macros) {
                      return (texts[macros] = preprocess_for_device(clang, macros, kind_)).tested;
                    }});
    std::string branches;
    bool differs = false;
    for (const planned_parse &each : llvm::reverse(plan)) {
      if (each.macros.empty()) continue;
      const preprocessed &device = texts[each.macros];
      differs |= device.text != host.text || device.lambda_marks != host.lambda_marks;
      branches += (branches.empty() ? "#if " : "#elif ") + condition_for(each.devices) + "\n" +
                  device.marked_text() + "\n";
    }
    return differs && kind_ == output_kind::text ? branches : "";
  }

  output_kind kind_ = output_kind::nothing;
};

const FrontendPluginRegistry::Add<action> registration("spoke_preprocess",
                                                       "preprocesses for the host and the devices");

} // namespace

std::string text_for_device(CompilerInstance &host, const device_macros &macros) {
  return preprocess_for_device(host, macros, output_kind::text).text;
}

} // namespace spoke::compiler
