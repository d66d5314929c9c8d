// SYCL's kernel attributes, which clang does not know.
//
//   [[sycl::reqd_sub_group_size(16)]] void operator()() const;
//     -> [[clang::annotate("spoke", kernel_attribute<2, 16>{})]] void operator()() const;
//   [=]() [[sycl::reqd_sub_group_size(16)]] {
//     -> [=]() [[]] { using name = kernel_attribute<2, 16>;
//
// After a parameter list an attribute belongs to the function's type, where clang would not
// instantiate its arguments; an alias in the body is instantiated with the body.
#include "frontend/syntax.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace spoke::compiler {
namespace {

enum attribute_kind : std::uint8_t { work_group_size, work_group_hint, sub_group_size, device_has };

std::optional<attribute_kind> kind_of(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<attribute_kind>>(name)
      .Case("reqd_work_group_size", work_group_size)
      .Case("work_group_size_hint", work_group_hint)
      .Case("reqd_sub_group_size", sub_group_size)
      .Case("device_has", device_has)
      .Default(std::nullopt);
}

/// Sees each token on its way to the parser. It cannot change that token, but it can read ahead and
/// put other tokens behind it.
class attribute_rewriter {
public:
  explicit attribute_rewriter(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const Token &token) {
    if (token.is(tok::l_square) && last_[0] == tok::l_square) {
      rewrite_list(is_after_parameters());
      follows_parameters_ = is_after_parameters();
      in_list_ = true;
    } else if (in_list_) {
      in_list_ = !(token.is(tok::r_square) && last_[0] == tok::r_square);
    } else if (token.is(tok::l_brace) && !for_body_.empty()) {
      enter(std::exchange(for_body_, {}));
    } else if (token.is(tok::semi)) {
      for_body_.clear();
    }
    last_ = {token.getKind(), last_[0]};
  }

private:
  using tokens = std::vector<Token>;

  bool is_after_parameters() const {
    if (last_[1] == tok::r_square) return follows_parameters_;
    return llvm::is_contained({tok::r_paren, tok::kw_const, tok::kw_noexcept, tok::kw_mutable,
                               tok::kw_constexpr, tok::amp},
                              last_[1]);
  }

  void enter(const tokens &text) {
    auto copy = std::make_unique<Token[]>(text.size());
    llvm::copy(text, copy.get());
    preprocessor_.EnterTokenStream(std::move(copy), text.size(), true, /*IsReinject=*/false);
  }

  /// `source` has no macros and no unusual tokens.
  void append(tokens &text, const std::string &source, SourceLocation where) {
    Lexer lexer(SourceLocation(), preprocessor_.getLangOpts(), source.data(), source.data(),
                source.data() + source.size());
    for (Token raw; lexer.LexFromRawLexer(raw), raw.isNot(tok::eof);) {
      const llvm::StringRef spelling(lexer.getBufferLocation() - raw.getLength(), raw.getLength());
      preprocessor_.CreateString(spelling, raw, where, where);
      if (raw.is(tok::raw_identifier)) preprocessor_.LookUpIdentifierInfo(raw);
      text.push_back(raw);
    }
  }

  /// The tokens up to and with the first bracket that closes the list.
  tokens read_list() {
    tokens list;
    for (int depth = 0; depth >= 0;) {
      Token &token = list.emplace_back();
      preprocessor_.Lex(token);
      if (token.isOneOf(tok::l_square, tok::l_paren, tok::l_brace)) ++depth;
      if (token.isOneOf(tok::r_square, tok::r_paren, tok::r_brace)) --depth;
      if (token.is(tok::eof)) break;
    }
    return list;
  }

  static bool is_ours(ArrayRef<Token> rest) {
    return rest.size() > 4 && rest[0].is(tok::identifier) && rest[1].is(tok::coloncolon) &&
           rest[2].is(tok::identifier) && rest[3].is(tok::l_paren) &&
           (rest[0].getIdentifierInfo()->isStr("sycl") ||
            rest[0].getIdentifierInfo()->isStr("cl") ||
            rest[0].getIdentifierInfo()->isStr("intel"));
  }

