// The commands that a project writes for its own compiler, which is usually g++.
#pragma once

#include "driver/own_options.hpp"

namespace spoke::compiler {

struct other_command {
  command cache; ///< the words that run a compiler through ccache, if the command does so
  llvm::ArrayRef<std::string> arguments; ///< what follows the compiler's name
  bool is_gcc = false;
};

other_command split_command(llvm::ArrayRef<std::string> words);

/// Options with which clang makes an object that fits the other compiler's link.
command adapt_to_clang(const llvm::opt::InputArgList &arguments, bool is_gcc);

} // namespace spoke::compiler
