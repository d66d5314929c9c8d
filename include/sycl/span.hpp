// C++20's span, for C++17 too.
#pragma once

#if __cplusplus >= 202002L

#include <span>

namespace sycl {
using std::as_bytes;
using std::as_writable_bytes;
using std::dynamic_extent;
using std::span;
} // namespace sycl

#else

#include <array>
#include <cstddef>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <typename ElementType, std::size_t Extent = dynamic_extent> class span;

namespace detail {

/// A span's length, which takes no room when the type gives it.
template <std::size_t Extent> struct span_length {
  constexpr explicit span_length(std::size_t /*length*/) noexcept {}
  constexpr std::size_t size() const noexcept { return Extent; }
};
template <> struct span_length<dynamic_extent> {
  constexpr explicit span_length(std::size_t length) noexcept : length_(length) {}
  constexpr std::size_t size() const noexcept { return length_; }

private:
  std::size_t length_;
};

/// The length that a range's type gives, if it does.
template <typename Range> inline constexpr std::size_t extent_of = dynamic_extent;
template <typename T, std::size_t N> inline constexpr std::size_t extent_of<T[N]> = N;
template <typename T, std::size_t N> inline constexpr std::size_t extent_of<std::array<T, N>> = N;
template <typename T, std::size_t N> inline constexpr std::size_t extent_of<span<T, N>> = N;

template <typename Range>
inline constexpr std::size_t range_extent =
    extent_of<std::remove_cv_t<std::remove_reference_t<Range>>>;
template <typename Range>
using range_element = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;
template <typename Iterator>
using iterator_element = std::remove_reference_t<decltype(*std::declval<Iterator &>())>;

template <typename T> inline constexpr bool is_span = false;
template <typename T, std::size_t N> inline constexpr bool is_span<span<T, N>> = true;

template <std::size_t Extent, typename T>
inline constexpr std::size_t byte_extent = Extent == dynamic_extent ? Extent : Extent * sizeof(T);

} // namespace detail

template <typename ElementType, std::size_t Extent> class span : detail::span_length<Extent> {
  using length = detail::span_length<Extent>;

  template <typename From>
  static constexpr bool can_point_to = std::is_convertible_v<From (*)[], ElementType (*)[]>;
  /// A temporary container is viewed only as const, as in C++20.
  template <typename Range>
  static constexpr bool can_view =
      can_point_to<detail::range_element<Range>> &&
      (std::is_lvalue_reference_v<Range> || std::is_const_v<ElementType> ||
       detail::is_span<std::remove_cv_t<Range>>);

public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = element_type *;
  using const_pointer = const element_type *;
  using reference = element_type &;
  using const_reference = const element_type &;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <std::size_t E = Extent, std::enable_if_t<E == 0 || E == dynamic_extent, int> = 0>
  constexpr span() noexcept : length(0), data_(nullptr) {}
  constexpr span(pointer first, size_type count) : length(count), data_(first) {}
  template <typename Iterator,
            std::enable_if_t<!std::is_pointer_v<Iterator> &&
                                 can_point_to<detail::iterator_element<Iterator>>,
                             int> = 0>
  constexpr span(Iterator first, size_type count) : span(count ? &*first : nullptr, count) {}
  template <typename Iterator, typename End,
            std::enable_if_t<can_point_to<detail::iterator_element<Iterator>> &&
                                 !std::is_convertible_v<End, size_type>,
                             int> = 0>
  constexpr span(Iterator first, End last) : span(first, static_cast<size_type>(last - first)) {}

  template <
      typename Range, typename = detail::range_element<Range>,
      typename = decltype(std::size(std::declval<Range &>())),
      std::enable_if_t<can_view<Range> && !std::is_same_v<std::decay_t<Range>, span> &&
                           (Extent == dynamic_extent || Extent == detail::range_extent<Range>),
                       int> = 0>
  constexpr span(Range &&range) : length(std::size(range)), data_(std::data(range)) {}
  template <typename Range, typename = detail::range_element<Range>,
            typename = decltype(std::size(std::declval<Range &>())),
            std::enable_if_t<can_view<Range> && Extent != dynamic_extent &&
                                 detail::range_extent<Range> == dynamic_extent,
                             long> = 0>
  constexpr explicit span(Range &&range) : length(std::size(range)), data_(std::data(range)) {}

  template <std::size_t Count> constexpr span<element_type, Count> first() const {
    return subspan<0, Count>();
  }
  template <std::size_t Count> constexpr span<element_type, Count> last() const {
    static_assert(Count <= Extent, "the span has fewer elements");
    return {end() - Count, Count};
  }
  template <std::size_t Offset, std::size_t Count = dynamic_extent> constexpr auto subspan() const {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span has fewer elements");
    constexpr std::size_t rest = Extent == dynamic_extent ? Extent : Extent - Offset;
    return span<element_type, (Count == dynamic_extent ? rest : Count)>(subspan(Offset, Count));
  }
  constexpr span<element_type> first(size_type count) const { return {data_, count}; }
  constexpr span<element_type> last(size_type count) const { return {end() - count, count}; }
  constexpr span<element_type> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  using length::size;
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(element_type); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }
  constexpr pointer data() const noexcept { return data_; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

private:
  pointer data_;
};

template <typename Iterator, typename EndOrSize>
span(Iterator, EndOrSize) -> span<detail::iterator_element<Iterator>>;
template <typename Range>
span(Range &&) -> span<detail::range_element<Range>, detail::range_extent<Range>>;

template <typename T, std::size_t Extent>
span<const std::byte, detail::byte_extent<Extent, T>> as_bytes(span<T, Extent> s) noexcept {
  return {reinterpret_cast<const std::byte *>(s.data()), s.size_bytes()};
}

template <typename T, std::size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
span<std::byte, detail::byte_extent<Extent, T>> as_writable_bytes(span<T, Extent> s) noexcept {
  return {reinterpret_cast<std::byte *>(s.data()), s.size_bytes()};
}

} // namespace sycl

#endif
