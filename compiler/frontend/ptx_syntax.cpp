#include "frontend/ptx_syntax.hpp"

#include "support/ptx.hpp"
#include "targets/cuda/architectures.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace spoke::compiler {
namespace {

/// `ahead` begins behind the keyword.
void disguise_constraints(Preprocessor &preprocessor, text_ahead &ahead) {
  std::size_t index = 0;
  while (ahead[index].isOneOf(tok::kw_volatile, tok::kw_inline, tok::kw_goto)) ++index;
  if (ahead[index].isNot(tok::l_paren)) return;
  for (const std::size_t end = ahead.closer(++index); index < end; ++index) {
    if (nesting_change(ahead[index]) > 0) index = ahead.closer(index + 1);
    if (ahead[index].isNot(tok::string_literal) || ahead[index + 1].isNot(tok::l_paren)) continue;
    Token &constraint = ahead.text()[index];
    const std::string spelling = preprocessor.getSpelling(constraint);
    const StringRef written = StringRef(spelling).trim('"'), letter = written.ltrim("=+&");
    if (const std::string disguise = disguise_constraint(letter); !disguise.empty())
      preprocessor.CreateString('"' + written.drop_back(letter.size()).str() + disguise + '"',
                                constraint, constraint.getLocation(), constraint.getLocation());
  }
}

/// Clang writes code for most built-ins from a table of the main target's intrinsics. Those become
/// ordinary functions, which adopt_nvvm_builtins replaces.
void declare_as_function(CompilerInstance &clang, const Token &token) {
  IdentifierInfo &name = *token.getIdentifierInfo();
  const unsigned id = name.getBuiltinID();
  if (!id || !clang.getASTContext().BuiltinInfo.isAuxBuiltinID(id) ||
      !is_plain_nvvm_builtin(name.getName()))
    return;
  Sema &sema = clang.getSema();
  if (NamedDecl *function =
          sema.LazilyCreateBuiltin(&name, id, sema.TUScope, false, token.getLocation())) {
    function->dropAttr<BuiltinAttr>();
    name.clearBuiltinID();
  }
}

} // namespace

void add_nvvm_builtins(CompilerInstance &clang, TargetOptions &storage) {
  storage.Triple = "nvptx64-nvidia-cuda";
  storage.HostTriple = clang.getTargetOpts().Triple;
  clang.setAuxTarget(TargetInfo::CreateTargetInfo(clang.getDiagnostics(), storage));
}

token_rewriter accept_ptx(CompilerInstance &clang) {
  // One parse may serve several architectures, so the back end judges what each of them has.
  llvm::StringMap<bool> &features = clang.getTargetOpts().FeatureMap;
  for (const cuda::architecture &each : cuda::known_architectures())
    features[each.name()] = features["ptx" + std::to_string(each.ptx_version)] = true;
  return [&clang](const Token &token, text_ahead &ahead) {
    if (token.is(tok::kw_asm)) disguise_constraints(clang.getPreprocessor(), ahead);
    if (token.is(tok::identifier) && clang.hasSema()) declare_as_function(clang, token);
  };
}

} // namespace spoke::compiler
