#include <runtime/support/text.hpp>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace sycl::detail {

std::string lower_case(const std::string &text) {
  return boost::to_lower_copy(text, std::locale::classic());
}

std::vector<std::string> split_list(const std::string &text, const char *separators) {
  std::vector<std::string> pieces;
  boost::split(pieces, text, boost::is_any_of(separators));
  for (std::string &piece : pieces) boost::trim(piece, std::locale::classic());
  std::erase(pieces, "");
  return pieces;
}

std::string join_list(const std::vector<std::string> &items, const char *separator) {
  return boost::join(items, separator);
}

} // namespace sycl::detail
