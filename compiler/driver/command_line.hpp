// Turns a spoke++ command into a clang command.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace spoke::compiler {

/// clang's arguments, without the program's name. `prefix` holds Spoke's bin, include and lib.
llvm::Expected<std::vector<std::string>> clang_arguments(llvm::ArrayRef<const char *> arguments,
                                                         llvm::StringRef prefix);

} // namespace spoke::compiler
