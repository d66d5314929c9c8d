// Answers `__has_extension(sycl_extended_atomics)`, by which that extension has programs ask for
// it. Clang's list of extensions is closed, so the question becomes one that always holds.
#include "frontend/token_rewriting.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace spoke::compiler {
namespace {

class query_rewriter : public PPCallbacks {
public:
  explicit query_rewriter(Preprocessor &preprocessor)
      : preprocessor_(preprocessor), query_(preprocessor.getIdentifierInfo("__has_extension")) {}

private:
  /// A built-in macro has not yet read its argument.
  void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                    const MacroArgs *) override {
    if (name.getIdentifierInfo() != query_ || !macro.getMacroInfo()->isBuiltinMacro()) return;
    auto read = std::make_unique<Token[]>(2);
    unsigned count = 0;
    preprocessor_.LexUnexpandedToken(read[count++]);
    if (read[0].is(tok::l_paren)) preprocessor_.LexUnexpandedToken(read[count++]);
    if (Token &asked = read[count - 1];
        asked.is(tok::identifier) && asked.getIdentifierInfo()->isStr("sycl_extended_atomics"))
      asked.setIdentifierInfo(preprocessor_.getIdentifierInfo("cxx_atomic"));
    preprocessor_.EnterTokenStream(std::move(read), count, true, /*IsReinject=*/true);
  }

  Preprocessor &preprocessor_;
  const IdentifierInfo *query_;
};

} // namespace

void answer_extension_queries(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<query_rewriter>(preprocessor));
}

} // namespace spoke::compiler
