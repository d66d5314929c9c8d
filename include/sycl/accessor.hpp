// A command's access to a buffer.
#pragma once

#include <sycl/detail/buffer_accessor.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor : public detail::buffer_accessor<DataT, Dimensions, AccessMode, AccessTarget> {
  using base = detail::buffer_accessor<DataT, Dimensions, AccessMode, AccessTarget>;
  using accessed = detail::accessed_type<DataT, AccessMode>;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<accessed, access::address_space::global_space, IsDecorated>;

  using base::base;
  accessor() = default;

  template <typename T, access_mode Mode, access::placeholder Placeholder,
            std::enable_if_t<(std::is_same_v<T, DataT> && Mode == AccessMode) ||
                                 detail::converts_to_read_only<T, Mode, DataT, AccessMode>,
                             int> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder> &other)
      : base(static_cast<const detail::buffer_place<detail::at_least_one(Dimensions)> &>(other)) {}

  SPOKE_ACCESSOR_ASSIGNMENTS(accessor, Dimensions == 0 && AccessMode != access_mode::read &&
                                           AccessMode != access_mode::atomic)

  bool is_placeholder() const noexcept { return this->is_placeholder_; }

  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device)
      return global_ptr<accessed>(this->template start_of_buffer<accessed>());
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(this->template start_of_buffer<DataT>());
    else
      return this->template start_of_buffer<accessed>();
  }
  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->template start_of_buffer<accessed>());
  }
};

/// SYCL 1.2.1's form of local_accessor.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_accessor_base<DataT, Dimensions, AccessMode == access_mode::atomic> {
  using base = detail::local_accessor_base<DataT, Dimensions, AccessMode == access_mode::atomic>;

public:
  using base::base;
  SPOKE_ACCESSOR_ASSIGNMENTS(accessor, Dimensions == 0 && AccessMode != access_mode::atomic)
};

#define SPOKE_GUIDE_PAIR(group, parameters)                                                        \
  template <typename T, int D, typename AllocatorT>                                                \
  accessor(buffer<T, D, AllocatorT> &,                                                             \
           SPOKE_PARAMETERS group SPOKE_PARAMETERS parameters const property_list & = {})          \
      -> accessor<T, D>;                                                                           \
  template <typename T, int D, typename AllocatorT, access_mode Mode, target Target>               \
  accessor(buffer<T, D, AllocatorT> &,                                                             \
           SPOKE_PARAMETERS group SPOKE_PARAMETERS parameters mode_target_tag_t<Mode, Target>,     \
           const property_list & = {}) -> accessor<T, D, Mode, Target>;
#define SPOKE_GUIDES(parameters, extent, offset)                                                   \
  SPOKE_GUIDE_PAIR((), parameters) SPOKE_GUIDE_PAIR((handler &, ), parameters)
// The sum keeps the ranges out of deduction, so that a number or a braced list converts to one.
SPOKE_ACCESSOR_BOXES(SPOKE_GUIDES, D + 0)
#undef SPOKE_GUIDES
#undef SPOKE_GUIDE_PAIR

} // namespace sycl

template <typename DataT, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder IsPlaceholder>
struct std::hash<sycl::accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>>
    : sycl::detail::hash_accessor<sycl::accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>> {
};
