// The link step, which compiles the kernels that call SYCL_EXTERNAL functions of other files.
#pragma once

#include "driver/command_line.hpp"

namespace spoke::compiler {

/// Gives the exit status. The program appears under its name only when it is finished.
llvm::Expected<int> link_program(const job &link, llvm::StringRef self);

} // namespace spoke::compiler
