// Walks the members of a kernel's function object.
#include "frontend/syntax.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace spoke::compiler {
namespace {

using field_kind = image::field::kind;

std::optional<field_kind> slot_kind(const CXXRecordDecl &record) {
  if (!record.getIdentifier() || !record.getName().ends_with("_slot")) return std::nullopt;
  return llvm::StringSwitch<std::optional<field_kind>>(record.getQualifiedNameAsString())
      .Case("sycl::detail::accessor_slot", field_kind::accessor)
      .Case("sycl::detail::local_slot", field_kind::local_accessor)
      .Case("sycl::detail::scratch_slot", field_kind::scratch)
      .Default(std::nullopt);
}

/// A member, and how the walk came to it.
struct member {
  QualType type;
  std::string path;
  std::uint32_t offset = 0;
  SourceLocation where;
  bool is_vouched_for = false; ///< inside something that is declared device copyable
};

class capture_scanner {
public:
  capture_scanner(CompilerInstance &clang, found_kernel &kernel)
      : clang_(clang), context_(clang.getASTContext()), kernel_(kernel) {}

  void visit(const member &value) {
    if (const CXXRecordDecl *record = value.type->getAsCXXRecordDecl()) {
      if (const std::optional<field_kind> slot = slot_kind(*record))
        add_field(*slot, value);
      else if (!record->isUnion())
        return visit_record(*record, value);
    } else if (const ConstantArrayType *array = context_.getAsConstantArrayType(value.type)) {
      if (!context_.getBaseElementType(value.type)->isArithmeticType())
        return visit_array(*array, value);
    } else if (value.type->isObjectPointerType() || value.type->isReferenceType()) {
      add_field(field_kind::pointer, value);
    }
    kernel_.captures.push_back(
        {value.path, spelling(value.type), value.offset, size_of(value.type)});
  }

private:
  std::string spelling(QualType type) const {
    // Types are compared between the parses, and preprocessed text has other columns in each.
    PrintingPolicy policy = context_.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    return type.getCanonicalType().getUnqualifiedType().getAsString(policy);
  }

  std::uint32_t size_of(QualType type) const {
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  void add_field(field_kind what, const member &value) {
    kernel_.facts.fields.push_back({what, value.offset});
  }

  void visit_array(const ConstantArrayType &array, const member &value) {
    member element = value;
    element.type = array.getElementType();
    for (std::uint64_t index = 0; index < array.getZExtSize(); ++index) {
      element.path = value.path + "[" + std::to_string(index) + "]";
      element.offset = value.offset + index * size_of(element.type);
      visit(element);
    }
  }

  void visit_record(const CXXRecordDecl &record, member value) {
    if (!value.is_vouched_for && !value.type.isTriviallyCopyableType(context_)) {
      value.is_vouched_for = is_device_copyable(value.type, value.where);
      if (!value.is_vouched_for && !copies_by_members(record))
        return report_error(clang_, value.where,
                            "a kernel cannot capture '" + spelling(value.type) +
                                "', which is neither trivially copyable nor declared with "
                                "sycl::is_device_copyable");
    }
    const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier &base : record.bases()) {
      if (base.isVirtual()) continue;
      member part = value;
      part.type = base.getType();
      part.offset += layout.getBaseClassOffset(part.type->getAsCXXRecordDecl()).getQuantity();
      part.path += "/" + std::to_string(&base - record.bases_begin());
      visit(part);
    }
    for (const FieldDecl *field : record.fields()) {
      member part = value;
      part.type = field->getType();
      const std::uint64_t bit = layout.getFieldOffset(field->getFieldIndex());
      part.offset += bit / 8;
      part.path += ".";
      part.path += field->getIdentifier() ? field->getName().str()
                   : record.isLambda()    ? ""
                                          : std::to_string(field->getFieldIndex());
      if (record.isLambda() && !describe_capture(record, *field, part)) continue;
      if (field->isBitField())
        kernel_.captures.push_back(
            {part.path, spelling(part.type) + " at bit " + std::to_string(bit % 8), part.offset,
             static_cast<std::uint32_t>((bit % 8 + field->getBitWidthValue() + 7) / 8)});
      else
        visit(part);
    }
  }

