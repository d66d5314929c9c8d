#include "partition.hpp"

#include "device.hpp"

#include <spoke/process_cores.hpp>

#include <algorithm>

using namespace spoke::host;

namespace {

/// Of sycl::info::partition_affinity_domain.
enum domain : std::uint8_t { numa = 1, third_cache = 3, next_partitionable = 6 };

cpu_set_t cores_of(std::span<const compute_unit> units) {
  cpu_set_t cores{};
  for (const compute_unit &each : units) CPU_OR(&cores, &cores, &each.cores);
  return cores;
}

/// The lengths of the runs of units that share one.
std::vector<std::uint32_t> runs_along(std::uint32_t along, std::span<const compute_unit> units) {
  std::vector<std::uint32_t> lengths;
  for (std::size_t index = 0; index < units.size(); ++index) {
    if (index == 0 || units[index].node != units[index - 1].node ||
        (along == third_cache && units[index].cache != units[index - 1].cache))
      lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

} // namespace

pi_device_t &pi_device_t::root() {
  static auto *const whole = new pi_device_t;
  return *whole;
}

pi_device_t::pi_device_t()
    : info(device::instance().info()), pool(*new thread_pool(info.compute_units)) {
  list_partitions();
}

pi_device_t::pi_device_t(pi_device_t &parent, unit_list units, pi_partition_kind made_by,
                         std::uint32_t made_along)
    : info(parent.info), pool(*new thread_pool(units.size(), cores_of(units))),
      units_(std::move(units)) {
  info.compute_units = units_.size();
  info.partitions = {0, 0, 0, &parent, made_by, made_along};
  list_partitions();
}

void pi_device_t::list_partitions() {
  if (info.compute_units < 2) return;
  info.partitions.kinds =
      1 << PI_PARTITION_EQUALLY | 1 << PI_PARTITION_BY_COUNTS | 1 << PI_PARTITION_BY_DOMAIN;
  info.partitions.domains = 1 << numa | 1 << third_cache | 1 << next_partitionable;
  info.partitions.most_parts = info.compute_units;
}

std::vector<pi_device> pi_device_t::divide(pi_partition_kind kind,
                                           std::span<const std::uint32_t> numbers) {
  const unit_list units =
      units_.empty() ? compute_units_of(spoke::process_cores(), info.compute_units) : units_;
  std::vector<std::uint32_t> counts(numbers.begin(), numbers.end());
  std::uint32_t along = 0;
  if (kind == PI_PARTITION_EQUALLY) counts.assign(units.size() / numbers[0], numbers[0]);
  if (kind == PI_PARTITION_BY_DOMAIN) {
    along = numbers[0] != next_partitionable     ? numbers[0]
            : runs_along(numa, units).size() > 1 ? numa
                                                 : third_cache;
    counts = runs_along(along, units);
  }
  std::vector<pi_device> parts;
  for (auto first = units.begin(); const std::uint32_t count : counts) {
    parts.push_back(new pi_device_t(*this, {first, first + count}, kind, along));
    first += count;
  }
  return parts;
}
