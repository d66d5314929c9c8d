// What decides a file's kernels besides its text and its command: Spoke's own files, the CUDA
// toolkit and the environment. Build tools and ccache learn of them here.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace spoke::compiler {

/// The value of one of spoke++'s settings, or nothing.
llvm::StringRef setting(clang::CompilerInstance &clang, llvm::StringRef key);

/// Adds them to what -M and its like write.
void depend_on_hidden_inputs(clang::CompilerInstance &clang);

/// Lines for the end of preprocessed text. They mean nothing to a compiler, but a cache hashes
/// them, and takes the files in their line markers for headers.
std::string describe_hidden_inputs(clang::CompilerInstance &clang);

} // namespace spoke::compiler
