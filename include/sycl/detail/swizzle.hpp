// The view that a swizzle gives, and the members that it shares with vec.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/elementwise_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstdint>

/// Calls `row(name, index)` for each name of an element.
#define SPOKE_ELEMENT_NAMES(row)                                                                   \
  row(x, 0) row(y, 1) row(z, 2) row(w, 3) row(r, 0) row(g, 1) row(b, 2) row(a, 3) row(s0, 0)       \
      row(s1, 1) row(s2, 2) row(s3, 3) row(s4, 4) row(s5, 5) row(s6, 6) row(s7, 7) row(s8, 8)      \
          row(s9, 9) row(sA, 10) row(sB, 11) row(sC, 12) row(sD, 13) row(sE, 14) row(sF, 15)

namespace sycl {

struct elem {
#define SPOKE_ELEMENT(name, index) static constexpr int name = index;
  SPOKE_ELEMENT_NAMES(SPOKE_ELEMENT)
#undef SPOKE_ELEMENT
};

namespace detail {

constexpr bool is_vec_size(int size) { return (size >= 1 && size <= 4) || size == 8 || size == 16; }

/// Three elements take the room of four.
constexpr int stored_size(int size) { return size == 3 ? 4 : size; }

/// Which elements of a vec a view shows: a hexadecimal digit each, from the lowest up.
struct element_map {
  std::uint64_t digits = 0xFEDCBA9876543210;

  SPOKE_INLINE constexpr int operator[](int index) const {
    return static_cast<int>(digits >> 4 * index & 15);
  }

  template <int... Indexes> SPOKE_INLINE constexpr element_map select() const {
    std::uint64_t selected = 0;
    int shift = -4;
    ((selected |= static_cast<std::uint64_t>((*this)[Indexes]) << (shift += 4)), ...);
    return {selected};
  }
};

/// `Stored` and `ConstStored` are the element as a mutable and as a const `Derived` give it.
/// `Derived` has operator[], `data_` and `map()`.
template <typename Derived, typename Stored, typename ConstStored, int Size>
class vector_members : public operators::row<Derived> {
  using T = std::remove_const_t<Stored>;

public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return Size; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * stored_size(Size); }
  SPOKE_DEPRECATED("use size()") static constexpr std::size_t get_count() { return size(); }
  SPOKE_DEPRECATED("use byte_size()") static constexpr std::size_t get_size() {
    return byte_size();
  }

  SPOKE_INLINE constexpr operator sole_element_t<T, Size>() const { return self()[0]; }
  template <typename U,
            when<Size == 1 && !std::is_same_v<U, T> &&
                 (std::is_arithmetic_v<U> || std::is_enum_v<U>)> = 0,
            typename = decltype(static_cast<U>(std::declval<T>()))>
  SPOKE_INLINE constexpr explicit operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <typename ConvertT, rounding_mode RoundingMode = rounding_mode::automatic>
  SPOKE_INLINE vec<ConvertT, Size> convert() const {
    return detail::map<vec<ConvertT, Size>>(
        [](T x) SPOKE_INLINE_LAMBDA { return detail::convert<ConvertT, RoundingMode>(x); }, self());
  }

  template <typename AsT> SPOKE_INLINE constexpr AsT as() const {
    static_assert(sizeof(AsT) == byte_size(), "as() needs a type of the same size");
    return __builtin_bit_cast(AsT, vec<T, Size>(self()));
  }

  /// Here and in `load`, `ptr` is a pointer, a multi_ptr or an accessor.
  template <typename Pointer> SPOKE_INLINE void store(std::size_t offset, Pointer &&ptr) const {
    T *to = &ptr[0] + offset * Size;
    detail::assign_elements(to, vec<T, Size>(self()));
  }
  /// For callers that name the template arguments.
  template <access::address_space Space, access::decorated Decorated>
  SPOKE_INLINE void store(std::size_t offset, multi_ptr<T, Space, Decorated> ptr) const {
    store(offset, &ptr[0]);
  }

#define SPOKE_ELEMENT(name, index)                                                                 \
  SPOKE_INLINE constexpr Stored &name() { return self()[checked<index>()]; }                       \
  SPOKE_INLINE constexpr ConstStored &name() const { return self()[checked<index>()]; }
  SPOKE_ELEMENT_NAMES(SPOKE_ELEMENT)
#undef SPOKE_ELEMENT

