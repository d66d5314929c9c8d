// The driver's sub-devices. Each that is seen is kept for ever, as root devices are.
#include "opencl/objects.hpp"

#include <algorithm>
#include <bit>

pi_device pi_context_t::member_for(pi_device device) const {
  while (device->info.partitions.parent && std::ranges::count(devices, device) == 0)
    device = device->info.partitions.parent;
  return device;
}

namespace spoke::opencl {
namespace {

/// By pi_partition_kind.
constexpr cl_device_partition_property properties[] = {0, CL_DEVICE_PARTITION_EQUALLY,
                                                       CL_DEVICE_PARTITION_BY_COUNTS,
                                                       CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};

/// PI_PARTITION_NONE for one of an extension.
pi_partition_kind kind_of(cl_device_partition_property property) {
  return static_cast<pi_partition_kind>((std::ranges::find(properties, property) - properties) %
                                        std::size(properties));
}

pi_device parent_of(cl_device_id handle) {
  const auto parent = optional_value<cl_device_id>(handle, CL_DEVICE_PARENT_DEVICE);
  if (!parent) throw error(PI_ERROR_INVALID, "the handle is no device of an OpenCL platform");
  return device_for(parent);
}

/// `way` is as clCreateSubDevices takes it. Drivers do not all tell that, or a part's true parent.
pi_device part_of(pi_device parent, cl_device_id handle,
                  std::span<const cl_device_partition_property> way) {
  static auto &parts = *new std::map<cl_device_id, pi_device>;
  static auto &mutex = *new std::mutex;
  const std::lock_guard lock(mutex);
  if (parts.contains(handle)) return parts[handle];
  auto made = std::make_unique<pi_device_t>(parent->platform, parent->info.platform_index, handle);
  pi_partitions &facts = made->info.partitions;
  facts.parent = parent;
  if (!way.empty()) facts.made_by = kind_of(way[0]);
  if (facts.made_by == PI_PARTITION_BY_DOMAIN && way.size() > 1)
    facts.made_along = std::countr_zero(static_cast<cl_bitfield>(way[1])) + 1;
  SPOKE_CL(clRetainDevice, handle);
  return parts[handle] = made.release();
}

std::vector<cl_device_partition_property> way_of(cl_device_id handle) {
  return list_of<cl_device_partition_property>(clGetDeviceInfo, handle, CL_DEVICE_PARTITION_TYPE);
}

} // namespace

void describe_partitions(pi_device_t &device) {
  pi_partitions &facts = device.info.partitions;
  const auto most = optional_value<cl_uint>(device.handle, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  if (most < 2) return;
  for (const auto each : list_of<cl_device_partition_property>(clGetDeviceInfo, device.handle,
                                                               CL_DEVICE_PARTITION_PROPERTIES))
    facts.kinds |= 1U << kind_of(each) & ~1U;
  if (facts.kinds) facts.most_parts = most;
  // SYCL's domains are in the same order, after one that stands for none.
  if (facts.kinds >> PI_PARTITION_BY_DOMAIN)
    facts.domains =
        (optional_value<cl_bitfield>(device.handle, CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & 0b111111)
        << 1;
}

pi_device device_for(cl_device_id handle) {
  const auto root = std::ranges::find(all_devices(), handle, &pi_device_t::handle);
  if (root != all_devices().end()) return *root;
  const pi_device parent = parent_of(handle);
  return part_of(parent, handle, way_of(handle));
}

void device_partition(pi_device device, pi_partition_kind kind, const uint32_t *numbers,
                      uint32_t number_count, pi_device *parts, uint32_t *part_count) {
  std::vector<cl_device_partition_property> way{properties[kind]};
  way.insert(way.end(), numbers, numbers + number_count);
  if (kind == PI_PARTITION_BY_DOMAIN) way[1] = 1 << (numbers[0] - 1);
  if (kind == PI_PARTITION_BY_COUNTS) way.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  way.push_back(0);
  std::vector<cl_device_id> handles(device->info.partitions.most_parts);
  SPOKE_CL(clCreateSubDevices, device->handle, way.data(), handles.size(), handles.data(),
           part_count);
  for (std::uint32_t index = 0; index < *part_count; ++index) {
    // The driver knows which domain was the next that it could divide along.
    parts[index] = part_of(device, handles[index],
                           kind == PI_PARTITION_BY_DOMAIN ? way_of(handles[index]) : way);
    SPOKE_CL(clReleaseDevice, handles[index]);
  }
}

} // namespace spoke::opencl
