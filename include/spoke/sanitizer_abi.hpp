// What a host kernel that was built with -fsanitize=spoke tells the plugin as it runs.
// Users keep binaries, so this never changes: a new need gets a new host_abi::version.
#pragma once

#include <cstdint>

namespace spoke::sanitizer_abi {

/// The bits that describe an access or a fence.
enum manner : std::uint32_t {
  reads = 1U << 0,
  writes = 1U << 1,
  is_atomic = 1U << 2,
  within_group = 1U << 3, ///< an atomic access has the scope of a work-group, or less
  is_volatile = 1U << 4,
  acquires = 1U << 5,
  releases = 1U << 6,
  keeps_bits = 1U << 7 ///< it reads only to write back the bits around a bit-field
};

enum meeting : std::uint32_t { work_group, sub_group };

/// A `place` is an index into link::places.
struct calls {
  /// The work-item with this global id starts, or goes on.
  void (*resume)(std::uint64_t x, std::uint64_t y, std::uint64_t z);
  /// Gives the address to use: another one if the access would do harm.
  void *(*access)(void *address, std::uint64_t bytes, std::uint32_t how, std::uint32_t place);
  /// An accessor gave an element, for an index that is at or past `size` in `dimension`. That is
  /// negative if the index is within the range.
  void (*index)(const void *address, std::uint64_t bytes, std::int32_t dimension,
                std::uint64_t index, std::uint64_t size);
  /// Before and after a barrier, or another function for which a group meets.
  void (*arrive)(meeting);
  void (*leave)(meeting);
  void (*fence)(std::uint32_t how);
};

/// Each kernel has one, in which the plugin sets `plugin` before the first launch.
struct link {
  const calls *plugin;
  const char *const *places; ///< each is "file:line"
  std::uint32_t dimensions;
};

} // namespace spoke::sanitizer_abi