  template <int... Indexes> SPOKE_INLINE constexpr auto swizzle() {
    return view<Stored, checked<Indexes>()...>(self());
  }
  template <int... Indexes> SPOKE_INLINE constexpr auto swizzle() const {
    return view<ConstStored, checked<Indexes>()...>(self());
  }

#define SPOKE_HALF_VIEW(name, first, stride)                                                       \
  SPOKE_INLINE constexpr auto name() {                                                             \
    return half_view<Stored, first, stride>(self(), std::make_integer_sequence<int, half_size>()); \
  }                                                                                                \
  SPOKE_INLINE constexpr auto name() const {                                                       \
    return half_view<ConstStored, first, stride>(self(),                                           \
                                                 std::make_integer_sequence<int, half_size>());    \
  }
  SPOKE_HALF_VIEW(lo, 0, 1)
  SPOKE_HALF_VIEW(hi, half_size, 1)
  SPOKE_HALF_VIEW(even, 0, 2)
  SPOKE_HALF_VIEW(odd, 1, 2)
#undef SPOKE_HALF_VIEW

#ifdef SYCL_SIMPLE_SWIZZLES
#include <sycl/detail/simple_swizzles.def>
#endif

private:
  static constexpr int half_size = stored_size(Size) / 2;

  SPOKE_INLINE constexpr Derived &self() { return static_cast<Derived &>(*this); }
  SPOKE_INLINE constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }

  template <int Index> SPOKE_INLINE static constexpr int checked() {
    static_assert(Index >= 0 && Index < Size, "this vec has no such element");
    return Index;
  }

  template <typename Element, int... Indexes, typename Self>
  SPOKE_INLINE static constexpr auto view(Self &whole) {
    static_assert(is_vec_size(sizeof...(Indexes)), "a swizzle has 1, 2, 3, 4, 8 or 16 elements");
    constexpr bool distinct = ((1 << Indexes) + ...) == ((1 << Indexes) | ...);
    return swizzled<Element, sizeof...(Indexes), distinct>(
        whole.data_, whole.map().template select<Indexes...>());
  }

  template <typename Element, int First, int Stride, typename Self, int... Steps>
  SPOKE_INLINE static constexpr auto half_view(Self &whole,
                                               std::integer_sequence<int, Steps...> /*steps*/) {
    static_assert(Size > 1, "a single element has no halves");
    return view<Element, (First + Stride * Steps)...>(whole);
  }
};

/// `Size` elements of a vec. `Stored` is const in a read-only view, and `Distinct` says that no
/// element shows twice. Which elements they are is a value, which the optimiser folds: were it
/// part of the type, each swizzle in a program would instantiate all these members again.
template <typename Stored, int Size, bool Distinct>
class swizzled : public vector_members<swizzled<Stored, Size, Distinct>, Stored, Stored, Size> {
  using T = std::remove_const_t<Stored>;
  static constexpr bool is_writable = Distinct && !std::is_const_v<Stored>;

public:
  swizzled(const swizzled &) = default;

  SPOKE_INLINE constexpr Stored &operator[](int index) const { return data_[map_[index]]; }

  // Assignment writes through a view, so it is const, and it reads its source whole first.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  SPOKE_INLINE constexpr const swizzled &operator=(const swizzled &rhs) const {
    static_assert(is_writable, "this swizzle is of a const vec, or names an element twice");
    return *this = vec<T, Size>(rhs);
  }
  template <typename U = vec<T, Size>,
            when<is_writable && (std::is_convertible_v<const U &, vec<T, Size>> ||
                                 std::is_convertible_v<const U &, T>)> = 0>
  SPOKE_INLINE constexpr const swizzled &operator=(const U &rhs) const {
    vec<T, Size> value{};
    value = rhs;
    detail::assign_elements(*this, value);
    return *this;
  }

  template <typename Pointer> SPOKE_INLINE void load(std::size_t offset, const Pointer &ptr) const {
    vec<T, Size> loaded{};
    loaded.load(offset, ptr);
    *this = loaded;
  }
  template <access::address_space Space, access::decorated Decorated>
  SPOKE_INLINE void load(std::size_t offset, multi_ptr<const T, Space, Decorated> ptr) const {
    load(offset, &ptr[0]);
  }

private:
  template <typename, typename, typename, int> friend class vector_members;

  SPOKE_INLINE constexpr swizzled(Stored *data, element_map map) : data_(data), map_(map) {}
  SPOKE_INLINE constexpr element_map map() const { return map_; }

  Stored *data_;
  element_map map_;
};

} // namespace detail
} // namespace sycl

#undef SPOKE_ELEMENT_NAMES
