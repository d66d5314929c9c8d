// The members that buffer, host and local accessors have in common.
#pragma once

#include <sycl/atomic.hpp>
#include <sycl/detail/config.hpp>
#include <sycl/id.hpp>

#include <array> // the lightest header that brings reverse_iterator

namespace sycl::detail {

/// A scalar accessor is laid out as one element in one dimension.
constexpr int at_least_one(int dimensions) noexcept { return dimensions ? dimensions : 1; }

/// What an accessor of one or more dimensions converts to, in place of its element.
struct no_scalar_element {};

/// The result of `accessor[i]` when `Given` indices are not yet all of them.
template <typename Accessor, int Dimensions, int Given> class partial_subscript {
public:
  partial_subscript(const Accessor &source, const id<Dimensions> &index) noexcept
      : source_(&source), index_(index) {}

  decltype(auto) operator[](std::size_t next) const {
    id<Dimensions> index = index_;
    index[Given] = next;
    if constexpr (Given + 1 == Dimensions)
      return (*source_)[index];
    else
      return partial_subscript<Accessor, Dimensions, Given + 1>(*source_, index);
  }

private:
  const Accessor *source_;
  id<Dimensions> index_;
};

/// `Place` says where the elements are. It has `slot_`, `extent_`, `element_at<T>(id)`,
/// `first_iterator<T>()`, `iterator_to<T>`, `same_as`, `identity` and `space`.
template <typename Place, typename T, int Dimensions, bool IsAtomic>
class accessor_interface : public Place {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0 to 3 dimensions");
  static constexpr int rank = at_least_one(Dimensions);
  using element = std::conditional_t<IsAtomic, atomic<T, Place::space>, T &>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = typename Place::template iterator_to<T>;
  using const_iterator = typename Place::template iterator_to<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return this->extent_.size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return static_cast<size_type>(-1) / 2 / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  SPOKE_DEPRECATED("use size") size_type get_count() const noexcept { return size(); }
  SPOKE_DEPRECATED("use byte_size") size_type get_size() const noexcept { return byte_size(); }
  range<rank> get_range() const noexcept { return this->extent_; }

  operator std::conditional_t<Dimensions == 0, element, no_scalar_element>() const {
    return at(id<rank>());
  }

  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  element operator[](id<rank> index) const {
    return at(index);
  }
  /// A plain size_t overload would be ambiguous for an item, which converts to both.
  template <typename Index,
            std::enable_if_t<(Dimensions > 0) && std::is_convertible_v<const Index &, size_type> &&
                                 !std::is_convertible_v<const Index &, id<rank>>,
                             int> = 0>
  decltype(auto) operator[](const Index &index) const {
    return partial_subscript<accessor_interface, rank, 0>(*this, id<rank>())[index];
  }

  iterator begin() const noexcept { return this->template first_iterator<T>(); }
  iterator end() const noexcept { return begin() + size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  friend bool operator==(const accessor_interface &a, const accessor_interface &b) noexcept {
    return a.same_as(b);
  }
  friend bool operator!=(const accessor_interface &a, const accessor_interface &b) noexcept {
    return !a.same_as(b);
  }

protected:
  using Place::Place;
  accessor_interface() = default;
  explicit accessor_interface(const Place &place) : Place(place) {}

private:
  element at(const id<rank> &index) const {
    T *const address = this->template element_at<T>(index);
#ifdef __SPOKE_SANITIZE__
    if (__spoke_on_device()) {
      int outside = -1;
      std::size_t given = 0, size = 0;
      for (int d = 0; d < rank; ++d)
        if (index[d] >= this->extent_[d]) outside = d, given = index[d], size = this->extent_[d];
      __spoke_check_index(const_cast<const std::remove_cv_t<T> *>(address), sizeof(T), outside,
                          given, size);
    }
#endif
    if constexpr (IsAtomic)
      return element(multi_ptr<T, Place::space>(address));
    else
      return *address;
  }
};

struct accessor_access {
  template <typename Accessor> static const auto &slot(const Accessor &source) noexcept {
    return source.slot_;
  }
  template <typename Accessor> static std::size_t hash(const Accessor &source) noexcept {
    return source.identity();
  }
};

/// The accessor_slot or local_slot of an accessor.
template <typename Accessor> const auto &slot_of(const Accessor &source) noexcept {
  return accessor_access::slot(source);
}

/// The base of `std::hash<Accessor>`.
template <typename Accessor> struct hash_accessor {
  std::size_t operator()(const Accessor &source) const noexcept {
    return accessor_access::hash(source);
  }
};

} // namespace sycl::detail

/// The members that must name the accessor's own class.
#define SPOKE_ACCESSOR_ASSIGNMENTS(name, writable_scalar)                                          \
  template <bool Writable = (writable_scalar), std::enable_if_t<Writable, int> = 0>                \
  const name &operator=(const typename base::value_type &other) const {                            \
    *this->begin() = other;                                                                        \
    return *this;                                                                                  \
  }                                                                                                \
  template <bool Writable = (writable_scalar), std::enable_if_t<Writable, int> = 0>                \
  const name &operator=(typename base::value_type &&other) const {                                 \
    *this->begin() = std::move(other);                                                             \
    return *this;                                                                                  \
  }                                                                                                \
  void swap(name &other) noexcept { std::swap(*this, other); }
