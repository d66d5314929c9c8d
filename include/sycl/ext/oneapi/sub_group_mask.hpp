// A bit for each work-item of a sub-group, and the vote that makes one.
#pragma once

#include <sycl/sub_group.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 2

namespace sycl::ext::oneapi {

/// One that is made in a kernel is as wide as a full sub-group, and one made in host code has
/// max_bits. It keeps its size when it is copied. Bits beyond that size stay 0.
class sub_group_mask {
public:
  class reference {
  public:
    reference(const reference &) = default;
    reference &operator=(bool x) noexcept {
      mask_->set(index_, x);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns the bit, which is harmless.
    reference &operator=(const reference &x) noexcept { return *this = static_cast<bool>(x); }
    operator bool() const noexcept { return mask_->test(index_); }
    bool operator~() const noexcept { return !*this; }
    reference &flip() noexcept { return *this = !*this; }

  private:
    friend class sub_group_mask;
    reference(sub_group_mask *mask, std::size_t index) noexcept : mask_(mask), index_(index) {}

    sub_group_mask *mask_;
    std::size_t index_;
  };

  static constexpr std::size_t max_bits = 64;

  sub_group_mask() noexcept = default;
  sub_group_mask(unsigned long long val) noexcept { assign(val); }
  template <typename T, std::size_t K, sycl::detail::when<std::is_integral_v<T>> = 0>
  sub_group_mask(const marray<T, K> &val) noexcept {
    insert_bits(val);
  }

  bool operator[](id<1> id) const noexcept { return test(id); }
  reference operator[](id<1> id) noexcept { return {this, id[0]}; }
  bool test(id<1> id) const noexcept { return down(bits_, id[0]) & 1; }
  bool all() const noexcept { return (~*this).none(); }
  bool any() const noexcept { return bits_ != 0; }
  bool none() const noexcept { return bits_ == 0; }
  std::uint32_t count() const noexcept { return __builtin_popcountll(bits_); }
  std::uint32_t size() const noexcept { return size_; }
  id<1> find_low() const noexcept { return any() ? __builtin_ctzll(bits_) : size_; }
  id<1> find_high() const noexcept { return any() ? 63 - __builtin_clzll(bits_) : size_; }

  template <typename T> void insert_bits(const T &bits, id<1> pos = 0) noexcept {
    using element = sycl::detail::element_t<T>;
    static_assert(std::is_integral_v<element>, "a mask takes an integer, or an marray of them");
    if constexpr (sycl::detail::has_elements_v<T>) {
      for (std::size_t i = 0; i < T::size(); ++i)
        insert_bits(bits[i], pos + i * 8 * sizeof(element));
    } else {
      const std::uint64_t field = up(sycl::detail::collectives::low_bits(8 * sizeof(T)), pos[0]);
      assign((bits_ & ~field) | (up(static_cast<std::uint64_t>(bits), pos[0]) & field));
    }
  }

  template <typename T> void extract_bits(T &out, id<1> pos = 0) const noexcept {
    using element = sycl::detail::element_t<T>;
    static_assert(std::is_integral_v<element>, "a mask gives an integer, or an marray of them");
    if constexpr (sycl::detail::has_elements_v<T>) {
      for (std::size_t i = 0; i < T::size(); ++i)
        extract_bits(out[i], pos + i * 8 * sizeof(element));
    } else {
      out = static_cast<T>(down(bits_, pos[0]));
    }
  }

  void set() noexcept { assign(~std::uint64_t{0}); }
  void set(id<1> id, bool value = true) noexcept {
    assign((bits_ & ~up(1, id[0])) | up(value, id[0]));
  }
  void reset() noexcept { bits_ = 0; }
  void reset(id<1> id) noexcept { set(id, false); }
  void reset_low() noexcept { bits_ &= bits_ - 1; }
  void reset_high() noexcept { reset(find_high()); }
  void flip() noexcept { assign(~bits_); }
  void flip(id<1> id) noexcept { assign(bits_ ^ up(1, id[0])); }

  bool operator==(const sub_group_mask &rhs) const noexcept { return bits_ == rhs.bits_; }
  bool operator!=(const sub_group_mask &rhs) const noexcept { return bits_ != rhs.bits_; }

#define SPOKE_MASK_OPERATOR(op)                                                                    \
  sub_group_mask &operator op## = (const sub_group_mask &rhs) noexcept {                           \
    return assign(bits_ op rhs.bits_);                                                             \
  }                                                                                                \
  friend sub_group_mask operator op(sub_group_mask lhs, const sub_group_mask &rhs) noexcept {      \
    return lhs op## = rhs;                                                                         \
  }
  SPOKE_MASK_OPERATOR(&)
  SPOKE_MASK_OPERATOR(|)
  SPOKE_MASK_OPERATOR(^)
#undef SPOKE_MASK_OPERATOR

  sub_group_mask &operator<<=(std::size_t shift) noexcept { return assign(up(bits_, shift)); }
  sub_group_mask &operator>>=(std::size_t shift) noexcept { return assign(down(bits_, shift)); }
  sub_group_mask operator~() const noexcept { return sub_group_mask(*this).assign(~bits_); }
  sub_group_mask operator<<(std::size_t shift) const noexcept {
    return sub_group_mask(*this) <<= shift;
  }
  sub_group_mask operator>>(std::size_t shift) const noexcept {
    return sub_group_mask(*this) >>= shift;
  }

private:
  // Shifts by any distance.
  static std::uint64_t up(std::uint64_t bits, std::size_t by) noexcept {
    return by < max_bits ? bits << by : 0;
  }
  static std::uint64_t down(std::uint64_t bits, std::size_t by) noexcept {
    return by < max_bits ? bits >> by : 0;
  }

  sub_group_mask &assign(std::uint64_t bits) noexcept {
    bits_ = bits & sycl::detail::collectives::low_bits(size_);
    return *this;
  }

  std::uint64_t bits_ = 0;
  std::uint32_t size_ = __spoke_on_device() ? __spoke_sub_group_width() : max_bits;
};

template <typename Group> typename Group::mask_type group_ballot(Group, bool predicate = true) {
  return __spoke_ballot(predicate);
}

} // namespace sycl::ext::oneapi
