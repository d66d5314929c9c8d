// The disk cache of built programs. It is only ever a shortcut: whatever goes wrong, the program is
// built again.
//
// An entry is a file named by the XXH3-128 hash of its key. It holds a seal, which is the hash of
// that name and of the driver's binary, and then that binary. It appears whole, by a rename. Since
// the binary is code, it is read only from a file and folders that no other user can write.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>

namespace spoke::opencl {

class cache_entry {
public:
  /// The key is all that the binary depends on.
  explicit cache_entry(std::initializer_list<std::string_view> key);

  std::optional<std::string> read() const;
  /// Also removes the entries that were used longest ago, when the cache has grown too large.
  void write(std::string_view binary) const;
  std::string name() const { return path_.filename(); }
  bool is_enabled() const { return !path_.empty(); }

private:
  std::string seal_of(std::string_view binary) const;

  std::filesystem::path path_;
};

} // namespace spoke::opencl
