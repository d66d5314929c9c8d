// The common reference semantics of SYCL's runtime classes: a copy names the same object.
#pragma once

#include <sycl/detail/config.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace sycl::detail {

/// The base of `Object`, a handle to an `Impl` that only the library knows. `Object` has a private
/// constructor from `std::shared_ptr<Impl>` and befriends `object_access`.
template <typename Object, typename Impl> class shared_object {
public:
  friend bool operator==(const Object &a, const Object &b) noexcept { return a.impl_ == b.impl_; }
  friend bool operator!=(const Object &a, const Object &b) noexcept { return a.impl_ != b.impl_; }

protected:
  shared_object() noexcept = default;
  explicit shared_object(std::shared_ptr<Impl> impl) noexcept : impl_(std::move(impl)) {}

  std::shared_ptr<Impl> impl_;

private:
  friend struct object_access;
};

struct object_access {
  template <typename Object, typename Impl>
  static const std::shared_ptr<Impl> &impl(const shared_object<Object, Impl> &object) noexcept {
    return object.impl_;
  }
  template <typename Object, typename... Arguments> static Object make(Arguments &&...arguments) {
    return Object(std::forward<Arguments>(arguments)...);
  }
};

template <typename Object, typename Impl>
const std::shared_ptr<Impl> &impl_of(const shared_object<Object, Impl> &object) noexcept {
  return object_access::impl(object);
}

template <typename Object, typename Impl> Object from_impl(std::shared_ptr<Impl> impl) {
  return object_access::make<Object>(std::move(impl));
}

/// The base of `std::hash<Object>`.
template <typename Object> struct hash_by_impl {
  std::size_t operator()(const Object &object) const noexcept {
    return std::hash<const void *>()(impl_of(object).get());
  }
};

} // namespace sycl::detail
