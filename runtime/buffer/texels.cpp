// The formats of images, as grids for kernels and as descriptions for plugins.
#include <runtime/buffer/texels.hpp>

#include <runtime/support/boundary.hpp>
#include <runtime/support/errors.hpp>

#include <sycl/detail/buffer_window.hpp>
#include <sycl/event.hpp>
#include <sycl/sampler.hpp>

#include <algorithm>
#include <span>
#include <string_view>

namespace sycl::detail {
namespace {

using order = image_channel_order;
using type = image_channel_type;

/// The row of a table that goes by an enumeration.
template <typename Row, std::size_t Count, typename Enum>
const Row &row_for(const Row (&table)[Count], Enum value, const char *name) {
  if (static_cast<std::size_t>(value) >= Count)
    throw_error(errc::invalid, std::to_string(static_cast<int>(value)) + " is no " + name);
  return table[static_cast<std::size_t>(value)];
}

void lay_out_channels(texel_grid &grid, const texel_format &format) {
  // The channels in memory. One of 'i' stands for all four, and one of 'l' for all but alpha.
  static constexpr std::string_view orders[] = {"a",   "r",    "r",    "rg",   "rg", "ra", "rgb",
                                                "rgb", "rgba", "argb", "bgra", "i",  "l",  "abgr"};
  struct type_row {
    channel_kind kind;
    std::uint8_t bits, packed_green_bits = 0;
  };
  using enum channel_kind;
  static constexpr type_row types[] = {{snorm, 8},    {snorm, 16},   {unorm, 8},      {unorm, 16},
                                       {unorm, 5, 6}, {unorm, 5, 5}, {unorm, 10, 10}, {sint, 8},
                                       {sint, 16},    {sint, 32},    {uint, 8},       {uint, 16},
                                       {uint, 32},    {half, 16},    {real, 32}};
  const std::string_view stored = row_for(orders, format.order, "image_channel_order");
  const auto [kind, bits, green_bits] = row_for(types, format.type, "image_channel_type");
  if ((stored == "rgb") != (green_bits != 0))
    throw_error(errc::invalid,
                "an image's channel orders rgb and rgbx go with the types unorm_short_565, "
                "unorm_short_555 and unorm_int_101010, and those with no other order");
  grid.kind = kind;
  grid.is_grey = stored == "i" || stored == "l";
  grid.has_opaque_border = format.order == order::r || format.order == order::rg ||
                           format.order == order::rgb || format.order == order::luminance;
  if (green_bits) {
    std::ranges::copy(std::array<int, 3>{bits + green_bits, bits, 0}, grid.first_bit);
    std::ranges::copy(std::array{bits, green_bits, bits}, grid.bits);
    grid.bytes = bits == 5 ? 2 : 4;
    return;
  }
  for (const int channel : {0, 1, 2, 3}) {
    const std::size_t place =
        stored == "i" || (stored == "l" && channel < 3) ? 0 : stored.find("rgba"[channel]);
    if (place == std::string_view::npos) continue;
    grid.first_bit[channel] = place * bits;
    grid.bits[channel] = bits;
  }
  grid.bytes = stored.size() * bits / 8;
}

pi_channels channels_of(const texel_layout &layout) {
  if (!layout.is_sampled) return PI_CHANNELS_BITS;
  switch (layout.grid.kind) {
  case channel_kind::unorm: return PI_CHANNELS_UNORM;
  case channel_kind::sint: return PI_CHANNELS_SIGNED;
  case channel_kind::uint: return PI_CHANNELS_UNSIGNED;
  default: return PI_CHANNELS_FLOAT;
  }
}

/// SYCL leaves repeats of plain coordinates undefined, and drivers may refuse them.
pi_addressing addressing_of(const image_sampler &sampler) {
  if (sampler.addressing >= addressing_mode::clamp) return PI_ADDRESS_BORDER;
  return sampler.coordinate == coordinate_normalization_mode::normalized
             ? static_cast<pi_addressing>(sampler.addressing)
             : PI_ADDRESS_EDGE;
}

} // namespace

texel_format texel_format_of(image_format format) {
  static constexpr type types[] = {type::unorm_int8,     type::unorm_int16,    type::signed_int8,
                                   type::signed_int16,   type::signed_int32,   type::unsigned_int8,
                                   type::unsigned_int16, type::unsigned_int32, type::fp16,
                                   type::fp32,           type::unorm_int8};
  return {format == image_format::b8g8r8a8_unorm ? order::bgra : order::rgba,
          row_for(types, format, "image_format")};
}

std::size_t complete_layout(texel_layout &layout) {
  require_known_size(layout);
  constexpr std::size_t longest = 1 << 30;
  texel_grid &grid = layout.grid = {};
  lay_out_channels(grid, layout.format);
  std::size_t bytes = grid.bytes;
  for (const int d : {0, 1, 2}) {
    if (layout.size[d] > longest)
      throw_error(errc::invalid,
                  "an image can have at most 2^30 texels in a dimension; was a size negative?");
    grid.size[d] = static_cast<std::int32_t>(layout.size[d]);
    if (d > 0) {
      const std::size_t pitch = layout.pitch[d - 1] ? layout.pitch[d - 1] : bytes;
      if (pitch < bytes)
        throw_error(errc::invalid, "an image's pitch of " + std::to_string(pitch) +
                                       " bytes is less than the " + std::to_string(bytes) +
                                       " that it must span");
      (d == 1 ? grid.row_pitch : grid.slice_pitch) = bytes = pitch;
    }
    bytes = checked_bytes(bytes, {{1, 1, layout.size[d]}});
  }
  return bytes;
}

void check_sampled_type(const texel_layout &layout, char letter) {
  const channel_kind kind = layout.grid.kind;
  if (std::ranges::count(layout.size, 0U))
    throw_error(errc::invalid, "a kernel cannot sample an image that has no texels");
  if (letter != (kind == channel_kind::sint ? 'i' : kind == channel_kind::uint ? 'u' : 'f'))
    throw_error(errc::invalid, std::string("a kernel samples this image's format as ") +
                                   (kind == channel_kind::sint   ? "int4"
                                    : kind == channel_kind::uint ? "uint4"
                                                                 : "float4 or half4"));
}

pi_texels_desc describe_texels(const texel_layout &layout, const device_impl &device) {
  const texel_grid &grid = layout.grid;
  const auto most = layout.dimensions == 3
                        ? std::span<const std::uint64_t>(device.info().max_image_3d)
                        : device.info().max_image_2d;
  for (std::size_t d = 0; d < most.size(); ++d)
    if (layout.size[d] > most[d])
      throw_error(errc::invalid, "the image has " + std::to_string(layout.size[d]) +
                                     " texels in dimension " + std::to_string(d) + ", where " +
                                     device.description() + " allows " + std::to_string(most[d]));
  if (grid.slice_pitch % grid.row_pitch != 0)
    throw_error(errc::invalid, "on " + device.description() +
                                   ", an image's slice pitch must be a multiple of its row pitch");
  return {.dimensions = static_cast<std::uint32_t>(most.size()),
          .texel_bytes = grid.bytes,
          .size = {layout.size[0], layout.size[1], layout.size[2]},
          .row_pitch = grid.row_pitch,
          .slice_pitch = grid.slice_pitch,
          .channels = channels_of(layout),
          .addressing = addressing_of(layout.sampler),
          .is_normalized = layout.sampler.coordinate == coordinate_normalization_mode::normalized,
          .is_linear = layout.sampler.filtering == filtering_mode::linear && !grid.has_integers()};
}

} // namespace sycl::detail

std::size_t sycl::sampler::next_identity() noexcept { return detail::new_identity(); }
