// An accessor that gives each element as an atomic_ref. SYCL 2020 took the rest of its extension.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/atomic_ref.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_EXTENDED_ATOMICS 1

namespace sycl::ext::oneapi {

template <memory_order> struct order_tag_t {
  explicit order_tag_t() = default;
};
inline constexpr order_tag_t<memory_order::relaxed> relaxed_order{};
inline constexpr order_tag_t<memory_order::acquire> acquire_order{};
inline constexpr order_tag_t<memory_order::release> release_order{};
inline constexpr order_tag_t<memory_order::acq_rel> acq_rel_order{};
inline constexpr order_tag_t<memory_order::seq_cst> seq_cst_order{};

template <memory_scope> struct scope_tag_t {
  explicit scope_tag_t() = default;
};
inline constexpr scope_tag_t<memory_scope::work_item> work_item_scope{};
inline constexpr scope_tag_t<memory_scope::sub_group> sub_group_scope{};
inline constexpr scope_tag_t<memory_scope::work_group> work_group_scope{};
inline constexpr scope_tag_t<memory_scope::device> device_scope{};
inline constexpr scope_tag_t<memory_scope::system> system_scope{};

template <typename DataT, int Dimensions, memory_order DefaultOrder, memory_scope DefaultScope,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class atomic_accessor
    : public accessor<DataT, Dimensions, access_mode::read_write, AccessTarget, IsPlaceholder> {
  using base = accessor<DataT, Dimensions, access_mode::read_write, AccessTarget, IsPlaceholder>;
  static constexpr int rank = sycl::detail::at_least_one(Dimensions);
  struct never {};

public:
  using reference = atomic_ref<DataT, DefaultOrder, DefaultScope,
                               AccessTarget == target::local ? access::address_space::local_space
                                                             : access::address_space::global_space>;

  using base::base;

#define SPOKE_TAGGED_CONSTRUCTOR(parameters, ...)                                                  \
  template <typename AllocatorT>                                                                   \
  atomic_accessor(buffer<DataT, rank, AllocatorT> &bufferRef,                                      \
                  SPOKE_PARAMETERS parameters order_tag_t<DefaultOrder>,                           \
                  scope_tag_t<DefaultScope>, const property_list &propList = {})                   \
      : base(bufferRef, __VA_ARGS__, propList) {}
#define SPOKE_TAGGED_CONSTRUCTORS(parameters, extent, offset)                                      \
  SPOKE_TAGGED_CONSTRUCTOR(parameters, extent, offset)                                             \
  SPOKE_TAGGED_CONSTRUCTOR((handler & group, SPOKE_PARAMETERS parameters), group, extent, offset)
  SPOKE_ACCESSOR_BOXES(SPOKE_TAGGED_CONSTRUCTORS, rank)
#undef SPOKE_TAGGED_CONSTRUCTORS
#undef SPOKE_TAGGED_CONSTRUCTOR

  operator std::conditional_t<Dimensions == 0, reference, never>() const {
    return reference(*base::begin());
  }
  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  reference operator[](id<rank> index) const {
    return reference(base::operator[](index));
  }

  // An accessor's other ways to its elements are not atomic.
  operator std::conditional_t<Dimensions == 0, DataT &, sycl::detail::no_scalar_element>() const =
      delete;
  void get_pointer() const = delete;
  template <access::decorated> void get_multi_ptr() const = delete;

private:
  using base::begin, base::cbegin, base::crbegin, base::rbegin;
  using base::cend, base::crend, base::end, base::rend;
};

#define SPOKE_GUIDE(parameters)                                                                    \
  template <typename T, int D, typename AllocatorT, memory_order Order, memory_scope Scope>        \
  atomic_accessor(buffer<T, D, AllocatorT> &, SPOKE_PARAMETERS parameters order_tag_t<Order>,      \
                  scope_tag_t<Scope>, const property_list & = {})                                  \
      -> atomic_accessor<T, D, Order, Scope>;
#define SPOKE_GUIDES(parameters, extent, offset)                                                   \
  SPOKE_GUIDE(parameters) SPOKE_GUIDE((handler &, SPOKE_PARAMETERS parameters))
// The sum keeps the ranges out of deduction, as in accessor's guides.
SPOKE_ACCESSOR_BOXES(SPOKE_GUIDES, D + 0)
#undef SPOKE_GUIDES
#undef SPOKE_GUIDE

} // namespace sycl::ext::oneapi
