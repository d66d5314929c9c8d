// How kernels print: they append records of raw values to a buffer, and the runtime formats them.
// Users keep binaries, so this layout never changes: a new need gets a new channel or field type.
//
//   header | record field field ... | record field ... | free space
#pragma once

#include <spoke/intrinsics.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace spoke::print {

inline constexpr std::uint32_t format_version = 1;

/// The runtime writes it before a launch. The rest of the buffer may hold anything.
struct header {
  std::uint32_t version = format_version;
  std::uint32_t capacity = 0; ///< bytes for records, a multiple of `alignment`
  std::uint32_t used = 0;     ///< bytes claimed, which is above `capacity` once a record is lost
  std::uint32_t failed_assertions = 0;
};

/// Of the buffer, and of every record and field in it.
inline constexpr std::uint32_t alignment = 8;

enum channel : std::uint32_t {
  /// The format, then the arguments.
  printf_channel,
  /// The expression, file, line and function, then the work-item's id on axes 0 to 2.
  assertion_channel,
  /// Operands of operator<<. Each sycl::stream has a channel from this one up.
  first_stream_channel
};

struct record {
  std::uint32_t bytes; ///< with its fields; 0, and nothing else is written, if it did not fit
  std::uint32_t channel;
  std::uint64_t work_item; ///< the linear global id
};

enum class field_type : std::uint16_t {
  signed_integer,
  unsigned_integer,
  floating, ///< the bits of a float or a double
  boolean,
  character,
  pointer,
  text,        ///< `bits` is its address
  manipulator, ///< a sycl::stream_manipulator
  precision,
  width
};

struct field {
  field_type type;
  std::uint16_t value_bytes; ///< the size of the value in the kernel
  std::uint32_t text_bytes;  ///< this much text follows, unterminated and padded to `alignment`
  std::uint64_t bits;
};

constexpr std::uint32_t stored_bytes(const field &stored) {
  return sizeof(field) + (stored.text_bytes + alignment - 1) / alignment * alignment;
}

// The writer's side. It stays out of line, since a kernel may print in hundreds of places.

inline std::uint32_t *in_device_scope(std::uint32_t &counter) {
  constexpr int device_scope = 3;
  return static_cast<std::uint32_t *>(__spoke_in_scope(&counter, device_scope));
}

/// Starts a record and returns where its fields go, or null when the buffer is full.
[[gnu::noinline]] inline char *begin_record(header *buffer, std::uint32_t bytes,
                                            std::uint32_t channel, std::uint64_t work_item) {
  const std::uint32_t capacity = buffer->capacity;
  std::uint32_t *used = in_device_scope(buffer->used);
  // Looking first keeps the count from wrapping round, however much a kernel prints.
  if (__atomic_load_n(used, __ATOMIC_RELAXED) > capacity) return nullptr;
  const std::uint32_t offset = __atomic_fetch_add(used, bytes, __ATOMIC_RELAXED);
  if (offset >= capacity) return nullptr;

  auto *started = reinterpret_cast<record *>(reinterpret_cast<char *>(buffer + 1) + offset);
  if (bytes > capacity - offset) {
    started->bytes = 0;
    return nullptr;
  }
  *started = {bytes, channel, work_item};
  return reinterpret_cast<char *>(started + 1);
}

[[gnu::noinline]] inline void copy_text(char *to, const char *from, std::uint32_t bytes) {
#ifdef __clang__
#pragma clang loop unroll(disable) vectorize(disable)
#endif
  for (std::uint32_t i = 0; i < bytes; ++i) to[i] = from[i];
}

/// A field of type text, with the pointer still a pointer.
struct text_field : field {
  const char *text;
};

inline field to_field(field ready) { return ready; }

inline text_field to_field(const char *text) {
  const auto bytes = static_cast<std::uint32_t>(text ? __builtin_strlen(text) : 0);
  return {{field_type::text, sizeof text, bytes, reinterpret_cast<std::uintptr_t>(text)}, text};
}
inline text_field to_field(char *text) { return to_field(static_cast<const char *>(text)); }

template <typename T> field to_field(T value) {
  const auto of_type = [](field_type type, std::uint64_t bits) {
    return field{type, sizeof(T), 0, bits};
  };
  if constexpr (std::is_same_v<T, bool>)
    return of_type(field_type::boolean, value);
  else if constexpr (std::is_same_v<T, char>)
    return of_type(field_type::character, value);
  else if constexpr (std::is_integral_v<T>)
    return of_type(std::is_signed_v<T> ? field_type::signed_integer : field_type::unsigned_integer,
                   value);
  else if constexpr (std::is_enum_v<T>)
    return to_field(+static_cast<std::underlying_type_t<T>>(value));
  else if constexpr (std::is_same_v<T, float>)
    return of_type(field_type::floating, __builtin_bit_cast(std::uint32_t, value));
  else if constexpr (std::is_floating_point_v<T>)
    return of_type(field_type::floating, __builtin_bit_cast(std::uint64_t, value));
  else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    return of_type(field_type::pointer, reinterpret_cast<std::uintptr_t>(value));
  else
    return to_field(+value); // a class that stands for a number, such as id<1>
}

inline char *put(char *at, const field &value) {
  *reinterpret_cast<field *>(at) = value;
  return at + stored_bytes(value);
}
inline char *put(char *at, const text_field &value) {
  copy_text(at + sizeof(field), value.text, value.text_bytes);
  return put(at, static_cast<const field &>(value));
}

template <typename... Fields>
void write_fields(header *buffer, std::uint32_t channel, std::uint64_t work_item,
                  const Fields &...fields) {
  char *at =
      begin_record(buffer, (sizeof(record) + ... + stored_bytes(fields)), channel, work_item);
  if (at) ((at = put(at, fields)), ...);
}

template <typename... Values>
[[gnu::noinline]] void write_record(header *buffer, std::uint32_t channel, std::uint64_t work_item,
                                    Values... values) {
  write_fields(buffer, channel, work_item, to_field(values)...);
}

/// Appends one record of numbers, pointers, C strings and ready-made fields.
template <typename... Values>
void append_to(header *buffer, std::uint32_t channel, Values... values) {
  const std::uint64_t work_item =
      (__spoke_global_id(2) * __spoke_global_size(1) + __spoke_global_id(1)) *
          __spoke_global_size(0) +
      __spoke_global_id(0);
  write_record(buffer, channel, work_item, values...);
}

/// The same for the kernel's output.
template <typename... Values> void append(std::uint32_t channel, Values... values) {
  append_to(static_cast<header *>(__spoke_print_buffer()), channel, values...);
}

} // namespace spoke::print
