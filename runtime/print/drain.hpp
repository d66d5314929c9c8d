// The reader's side of spoke/print_buffer.hpp.
#pragma once

#include <spoke/print_buffer.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace spoke::print {

/// The size of a buffer for printf. Streams ask for more, by reserve_print_buffer.
inline constexpr std::size_t default_buffer_bytes = std::size_t{4} << 20;

/// What a buffer of this size starts with, before a launch and again after it has been drained.
header empty_header(std::size_t buffer_bytes);

/// Whether there is anything to drain.
inline bool has_output(const header &state) { return state.used != 0; }

/// How much of the buffer, from its start and with the header, `drain` needs.
std::size_t filled_bytes(const header &state);

struct output {
  std::string text;        ///< of streams and printf
  std::string diagnostics; ///< failed assertions
  bool has_lost_records = false;
  std::optional<std::string> failure; ///< set when an assertion failed
};

/// Formats a buffer that no running kernel writes to. Its contents need not be sound.
output format(std::span<const std::byte> buffer);

/// Formats such a buffer to stdout and stderr. Returns why the kernel failed, if it did.
std::optional<std::string> drain(std::span<const std::byte> buffer, bool warns_of_loss);

} // namespace spoke::print
