#include "frontend/token_rewriting.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace spoke::compiler {

int nesting_change(const Token &token) {
  return token.isOneOf(tok::l_square, tok::l_paren, tok::l_brace) -
         token.isOneOf(tok::r_square, tok::r_paren, tok::r_brace);
}

tokens spell(Preprocessor &preprocessor, const std::string &text, SourceLocation where) {
  tokens spelled;
  // As the expansion of one macro, since clang warns of a `[[` whose halves are from two.
  Token whole;
  whole.startToken();
  whole.setKind(tok::string_literal);
  preprocessor.CreateString(text, whole, where, where);
  const char *start = whole.getLiteralData();
  Lexer lexer(SourceLocation(), preprocessor.getLangOpts(), start, start,
              start + whole.getLength());
  for (Token raw; lexer.LexFromRawLexer(raw), raw.isNot(tok::eof);) {
    const auto offset = static_cast<int>(lexer.getBufferLocation() - raw.getLength() - start);
    raw.setLocation(whole.getLocation().getLocWithOffset(offset));
    if (raw.is(tok::raw_identifier)) preprocessor.LookUpIdentifierInfo(raw);
    spelled.push_back(raw);
  }
  return spelled;
}

Token text_ahead::operator[](std::size_t index) {
  // While the parser tries out a reading, a layer of the preprocessor records tokens to replay. It
  // must record the rewritten ones alone.
  if (text_.empty() && preprocessor_.isBacktrackEnabled() &&
      preprocessor_.IsPreviousCachedToken(current_)) {
    is_recording_ = true;
    preprocessor_.RemoveTopOfLexerStack();
  }
  while (index >= text_.size() && (text_.empty() || text_.back().isNot(tok::eof))) {
    Token token;
    preprocessor_.Lex(token);
    text_.push_back(token);
  }
  return text_[std::min(index, text_.size() - 1)];
}

std::size_t text_ahead::closer(std::size_t index) {
  for (int depth = 0; (*this)[index].isNot(tok::eof); ++index) {
    depth += nesting_change((*this)[index]);
    if (depth < 0) break;
  }
  return index;
}

text_ahead::~text_ahead() {
  if (text_.empty()) return;
  auto copy = std::make_unique<Token[]>(text_.size());
  llvm::copy(text_, copy.get());
  preprocessor_.EnterTokenStream(std::move(copy), text_.size(), true, /*IsReinject=*/false);
  if (!is_recording_) return;
  preprocessor_.EnableBacktrackAtThisPos();
  preprocessor_.CommitBacktrackedTokens();
}

void rewrite_tokens(Preprocessor &preprocessor, token_rewriter another) {
  answer_extension_queries(preprocessor);
  std::vector<token_rewriter> rewriters{attribute_rewriter(preprocessor),
                                        native_address_rewriter(preprocessor)};
  if (another) rewriters.push_back(std::move(another));
  preprocessor.setTokenWatcher([&preprocessor, rewriters = std::move(rewriters),
                                is_reading = false](const Token &token) mutable {
    if (is_reading) return;
    const llvm::SaveAndRestore reading(is_reading, true);
    text_ahead ahead(preprocessor, token);
    for (const token_rewriter &rewrite : rewriters) rewrite(token, ahead);
  });
}

} // namespace spoke::compiler
