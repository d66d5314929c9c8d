// The application's own access to a buffer. Commands that conflict with it wait while it lives.
#pragma once

#include <sycl/detail/buffer_accessor.hpp>

namespace sycl {

template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_accessor
    : public detail::buffer_accessor<DataT, Dimensions, AccessMode, target::host_buffer> {
  using base = detail::buffer_accessor<DataT, Dimensions, AccessMode, target::host_buffer>;

public:
  using base::base;
  host_accessor() = default;

  template <typename T, access_mode Mode,
            std::enable_if_t<detail::converts_to_read_only<T, Mode, DataT, AccessMode>, int> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode> &other)
      : base(static_cast<const detail::buffer_place<detail::at_least_one(Dimensions)> &>(other)) {}

  SPOKE_ACCESSOR_ASSIGNMENTS(host_accessor, Dimensions == 0 && AccessMode != access_mode::read)

  typename base::value_type *get_pointer() const noexcept {
    return this->template start_of_buffer<typename base::value_type>();
  }
};

#define SPOKE_GUIDES(parameters, extent, offset)                                                   \
  template <typename T, int D, typename AllocatorT>                                                \
  host_accessor(buffer<T, D, AllocatorT> &,                                                        \
                SPOKE_PARAMETERS parameters const property_list & = {}) -> host_accessor<T, D>;    \
  template <typename T, int D, typename AllocatorT, access_mode Mode>                              \
  host_accessor(buffer<T, D, AllocatorT> &, SPOKE_PARAMETERS parameters mode_tag_t<Mode>,          \
                const property_list & = {}) -> host_accessor<T, D, Mode>;
SPOKE_ACCESSOR_BOXES(SPOKE_GUIDES, D + 0)
#undef SPOKE_GUIDES

} // namespace sycl

template <typename DataT, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<DataT, Dimensions, Mode>>
    : sycl::detail::hash_accessor<sycl::host_accessor<DataT, Dimensions, Mode>> {};