  /// False for a capture that a device cannot follow, which it reports.
  bool describe_capture(const CXXRecordDecl &lambda, const FieldDecl &field, member &part) {
    const LambdaCapture &capture = *lambda.getCapture(field.getFieldIndex());
    part.where = capture.getLocation();
    if (capture.getCaptureKind() == LCK_This) {
      report_error(clang_, part.where,
                   "a kernel cannot capture 'this', which points to host memory; copy the members "
                   "that it uses to local variables, or capture '*this'");
      return false;
    }
    const std::string name =
        capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "this";
    if (capture.getCaptureKind() == LCK_ByRef || capture.capturesVLAType()) {
      report_error(clang_, part.where,
                   "a kernel cannot capture '" + name + "' by reference; capture it by value");
      return false;
    }
    part.path += name;
    // The elements of a pack share its name.
    if (const unsigned repeats = paths_[part.path]++) part.path += "#" + std::to_string(repeats);
    return true;
  }

  /// Whether a class is as copyable as its members are: accessors make a lambda non-trivial.
  static bool copies_by_members(const CXXRecordDecl &record) {
    const auto is_custom = [](const CXXMethodDecl *method) {
      const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
      return method->isUserProvided() && !method->isDefaulted() &&
             (isa<CXXDestructorDecl>(method) || (constructor && constructor->isCopyConstructor()));
    };
    return !record.isDynamicClass() && llvm::none_of(record.methods(), is_custom);
  }

  bool is_device_copyable(QualType type, SourceLocation where) {
    Sema &sema = clang_.getSema();
    const auto look_up = [&](DeclContext *scope, const char *name) {
      LookupResult found(sema, &context_.Idents.get(name), where, Sema::LookupOrdinaryName);
      sema.LookupQualifiedName(found, scope);
      return found.isSingleResult() ? found.getFoundDecl() : nullptr;
    };
    auto *sycl = cast<NamespaceDecl>(look_up(context_.getTranslationUnitDecl(), "sycl"));
    auto *trait = dyn_cast_or_null<ClassTemplateDecl>(look_up(sycl, "is_device_copyable"));
    if (!trait) return false;
    TemplateArgumentListInfo arguments;
    arguments.addArgument({TemplateArgument(type), context_.getTrivialTypeSourceInfo(type, where)});
    const QualType instance = sema.CheckTemplateIdType(
        ElaboratedTypeKeyword::None, TemplateName(trait), where, arguments, nullptr, false);
    if (instance.isNull() || !sema.isCompleteType(where, instance)) return false;
    auto *value = dyn_cast_or_null<VarDecl>(look_up(instance->getAsCXXRecordDecl(), "value"));
    if (!value) return false;
    if (!value->getAnyInitializer()) sema.InstantiateVariableDefinition(where, value);
    const Expr *initializer = value->getAnyInitializer();
    bool answer = false;
    return initializer && initializer->EvaluateAsBooleanCondition(answer, context_) && answer;
  }

  CompilerInstance &clang_;
  ASTContext &context_;
  found_kernel &kernel_;
  llvm::StringMap<unsigned> paths_;
};

} // namespace

std::vector<image::member> members_of(const ASTContext &context, const CXXRecordDecl &record) {
  std::vector<image::member> members;
  const auto add = [&](CharUnits offset, QualType type) {
    members.push_back({static_cast<std::uint32_t>(offset.getQuantity()),
                       static_cast<std::uint32_t>(context.getTypeSizeInChars(type).getQuantity())});
  };
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  for (const CXXBaseSpecifier &base : record.bases())
    if (!base.isVirtual())
      add(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()), base.getType());
  for (const FieldDecl *field : record.fields()) {
    add(context.toCharUnitsFromBits(layout.getFieldOffset(field->getFieldIndex())),
        field->getType());
    if (field->isBitField()) members.back().bytes = 0; // no value's bytes can replace it
  }
  return members;
}

void scan_captures(CompilerInstance &clang, QualType body, SourceLocation where,
                   found_kernel &kernel) {
  capture_scanner(clang, kernel).visit({body, "", 0, where});
}

} // namespace spoke::compiler
