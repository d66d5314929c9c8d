// Lets `a * b + c` fuse for vec, marray and half exactly where it would for float.
//
// Their operators are calls, so clang never fuses them, and the headers cannot ask for it: they see
// neither the user's pragmas nor whether a product was named first. The syntax tree shows both.
//
//   %p = call @operator*(%a, %b)    ->    %p = call @operator*.fusable(%a, %b)    ; fmul contract
//   %s = call @operator+(%p, %c)          %s = call @operator+.fusable(%p, %c)    ; fadd contract
#include "frontend/syntax.hpp"
#include "support/ir.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace spoke::compiler {
namespace {

/// The tree and the IR meet through a call's position and its callee's symbol.
call_site site_of(StringRef file, unsigned line, unsigned column, StringRef callee) {
  return {line, column, llvm::sys::path::filename(file).str(), callee.str()};
}

bool is_of_sycl(StringRef symbol) {
  return symbol.consume_front("_Z") && symbol.ltrim("ZNK").starts_with("4sycl");
}

/// What is left of an operand without its parentheses, temporaries and copies.
const CXXOperatorCallExpr *as_product(const Expr *operand) {
  const auto *call =
      dyn_cast<CXXOperatorCallExpr>(operand->IgnoreParens()->IgnoreImplicit()->IgnoreParens());
  if (call) return call->getOperator() == OO_Star && call->getNumArgs() == 2 ? call : nullptr;
  const auto *copy = dyn_cast<CXXConstructExpr>(operand->IgnoreImplicit());
  return copy && copy->isElidable() ? as_product(copy->getArg(0)) : nullptr;
}

class site_finder : public DynamicRecursiveASTVisitor {
public:
  explicit site_finder(CompilerInstance &clang)
      : clang_(clang), mangler_(clang.getASTContext().createMangleContext()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true; // which the instances of a generic lambda count as
    ShouldWalkTypesOfTypeLocs = false;
  }

  /// The operators of a macro's expansion share a position, and then all of them must agree.
  std::set<call_site> run() {
    // Not decls(), which would load all of a precompiled header.
    for (Decl *each : clang_.getASTContext().getTranslationUnitDecl()->noload_decls())
      TraverseDecl(each);
    for (const call_site &site : strict_) fusable_.erase(site);
    return std::move(fusable_);
  }

  bool TraverseDecl(Decl *declaration) override {
    return !declaration || clang_.getSourceManager().isInSystemHeader(declaration->getLocation()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  /// A sum is visited before its operands.
  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *call) override {
    const bool is_sum =
        llvm::is_contained({OO_Plus, OO_Minus, OO_PlusEqual, OO_MinusEqual}, call->getOperator());
    if (!is_sum && call->getOperator() != OO_Star) return true;
    const std::string callee = symbol_of(*call);
    if (callee.empty()) return true;
    const FPOptions options = call->getFPFeaturesInEffect(clang_.getLangOpts());
    if (is_sum && options.getFPContractMode() != LangOptions::FPM_Off)
      for (const Expr *operand : call->arguments())
        if (const auto *product = as_product(operand); product && !symbol_of(*product).empty())
          fused_.insert_range(std::array<const Expr *, 2>{call, product});
    const PresumedLoc place = clang_.getSourceManager().getPresumedLoc(call->getExprLoc());
    if (place.isValid())
      (fused_.contains(call) ? fusable_ : strict_)
          .insert(site_of(place.getFilename(), place.getLine(), place.getColumn(), callee));
    return true;
  }

private:
  /// Empty unless it is a binary operator of ours.
  std::string symbol_of(const CXXOperatorCallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || call.getNumArgs() != 2 || call.isInstantiationDependent() ||
        callee->isTemplated())
      return {};
    std::string symbol;
    llvm::raw_string_ostream stream(symbol);
    mangler_->mangleName(callee, stream);
    return is_of_sycl(symbol) ? symbol : "";
  }

  CompilerInstance &clang_;
  std::unique_ptr<MangleContext> mangler_;
  llvm::DenseSet<const Expr *> fused_;
  std::set<call_site> fusable_, strict_;
};

/// Makes each operator's fusable form once, with those of our functions that it calls.
class fusable_copies {
public:
  void redirect(llvm::CallBase &call) {
    llvm::Function *callee = call.getCalledFunction();
    if (callee && !callee->isDeclaration() && is_of_sycl(callee->getName()))
      call.setCalledFunction(of(*callee));
  }

private:
  llvm::Function *of(llvm::Function &function) {
    if (llvm::Function *known = copies_.lookup(&function)) return known;
    llvm::Function *copy = copies_[&function] = copy_of(function);
    copy->setName(function.getName() + ".fusable");
    copy->setLinkage(llvm::GlobalValue::InternalLinkage);
    copy->setComdat(nullptr);
    for (llvm::Instruction &instruction : llvm::instructions(*copy)) {
      using enum llvm::Instruction::BinaryOps;
      if (auto *call = dyn_cast<llvm::CallBase>(&instruction))
        redirect(*call);
      else if (llvm::is_contained({FAdd, FSub, FMul}, instruction.getOpcode()))
        instruction.setHasAllowContract(true);
    }
    return copy;
  }

  llvm::DenseMap<llvm::Function *, llvm::Function *> copies_;
};

} // namespace

std::set<call_site> find_fusable_operators(CompilerInstance &clang) {
  return site_finder(clang).run();
}

void allow_fusing(llvm::Module &module, const std::set<call_site> &sites) {
  if (sites.empty()) return;
  fusable_copies copies;
  for (llvm::CallBase *call : all<llvm::CallBase>(module)) {
    const llvm::DILocation *place = call->getDebugLoc();
    const llvm::Function *callee = call->getCalledFunction();
    if (place && callee && is_of_sycl(callee->getName()) &&
        sites.contains(
            site_of(place->getFilename(), place->getLine(), place->getColumn(), callee->getName())))
      copies.redirect(*call);
  }
}

} // namespace spoke::compiler
