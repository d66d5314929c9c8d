#include "printf_format.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>

namespace spoke::print {
namespace {

template <typename T> std::string call_printf(const std::string &conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// The size of the integer that a length modifier asks for. The kernel's own type is trusted over
/// a modifier that is too short, except for the two that exist to narrow.
unsigned integer_bytes(std::string_view length, const field_value &value) {
  if (length == "hh") return 1;
  if (length == "h") return 2;
  return std::max<unsigned>(value.value_bytes, sizeof(int));
}

/// `prefix` is the conversion up to its length modifier.
std::optional<std::string> convert(const std::string &prefix, std::string_view length, char letter,
                                   const field_value &value) {
  const auto is_one_of = [letter](std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  const unsigned bytes = integer_bytes(length, value);
  if (is_one_of("di")) {
    const unsigned unused_bits = 64 - 8 * std::min(bytes, 8U);
    return call_printf(prefix + "lld",
                       static_cast<long long>(value.as_signed()) << unused_bits >> unused_bits);
  }
  if (is_one_of("ouxX"))
    return call_printf(prefix + "ll" + letter,
                       static_cast<unsigned long long>(value.as_unsigned(bytes)));
  if (is_one_of("aAeEfFgG")) return call_printf(prefix + letter, value.as_double());
  if (letter == 'c') return call_printf(prefix + letter, static_cast<int>(value.as_signed()));
  if (letter == 'p') return call_printf(prefix + letter, value.as_pointer());
  if (letter == 's' && value.type == field_type::text)
    return call_printf(prefix + letter, value.bits ? std::string(value.text).c_str() : "(null)");
  return std::nullopt;
}

class formatter {
public:
  formatter(std::string_view format, std::span<const field_value> arguments)
      : rest_(format), arguments_(arguments) {}

  std::string run() {
    std::string text;
    while (!rest_.empty()) {
      text += take(rest_.find('%'));
      const std::string_view start = rest_;
      if (!skip('%')) break;
      text += conversion().value_or(std::string(start.substr(0, start.size() - rest_.size())));
    }
    return text;
  }

private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_any_of(std::string_view set) { return take(rest_.find_first_not_of(set)); }

  bool skip(char expected) { return rest_.starts_with(expected) && !take(1).empty(); }

  const field_value *next_argument() {
    return next_ < arguments_.size() ? &arguments_[next_++] : nullptr;
  }

  /// A width or a precision: digits, or a star that stands for the next argument.
  std::string number() {
    if (!skip('*')) return std::string(take_any_of("0123456789"));
    const field_value *given = next_argument();
    return given ? std::to_string(static_cast<int>(given->as_signed())) : "";
  }

  /// Reads and formats what follows a percent sign.
  std::optional<std::string> conversion() {
    if (skip('%')) return "%";
    std::string prefix = "%";
    prefix += take_any_of("-+ #0");
    prefix += number();
    if (skip('.')) {
      const std::string precision = number();
      if (!precision.starts_with('-')) prefix.append(".").append(precision);
    }
    const std::string_view length = take_any_of("hlLjzt");
    const std::string_view letter = take(1);
    const field_value *value = next_argument();
    if (letter.empty() || !value) return std::nullopt;
    return convert(prefix, length, letter.front(), *value);
  }

  std::string_view rest_;
  std::span<const field_value> arguments_;
  std::size_t next_ = 0;
};

} // namespace

std::string format_printf(std::string_view format, std::span<const field_value> arguments) {
  return formatter(format, arguments).run();
}

} // namespace spoke::print
