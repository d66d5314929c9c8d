// Finds the instances of sycl::detail::kernel_entry, and names them.
#include "frontend/kernel_names.hpp"
#include "frontend/lambda_numbers.hpp"
#include "frontend/syntax.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace spoke::compiler {
namespace {

template <typename Kind> Kind *find_in(DeclContext *scope, llvm::StringRef name) {
  if (!scope) return nullptr;
  return scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Kind>();
}

UnsignedOrNone number_by_position(ASTContext &context, const NamedDecl *declaration) {
  const auto *record = dyn_cast<CXXRecordDecl>(declaration);
  if (!record || !record->isLambda()) return std::nullopt;
  return number_of_lambda(context.getSourceManager(), record->getLocation());
}

/// The user's own type within one of the bodies of sycl/detail/launch.hpp.
const CXXRecordDecl *function_object_of(QualType body) {
  const auto *instance = cast<ClassTemplateSpecializationDecl>(body->getAsCXXRecordDecl());
  for (const TemplateArgument &argument : instance->getTemplateArgs().asArray())
    if (argument.getKind() == TemplateArgument::Type) {
      const CXXRecordDecl *inner = argument.getAsType()->getAsCXXRecordDecl();
      return inner && inner->getQualifiedNameAsString() == "sycl::detail::with_properties"
                 ? function_object_of(argument.getAsType())
                 : inner;
    }
  return nullptr;
}

class scanner {
public:
  explicit scanner(CompilerInstance &clang)
      : clang_(clang), context_(clang.getASTContext()),
        mangler_(
            ItaniumMangleContext::create(context_, clang.getDiagnostics(), number_by_position)) {}

  source_kernels run() {
    auto *detail = find_in<NamespaceDecl>(
        find_in<NamespaceDecl>(context_.getTranslationUnitDecl(), "sycl"), "detail");
    if (auto *entries = find_in<FunctionTemplateDecl>(detail, "kernel_entry"))
      for (FunctionDecl *entry : llvm::to_vector(entries->specializations()))
        if (entry->hasBody() && !entry->isInvalidDecl()) add_kernel(*entry);
    for (const char *name : {"defined_kernel", "named_kernel"})
      if (auto *references = find_in<VarTemplateDecl>(detail, name))
        for (VarTemplateSpecializationDecl *reference : references->specializations())
          add_reference(*reference);
    if (detail) found_.fusable_operators = find_fusable_operators(clang_);
    return std::move(found_);
  }

private:
  std::string mangle(QualType type) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    mangler_->mangleCanonicalTypeName(type.getCanonicalType(), stream);
    // Lambdas can still share a position, as those of a file that one function includes twice do.
    SmallVector<QualType, 1> &namesakes = types_[name];
    const std::size_t earlier = llvm::find(namesakes, type.getCanonicalType()) - namesakes.begin();
    if (earlier == namesakes.size()) namesakes.push_back(type.getCanonicalType());
    return earlier ? name + "#" + std::to_string(earlier) : name;
  }

  /// The arguments are <UserName> or <UserName, Kind, Dimensions, Body>.
  std::string name_of(ArrayRef<TemplateArgument> arguments) {
    std::string name = mangle(arguments.front().getAsType());
    return arguments.size() == 1 ? name : name + "." + mangle(arguments.back().getAsType());
  }

  void put_in_section(Decl &declaration, llvm::StringRef prefix, std::size_t number) {
    declaration.addAttr(SectionAttr::CreateImplicit(context_, (prefix + Twine(number)).str()));
  }

  void add_reference(VarTemplateSpecializationDecl &reference) {
    for (VarDecl *declaration : reference.redecls())
      put_in_section(*declaration, reference_section, found_.references.size());
    found_.references.push_back(name_of(reference.getTemplateArgs().asArray()));
  }

  void add_kernel(FunctionDecl &entry) {
    const ArrayRef<TemplateArgument> arguments = entry.getTemplateSpecializationArgs()->asArray();
    const QualType user_name = arguments[0].getAsType(), body = arguments[3].getAsType();
    found_kernel kernel;
    image::kernel_facts &facts = kernel.facts;
    facts.name = name_of(arguments);
    facts.user_name = mangle(user_name);
    const CXXRecordDecl *function_object = function_object_of(body);
    const kernel_label label = label_kernel(context_, user_name, function_object);
    facts.display_name = label.display_name;
    facts.symbol = symbol_for(label.hint, facts.name);
    facts.external = isExternallyVisible(user_name->getLinkage());
    kernel.has_public_name = user_name->getLinkage() == Linkage::External;
    facts.kind = static_cast<image::kernel_kind>(arguments[1].getAsIntegral().getZExtValue());
    facts.dimensions = arguments[2].getAsIntegral().getZExtValue();
    facts.object_bytes = context_.getTypeSizeInChars(body).getQuantity();
    facts.argument_alignment = context_.getTypeAlignInChars(body).getQuantity();

    const SourceLocation where =
        function_object ? function_object->getLocation() : entry.getPointOfInstantiation();
    kernel.place = place_at(label.wrapped ? label.wrapped->getLocation() : where);
    if (label.wrapped)
      facts.wrapped_at = kernel.place.file + ':' + std::to_string(kernel.place.line);
    scan_captures(clang_, body, where, kernel);
    // Every body begins with the function object.
    if (function_object) facts.members = members_of(context_, *function_object);
    read_attributes(clang_, entry, facts);

    put_in_section(entry, entry_section, found_.kernels.size());
    entry.addAttr(UsedAttr::CreateImplicit(context_));
    clang_.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(&entry));
    found_.kernels.push_back(std::move(kernel));
  }

  source_place place_at(SourceLocation where) const {
    const PresumedLoc place = clang_.getSourceManager().getPresumedLoc(where, false);
    if (place.isInvalid()) return {};
    return {place.getFilename(), place.getLine(), place.getColumn()};
  }

  /// Short, and still telling in a profiler.
  std::string symbol_for(const std::string &hint, llvm::StringRef name) {
    std::string symbol = "spoke_" + hint + "_" + llvm::utohexstr(llvm::xxh3_64bits(name), true, 16);
    while (!symbols_.insert(symbol).second) symbol += "_";
    return symbol;
  }

  CompilerInstance &clang_;
  ASTContext &context_;
  std::unique_ptr<MangleContext> mangler_;
  llvm::StringMap<SmallVector<QualType, 1>> types_; ///< by their mangled names
  llvm::StringSet<> symbols_;
  source_kernels found_;
};

} // namespace

source_kernels scan_kernels(CompilerInstance &clang) { return scanner(clang).run(); }

void report_error(CompilerInstance &clang, SourceLocation where, const llvm::Twine &message) {
  DiagnosticsEngine &engine = clang.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message.str();
}

} // namespace spoke::compiler
