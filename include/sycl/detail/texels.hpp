// How an image's texels lie in memory, and reading and writing them on the host.
#pragma once

#include <sycl/detail/config.hpp>

#include <cstddef>

namespace sycl {

enum class image_format {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

namespace detail {

/// An image's dimension 0 varies fastest, unlike a buffer's.
struct texel_layout {
  std::size_t own_size = sizeof(texel_layout); ///< as the program's headers have it
  image_format format{};
  image_sampler sampler{};
  std::size_t size[3] = {1, 1, 1};
  std::size_t pitch[3] = {}; ///< in bytes
};

/// Holds every value of every channel type exactly.
struct texel {
  double channels[4];
};

/// Fills in the pitches that are 0, and returns the image's size in bytes. Throws errc::invalid.
SPOKE_API std::size_t complete_layout(texel_layout &layout);

// Outside the image, a read gives zeros and a write does nothing.
SPOKE_API texel read_texel(const texel_layout &layout, const void *memory,
                           const double (&place)[3]) noexcept;
SPOKE_API void write_texel(const texel_layout &layout, void *memory, const double (&place)[3],
                           const texel &color) noexcept;
SPOKE_API texel sample_texel(const texel_layout &layout, const void *memory,
                             const double (&place)[3], int dimensions) noexcept;

} // namespace detail
} // namespace sycl
