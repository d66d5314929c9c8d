// Changes tokens on their way to the parser, for syntax that clang would refuse.
#pragma once

#include <clang/Lex/Token.h>

#include <functional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace spoke::compiler {

using tokens = std::vector<clang::Token>;

/// 1 for a bracket that opens, and -1 for one that closes.
int nesting_change(const clang::Token &token);

/// The tokens of a text that has no macros and nothing unusual in it.
tokens spell(clang::Preprocessor &preprocessor, const std::string &text,
             clang::SourceLocation where);

/// Tokens that are read before the parser asks for them, and then handed back with changes.
class text_ahead {
public:
  text_ahead(clang::Preprocessor &preprocessor, const clang::Token &current)
      : preprocessor_(preprocessor), current_(current) {}
  text_ahead(const text_ahead &) = delete;
  ~text_ahead();

  /// Every index past the file's end has its last token.
  clang::Token operator[](std::size_t index);

  /// The index of the first bracket from `index` on that closes one which stands before `index`.
  std::size_t closer(std::size_t index);

  tokens &text() { return text_; }

  void insert(std::size_t index, const tokens &added) {
    text_.insert(text_.begin() + static_cast<long>(index), added.begin(), added.end());
  }

private:
  clang::Preprocessor &preprocessor_;
  const clang::Token &current_;
  tokens text_;
  bool is_recording_ = false;
};

/// Sees each token. It cannot change that token, but it can change those that follow.
using token_rewriter = std::function<void(const clang::Token &, text_ahead &)>;

/// Makes clang accept [[sycl::...]] attributes, in a form that read_attributes finds.
token_rewriter attribute_rewriter(clang::Preprocessor &preprocessor);
token_rewriter native_address_rewriter(clang::Preprocessor &preprocessor);

/// This one works within the preprocessor, so a run that only preprocesses needs it too.
void answer_extension_queries(clang::Preprocessor &preprocessor);

/// Has those three see all that the parser will, and then `another`, if there is one.
void rewrite_tokens(clang::Preprocessor &preprocessor, token_rewriter another = {});

} // namespace spoke::compiler
