#include "frontend/kernel_names.hpp"

#include "support/debugging.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace spoke::compiler {
namespace {

using record_set = llvm::SmallSetVector<const CXXRecordDecl *, 4>;

PresumedLoc place_of(const Decl &declaration) {
  return declaration.getASTContext().getSourceManager().getPresumedLoc(declaration.getLocation());
}

void add_named_classes(ArrayRef<TemplateArgument> arguments, record_set &found) {
  for (const TemplateArgument &argument : arguments)
    if (argument.getKind() == TemplateArgument::Pack)
      add_named_classes(argument.pack_elements(), found);
    else if (argument.getKind() == TemplateArgument::Type)
      if (const CXXRecordDecl *named =
              argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl())
        found.insert(named);
}

/// The classes that are template arguments of `record`, or of what it lies in.
record_set classes_given_to(const CXXRecordDecl &record) {
  record_set found;
  for (const DeclContext *scope = &record; scope; scope = scope->getParent())
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(scope))
      add_named_classes(instance->getTemplateArgs().asArray(), found);
    else if (const auto *function = dyn_cast<FunctionDecl>(scope);
             function && function->getTemplateSpecializationArgs())
      add_named_classes(function->getTemplateSpecializationArgs()->asArray(), found);
  return found;
}

bool is_users_callable(const CXXRecordDecl &record) {
  const DeclarationName call = record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  const PresumedLoc place = place_of(record);
  return !record.lookup(call).empty() && place.isValid() && is_users_file(place.getFilename());
}

/// Adds the function objects that `holder` was given and holds, each after those that it holds.
void add_wrapped(const CXXRecordDecl &holder, record_set &found) {
  const record_set given = classes_given_to(holder);
  for (const FieldDecl *field : holder.fields())
    if (const CXXRecordDecl *held = field->getType()->getAsCXXRecordDecl();
        held && given.contains(held) && !found.contains(held) && is_users_callable(*held)) {
      add_wrapped(*held, found);
      found.insert(held);
    }
}

std::string name_of(const CXXRecordDecl &record) {
  const ASTContext &context = record.getASTContext();
  return QualType(context.getCanonicalTagType(&record)).getAsString(context.getPrintingPolicy());
}

/// One lambda's text makes a kernel in each instance of the function template around it.
std::string instance_around(const CXXRecordDecl &lambda) {
  for (const DeclContext *scope = lambda.getParent(); scope; scope = scope->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope);
        function && function->getIdentifier() && function->isTemplateInstantiation()) {
      std::string text = " in ";
      llvm::raw_string_ostream stream(text);
      function->getNameForDiagnostic(stream, lambda.getASTContext().getPrintingPolicy(),
                                     /*Qualified=*/true);
      return text;
    }
  return "";
}

std::string hint_for(const TagDecl *type) {
  std::string hint;
  for (const DeclContext *scope = type; scope && hint.empty(); scope = scope->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(scope); named && named->getIdentifier())
      hint = named->getName().take_front(48);
  llvm::erase_if(hint, [](char c) { return !llvm::isAlnum(c) && c != '_'; });
  if (type && !type->getIdentifier() && place_of(*type).isValid())
    hint += "_line" + std::to_string(place_of(*type).getLine());
  return hint;
}

} // namespace

kernel_label label_kernel(ASTContext &context, QualType user_name,
                          const CXXRecordDecl *function_object) {
  kernel_label label{user_name.getAsString(context.getPrintingPolicy()),
                     hint_for(user_name->getAsTagDecl())};
  if (!function_object) return label;
  record_set wrapped;
  add_wrapped(*function_object, wrapped);
  if (!wrapped.empty()) label.wrapped = wrapped.front();
  if (!declaresSameEntity(user_name->getAsCXXRecordDecl(), function_object)) return label;

  if (label.wrapped) label.hint = hint_for(label.wrapped);
  // A class's name has its template arguments already.
  if (!function_object->isLambda()) return label;
  if (wrapped.empty()) label.display_name += instance_around(*function_object);
  for (const CXXRecordDecl *each : llvm::reverse(wrapped))
    label.display_name = name_of(*each) + " in " + label.display_name;
  return label;
}

} // namespace spoke::compiler
