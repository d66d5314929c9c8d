// Further parses of a file whose text asks what it is compiled for. They have the first one's
// target, options and macros, so they differ from it only where the user's text does.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <vector>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class Preprocessor;
} // namespace clang

namespace spoke::compiler {

/// The macros that a parse defines.
using device_parse = llvm::SmallVector<llvm::StringRef, 3>;

/// The parses that the text read so far calls for. Targets share one unless the text names a macro
/// that tells them apart, and there is none if it names no target's macro.
std::vector<device_parse> needed_parses(clang::Preprocessor &preprocessor);

/// For the end of a precompiled header, which otherwise forgets the macros that it only tests.
void remember_tested_macros(clang::Preprocessor &preprocessor);

/// A compiler for the host's file. The headers that it reads join the host's dependencies. Its
/// errors go to `errors`, or to the user if that is null.
std::unique_ptr<clang::CompilerInstance> make_device_compiler(clang::CompilerInstance &host,
                                                              const device_parse &macros,
                                                              clang::DiagnosticConsumer *errors);

} // namespace spoke::compiler
