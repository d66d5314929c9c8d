// The plugin's work on tokens and on the syntax tree.
#pragma once

#include "frontend/source_kernels.hpp"

#include <clang/AST/Type.h>
#include <clang/Basic/SourceLocation.h>

namespace clang {
class CompilerInstance;
class Preprocessor;
} // namespace clang

namespace spoke::compiler {

/// Makes clang accept [[sycl::...]] attributes, in a form that read_attributes finds.
void rewrite_attributes(clang::Preprocessor &preprocessor);
void read_attributes(clang::CompilerInstance &clang, const clang::CXXRecordDecl &function_object,
                     image::kernel_facts &facts);

/// Finds and checks the kernels of a parsed file, and has code generated for them.
source_kernels scan_kernels(clang::CompilerInstance &clang);

/// Lists the members of a kernel's function object, and reports those that cannot go to a device.
void scan_captures(clang::CompilerInstance &clang, clang::QualType body,
                   clang::SourceLocation where, found_kernel &kernel);

/// The products of vec, marray and half that one expression adds to something, with those sums.
std::set<call_site> find_fusable_operators(clang::CompilerInstance &clang);
void allow_fusing(llvm::Module &module, const std::set<call_site> &sites);

/// Whether the file's text asks which side it is compiled for.
bool needs_device_parse(clang::CompilerInstance &clang);

/// Parses the file again with __SYCL_DEVICE_ONLY__ defined. Null after an error, which it reports.
std::unique_ptr<llvm::Module> parse_for_device(clang::CompilerInstance &host,
                                               llvm::LLVMContext &context, source_kernels &found);

void report_error(clang::CompilerInstance &clang, clang::SourceLocation where,
                  const llvm::Twine &message);

} // namespace spoke::compiler