  void rewrite_list(bool belongs_to_type) {
    const tokens list = read_list();
    tokens rewritten;
    for (ArrayRef<Token> rest = list; !rest.empty();) {
      const llvm::StringRef name = is_ours(rest) ? rest[2].getIdentifierInfo()->getName() : "";
      const std::optional<attribute_kind> kind = kind_of(name);
      if (!kind && name != "vec_type_hint") {
        rewritten.push_back(rest.consume_front());
        continue;
      }
      std::size_t end = 4;
      for (int depth = 1; depth > 0 && end + 1 < rest.size(); ++end)
        depth += rest[end].is(tok::l_paren) - rest[end].is(tok::r_paren);
      if (kind) {
        const SourceLocation where = rest[2].getLocation();
        const ArrayRef<Token> arguments = rest.take_front(end - 1).drop_front(4);
        tokens &text = belongs_to_type ? for_body_ : rewritten;
        const unsigned number = *kind;
        append(text,
               belongs_to_type
                   ? llvm::formatv("using __spoke_attribute{0} __attribute__((unused)) =", number)
                         .str()
                   : R"(clang::annotate("spoke",)",
               where);
        append(text,
               llvm::formatv("::sycl::detail::kernel_attribute<{0}{1}", number,
                             arguments.empty() ? "" : ","),
               where);
        llvm::append_range(text, arguments);
        append(text, belongs_to_type ? ">;" : ">{})", where);
      }
      rest = rest.drop_front(std::min(end, rest.size()));
    }
    enter(rewritten);
  }

  Preprocessor &preprocessor_;
  std::array<tok::TokenKind, 2> last_{tok::unknown, tok::unknown}; ///< the latest first
  bool in_list_ = false, follows_parameters_ = false;
  tokens for_body_;
};

void apply(CompilerInstance &clang, QualType type, SourceLocation where,
           image::kernel_facts &facts) {
  const auto *attribute =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!attribute || attribute->getName() != "kernel_attribute") return;
  const auto kind = attribute->getTemplateArgs()[0].getAsIntegral().getZExtValue();
  std::vector<std::uint32_t> values;
  for (const TemplateArgument &value : attribute->getTemplateArgs()[1].pack_elements()) {
    if (value.getKind() != TemplateArgument::Integral ||
        (kind != device_has && !value.getAsIntegral().isStrictlyPositive()))
      return report_error(clang, where,
                          "the arguments of this attribute must be positive integers");
    values.push_back(value.getAsIntegral().getLimitedValue(UINT32_MAX));
  }
  if (kind == device_has) return llvm::append_range(facts.aspects, values);
  if (values.empty() || values.size() > (kind == sub_group_size ? 1 : 3))
    return report_error(clang, where, "this attribute has the wrong number of arguments");
  if (kind == sub_group_size) {
    facts.required_sub_group_size = values[0];
    return;
  }
  auto &sizes =
      kind == work_group_size ? facts.required_work_group_size : facts.work_group_size_hint;
  sizes.fill(1);
  std::copy(values.rbegin(), values.rend(), sizes.begin());
}

void read_function(CompilerInstance &clang, const FunctionDecl &function,
                   image::kernel_facts &facts) {
  if (!function.isUsed() || function.isTemplated()) return;
  for (const auto *annotation : function.specific_attrs<AnnotateAttr>())
    if (annotation->getAnnotation() == "spoke" && annotation->args_size() == 1)
      apply(clang, (*annotation->args_begin())->getType(), annotation->getLocation(), facts);
  if (const auto *body = dyn_cast_or_null<CompoundStmt>(function.getBody()))
    for (const Stmt *statement : body->body()) {
      const auto *declares = dyn_cast<DeclStmt>(statement);
      const auto *alias = declares ? dyn_cast<TypeAliasDecl>(*declares->decl_begin()) : nullptr;
      if (!alias) break;
      apply(clang, alias->getUnderlyingType(), alias->getLocation(), facts);
    }
}

} // namespace

void rewrite_attributes(Preprocessor &preprocessor) {
  preprocessor.setTokenWatcher(attribute_rewriter(preprocessor));
}

void read_attributes(CompilerInstance &clang, const CXXRecordDecl &function_object,
                     image::kernel_facts &facts) {
  const auto operators =
      function_object.lookup(clang.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  for (const NamedDecl *declaration : operators) {
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(declaration))
      for (const FunctionDecl *instance : generic->specializations())
        read_function(clang, *instance, facts);
    else if (const auto *function = dyn_cast<FunctionDecl>(declaration))
      read_function(clang, *function, facts);
  }
  if (!operators.empty()) return;
  for (const CXXBaseSpecifier &base : function_object.bases())
    read_attributes(clang, *base.getType()->getAsCXXRecordDecl(), facts);
}

} // namespace spoke::compiler
