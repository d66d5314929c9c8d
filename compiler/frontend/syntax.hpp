// The plugin's work on tokens and on the syntax tree.
#pragma once

#include "frontend/attributes.hpp"
#include "frontend/device_parse.hpp"
#include "frontend/source_kernels.hpp"

#include <clang/AST/Type.h>
#include <clang/Basic/SourceLocation.h>

namespace spoke::compiler {

/// `entry` is an instance of sycl::detail::kernel_entry.
void read_attributes(clang::CompilerInstance &clang, clang::FunctionDecl &entry,
                     image::kernel_facts &facts);

/// Finds and checks the kernels of a parsed file, and has code generated for them.
source_kernels scan_kernels(clang::CompilerInstance &clang);

/// Lists the members of a kernel's function object, and reports those that cannot go to a device.
void scan_captures(clang::CompilerInstance &clang, clang::QualType body,
                   clang::SourceLocation where, found_kernel &kernel);

/// The products of vec, marray and half that one expression adds to something, with those sums.
std::set<call_site> find_fusable_operators(clang::CompilerInstance &clang);
void allow_fusing(llvm::Module &module, const std::set<call_site> &sites);

struct device_parse {
  std::unique_ptr<llvm::Module> ir; ///< null after an error, which has been reported
  source_kernels found;
  macro_names tested;
};

/// Parses the file again with the macros defined.
device_parse parse_for_device(clang::CompilerInstance &host, const device_macros &macros,
                              llvm::LLVMContext &context);

void report_error(clang::CompilerInstance &clang, clang::SourceLocation where,
                  const llvm::Twine &message);

std::vector<image::member> members_of(const clang::ASTContext &context,
                                      const clang::CXXRecordDecl &record);

} // namespace spoke::compiler
