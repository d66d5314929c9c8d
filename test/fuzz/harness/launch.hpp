// What a random kernel is launched with. Each stand-alone finding holds a copy of this file.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

using u8 = std::uint8_t;
using i8 = std::int8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using u128 = unsigned __int128;
using i128 = __int128;

constexpr u32 most_items = 1200, input_length = 8192;

struct alignas(64) inputs {
  u32 words[input_length];
  u8 bytes[input_length];
  i16 halves[input_length];
  u64 longs[input_length];

  /// Mixes arbitrary values with small ones of both signs.
  void fill() {
    for (u64 k = 0, state = 1; k < input_length; ++k) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      longs[k] = state >> 63 ? state ^ state >> 29 : (state >> 40) % 24 - 4;
      words[k] = longs[k], bytes[k] = longs[k], halves[k] = longs[k];
    }
  }
};

/// Starts as zeros. Each element of the long arrays belongs to one work-item.
struct outputs {
  u64 totals[most_items], long_counters[4];
  u32 words[most_items], permuted[most_items], strided[8 * most_items];
  u32 rows[12 * most_items], columns[20 * most_items], lines[48 * most_items];
  u16 halves[2 * most_items];
  u8 bytes[3 * most_items];
  alignas(64) u32 streamed[most_items];
  u32 records[4 * most_items], tickets[most_items], ticket_counters[2];
  u32 counters[32], lock[2], sub_group_width[1];
  float real_counters[4];
};

struct launch {
  std::size_t global[3], local[3], offset[3];
  u32 parameters[3], tile_columns;
  bool spans_rows; ///< whether a sub-group of the required size does
  const inputs *in;
  outputs *out;
};
