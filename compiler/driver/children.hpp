// Runs other programs so that neither they nor their files outlast an interruption.
#pragma once

#include "driver/own_options.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spoke::compiler {

/// A new folder, which is removed with all that it holds.
class scratch_folder {
public:
  /// The folder's path is `start` and a random ending.
  explicit scratch_folder(const llvm::Twine &start);
  scratch_folder(const scratch_folder &) = delete;
  scratch_folder &operator=(const scratch_folder &) = delete;
  ~scratch_folder();

  /// Why there is no folder, if so.
  std::error_code error() const { return error_; }
  const std::string &path() const { return path_; }

private:
  std::string path_;
  std::error_code error_;
};

/// Runs `work`, which gets a folder for temporary files; so do its children, as TMPDIR. A signal
/// that would end the process goes to the running child instead, and ends the process once `work`
/// has returned and the folder is gone. The results here are exit statuses.
llvm::Expected<int> supervise(llvm::function_ref<llvm::Expected<int>(const scratch_folder &)> work);

/// Only within `supervise`. After an interruption it fails, and leaves no descendant running.
llvm::Expected<int> run_child(command work, const scratch_folder &temporary);

} // namespace spoke::compiler
