// Lets a process that has reported an error of its own fail, whatever its main returned.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace spoke {

/// Makes an exit status of 0 into 1. It is for a library's destructor: a handler that is registered
/// that late runs once every library has ended.
inline void fail_this_exit() {
  on_exit(
      [](int status, void *) {
        if (status % 256 != 0) return;
        std::cout.flush();
        std::fflush(nullptr);
        _exit(EXIT_FAILURE);
      },
      nullptr);
}

} // namespace spoke
