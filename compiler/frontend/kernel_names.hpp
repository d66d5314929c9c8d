// Names a kernel for people. A helper such as a forall has one lambda for all that it launches, so
// its kernels go by the function objects that it was given.
#pragma once

#include <clang/AST/DeclCXX.h>

#include <string>

namespace spoke::compiler {

struct kernel_label {
  std::string display_name;
  /// For a symbol: a class's name, or the function around a lambda and its line.
  std::string hint;
  /// The innermost function object that a helper wraps, or null.
  const clang::CXXRecordDecl *wrapped = nullptr;
};

/// `function_object` may be null.
kernel_label label_kernel(clang::ASTContext &context, clang::QualType user_name,
                          const clang::CXXRecordDecl *function_object);

} // namespace spoke::compiler
