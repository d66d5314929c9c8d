// Spoke's passes are rows of tables, one for the shared passes and one for each target. Pipelines
// and spoke-opt both run them by name, between LLVM's.
#pragma once

#include "support/options.hpp"
#include "support/support.hpp"

#include <spoke/image.hpp>

#include <llvm/ADT/ArrayRef.h>

namespace spoke::compiler {

/// What a pass works on: all kernels of a file for a shared pass, and one for a target's.
struct unit {
  llvm::Module &ir;
  const lowering_options &options;
  std::vector<image::kernel_facts> kernels;
  llvm::StringRef library = {};           ///< the target's device library
  llvm::TargetMachine *machine = nullptr; ///< for LLVM's passes; see run_passes
  pipeline_tuning tuning = {};

  std::vector<std::string> variables =
      {};                    ///< the symbols that image::hidden_field::variable counts
  std::string variants = {}; ///< a target's words for image::entry::variants

  /// Of the only kernel.
  image::kernel_facts &facts();
  llvm::Function &kernel();
  /// An image of it, with its facts and variants as they now stand.
  image::device_image as_image(llvm::StringRef format, llvm::StringRef target, std::string code);
};

struct pass {
  llvm::StringRef name;
  llvm::Error (*run)(unit &);
};

/// Runs `Rewrite`, which gives nothing or an llvm::Error.
template <auto Rewrite, typename... Arguments> llvm::Error attempt(Arguments &...arguments) {
  if constexpr (std::is_void_v<decltype(Rewrite(arguments...))>) {
    Rewrite(arguments...);
    return llvm::Error::success();
  } else {
    return Rewrite(arguments...);
  }
}

llvm::Error for_each_definition(unit &code, llvm::Error (*rewrite)(llvm::Function &));

// These make a row's `run` of a function, by what that takes.

template <auto Rewrite> llvm::Error on_unit(unit &code) { return attempt<Rewrite>(code); }
template <auto Rewrite> llvm::Error on_module(unit &code) { return attempt<Rewrite>(code.ir); }
template <auto Rewrite> llvm::Error on_kernel(unit &code) {
  return attempt<Rewrite>(code.kernel(), code.facts());
}
template <auto Rewrite> llvm::Error on_functions(unit &code) {
  return for_each_definition(code, attempt<Rewrite, llvm::Function>);
}

/// Each step names a row of `passes`, or is a pipeline of LLVM's as run_passes takes it. With
/// assertions on, the IR is verified after each.
llvm::Error run_steps(unit &code, llvm::ArrayRef<pass> passes,
                      llvm::ArrayRef<llvm::StringRef> steps);

} // namespace spoke::compiler
