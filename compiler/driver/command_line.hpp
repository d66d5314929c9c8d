// Turns spoke++'s arguments into the command that does the work.
#pragma once

#include "driver/own_options.hpp"

namespace spoke::compiler {

struct job {
  command work;                 ///< empty if there is only something to print
  std::string linked_file = {}; ///< what it links; empty if it does not
  std::string to_print = {};
};

/// `self` is the path of spoke++, in the `bin` folder of its installation.
llvm::Expected<job> plan_job(llvm::ArrayRef<std::string> arguments, llvm::StringRef self);

} // namespace spoke::compiler
