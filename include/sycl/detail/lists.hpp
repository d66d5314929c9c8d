// The forms in which lists and texts cross into and out of libspoke.
//
// _GLIBCXX_DEBUG and _GLIBCXX_USE_CXX11_ABI change the layouts of the standard containers, so none
// may cross. They change neither std::shared_ptr nor std::function.
#pragma once

#include <sycl/detail/config.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace sycl::detail {

/// A parameter that takes a vector or a braced list, and copies neither.
template <typename T> class list_view {
public:
  list_view() noexcept = default;
  list_view(const T *first, std::size_t count) noexcept : first_(first), count_(count) {}
  list_view(const std::vector<T> &all) noexcept : list_view(all.data(), all.size()) {}
  list_view(std::initializer_list<T> all) noexcept : list_view(all.begin(), all.size()) {}

  const T *begin() const noexcept { return first_; }
  const T *end() const noexcept { return first_ + count_; }
  std::size_t size() const noexcept { return count_; }
  bool empty() const noexcept { return count_ == 0; }
  const T &front() const noexcept { return *first_; }

private:
  const T *first_ = nullptr;
  std::size_t count_ = 0;
};

/// A list that keeps its elements alive. Only the side that made it touches the vector behind it.
template <typename T> class shared_list : public list_view<T> {
public:
  shared_list() noexcept = default;
  shared_list(std::vector<T> all)
      : shared_list(std::make_shared<const std::vector<T>>(std::move(all))) {}
  shared_list(std::initializer_list<T> all) : shared_list(std::vector<T>(all)) {}

  // A move copies, so that no view outlives its share of the elements.
  shared_list(const shared_list &) noexcept = default;
  shared_list &operator=(const shared_list &) noexcept = default;

  template <typename Vector = std::vector<T>> Vector to_vector() const {
    return Vector(this->begin(), this->end());
  }

private:
  explicit shared_list(const std::shared_ptr<const std::vector<T>> &all) noexcept
      : list_view<T>(*all), owner_(all) {}

  std::shared_ptr<const void> owner_;
};

using shared_text = shared_list<char>;

} // namespace sycl::detail
