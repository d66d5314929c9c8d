// The lists that stand in settings and in messages.
#pragma once

#include <string>
#include <vector>

namespace sycl::detail {

std::string lower_case(const std::string &text);

/// The pieces between any of `separators`, trimmed, and without the empty ones.
std::vector<std::string> split_list(const std::string &text, const char *separators);

std::string join_list(const std::vector<std::string> &items, const char *separator);

} // namespace sycl::detail
