#include "opencl/cache.hpp"

#include "opencl/cache_folder.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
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

struct closer {
  void operator()(std::FILE *file) const { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, closer>;

/// Null if `descriptor` is a failure's -1.
open_file file_of(int descriptor, const char *mode) {
  open_file file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
  if (!file && descriptor >= 0) close(descriptor);
  return file;
}

/// Empty unless it is an ordinary file that this user alone can have written.
std::string own_contents(const fs::path &path) {
  const open_file file =
      file_of(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "rb");
  struct stat facts{};
  if (!file || fstat(fileno(file.get()), &facts) != 0 || !S_ISREG(facts.st_mode) ||
      facts.st_uid != geteuid() || facts.st_mode & (S_IWGRP | S_IWOTH) ||
      static_cast<std::uintmax_t>(facts.st_size) > most_bytes)
    return {};
  std::string contents(facts.st_size, 0);
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  return contents;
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

/// Trimming looks at every entry, so a process does it at its first write and then seldom.
bool is_time_to_trim(std::uintmax_t added_bytes) {
  constexpr std::uintmax_t interval = most_bytes / 32;
  static std::atomic<std::uintmax_t> written = 0;
  const std::uintmax_t before = written.fetch_add(added_bytes);
  return before == 0 || before / interval != (before + added_bytes) / interval;
}

} // namespace

cache_entry::cache_entry(std::initializer_list<std::string_view> key)
    : path_(private_cache_folder()) {
  // Runtimes whose entries have no seal share the folder, under other names.
  std::string hashes = "sealed";
  for (const std::string_view part : key) hashes += hash_of(part);
  if (is_enabled()) path_ /= hash_of(hashes);
}

std::string cache_entry::seal_of(std::string_view binary) const {
  return hash_of(name() + hash_of(binary));
}

std::optional<std::string> cache_entry::read() const {
  const std::string contents = own_contents(path_);
  const std::string_view whole = contents;
  if (whole.size() <= hash_length || !whole.starts_with(seal_of(whole.substr(hash_length))))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
  return std::string(whole.substr(hash_length));
}

void cache_entry::write(std::string_view binary) const {
  std::error_code failed;
  // One that a killed process leaves behind is trimmed like any other file.
  std::string temporary = path_.string() + ".XXXXXX";
  open_file file = file_of(mkostemp(temporary.data(), O_CLOEXEC), "wb");
  if (!file) return;
  const std::string whole = seal_of(binary).append(binary);
  if (std::fwrite(whole.data(), 1, whole.size(), file.get()) == whole.size() &&
      std::fclose(file.release()) == 0)
    fs::rename(temporary, path_, failed);
  fs::remove(temporary, failed);
  if (is_time_to_trim(whole.size())) trim(path_.parent_path());
}

} // namespace spoke::opencl
