// What accessor and host_accessor share: a box of a buffer's elements, and the ways to name one.
#pragma once

#include <sycl/accessor_tags.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/detail/accessor_interface.hpp>
#include <sycl/detail/box_iterator.hpp>
#include <sycl/detail/buffer_window.hpp>
#include <sycl/detail/handler_core.hpp>
#include <sycl/detail/shared_object.hpp>

namespace sycl {
template <typename T, int Dimensions, typename AllocatorT> class buffer;
} // namespace sycl

namespace sycl::detail {

/// Remembers the one property that accessors have, since a kernel cannot hold a property_list.
class accessor_properties : takes_no_init {
public:
  template <typename Property> bool has_property() const noexcept {
    return std::is_same_v<Property, property::no_init> && no_init_;
  }
  template <typename Property> Property get_property() const {
    return (no_init_ ? property_list(no_init) : property_list()).get_property<Property>();
  }

protected:
  accessor_properties() = default;
  explicit accessor_properties(const property_list &list) noexcept
      : no_init_(list.has_property<property::no_init>()) {}

private:
  bool no_init_ = false;
};

template <int Dimensions> class buffer_place : public accessor_properties {
public:
  id<Dimensions> get_offset() const noexcept { return offset_; }

protected:
  friend struct accessor_access;
  static constexpr access::address_space space = access::address_space::global_space;
  template <typename T>
  using iterator_to = std::conditional_t<Dimensions == 1, T *, box_iterator<T, Dimensions>>;

  buffer_place() = default;
  buffer_place(const buffer_window &window, std::size_t element_bytes,
               const range<Dimensions> &whole, const range<Dimensions> &extent,
               const id<Dimensions> &offset, access_mode mode, target place, handler *group,
               const property_list &list)
      : accessor_properties(list), is_placeholder_(!group && place != target::host_buffer),
        slot_(window.access(make_box(element_bytes, whole, extent, offset), mode, place, list)),
        extent_(extent), offset_(offset), whole_(whole) {
    if (group) require(*group, *slot_.impl);
  }

  template <typename T> T *first_element() const noexcept {
    return static_cast<T *>(__spoke_on_device() ? slot_.data : host_address(*slot_.impl));
  }
  /// As first_element, but also for an accessor that has no buffer.
  template <typename T> T *first_or_null() const noexcept {
    if (!__spoke_on_device() && !slot_.impl) return nullptr;
    return first_element<T>();
  }
  template <typename T> T *element_at(const id<Dimensions> &index) const noexcept {
    return first_element<T>() + place_of(index);
  }
  template <typename T> T *start_of_buffer() const noexcept {
    return first_or_null<T>() - place_of(offset_);
  }
  template <typename T> iterator_to<T> first_iterator() const noexcept {
    if constexpr (Dimensions == 1)
      return first_or_null<T>();
    else
      return {first_or_null<T>(), extent_, whole_};
  }

  std::size_t identity() const noexcept { return reinterpret_cast<std::size_t>(slot_.impl); }
  bool same_as(const buffer_place &other) const noexcept { return identity() == other.identity(); }

  bool is_placeholder_ = false;
  accessor_slot slot_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;

private:
  /// One dimension has no strides, so its accessors need not carry the buffer's range.
  struct no_strides {
    no_strides() = default;
    explicit no_strides(const range<1> &) noexcept {}
  };
  std::size_t place_of(const id<Dimensions> &index) const noexcept {
    if constexpr (Dimensions == 1)
      return index[0];
    else
      return linearize(index, whole_);
  }

  [[no_unique_address]] std::conditional_t<Dimensions == 1, no_strides, range<Dimensions>> whole_;
};

/// Whether an accessor converts to a read-only one of the same elements.
template <typename From, access_mode FromMode, typename To, access_mode ToMode>
inline constexpr bool converts_to_read_only =
    std::is_same_v<const From, const To> && ToMode == access_mode::read &&
    (FromMode == access_mode::read || FromMode == access_mode::read_write);

template <typename DataT, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const DataT, DataT>;

/// Calls X(parameters, extent, offset) for each way to say which elements an accessor covers.
#define SPOKE_ACCESSOR_BOXES(X, D)                                                                 \
  X((), bufferRef.get_range(), id<D>())                                                            \
  X((range<D> accessRange, ), accessRange, id<D>())                                                \
  X((range<D> accessRange, id<D> accessOffset, ), accessRange, accessOffset)
#define SPOKE_PARAMETERS(...) __VA_ARGS__

template <typename DataT, int Dimensions, access_mode Mode, target Target>
class buffer_accessor
    : public accessor_interface<buffer_place<at_least_one(Dimensions)>, accessed_type<DataT, Mode>,
                                Dimensions, Mode == access_mode::atomic> {
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const elements must be read-only");
  static constexpr int rank = at_least_one(Dimensions);
  using base = accessor_interface<buffer_place<rank>, accessed_type<DataT, Mode>, Dimensions,
                                  Mode == access_mode::atomic>;

  /// The elements are the accessor's, and only a read-only accessor may see a const buffer.
  template <typename T, bool HasHandler, access_mode TagMode = without_discard(Mode)>
  using if_fits = std::enable_if_t<
      std::is_same_v<const T, const DataT> && (!std::is_const_v<T> || Mode == access_mode::read) &&
          !(HasHandler && Target == target::host_buffer) && TagMode == without_discard(Mode),
      int>;

public:
  buffer_accessor() = default;

#define SPOKE_CONSTRUCTOR_PAIR(group_parameter, group, has_handler, parameters, extent, offset)    \
  template <typename T, typename AllocatorT, if_fits<T, has_handler> = 0>                          \
  buffer_accessor(buffer<T, rank, AllocatorT> &bufferRef,                                          \
                  SPOKE_PARAMETERS group_parameter SPOKE_PARAMETERS                                \
                      parameters const property_list &propList = {})                               \
      : buffer_accessor(*impl_of(bufferRef), bufferRef.get_range(), extent, offset, group,         \
                        propList) {}                                                               \
  template <typename T, typename AllocatorT, access_mode TagMode, target TagTarget,                \
            if_fits<T, has_handler, TagMode> = 0>                                                  \
  buffer_accessor(buffer<T, rank, AllocatorT> &bufferRef,                                          \
                  SPOKE_PARAMETERS group_parameter SPOKE_PARAMETERS parameters                     \
                      mode_target_tag_t<TagMode, TagTarget> /*tag*/,                               \
                  const property_list &propList = {})                                              \
      : buffer_accessor(*impl_of(bufferRef), bufferRef.get_range(), extent, offset, group,         \
                        propList) {}
#define SPOKE_CONSTRUCTORS(parameters, extent, offset)                                             \
  SPOKE_CONSTRUCTOR_PAIR((), nullptr, false, parameters, extent, offset)                           \
  SPOKE_CONSTRUCTOR_PAIR((handler & group, ), &group, true, parameters, extent, offset)
  SPOKE_ACCESSOR_BOXES(SPOKE_CONSTRUCTORS, rank)
#undef SPOKE_CONSTRUCTORS
#undef SPOKE_CONSTRUCTOR_PAIR

protected:
  explicit buffer_accessor(const buffer_place<rank> &place) : base(place) {}

private:
  buffer_accessor(const buffer_window &window, const range<rank> &whole, const range<rank> &extent,
                  const id<rank> &offset, handler *group, const property_list &propList)
      : base(window, sizeof(DataT), whole, covered(extent), offset, Mode, Target, group, propList) {
  }

  static range<rank> covered(const range<rank> &extent) noexcept {
    if constexpr (Dimensions == 0)
      return extent.size() ? 1 : 0;
    else
      return extent;
  }
};

} // namespace sycl::detail
