// Where the cache of built programs is. It holds code, so no other user may be able to write there.
#pragma once

#include <spoke/settings.hpp>

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace spoke::opencl {

/// The XDG specification has a relative path ignored.
inline std::filesystem::path cache_folder() {
  for (const auto &[variable, below] :
       {std::pair(settings::cache_home, ""), std::pair(settings::home, ".cache")})
    if (const std::filesystem::path value = settings::text(variable); value.is_absolute())
      return value / below / "spoke/opencl-1";
  return {};
}

/// Makes it, and what is missing above it, for this user alone, as the XDG specification asks.
inline void make_folder(const std::filesystem::path &folder) {
  if (access(folder.c_str(), F_OK) == 0 || !folder.has_relative_path()) return;
  make_folder(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);
}

/// Closes a folder to other users. False if it, or a link that stands for it, is somebody else's.
inline bool make_private(const std::filesystem::path &folder) {
  struct stat link{}, target{};
  if (lstat(folder.c_str(), &link) != 0 || stat(folder.c_str(), &target) != 0 ||
      !S_ISDIR(target.st_mode) || link.st_uid != geteuid() || target.st_uid != geteuid())
    return false;
  return !(target.st_mode & (S_IRWXG | S_IRWXO)) ||
         chmod(folder.c_str(), target.st_mode & S_IRWXU) == 0;
}

/// Empty if there is none that can be trusted.
inline std::filesystem::path private_cache_folder() {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) return {};
  make_folder(folder);
  return make_private(folder.parent_path()) && make_private(folder) ? folder
                                                                    : std::filesystem::path();
}

} // namespace spoke::opencl
