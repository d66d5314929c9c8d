// The library's side of what crosses between it and a program. See sycl/detail/lists.hpp.
#pragma once

#include <runtime/support/errors.hpp>
#include <sycl/detail/descriptor.hpp>

#include <string>
#include <vector>

namespace sycl::detail {

/// No count of bytes or work-items is larger. One that is was a negative number.
inline constexpr std::size_t largest_size = PTRDIFF_MAX;

/// The answer to an information query, in the form in which it crosses.
template <typename T> typename answer<T>::form pack_answer(T value) { return value; }

inline shared_text pack_answer(const std::string &text) {
  return std::vector<char>(text.begin(), text.end());
}

inline shared_list<shared_text> pack_answer(const std::vector<std::string> &texts) {
  std::vector<shared_text> packed;
  packed.reserve(texts.size());
  for (const std::string &each : texts) packed.push_back(pack_answer(each));
  return packed;
}

/// Refuses a structure that has members which this library does not know. Under one soname a
/// structure only grows at its end, and a member may be read only if `own_size` covers it.
template <typename Structure> void require_known_size(const Structure &given) {
  if (given.own_size > sizeof given) [[unlikely]]
    throw_error(errc::runtime, "the program was built with a later Spoke than this runtime. Update "
                               "the Spoke runtime");
}

} // namespace sycl::detail
