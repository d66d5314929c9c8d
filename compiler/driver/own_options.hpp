// The options that spoke++ takes and clang does not.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

namespace spoke::compiler {

struct sorted_options {
  std::map<std::string, std::string> for_plugin; ///< see frontend/settings.hpp
  std::vector<const char *> for_clang;           ///< these point into the arguments
};

llvm::Expected<sorted_options> take_own_options(llvm::ArrayRef<std::string> arguments);

} // namespace spoke::compiler
