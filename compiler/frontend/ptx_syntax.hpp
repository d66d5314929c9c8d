// Lets a parse for the host's target read what is written for NVPTX. See support/ptx.hpp.
#pragma once

#include "frontend/token_rewriting.hpp"

namespace clang {
class CompilerInstance;
class TargetOptions;
} // namespace clang

namespace spoke::compiler {

/// For a compiler that has not started. `storage` must outlive its work.
void add_nvvm_builtins(clang::CompilerInstance &clang, clang::TargetOptions &storage);

/// For the same compiler, once it has its target.
token_rewriter accept_ptx(clang::CompilerInstance &clang);

} // namespace spoke::compiler
