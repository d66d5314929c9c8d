// Device selectors: functions that score devices, of which the highest that is not negative wins.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/config.hpp>
#include <sycl/detail/lists.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace sycl {

class device;

/// Devices for which the program has an image come first. Among equals the order is: CUDA GPUs,
/// OpenCL GPUs, the host, other OpenCL devices.
SPOKE_API int default_selector_v(const device &dev);
SPOKE_API int gpu_selector_v(const device &dev);
SPOKE_API int cpu_selector_v(const device &dev);
SPOKE_API int accelerator_selector_v(const device &dev);

/// The base of SYCL 1.2.1's selectors.
class SPOKE_API device_selector {
public:
  virtual ~device_selector();
  virtual device select_device() const;
  virtual int operator()(const device &dev) const = 0;
};

namespace detail {

template <typename Selector>
inline constexpr bool is_device_selector_v =
    std::is_invocable_r_v<int, const Selector &, const device &>;

template <typename Selector>
using if_device_selector = std::enable_if_t<is_device_selector_v<Selector>, int>;

SPOKE_API int host_backend_selector(const device &dev);

template <int (&Score)(const device &)>
class SPOKE_VISIBLE legacy_selector : public device_selector {
public:
  int operator()(const device &dev) const override { return Score(dev); }
};

struct aspect_filter {
  SPOKE_API aspect_filter(list_view<aspect> all_of, list_view<aspect> none_of);
  SPOKE_API int operator()(const device &dev) const;

  shared_list<aspect> required, denied;
};

} // namespace detail

class default_selector : public detail::legacy_selector<default_selector_v> {};
class gpu_selector : public detail::legacy_selector<gpu_selector_v> {};
class cpu_selector : public detail::legacy_selector<cpu_selector_v> {};
class accelerator_selector : public detail::legacy_selector<accelerator_selector_v> {};
class host_selector : public detail::legacy_selector<detail::host_backend_selector> {};

inline detail::aspect_filter aspect_selector(const std::vector<aspect> &aspectList,
                                             const std::vector<aspect> &denyList = {}) {
  return {aspectList, denyList};
}

template <typename... AspectList,
          std::enable_if_t<(std::is_same_v<AspectList, aspect> && ...), int> = 0>
detail::aspect_filter aspect_selector(aspect first, AspectList... rest) {
  return {{first, rest...}, {}};
}

template <aspect... AspectList> detail::aspect_filter aspect_selector() {
  return {{AspectList...}, {}};
}

} // namespace sycl
