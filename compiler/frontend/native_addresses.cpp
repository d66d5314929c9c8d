// DPC++'s get_native_mem gives CUDA's addresses as integers, and its programs initialise both
// integers and, through reinterpret_cast, pointers with them. Ours gives a class that converts to
// either, and this makes it a pointer where a class would not do.
//
//   reinterpret_cast<T *>(h.get_native_mem<B>(a))    -> ...(h.get_native_mem<B>(a)->*as_pointer())
//   auto p = h.get_native_mem<B>(a);                 ->    ... =
//   h.get_native_mem<B>(a)->*as_pointer();
#include "frontend/token_rewriting.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace spoke::compiler {
namespace {

class address_rewriter {
public:
  explicit address_rewriter(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const Token &token, text_ahead &ahead) {
    const tok::TokenKind last = std::exchange(last_, token.getKind());
    if (token.isOneOf(tok::kw_reinterpret_cast, tok::kw_auto))
      wanted_before_ = token.is(tok::kw_auto) ? tok::semi : tok::r_paren;
    else if (token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace) && angles_ <= 0)
      wanted_before_ = tok::unknown;
    // A comma within a cast's type ends nothing.
    angles_ = wanted_before_ == tok::r_paren && token.isNot(tok::semi)
                  ? angles_ + token.is(tok::less) - token.is(tok::greater) -
                        2 * token.is(tok::greatergreater)
                  : 0;
    if (wanted_before_ != tok::unknown && token.is(tok::identifier) &&
        llvm::is_contained({tok::period, tok::arrow, tok::kw_template}, last) &&
        token.getIdentifierInfo()->isStr("get_native_mem"))
      rewrite_call(token, ahead);
  }

private:
  void rewrite_call(const Token &name, text_ahead &ahead) {
    const IdentifierTable &seen = preprocessor_.getIdentifierTable();
    if (seen.find("as_pointer") == seen.end() && !preprocessor_.getExternalSource()) return;
    if (ahead[0].isNot(tok::less)) return;
    std::size_t index = 1;
    while (!ahead[index].isOneOf(tok::l_paren, tok::semi, tok::eof)) ++index;
    if (ahead[index].isNot(tok::l_paren)) return;
    index = ahead.closer(index + 1) + 1;
    if (ahead[index].isNot(wanted_before_)) return;
    ahead.insert(index,
                 spell(preprocessor_, "->*::sycl::detail::as_pointer()", name.getLocation()));
  }

  Preprocessor &preprocessor_;
  tok::TokenKind last_ = tok::unknown;
  tok::TokenKind wanted_before_ = tok::unknown; ///< what follows a call that must be a pointer
  int angles_ = 0;
};

} // namespace

token_rewriter native_address_rewriter(Preprocessor &preprocessor) {
  return address_rewriter(preprocessor);
}

} // namespace spoke::compiler
