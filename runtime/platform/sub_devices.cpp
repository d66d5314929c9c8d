// Sub-devices. They live for ever, as root devices do, so equal requests share their answer.
#include <runtime/platform/device_impl.hpp>

#include <algorithm>
#include <map>

namespace sycl {
namespace detail {
namespace {

using request = std::tuple<const device_impl *, pi_partition_kind, std::vector<std::uint32_t>>;

struct sub_devices {
  leaf_mutex mutex;
  std::map<pi_device, device_impl> by_handle;
  std::map<request, std::vector<device_impl *>> answers;
};

[[noreturn]] void refuse(errc code, const device_impl &whole, const std::string &why) {
  throw_error(code, whole.description() + " cannot be partitioned " + why);
}

std::vector<std::uint32_t> checked_numbers(const device_impl &whole, pi_partition_kind kind,
                                           list_view<std::size_t> given) {
  const pi_partitions &ways = whole.info().partitions;
  if (!(ways.kinds >> kind & 1))
    refuse(errc::feature_not_supported, whole, ways.kinds ? "in that way" : "into sub-devices");
  if (kind == PI_PARTITION_BY_DOMAIN) {
    const std::size_t domain = *given.begin();
    if (domain >= 32 || !(ways.domains >> domain & 1))
      refuse(errc::feature_not_supported, whole, "along that affinity domain");
    return {static_cast<std::uint32_t>(domain)};
  }
  std::vector<std::uint32_t> counts;
  std::size_t left = whole.info().compute_units;
  for (const std::size_t count : given) {
    if (count > left)
      refuse(errc::invalid, whole,
             "into more than its " + std::to_string(whole.info().compute_units) + " compute units");
    left -= count;
    if (count != 0) counts.push_back(count);
  }
  if (counts.empty()) refuse(errc::invalid, whole, "into sub-devices with no compute units");
  if (counts.size() > ways.most_parts)
    refuse(errc::invalid, whole,
           "into more than " + std::to_string(ways.most_parts) + " sub-devices");
  return counts;
}

} // namespace

bool device_impl::is_within(const std::vector<device_impl *> &devices) const noexcept {
  return std::ranges::count(devices, this) != 0 || (parent_ && parent_->is_within(devices));
}

device_impl &device_impl::part(pi_device handle) {
  const auto *facts = plugin_.get<const pi_device_info *, &pi_plugin::device_get_info>(handle);
  auto &known = immortal<sub_devices>();
  const std::lock_guard lock(known.mutex);
  return known.by_handle.try_emplace(handle, platform_, handle, *facts, index_, this).first->second;
}

device_impl *find_sub_device(pi_device handle) noexcept {
  auto &known = immortal<sub_devices>();
  const std::lock_guard lock(known.mutex);
  const auto found = known.by_handle.find(handle);
  return found == known.by_handle.end() ? nullptr : &found->second;
}

} // namespace detail

detail::shared_list<device> device::partition(info::partition_property property,
                                              detail::list_view<std::size_t> given) const {
  detail::refuse_if_forked();
  const auto kind = static_cast<pi_partition_kind>(property);
  const std::vector<std::uint32_t> numbers = detail::checked_numbers(*impl_, kind, given);
  const detail::request asked(impl_.get(), kind, numbers);
  auto &known = detail::immortal<detail::sub_devices>();
  if (const std::lock_guard lock(known.mutex); known.answers.contains(asked))
    return detail::objects_of(known.answers[asked]);

  std::vector<pi_device> handles(impl_->info().partitions.most_parts);
  handles.resize(impl_->get_plugin().get<std::uint32_t, &pi_plugin::device_partition>(
      impl_->handle(), kind, numbers.data(), static_cast<std::uint32_t>(numbers.size()),
      handles.data()));
  std::vector<detail::device_impl *> parts(handles.size());
  std::ranges::transform(handles, parts.begin(),
                         [&](pi_device each) { return &impl_->part(each); });
  const std::lock_guard lock(known.mutex);
  return detail::objects_of(known.answers.try_emplace(asked, parts).first->second);
}

} // namespace sycl
