// An array that the runtime moves to wherever accessors need it.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/buffer_allocator.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/detail/buffer_window.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/host_accessor.hpp>

#include <vector>

namespace sycl {
namespace detail {

template <typename Container, typename T>
using if_container_of = std::enable_if_t<
    std::is_convertible_v<decltype(std::data(std::declval<Container &>())), const T *>,
    decltype(void(std::size(std::declval<Container &>())), 0)>;

template <typename Iterator>
using if_iterator = std::enable_if_t<
    std::is_convertible_v<typename std::iterator_traits<Iterator>::iterator_category,
                          std::input_iterator_tag>,
    int>;

template <typename Allocator>
using if_allocator = std::enable_if_t<!std::is_convertible_v<Allocator, property_list>, int>;

} // namespace detail

template <typename T, int Dimensions = 1,
          typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer
    : public detail::shared_object<buffer<T, Dimensions, AllocatorT>, detail::buffer_window>,
      detail::takes_buffer_properties {
  using base = detail::shared_object<buffer, detail::buffer_window>;
  using element = std::remove_const_t<T>;
  template <typename U>
  using rebound =
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>;

public:
  using value_type = T;
  using reference = value_type &;
  using const_reference = const value_type &;
  using allocator_type = AllocatorT;

// Declares a constructor with an allocator and one without. `source` is what `open` takes first.
#define SPOKE_UNWRAP(...) __VA_ARGS__
#define SPOKE_BUFFER_CONSTRUCTORS(head, parameters, source, extent)                                \
  SPOKE_UNWRAP head buffer(SPOKE_UNWRAP parameters, AllocatorT allocator,                          \
                           const property_list &propList = {})                                     \
      : range_(extent), allocator_(allocator) {                                                    \
    open(SPOKE_UNWRAP source, propList);                                                           \
  }                                                                                                \
  SPOKE_UNWRAP head buffer(SPOKE_UNWRAP parameters, const property_list &propList = {})            \
      : range_(extent), allocator_() {                                                             \
    open(SPOKE_UNWRAP source, propList);                                                           \
  }

  SPOKE_BUFFER_CONSTRUCTORS((), (const range<Dimensions> &bufferRange),
                            (static_cast<T *>(nullptr), nullptr), bufferRange)
  SPOKE_BUFFER_CONSTRUCTORS((), (T * hostData, const range<Dimensions> &bufferRange),
                            (hostData, nullptr), bufferRange)
  SPOKE_BUFFER_CONSTRUCTORS(
      (template <typename U = T, std::enable_if_t<!std::is_const_v<U>, int> = 0>),
      (const element *hostData, const range<Dimensions> &bufferRange), (hostData, nullptr),
      bufferRange)
  SPOKE_BUFFER_CONSTRUCTORS((),
                            (const std::shared_ptr<T> &hostData,
                             const range<Dimensions> &bufferRange),
                            (hostData.get(), hostData), bufferRange)
  SPOKE_BUFFER_CONSTRUCTORS((template <int = 0>),
                            (const std::shared_ptr<T[]> &hostData,
                             const range<Dimensions> &bufferRange),
                            (hostData.get(), hostData), bufferRange)
  SPOKE_BUFFER_CONSTRUCTORS(
      (template <typename Container, int D = Dimensions, detail::if_container_of<Container, T> = 0,
                 std::enable_if_t<D == 1, int> = 0>),
      (Container & container), (std::data(container), nullptr), std::size(container))
  SPOKE_BUFFER_CONSTRUCTORS(
      (template <typename InputIterator, int D = Dimensions, detail::if_iterator<InputIterator> = 0,
                 std::enable_if_t<D == 1, int> = 0>),
      (InputIterator first, InputIterator last), (from_iterators{}, first, last), 0)
#undef SPOKE_BUFFER_CONSTRUCTORS
#undef SPOKE_UNWRAP

  buffer(buffer &b, const id<Dimensions> &baseIndex, const range<Dimensions> &subRange)
      : base(b.impl_->sub_buffer(detail::make_box(sizeof(T), b.range_, subRange, baseIndex))),
        range_(subRange), allocator_(b.allocator_) {}

  range<Dimensions> get_range() const { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  SPOKE_DEPRECATED("use size") std::size_t get_count() const { return size(); }
  SPOKE_DEPRECATED("use byte_size") std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return this->impl_->is_sub_buffer(); }

  template <typename Property> bool has_property() const noexcept {
    return properties().template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return properties().template get_property<Property>();
  }

  template <access_mode Mode = detail::default_mode<T>, target Targ = target::device>
  accessor<T, Dimensions, Mode, Targ> get_access(handler &commandGroupHandler) {
    return {*this, commandGroupHandler};
  }
  template <access_mode Mode = detail::default_mode<T>, target Targ = target::device>
  accessor<T, Dimensions, Mode, Targ> get_access(handler &commandGroupHandler,
                                                 range<Dimensions> accessRange,
                                                 id<Dimensions> accessOffset = {}) {
    return {*this, commandGroupHandler, accessRange, accessOffset};
  }
  template <access_mode Mode>
  SPOKE_DEPRECATED("use get_host_access")
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  SPOKE_DEPRECATED("use get_host_access")
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> accessRange,
                                                                id<Dimensions> accessOffset = {}) {
    return {*this, accessRange, accessOffset};
  }
  template <typename... Ts> auto get_access(Ts &&...arguments) {
    return accessor(*this, std::forward<Ts>(arguments)...);
  }
  template <typename... Ts> auto get_host_access(Ts &&...arguments) {
    return host_accessor(*this, std::forward<Ts>(arguments)...);
  }

  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination finalData = nullptr) {
    detail::send_final_data<element>(*this->impl_, std::move(finalData));
  }
  void set_write_back(bool flag = true) { this->impl_->set_write_back(flag); }

  template <typename ReinterpretT, int ReinterpretDim>
  buffer<ReinterpretT, ReinterpretDim, rebound<ReinterpretT>>
  reinterpret(range<ReinterpretDim> reinterpretRange) const {
    return detail::object_access::make<buffer<ReinterpretT, ReinterpretDim, rebound<ReinterpretT>>>(
        this->impl_->reinterpret(sizeof(ReinterpretT), alignof(ReinterpretT),
                                 detail::padded(reinterpretRange, 1)),
        reinterpretRange, rebound<ReinterpretT>(allocator_));
  }
  template <typename ReinterpretT, int ReinterpretDim = Dimensions,
            std::enable_if_t<ReinterpretDim == 1 || (ReinterpretDim == Dimensions &&
                                                     sizeof(ReinterpretT) == sizeof(T)),
                             int> = 0>
  buffer<ReinterpretT, ReinterpretDim, rebound<ReinterpretT>> reinterpret() const {
    if constexpr (ReinterpretDim == 1)
      return reinterpret<ReinterpretT, 1>(range<1>(byte_size() / sizeof(ReinterpretT)));
    else
      return reinterpret<ReinterpretT, Dimensions>(range_);
  }

