// A work-item's share of a joint_matrix, in the tiles of spoke/tiles.hpp.
//
// Every device uses that layout. Where a sub-group has fewer than 32 work-items, each stands in for
// several lanes, in turns. The compiler knows the width, and drops the room for turns not taken.
#pragma once

#include <spoke/intrinsics.hpp>
#include <spoke/tiles.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl::detail {

namespace tiles = spoke::tiles;

/// Keeps indices constant, so that a fragment stays in registers.
#ifdef __SPOKE__
#define SPOKE_UNROLLED _Pragma("unroll")
#else
#define SPOKE_UNROLLED
#endif

/// `Lines` of `Length` elements, of which a lane holds runs of `Run`, one in each tile.
template <typename T, unsigned Lines, unsigned Length, unsigned Run> struct matrix_fragment {
  using element = T;
  static constexpr unsigned lines = Lines, length = Length, run = Run;
  static constexpr unsigned tile_length = tiles::words * Run;
  static constexpr unsigned tiles_down = Lines / tiles::lines, tiles_across = Length / tile_length;
  static constexpr unsigned tile_count = tiles_down * tiles_across, lane_share = tile_count * Run;

  /// Where in `values` a tile's run is, in the first turn.
  static constexpr unsigned run_of(unsigned down, unsigned across) noexcept {
    return (down * tiles_across + across) * Run;
  }
  static constexpr unsigned line_of(unsigned tile, unsigned lane) noexcept {
    return tile / tiles_across * tiles::lines + lane / tiles::words;
  }
  static constexpr unsigned offset_of(unsigned tile, unsigned lane) noexcept {
    return tile % tiles_across * tile_length + lane % tiles::words * Run;
  }

  /// Calls `visit(index in values, line, offset in the line)` for each of the work-item's runs.
  template <typename Visit> static void for_each_run(Visit visit) {
    const unsigned width = __spoke_sub_group_width();
    for (unsigned turn = 0; turn * width < tiles::lanes; ++turn) {
      const unsigned lane = turn * width + __spoke_lane_id();
      if (lane >= tiles::lanes) break;
      SPOKE_UNROLLED for (unsigned tile = 0; tile < tile_count; ++tile)
          visit(turn * lane_share + tile * Run, line_of(tile, lane), offset_of(tile, lane));
    }
  }
  /// The same for each element.
  template <typename Visit> static void for_each(Visit visit) {
    for_each_run([&](unsigned index, unsigned line, unsigned offset) {
      SPOKE_UNROLLED for (unsigned step = 0; step < Run; ++step)
          visit(index + step, line, offset + step);
    });
  }

  // In memory, a line is contiguous if `by_lines`, and `stride` from the next. Otherwise
  // neighbouring lines are contiguous.

  /// `IsLeft` says that it is a product's left factor.
  template <bool IsLeft = false>
  void load(const T *from, std::size_t stride, bool by_lines) noexcept {
    if constexpr (run_bytes == 4)
      if (__spoke_has_special_units() && (by_lines || Run == 2) && __spoke_is_local(from) &&
          has_aligned_lines(from, stride, tiles::words * run_bytes))
        return by_lines ? load_tiles<IsLeft, false>(from, stride)
                        : load_tiles<IsLeft, true>(from, stride);
    if (by_lines && has_aligned_lines(from, stride, run_bytes))
      for_each_run([&](unsigned index, unsigned line, unsigned offset) {
        copy_run(values + index, from + line * stride + offset);
      });
    else
      for_each([&](unsigned index, unsigned line, unsigned offset) {
        values[index] = from[by_lines ? line * stride + offset : offset * stride + line];
      });
  }

  void store(T *to, std::size_t stride, bool by_lines) const noexcept {
    if (by_lines && has_aligned_lines(to, stride, run_bytes))
      for_each_run([&](unsigned index, unsigned line, unsigned offset) {
        copy_run(to + line * stride + offset, values + index);
      });
    else
      for_each([&](unsigned index, unsigned line, unsigned offset) {
        to[by_lines ? line * stride + offset : offset * stride + line] = values[index];
      });
  }

  /// Gives every work-item the whole matrix.
  void gather(T (&whole)[Lines][Length]) const noexcept {
    const unsigned width = __spoke_sub_group_width();
    for (unsigned lane = 0; lane < tiles::lanes; ++lane)
      SPOKE_UNROLLED for (unsigned tile = 0; tile < tile_count; ++tile) {
        std::uint32_t words[run_bytes / 4];
        // A constant index, where it can be, keeps the fragment in registers.
        const unsigned turn = width < tiles::lanes ? lane / width : 0;
        __builtin_memcpy(words, values + turn * lane_share + tile * Run, run_bytes);
        for (std::uint32_t &word : words) word = __spoke_shuffle(word, lane % width);
        void *const to = &whole[line_of(tile, lane)][offset_of(tile, lane)];
        __builtin_memcpy(to, words, run_bytes);
      }
  }

  static constexpr unsigned run_bytes = Run * sizeof(T);
  alignas(run_bytes) T values[tiles::lanes * lane_share];

private:
  static bool has_aligned_lines(const T *first, std::size_t stride, unsigned bytes) noexcept {
    return (reinterpret_cast<std::uintptr_t>(first) | stride * sizeof(T)) % bytes == 0;
  }

  static void copy_run(T *to, const T *from) noexcept {
    using word [[gnu::may_alias]] =
        std::conditional_t<run_bytes == 4, std::uint32_t, std::uint64_t>;
    SPOKE_UNROLLED for (unsigned index = 0; index < run_bytes / sizeof(word);
                        ++index) reinterpret_cast<word *>(to)[index] =
        reinterpret_cast<const word *>(from)[index];
  }

  /// Tiles are loaded in the order in which a product takes them, which spares moves of registers.
  template <bool IsLeft> static constexpr unsigned tile_at(unsigned place) noexcept {
    if (!IsLeft || tiles_down % 2) return place;
    const unsigned pair = place / 2;
    return (pair / tiles_across * 2 + place % 2) * tiles_across + pair % tiles_across;
  }

  template <bool IsLeft, bool Transposes>
  void load_tiles(const T *from, std::size_t stride) noexcept {
    constexpr unsigned at_once = tiles::lanes / tiles::lines;
    const unsigned lane = __spoke_lane_id(), own = lane % tiles::lines;
    SPOKE_UNROLLED for (unsigned first = 0; first < tile_count; first += at_once) {
      const unsigned tile = tile_at<IsLeft>((first + lane / tiles::lines) % tile_count);
      const unsigned line = line_of(tile, 0), offset = offset_of(tile, 0);
      std::uint32_t words[at_once];
      __spoke_load_tiles(
          from + (Transposes ? (offset + own) * stride + line : (line + own) * stride + offset),
          Transposes, words);
      SPOKE_UNROLLED for (unsigned step = 0; step < at_once; ++step) if (first + step < tile_count)
          __builtin_memcpy(static_cast<void *>(values + tile_at<IsLeft>(first + step) * Run),
                           words + step, 4);
    }
  }
};

} // namespace sycl::detail
