#include "topology.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace spoke::host {
namespace {

namespace fs = std::filesystem;

struct core {
  int node, cache, first_thread, number;
  auto operator<=>(const core &) const = default;
};

/// Of a list of cores, such as "0-7,64-71".
int first_of(const fs::path &list, int if_unknown) {
  int number = 0;
  return std::ifstream(list) >> number ? number : if_unknown;
}

/// A core's folder has a link such as "node1".
int node_of(const fs::path &folder) {
  std::error_code failed;
  for (fs::directory_iterator each(folder, failed), end; !failed && each != end;
       each.increment(failed))
    if (const std::string name = each->path().filename(); name.starts_with("node"))
      return static_cast<int>(std::strtol(name.c_str() + 4, nullptr, 10));
  return 0;
}

} // namespace

std::vector<compute_unit> compute_units_of(const cpu_set_t &cores, unsigned count,
                                           const fs::path &folder) {
  std::vector<core> sorted;
  for (int number = 0; number < CPU_SETSIZE; ++number) {
    if (!CPU_ISSET(number, &cores)) continue;
    const fs::path own = folder / ("cpu" + std::to_string(number));
    sorted.push_back({node_of(own), first_of(own / "cache/index3/shared_cpu_list", 0),
                      first_of(own / "topology/thread_siblings_list", number), number});
  }
  std::ranges::sort(sorted);
  std::vector<compute_unit> units(count);
  for (std::size_t index = 0; index < count && !sorted.empty(); ++index) {
    const std::size_t first = index * sorted.size() / count;
    compute_unit &unit = units[index] = {{}, sorted[first].node, sorted[first].cache};
    for (std::size_t next = first; next < std::max(first + 1, (index + 1) * sorted.size() / count);
         ++next)
      if (sorted[next].node == unit.node) CPU_SET(sorted[next].number, &unit.cores);
  }
  return units;
}

} // namespace spoke::host
