#include <runtime/support/boundary.hpp>
#include <runtime/support/errors.hpp>

#include <sycl/detail/buffer_window.hpp>
#include <sycl/detail/texels.hpp>
#include <sycl/half.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sycl::detail {
namespace {

struct channel_type {
  std::size_t bytes;
  double (*read)(const void *);
  void (*write)(void *, double);
};

/// A normalised channel's largest value stands for 1.
template <typename T, bool IsNormalised = false> channel_type channel_of() {
  using limits = std::numeric_limits<T>;
  static constexpr auto scale = [] { return IsNormalised ? double(limits::max()) : 1; };
  return {sizeof(T),
          [](const void *from) {
            T value;
            std::memcpy(&value, from, sizeof value);
            return double(value) / scale();
          },
          [](void *to, double value) {
            if constexpr (limits::is_integer)
              value = std::isnan(value) ? 0
                                        : std::clamp<double>(std::rint(value * scale()),
                                                             limits::min(), limits::max());
            const T stored(value);
            std::memcpy(to, &stored, sizeof stored);
          }};
}

const channel_type &channel_of(image_format format) {
  static const channel_type by_format[] = {channel_of<std::uint8_t, true>(),
                                           channel_of<std::uint16_t, true>(),
                                           channel_of<std::int8_t>(),
                                           channel_of<std::int16_t>(),
                                           channel_of<std::int32_t>(),
                                           channel_of<std::uint8_t>(),
                                           channel_of<std::uint16_t>(),
                                           channel_of<std::uint32_t>(),
                                           channel_of<half>(),
                                           channel_of<float>(),
                                           channel_of<std::uint8_t, true>()};
  return by_format[static_cast<int>(format)];
}

/// Calls `visit` with each channel and its offset, unless the texel is outside the image.
template <typename Visitor>
void for_channels(const texel_layout &layout, const double (&place)[3], Visitor visit) {
  std::size_t offset = 0;
  for (const int d : {0, 1, 2}) {
    if (!(place[d] >= 0 && place[d] < double(layout.size[d]))) return;
    offset += static_cast<std::size_t>(place[d]) * layout.pitch[d];
  }
  const bool is_blue_first = layout.format == image_format::b8g8r8a8_unorm;
  for (const std::size_t stored : {0, 1, 2, 3})
    visit(is_blue_first && stored < 3 ? 2 - stored : stored,
          offset + stored * channel_of(layout.format).bytes);
}

/// The texel that stands for a whole-numbered `index`, which may be outside the image.
double address(addressing_mode mode, double index, double size) {
  const auto wrapped = [&](double period) { return index - period * std::floor(index / period); };
  switch (mode) {
  case addressing_mode::repeat: return wrapped(size);
  case addressing_mode::mirrored_repeat:
    return std::min(wrapped(2 * size), 2 * size - 1 - wrapped(2 * size));
  case addressing_mode::clamp_to_edge: return std::max(0.0, std::min(index, size - 1));
  default: return index;
  }
}

} // namespace

std::size_t complete_layout(texel_layout &layout) {
  require_known_size(layout);
  std::size_t bytes = 4 * channel_of(layout.format).bytes;
  for (const int d : {0, 1, 2}) {
    if (layout.pitch[d] == 0) layout.pitch[d] = bytes;
    if (layout.pitch[d] < bytes)
      throw_error(errc::invalid, "an image's pitch of " + std::to_string(layout.pitch[d]) +
                                     " bytes is less than the " + std::to_string(bytes) +
                                     " that it must span");
    bytes = checked_bytes(layout.pitch[d], {{1, 1, layout.size[d]}});
  }
  return bytes;
}

texel read_texel(const texel_layout &layout, const void *memory,
                 const double (&place)[3]) noexcept {
  texel color{};
  for_channels(layout, place, [&](std::size_t channel, std::size_t offset) {
    color.channels[channel] =
        channel_of(layout.format).read(static_cast<const std::byte *>(memory) + offset);
  });
  return color;
}

void write_texel(const texel_layout &layout, void *memory, const double (&place)[3],
                 const texel &color) noexcept {
  for_channels(layout, place, [&](std::size_t channel, std::size_t offset) {
    channel_of(layout.format)
        .write(static_cast<std::byte *>(memory) + offset, color.channels[channel]);
  });
}

texel sample_texel(const texel_layout &layout, const void *memory, const double (&place)[3],
                   int dimensions) noexcept {
  const image_sampler &sampler = layout.sampler;
  const bool blends = sampler.filtering == filtering_mode::linear;
  texel sum{};
  for (int corner = 0; corner < (blends ? 1 << dimensions : 1); ++corner) {
    double weight = 1, index[3] = {};
    for (int d = 0; d < dimensions; ++d) {
      const auto size = double(layout.size[d]);
      // A texel's value is that at its centre.
      const double at =
          place[d] * (sampler.coordinate == coordinate_normalization_mode::normalized ? size : 1) -
          (blends ? 0.5 : 0);
      const double whole = std::floor(at) + (corner >> d & 1);
      if (blends) weight *= 1 - std::abs(at - whole);
      index[d] = address(sampler.addressing, whole, size);
    }
    const texel part = read_texel(layout, memory, index);
    for (const int channel : {0, 1, 2, 3}) sum.channels[channel] += weight * part.channels[channel];
  }
  return sum;
}

} // namespace sycl::detail
