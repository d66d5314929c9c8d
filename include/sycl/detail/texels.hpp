// The formats of images, and how their texels lie in memory.
#pragma once

#include <sycl/detail/config.hpp>

#include <cstddef>
#include <cstdint>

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

// SYCL 1.2.1 names a format by these two.
enum class image_channel_order : unsigned {
  a,
  r,
  rx,
  rg,
  rgx,
  ra,
  rgb,
  rgbx,
  rgba,
  argb,
  bgra,
  intensity,
  luminance,
  abgr
};
enum class image_channel_type : unsigned {
  snorm_int8,
  snorm_int16,
  unorm_int8,
  unorm_int16,
  unorm_short_565,
  unorm_short_555,
  unorm_int_101010,
  signed_int8,
  signed_int16,
  signed_int32,
  unsigned_int8,
  unsigned_int16,
  unsigned_int32,
  fp16,
  fp32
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

struct texel_format {
  image_channel_order order;
  image_channel_type type;
};

/// Throws errc::invalid for a value that is no enumerator.
SPOKE_API texel_format texel_format_of(image_format format);

enum class channel_kind : std::uint8_t { unorm, snorm, half, real, sint, uint };

/// All that a kernel needs to find a texel and its colour, whatever the format. The arrays of four
/// go by red, green, blue and alpha. An image's dimension 0 varies fastest, unlike a buffer's.
struct texel_grid {
  std::size_t row_pitch, slice_pitch; ///< in bytes
  std::int32_t size[3];
  std::uint8_t first_bit[4];
  std::uint8_t bits[4]; ///< 0 for a channel that the format lacks
  std::uint8_t bytes;
  channel_kind kind;
  bool is_grey; ///< red is stored, and stands for the others that have bits
  bool has_opaque_border;

  bool has_integers() const noexcept { return kind >= channel_kind::sint; }
};

struct texel_layout {
  std::size_t own_size = sizeof(texel_layout); ///< as the program's headers have it
  int dimensions = 1;
  texel_format format{};
  std::size_t size[3] = {1, 1, 1};
  std::size_t pitch[2] = {}; ///< of rows and slices; 0 where they are dense
  bool is_sampled = false;   ///< whether it is a sampled_image, and so has the sampler
  image_sampler sampler{};
  texel_grid grid{};
};

/// Fills in the grid, and returns the image's size in bytes. Throws errc::invalid.
SPOKE_API std::size_t complete_layout(texel_layout &layout);

/// Throws errc::invalid unless a device can sample it for what __spoke_sample_texel calls `letter`.
SPOKE_API void check_sampled_type(const texel_layout &layout, char letter);

} // namespace detail
} // namespace sycl
