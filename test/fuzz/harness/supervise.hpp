// Checks kernels in a child process, so that one that crashes or hangs hides no other.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace fuzz {

enum class verdict { ok, skipped, wrong, error, crash, hang };

struct outcome {
  verdict kind;
  std::string detail;
};

/// Prints "NAME VERDICT DETAIL" for each kernel, and returns the program's exit status. Only
/// children call `check`, and the caller must not have used SYCL yet. A child that exits with
/// `no_device` ends the run with that status.
int supervise(const std::vector<std::string> &names,
              const std::function<outcome(const std::string &)> &check);

constexpr int no_device = 77;

} // namespace fuzz