private:
  friend struct detail::object_access;
  struct from_iterators {};

  buffer(std::shared_ptr<detail::buffer_window> window, const range<Dimensions> &extent,
         AllocatorT allocator)
      : base(std::move(window)), range_(extent), allocator_(allocator) {}

  const property_list &properties() const noexcept {
    return detail::properties_of(*this->impl_->storage());
  }

  template <typename U>
  void open(U *contents, std::shared_ptr<const void> owner, const property_list &propList) {
    detail::buffer_setup setup = detail::setup_with(
        allocator_, detail::checked_bytes(sizeof(T), detail::padded(range_, 1)), alignof(T));
    setup.host_data = const_cast<void *>(static_cast<const void *>(contents));
    setup.host_data_writable = contents && !std::is_const_v<U> && !std::is_const_v<T>;
    setup.read_only = std::is_const_v<T>;
    setup.host_data_owner = std::const_pointer_cast<void>(owner);
    this->impl_ = detail::buffer_window::create(std::move(setup), propList);
  }

  template <typename Iterator>
  void open(from_iterators, Iterator first, Iterator last, const property_list &propList) {
    if constexpr (std::is_convertible_v<typename std::iterator_traits<Iterator>::iterator_category,
                                        std::forward_iterator_tag>) {
      range_[0] = std::distance(first, last);
      const std::shared_ptr<void> memory = detail::allocate_bytes(allocator_, byte_size());
      auto *const copy = static_cast<element *>(memory.get());
      std::uninitialized_copy(first, last, copy);
      open(copy, memory, propList);
      set_final_data();
    } else {
      const std::vector<element> elements(first, last);
      open(from_iterators{}, elements.begin(), elements.end(), propList);
    }
  }

  range<Dimensions> range_;
  AllocatorT allocator_;
};

template <typename InputIterator, typename AllocatorT, detail::if_allocator<AllocatorT> = 0>
buffer(InputIterator, InputIterator, AllocatorT, const property_list & = {})
    -> buffer<typename std::iterator_traits<InputIterator>::value_type, 1, AllocatorT>;
template <typename InputIterator>
buffer(InputIterator, InputIterator, const property_list & = {})
    -> buffer<typename std::iterator_traits<InputIterator>::value_type, 1>;
template <typename T, int Dimensions, typename AllocatorT, detail::if_allocator<AllocatorT> = 0>
buffer(const T *, const range<Dimensions> &, AllocatorT, const property_list & = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <typename T, int Dimensions>
buffer(const T *, const range<Dimensions> &, const property_list & = {}) -> buffer<T, Dimensions>;
template <typename Container, typename AllocatorT, detail::if_allocator<AllocatorT> = 0,
          detail::if_container_of<Container, typename Container::value_type> = 0>
buffer(Container &, AllocatorT, const property_list & = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <typename Container,
          detail::if_container_of<Container, typename Container::value_type> = 0>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl

template <typename T, int Dimensions, typename AllocatorT>
struct std::hash<sycl::buffer<T, Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::buffer<T, Dimensions, AllocatorT>> {};
