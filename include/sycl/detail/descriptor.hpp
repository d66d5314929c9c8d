// The shape of an information descriptor.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/lists.hpp>

#include <string>
#include <vector>

namespace sycl::detail {

/// The `form` in which the library gives an answer of type T, and the way back to T.
template <typename T> struct answer {
  using form = T;
  static T unpack(T given) { return given; }
};
template <typename Char> struct answer<std::basic_string<Char>> {
  using form = shared_list<Char>;
  static std::basic_string<Char> unpack(const form &given) { return {given.begin(), given.size()}; }
};
template <typename T> struct answer<std::vector<T>> {
  using form = shared_list<typename answer<T>::form>;
  static std::vector<T> unpack(const form &given) {
    std::vector<T> all;
    all.reserve(given.size());
    for (const auto &each : given) all.push_back(answer<T>::unpack(each));
    return all;
  }
};

template <typename Descriptor, typename... Objects>
SPOKE_RETURNS_CONTAINER typename Descriptor::return_type ask(const Objects &...objects) {
  return answer<typename Descriptor::return_type>::unpack(Descriptor::query(objects...));
}

} // namespace sycl::detail

/// Declares the descriptor `name`, whose `query` takes the parameters that follow. The library
/// exports one plain function for each, which every compiler names alike.
#define SPOKE_DESCRIPTOR(name, type, ...)                                                          \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
    SPOKE_API static ::sycl::detail::answer<return_type>::form query(__VA_ARGS__);                 \
  };
