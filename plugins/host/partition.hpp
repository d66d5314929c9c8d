// What a device's handle points to: the whole processor, or some of its compute units with threads
// of their own. It lives for ever.
#pragma once

#include "thread_pool.hpp"
#include "topology.hpp"

#include <spoke/pi.h>

#include <span>

struct pi_device_t {
  static pi_device_t &root();

  std::vector<pi_device> divide(pi_partition_kind kind, std::span<const std::uint32_t> numbers);

  pi_device_info info;
  spoke::host::thread_pool &pool;

private:
  using unit_list = std::vector<spoke::host::compute_unit>;

  pi_device_t();
  pi_device_t(pi_device_t &parent, unit_list units, pi_partition_kind made_by,
              std::uint32_t made_along);

  void list_partitions();

  unit_list units_; ///< empty for the root, whose are found when it is divided
};
