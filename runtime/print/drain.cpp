#include "drain.hpp"

#include "printf_format.hpp"
#include "stream_format.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

namespace spoke::print {
namespace {

using bytes = std::span<const std::byte>;

/// The count of used bytes has 32 bits, and many work-items may pass the capacity at once.
constexpr std::size_t largest_capacity = std::size_t{1} << 30;

template <typename T> std::optional<T> peek(bytes from) {
  if (from.size() < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, from.data(), sizeof value);
  return value;
}

std::vector<field_value> read_fields(bytes rest) {
  std::vector<field_value> fields;
  while (const auto next = peek<field>(rest)) {
    if (next->text_bytes > rest.size() || stored_bytes(*next) > rest.size()) break;
    const auto *text = reinterpret_cast<const char *>(rest.data() + sizeof(field));
    fields.push_back({*next, {text, next->text_bytes}});
    rest = rest.subspan(stored_bytes(*next));
  }
  return fields;
}

std::string describe_assertion(std::span<const field_value> fields) {
  enum { expression, file, line, function, axis_0, axis_1, axis_2, count };
  if (fields.size() < count)
    return "A kernel failed: an assertion did not hold, or it trapped or threw.";

  // SYCL's last dimension is axis 0. A kernel's dimensions are not known here, so all three show.
  const field_value arguments[] = {fields[file],      fields[line],   fields[function],
                                   fields[axis_2],    fields[axis_1], fields[axis_0],
                                   fields[expression]};
  return format_printf("%s:%u: %s: work-item {%zu, %zu, %zu}: Assertion `%s' failed.", arguments);
}

void write_to(std::FILE *file, const std::string &text) {
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), file);
  std::fflush(file);
}

} // namespace

header empty_header(std::size_t buffer_bytes) {
  const std::size_t capacity = std::min(buffer_bytes - sizeof(header), largest_capacity);
  return {.capacity = static_cast<std::uint32_t>(capacity / alignment * alignment)};
}

std::size_t filled_bytes(const header &state) {
  return sizeof(header) + std::min(state.used, state.capacity);
}

output format(bytes buffer) {
  output result;
  const auto state = peek<header>(buffer);
  if (!state) return result;
  bytes rest = buffer.first(std::min(filled_bytes(*state), buffer.size())).subspan(sizeof(header));

  stream_formatter streams(result.text);
  while (const auto next = peek<record>(rest)) {
    if (next->bytes < sizeof(record) || next->bytes > rest.size()) break;
    const std::vector<field_value> fields =
        read_fields(rest.first(next->bytes).subspan(sizeof(record)));
    rest = rest.subspan(next->bytes);

    if (next->channel == assertion_channel) {
      const std::string message = describe_assertion(fields);
      result.diagnostics += message + '\n';
      if (!result.failure) result.failure = message;
    } else if (next->channel != printf_channel) {
      streams.write(*next, fields);
    } else if (!fields.empty()) {
      result.text += format_printf(fields.front().text, std::span(fields).subspan(1));
    }
  }
  streams.flush_all();

  result.has_lost_records = state->used > state->capacity;
  if (state->failed_assertions != 0 && !result.failure) result.failure = describe_assertion({});
  return result;
}

std::optional<std::string> drain(bytes buffer, bool warns_of_loss) {
  output result = format(buffer);
  if (result.has_lost_records && warns_of_loss)
    result.diagnostics += "spoke: a kernel printed more than its buffer holds, and the rest is "
                          "lost. A sycl::stream with a larger totalBufferSize makes more room.\n";
  write_to(stdout, result.text);
  write_to(stderr, result.diagnostics);
  return std::move(result.failure);
}

} // namespace spoke::print
