#include "cgroup.hpp"

#include <spoke/divide_up.hpp>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>

namespace spoke::host {
namespace {

namespace fs = std::filesystem;

bool lists(const std::string &items, const std::string &wanted) {
  return (',' + items + ',').find(',' + wanted + ',') != std::string::npos;
}

/// mountinfo writes a space, for one, as \040.
std::string unescaped(std::string text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at)
    if (unsigned char letter = 0;
        at + 4 <= text.size() &&
        std::from_chars(&text[at + 1], &text[at + 4], letter, 8).ec == std::errc())
      text.replace(at, 4, 1, static_cast<char>(letter));
  return text;
}

struct membership {
  fs::path group;
  bool is_version_1;
};

/// Where both versions are mounted, a controller that version 1 lists belongs to that.
std::optional<membership> membership_for(const fs::path &root, const std::string &controller) {
  std::optional<membership> found;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(file, id, ':') &&
                                           std::getline(file, controllers, ':') &&
                                           std::getline(file, group);) {
    if (lists(controllers, controller)) return membership{group, true};
    if (controllers.empty()) found = membership{group, false};
  }
  return found;
}

/// The folders of the process's group and of those above it, as far as they are mounted.
std::vector<fs::path> groups_for(const fs::path &root, const std::string &controller) {
  std::vector<fs::path> folders;
  const std::optional<membership> own = membership_for(root, controller);
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; own && std::getline(mounts, line);) {
    // ID PARENT DEVICE TOP PLACE OPTIONS... - TYPE SOURCE OPTIONS
    std::istringstream text(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    if (words.size() < 10) continue;
    const std::string &type = words.end()[-3];
    if (own->is_version_1 ? type != "cgroup" || !lists(words.back(), controller)
                          : type != "cgroup2")
      continue;
    const fs::path below = own->group.lexically_relative(unescaped(words[3]));
    if (below.empty() || *below.begin() == "..") continue;
    folders.push_back(root / fs::path(unescaped(words[4])).relative_path());
    for (const fs::path &name : below)
      if (name != ".") folders.push_back(folders.back() / name);
  }
  return folders;
}

/// None for a missing file, and for the "max" and "-1" that mean no limit.
std::optional<std::uint64_t> number_in(const fs::path &file, int words_before = 0) {
  std::ifstream text(file);
  std::string skipped;
  while (words_before-- > 0) text >> skipped;
  std::int64_t number = 0;
  return text >> number && number >= 0 ? std::optional<std::uint64_t>(number) : std::nullopt;
}

std::optional<std::uint64_t> either(std::optional<std::uint64_t> version_2,
                                    std::optional<std::uint64_t> version_1) {
  return version_2 ? version_2 : version_1;
}

std::optional<std::uint64_t> memory_limit_of(const fs::path &group) {
  return either(number_in(group / "memory.max"), number_in(group / "memory.limit_in_bytes"));
}

std::uint64_t memory_use_of(const fs::path &group) {
  const std::uint64_t used =
      either(number_in(group / "memory.current"), number_in(group / "memory.usage_in_bytes"))
          .value_or(0);
  std::uint64_t cached = 0, bytes = 0;
  std::ifstream statistics(group / "memory.stat");
  // Version 1 counts the groups below in the second alone.
  for (std::string name; statistics >> name >> bytes;)
    if (name == "inactive_file" || name == "total_inactive_file") cached = std::max(cached, bytes);
  return used - std::min(used, cached);
}

} // namespace

cgroup_limits::cgroup_limits(const fs::path &root)
    : cpu_groups_(groups_for(root, "cpu")), memory_groups_(groups_for(root, "memory")) {}

std::uint64_t cgroup_limits::cores() const {
  std::uint64_t fewest = unlimited;
  for (const fs::path &group : cpu_groups_) {
    const auto quota = either(number_in(group / "cpu.max"), number_in(group / "cpu.cfs_quota_us"));
    const auto period =
        either(number_in(group / "cpu.max", 1), number_in(group / "cpu.cfs_period_us"));
    if (quota > 0U && period > 0U) fewest = std::min(fewest, divide_up(*quota, *period));
  }
  return fewest;
}

std::uint64_t cgroup_limits::memory_bytes() const {
  std::uint64_t least = unlimited;
  for (const fs::path &group : memory_groups_)
    least = std::min(least, memory_limit_of(group).value_or(unlimited));
  return least;
}

std::uint64_t cgroup_limits::free_memory_bytes() const {
  std::uint64_t least = unlimited;
  for (const fs::path &group : memory_groups_)
    if (const auto limit = memory_limit_of(group))
      least = std::min(least, *limit - std::min(*limit, memory_use_of(group)));
  return least;
}

} // namespace spoke::host
