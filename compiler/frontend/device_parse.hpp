// Further parses of a file whose text asks what it is compiled for. They have the first one's
// target, options and macros, so they differ from it only where the user's text does.
#pragma once

#include "frontend/parse_plan.hpp"

#include <memory>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace spoke::compiler {

/// A compiler for the host's file. The headers that it reads join the host's dependencies. Its
/// errors go to `errors`, or to the user if that is null.
std::unique_ptr<clang::CompilerInstance> make_device_compiler(clang::CompilerInstance &host,
                                                              const device_macros &macros,
                                                              clang::DiagnosticConsumer *errors);

/// The file as the preprocessor would write it with the macros, with any errors.
std::string text_for_device(clang::CompilerInstance &host, const device_macros &macros);

} // namespace spoke::compiler
