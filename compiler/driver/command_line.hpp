// Turns spoke++'s arguments into the command that does the work.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace spoke::compiler {

/// A program and its arguments.
using command = std::vector<std::string>;

struct job {
  command work;
  std::string linked_file; ///< what it links; empty if it does not
  std::string answer;      ///< to print instead of doing any work
};

/// `prefix` is the installation's folder.
llvm::Expected<job> plan_job(llvm::ArrayRef<std::string> arguments, llvm::StringRef prefix);

} // namespace spoke::compiler
