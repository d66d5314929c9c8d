// Iterates over a box of elements within a larger array of two or three dimensions.
#pragma once

#include <sycl/id.hpp>

#include <array> // the lightest header that brings the iterator tags

namespace sycl::detail {

template <typename T, int Dimensions> class box_iterator {
public:
  using value_type = std::remove_const_t<T>;
  using reference = T &;
  using pointer = T *;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  box_iterator() = default;
  box_iterator(T *first, const range<Dimensions> &extent, const range<Dimensions> &whole) noexcept
      : first_(first), extent_(extent), whole_(whole) {}
  template <typename U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  box_iterator(const box_iterator<U, Dimensions> &other) noexcept
      : first_(other.first_), extent_(other.extent_), whole_(other.whole_),
        position_(other.position_) {}

  pointer operator->() const noexcept {
    bool contiguous = extent_[1] == whole_[1];
    if constexpr (Dimensions > 2) contiguous = contiguous && extent_[2] == whole_[2];
    return first_ + (contiguous ? position_ : linearize(delinearize(position_, extent_), whole_));
  }
  reference operator*() const noexcept { return *operator->(); }
  reference operator[](difference_type count) const noexcept { return *(*this + count); }

  box_iterator &operator+=(difference_type count) noexcept {
    position_ += count;
    return *this;
  }
  box_iterator &operator-=(difference_type count) noexcept { return *this += -count; }
  box_iterator &operator++() noexcept { return *this += 1; }
  box_iterator &operator--() noexcept { return *this -= 1; }
  box_iterator operator++(int) noexcept { return ++*this - 1; }
  box_iterator operator--(int) noexcept { return --*this + 1; }

  friend box_iterator operator+(box_iterator a, difference_type n) noexcept { return a += n; }
  friend box_iterator operator+(difference_type n, box_iterator a) noexcept { return a += n; }
  friend box_iterator operator-(box_iterator a, difference_type n) noexcept { return a -= n; }
  friend difference_type operator-(const box_iterator &a, const box_iterator &b) noexcept {
    return static_cast<difference_type>(a.position_ - b.position_);
  }

#define SPOKE_COMPARE(op)                                                                          \
  friend bool operator op(const box_iterator &a, const box_iterator &b) noexcept {                 \
    return a.position_ op b.position_;                                                             \
  }
  SPOKE_COMPARE(==)
  SPOKE_COMPARE(!=)
  SPOKE_COMPARE(<)
  SPOKE_COMPARE(>)
  SPOKE_COMPARE(<=)
  SPOKE_COMPARE(>=)
#undef SPOKE_COMPARE

private:
  template <typename, int> friend class box_iterator;

  T *first_ = nullptr;
  range<Dimensions> extent_, whole_;
  std::size_t position_ = 0;
};

} // namespace sycl::detail
