// The limits of a kernel's launches on a queue.
#include <runtime/kernel/kernel_impl.hpp>

#include <spoke/divide_up.hpp>
#include <sycl/detail/argument_slots.hpp>
#include <sycl/ext/oneapi/experimental/launch_queries.hpp>
#include <sycl/queue.hpp>

#include <algorithm>

namespace sycl::detail {
namespace {

namespace on_device = info::kernel_device_specific;

template <typename Descriptor> auto answer_on(const kernel &object, const queue &target) {
  if (object.get_context() != target.get_context())
    throw_error(errc::invalid, "the kernel is of another context than the queue's");
  return object.get_info<Descriptor>(target.get_device());
}

/// All 0 if the kernel requires none.
range<3> required_size(const kernel &object, const queue &target) {
  return answer_on<on_device::compile_work_group_size>(object, target);
}

bool can_launch(const kernel &object, const queue &target, work_group_items items) {
  if (items.count == 0) throw_error(errc::invalid, "a work-group cannot be empty");
  const std::size_t required = required_size(object, target).size();
  return (required == 0 || items.count == required) &&
         items.count <= answer_on<on_device::work_group_size>(object, target);
}

} // namespace

std::size_t longest_work_group_axis(const kernel &object, const queue &target, int axis) {
  if (const range<3> required = required_size(object, target); required.size() != 0)
    return can_launch(object, target, required) ? required[2 - axis] : 0;
  return std::min<std::size_t>(max_work_item_axes(target.get_device())[axis],
                               answer_on<on_device::work_group_size>(object, target));
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {
using namespace sycl::detail;

std::size_t max_work_group_size::query(const sycl::kernel &object, const sycl::queue &target) {
  if (const std::size_t required = required_size(object, target).size())
    return can_launch(object, target, required) ? required : 0;
  return answer_on<on_device::work_group_size>(object, target);
}

std::uint32_t max_sub_group_size::query(const sycl::kernel &object, const sycl::queue &target,
                                        work_group_items items) {
  if (!can_launch(object, target, items)) return 0;
  return answer_on<on_device::max_sub_group_size>(object, target);
}

std::uint32_t num_sub_groups::query(const sycl::kernel &object, const sycl::queue &target,
                                    work_group_items items) {
  const std::uint32_t width = max_sub_group_size::query(object, target, items);
  return width == 0 ? 0 : spoke::divide_up(items.count, width);
}

std::size_t max_num_work_groups::query(const sycl::kernel &object, const sycl::queue &target,
                                       work_group_items items, std::size_t local_bytes) {
  device_impl &where = *impl_of(target.get_device());
  const std::uint64_t room = where.info().local_memory_bytes;
  if (!can_launch(object, target, items) || local_bytes > room) return 0;
  if (impl_of(object)->native_handle()) return 1;
  const device_kernel &loaded = impl_of(object)->load(where);
  constexpr std::size_t alignment = local_slot::most_alignment;
  local_bytes += spoke::divide_up(loaded.facts.static_local_bytes, alignment) * alignment;
  return local_bytes > room ? 0 : loaded.most_concurrent_groups(items.count, local_bytes);
}

} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific
