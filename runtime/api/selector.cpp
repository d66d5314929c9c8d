// The standard selectors, and the choice of a device by any selector.
#include <runtime/kernel/registry.hpp>
#include <runtime/platform/discovery.hpp>

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

/// The default selector's order, from the least wanted.
enum preference { other_device = 1, host_device, other_gpu, cuda_gpu };
constexpr int score_step = 100;
constexpr int image_bonus = 10 * score_step;

preference preference_of(const device &dev) {
  if (dev.get_backend() == backend::host) return host_device;
  if (!dev.is_gpu()) return other_device;
  return dev.get_backend() == backend::cuda ? cuda_gpu : other_gpu;
}

int score_if(bool acceptable, const device &dev) {
  return acceptable ? default_selector_v(dev) : -1;
}

device announce(const device_impl &chosen) {
  trace_discovery("selected " + chosen.description());
  return chosen.object();
}

} // namespace

int host_backend_selector(const device &dev) {
  return score_if(dev.get_backend() == backend::host, dev);
}

aspect_filter::aspect_filter(list_view<aspect> all_of, list_view<aspect> none_of)
    : required(std::vector(all_of.begin(), all_of.end())),
      denied(std::vector(none_of.begin(), none_of.end())) {}

int aspect_filter::operator()(const device &dev) const {
  const auto present = [&](aspect which) { return dev.has(which); };
  return score_if(std::ranges::all_of(required, present) && std::ranges::none_of(denied, present),
                  dev);
}

} // namespace detail

int default_selector_v(const device &dev) {
  const bool has_image = detail::program_runs_on(*detail::impl_of(dev));
  return detail::preference_of(dev) * detail::score_step + (has_image ? detail::image_bonus : 0);
}
int gpu_selector_v(const device &dev) { return detail::score_if(dev.is_gpu(), dev); }
int cpu_selector_v(const device &dev) { return detail::score_if(dev.is_cpu(), dev); }
int accelerator_selector_v(const device &dev) {
  return detail::score_if(dev.is_accelerator(), dev);
}

device_selector::~device_selector() = default;

device device_selector::select_device() const {
  return device([this](const device &dev) { return (*this)(dev); });
}

device::device() : device(select(default_selector_v)) {}

device device::select(int (&score)(const device &)) {
  // When nothing could score higher, the other drivers need not start, which can take long.
  if (&score == &default_selector_v || &score == &gpu_selector_v)
    for (const detail::device_impl &each : detail::discover(backend::cuda).devices)
      if (score(each.object()) == detail::cuda_gpu * detail::score_step + detail::image_bonus)
        return detail::announce(each);
  return device([&score](const device &dev) { return score(dev); });
}

device device::select(const void *selector, int (*score)(const void *, const device &)) {
  const std::vector<detail::device_impl *> devices = detail::all_devices();
  const detail::device_impl *best = nullptr;
  int best_score = -1;
  for (const detail::device_impl *each : devices) {
    const int value = score(selector, each->object());
    if (value <= best_score) continue;
    best = each;
    best_score = value;
  }
  if (!best)
    detail::throw_error(errc::runtime,
                        (devices.empty() ? "no SYCL device is available:"
                                         : "the selector accepts none of the devices:") +
                            detail::describe_backends() + "\nspoke-info lists the devices.");
  return detail::announce(*best);
}

} // namespace sycl
