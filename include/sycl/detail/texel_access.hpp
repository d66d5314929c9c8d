// Reading, writing and sampling an image, in a kernel or on the host. Where a device has units for
// images, they hold the texels, and otherwise those lie in memory.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/texel_colors.hpp>

namespace sycl::detail::texels {

template <typename T> struct place {
  T x, y, z;
};

inline bool are_in_units() { return __spoke_on_device() && __spoke_has_image_units(); }

/// As __spoke_sample_texel names it.
template <typename T>
inline constexpr char letter_of = std::is_floating_point_v<T> ? 'f'
                                  : std::is_signed_v<T>       ? 'i'
                                                              : 'u';

/// The two texels around a coordinate, and the share of the second.
struct neighbours {
  int first, second;
  float share;
};

/// OpenCL's formulas, which SYCL refers to. An index outside the image stands for the border.
inline neighbours neighbours_of(float at, int size, const image_sampler &sampler, bool blends) {
  const bool is_normalized = sampler.coordinate == coordinate_normalization_mode::normalized;
  const bool repeats = sampler.addressing == addressing_mode::repeat;
  const float extent = float(size), period = is_normalized ? 1 : extent;
  if (repeats) at -= period * __builtin_floorf(at / period);
  if (sampler.addressing == addressing_mode::mirrored_repeat)
    at = __builtin_fabsf(at - 2 * period * __builtin_rintf(at / (2 * period)));
  // A texel's value is that at its centre.
  at = (is_normalized ? at * extent : at) - (blends ? 0.5F : 0);
  at = __builtin_fminf(__builtin_fmaxf(at, -2), extent + 1);
  const float whole = __builtin_floorf(at);
  const auto address = [&](int index) {
    if (sampler.addressing >= addressing_mode::clamp) return index;
    return index < 0 ? repeats ? size - 1 : 0 : index < size ? index : repeats ? 0 : size - 1;
  };
  return {address(int(whole)), address(int(whole) + 1), blends ? at - whole : 0};
}

/// `memory` is the first texel, or the units' handle.
template <int Dimensions> struct view {
  static constexpr unsigned axes = Dimensions == 3 ? 3 : 2;

  const texel_grid &grid;
  void *memory;

  template <typename T> color<T> read(const place<int> &at) const {
    return contains(at) ? decode<T>(grid, fetch(at)) : border_of<T>(grid);
  }

  template <typename T> void write(const place<int> &at, const color<T> &value) const {
    if (contains(at)) store(at, encode(grid, value));
  }

  /// Along its first `Sampled` dimensions; on the next one, it takes `layer`.
  template <typename T, int Sampled>
  color<T> sample(const place<float> &at, const image_sampler &sampler, int layer = 0) const {
    const bool blends = std::is_floating_point_v<T> && !grid.has_integers() &&
                        sampler.filtering == filtering_mode::linear;
    const auto along = [&](int axis, float coordinate) {
      const int fixed = axis == Sampled ? layer : 0;
      return axis < Sampled ? neighbours_of(coordinate, grid.size[axis], sampler, blends)
                            : neighbours{fixed, fixed, 0};
    };
    const neighbours x = along(0, at.x), y = along(1, at.y), z = along(2, at.z);
    color<T> sum{};
#ifdef __clang__
#pragma nounroll
#endif
    for (int corner = 0; corner < (blends ? 1 << Sampled : 1); ++corner) {
      float weight = 1;
      const auto choose = [&](const neighbours &pair, int axis) {
        weight *= corner >> axis & 1 ? pair.share : 1 - pair.share;
        return corner >> axis & 1 ? pair.second : pair.first;
      };
      const color<T> part = read<T>({choose(x, 0), choose(y, 1), choose(z, 2)});
      // A neighbour that has no share stays out, even if it is infinite.
      for_channels([&](int channel) {
        T &total = sum.of[channel];
        total = !blends       ? part.of[channel]
                : weight == 0 ? total
                              : T(total + weight * part.of[channel]);
      });
    }
    return sum;
  }

  /// Of a sampled_image, whose sampler the units have been given.
  template <typename T> color<T> sample_by_units(const place<float> &at) const {
    const spoke_channels got =
        __spoke_sample_texel(memory, axes, at.x, Dimensions > 1 ? at.y : 0.5F, at.z, letter_of<T>);
    const auto channel = [&](std::uint32_t bits) { return __builtin_bit_cast(T, bits); };
    const bool is_blue_first = grid.first_bit[0] != 0;
    return {{channel(is_blue_first ? got[2] : got[0]), channel(got[1]),
             channel(is_blue_first ? got[0] : got[2]), channel(got[3])}};
  }

private:
  bool contains(const place<int> &at) const {
    const auto is_within = [&](int axis, unsigned index) {
      return axis >= Dimensions || index < unsigned(grid.size[axis]);
    };
    return is_within(0, at.x) && is_within(1, at.y) && is_within(2, at.z);
  }

  unsigned char *address_of(const place<int> &at) const {
    return static_cast<unsigned char *>(memory) + std::size_t(at.x) * grid.bytes +
           at.y * grid.row_pitch + at.z * grid.slice_pitch;
  }

  /// Calls `move` with the index of a word of the texel, and a value of the type that holds it.
  template <typename Function> SPOKE_INLINE void for_words(Function move) const {
    if (grid.bytes == 1) return move(0, std::uint8_t());
    if (grid.bytes == 2) return move(0, std::uint16_t());
    move(0, std::uint32_t());
    if (grid.bytes >= 8) move(1, std::uint32_t());
    if (grid.bytes == 16) move(2, std::uint32_t()), move(3, std::uint32_t());
  }

  words fetch(const place<int> &at) const {
    if (are_in_units()) {
      const spoke_channels got = __spoke_read_texel(memory, axes, at.x, at.y, at.z, grid.bytes);
      if (grid.bytes == 4) return {{got[0] | got[1] << 8 | got[2] << 16 | got[3] << 24}};
      if (grid.bytes == 8) return {{got[0] | got[1] << 16, got[2] | got[3] << 16}};
      return {{got[0], got[1], got[2], got[3]}};
    }
    words texel{};
    for_words([&, from = address_of(at)](std::size_t index, auto part) {
      __builtin_memcpy(&part, from + 4 * index, sizeof part);
      texel.of[index] = part;
    });
    return texel;
  }

  void store(const place<int> &at, const words &texel) const {
    if (are_in_units()) {
      const std::uint32_t low = texel.of[0], high = texel.of[1];
      spoke_channels given{low, high, texel.of[2], texel.of[3]};
      if (grid.bytes == 4)
        given = spoke_channels{low & 0xff, low >> 8 & 0xff, low >> 16 & 0xff, low >> 24};
      if (grid.bytes == 8)
        given = spoke_channels{low & 0xffff, low >> 16, high & 0xffff, high >> 16};
      return __spoke_write_texel(memory, axes, at.x, at.y, at.z, grid.bytes, given);
    }
    for_words([&, to = address_of(at)](std::size_t index, auto part) {
      part = static_cast<decltype(part)>(texel.of[index]);
      __builtin_memcpy(to + 4 * index, &part, sizeof part);
    });
  }
};

} // namespace sycl::detail::texels
