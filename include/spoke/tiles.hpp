// What a GPU's matrix unit multiplies, for the headers and the CUDA target.
//
// A tile is 8 lines of 4 words, and lane n of 32 holds word n % 4 of line n / 4. A left factor's
// lines are its rows, and a right factor's its columns. A word is a double, or else 4 bytes of
// elements. A tile of sums is 8 rows of 8, and a lane holds two neighbours in the same way.
#pragma once

namespace spoke::tiles {

inline constexpr unsigned lanes = 32, lines = 8, words = 4;

/// The factors' types. Sums are floats, but for the doubles' and the integers'.
enum class kind : unsigned { fp16, bf16, tf32, fp64, s8_s8, s8_u8, u8_s8, u8_u8 };

} // namespace spoke::tiles
