// The boundary between the shared front half of the compiler and its targets.
#pragma once

#include <spoke/image.hpp>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace spoke::compiler {

/// A source file's device code, fit for any target.
///
/// - Each kernel is an external `void symbol(ptr arguments)` with the C calling convention, which
///   runs one work-item. It only reads the argument block. All other definitions are internal.
/// - Every pointer is in address space 0 and has 64 bits. Every global variable is constant.
/// - There is no recursion, indirect call or exception handling.
/// - The only declarations are LLVM's intrinsics and the targets' part of spoke/intrinsics.hpp.
///   Math that needs a library is a row of spoke/math.def, never an LLVM intrinsic or `frem`.
/// - Intrinsics of spoke/intrinsics.hpp other than math are called by the
///   kernels directly, since the functions that called them have been inlined.
/// - It has been inlined and simplified, and short loops of a fixed length are gone.
struct neutral_module {
  std::unique_ptr<llvm::Module> ir;
  std::vector<image::kernel_facts> kernels;
};

struct lowering_options {
  unsigned optimization_level = 2; ///< the user's -O; level 0 applies to the host target alone
  bool fast_math = false;
  bool contract_across_statements = true; ///< unless the user chose with -ffp-contract
  bool debug_info = false;                ///< -g or -gline-tables-only
  bool address_sanitizer = false, thread_sanitizer = false;
  std::string host_triple;
  std::string resource_folder; ///< holds the device libraries
  std::string cuda_archs;      ///< as the user typed them
  std::string cuda_path;       ///< --cuda-path, or empty to search
  std::function<void(const std::string &)> warn;
};

struct lowered_code {
  std::vector<image::device_image> images;

  /// From the host target alone: a module for the host triple, in the neutral module's context,
  /// to be linked into the object. Its one external symbol is the table `host_code_symbol`.
  std::unique_ptr<llvm::Module> host_module;
};

inline constexpr const char *host_code_symbol = "__spoke_host_code";

// Each target gets a copy of its own.
llvm::Expected<lowered_code> lower_for_cuda(neutral_module input, const lowering_options &options);
llvm::Expected<lowered_code> lower_for_opencl(neutral_module input,
                                              const lowering_options &options);
llvm::Expected<lowered_code> lower_for_host(neutral_module input, const lowering_options &options);

} // namespace spoke::compiler
