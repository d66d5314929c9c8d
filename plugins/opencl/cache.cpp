#include "opencl/cache.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace spoke::opencl {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20;
constexpr std::size_t hash_length = 32;

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char text[hash_length + 1];
  std::snprintf(text, sizeof text, "%016lx%016lx", hash.high64, hash.low64);
  return text;
}

/// The XDG specification has a relative path ignored.
fs::path cache_folder() {
  for (const auto &[variable, below] :
       {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", ".cache")})
    if (const char *value = std::getenv(variable); value && *value == '/')
      return fs::path(value) / below / "spoke/opencl-1";
  return {};
}

void trim(const fs::path &folder) {
  struct file {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<file> files;
  std::uintmax_t total = 0;
  std::error_code failed;
  for (fs::directory_iterator each(folder, failed); !failed && each != fs::directory_iterator();
       each.increment(failed)) {
    std::error_code has_gone;
    const file found{each->last_write_time(has_gone), each->file_size(has_gone), each->path()};
    if (has_gone) continue;
    files.push_back(found);
    total += found.bytes;
  }
  std::ranges::sort(files, {}, &file::used);
  for (auto oldest = files.begin(); total > most_bytes; total -= oldest++->bytes)
    fs::remove(oldest->path, failed);
}

} // namespace

cache_entry::cache_entry(std::initializer_list<std::string_view> key) : path_(cache_folder()) {
  std::string hashes;
  for (const std::string_view part : key) hashes += hash_of(part);
  if (is_enabled()) path_ /= hash_of(hashes);
}

std::optional<std::string> cache_entry::read() const {
  std::ostringstream contents;
  contents << std::ifstream(path_, std::ios::binary).rdbuf();
  const std::string_view whole = contents.view();
  if (whole.size() <= hash_length || !whole.starts_with(hash_of(whole.substr(hash_length))))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
  return std::string(whole.substr(hash_length));
}

void cache_entry::write(std::string_view binary) const {
  std::error_code failed;
  fs::create_directories(path_.parent_path(), failed);
  // One that a killed process leaves behind is trimmed like any other file.
  std::string temporary = path_.string() + ".XXXXXX";
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) return;
  close(descriptor);
  if ((std::ofstream(temporary, std::ios::binary) << hash_of(binary) << binary).flush())
    fs::rename(temporary, path_, failed);
  fs::remove(temporary, failed);
  trim(path_.parent_path());
}

} // namespace spoke::opencl
