// DPC++'s get_native_mem gives CUDA's addresses as integers, and its programs initialise both
// integers and, through reinterpret_cast, pointers with them. Ours gives a class that converts to
// either. No class can be the operand of that cast, so there it becomes a pointer first.
//
//   reinterpret_cast<T *>(h.get_native_mem<B>(a))               ->    (...->*as_pointer())
//   auto p = h.get_native_mem<B>(a); reinterpret_cast<T *>(p)   ->    (p->*as_pointer())
#include "frontend/token_rewriting.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace spoke::compiler {
namespace {

class address_rewriter {
public:
  explicit address_rewriter(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const Token &token, text_ahead &ahead) {
    if (token.is(tok::identifier)) read_name(token, ahead);
    follow(token);
  }

private:
  enum class place : std::uint8_t { elsewhere, casts_type, operand };

  void follow(const Token &token) {
    if (token.is(tok::kw_reinterpret_cast)) {
      place_ = place::casts_type;
    } else if (place_ == place::casts_type) {
      if (token.is(tok::l_paren) && last_.isOneOf(tok::greater, tok::greatergreater))
        place_ = place::operand;
    } else if (!token.isOneOf(tok::identifier, tok::period, tok::arrow, tok::kw_template,
                              tok::kw_this, tok::l_paren)) {
      place_ = place::elsewhere;
    }
    if (token.is(tok::equal) && last_.is(tok::identifier)) assigned_ = last_.getIdentifierInfo();
    if (token.isOneOf(tok::semi, tok::kw_reinterpret_cast)) assigned_ = nullptr;
    depth_ += token.is(tok::l_brace) - token.is(tok::r_brace);
    while (!variables_.empty() && variables_.back().second > depth_) variables_.pop_back();
    last_ = token;
  }

  void read_name(const Token &name, text_ahead &ahead) {
    if (place_ == place::operand && last_.is(tok::l_paren) &&
        llvm::is_contained(llvm::make_first_range(variables_), name.getIdentifierInfo()))
      return convert_before(0, name, ahead);
    if (!last_.isOneOf(tok::period, tok::arrow, tok::kw_template) ||
        !name.getIdentifierInfo()->isStr("get_native_mem") || !has_our_headers())
      return;
    if (assigned_) variables_.emplace_back(assigned_, depth_);
    if (place_ != place::operand) return;
    std::size_t index = 0;
    while (!ahead[index].isOneOf(tok::l_paren, tok::semi, tok::eof)) ++index;
    if (ahead[index].is(tok::l_paren)) convert_before(ahead.closer(index + 1) + 1, name, ahead);
  }

  /// Preprocessed text has no macros, and a precompiled header's names are not in the table.
  bool has_our_headers() const {
    const IdentifierTable &seen = preprocessor_.getIdentifierTable();
    return seen.find("as_pointer") != seen.end() || preprocessor_.isMacroDefined("SPOKE_API");
  }

  /// Only if the operand ends there.
  void convert_before(std::size_t index, const Token &name, text_ahead &ahead) {
    if (ahead[index].is(tok::r_paren))
      ahead.insert(index,
                   spell(preprocessor_, "->*::sycl::detail::as_pointer()", name.getLocation()));
  }

  Preprocessor &preprocessor_;
  Token last_ = {};
  place place_ = place::elsewhere;
  const IdentifierInfo *assigned_ = nullptr; ///< before the `=` of this statement
  int depth_ = 0;                            ///< of braces
  std::vector<std::pair<const IdentifierInfo *, int>> variables_; ///< that hold such an address
};

} // namespace

token_rewriter native_address_rewriter(Preprocessor &preprocessor) {
  return address_rewriter(preprocessor);
}

} // namespace spoke::compiler
