// The plugin's own kernels, for what the driver cannot do, or cannot do without waiting.
#pragma once

#include <cstddef>

namespace spoke::cuda::own_kernels {

/// The size of the last parameter of `store`.
inline constexpr std::size_t stored_bytes = 4032;

/// Each kernel's threads stride over `count` elements, so any grid of one dimension will do.
///
/// fill(to, count, value)   sets 64-bit words
/// store(to, count, bytes)  writes the first bytes of its last parameter
/// move(to, count, from, word_bytes, row_words, to_pitch, from_pitch)
///                          copies rows of aligned words of 1, 4 or 16 bytes
inline constexpr char source[] = R"(
.version 6.3
.target sm_50
.address_size 64

.visible .entry fill(.param .u64 to, .param .u64 count, .param .u64 value) {
  .reg .pred %done;
  .reg .u32 %block, %threads, %thread, %blocks;
  .reg .u64 %to, %value, %count, %index, %step, %at;
  ld.param.u64 %to, [to];
  ld.param.u64 %count, [count];
  ld.param.u64 %value, [value];
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %threads, %index;
  mul.wide.u32 %step, %blocks, %threads;
again:
  setp.ge.u64 %done, %index, %count;
  @%done ret;
  mad.lo.u64 %at, %index, 8, %to;
  st.global.u64 [%at], %value;
  add.u64 %index, %index, %step;
  bra again;
}

.visible .entry store(.param .u64 to, .param .u64 count, .param .align 8 .b8 bytes[4032]) {
  .reg .pred %done;
  .reg .u16 %value;
  .reg .u32 %block, %threads, %thread, %blocks;
  .reg .u64 %to, %from, %count, %index, %step, %at;
  ld.param.u64 %to, [to];
  ld.param.u64 %count, [count];
  mov.b64 %from, bytes;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %threads, %index;
  mul.wide.u32 %step, %blocks, %threads;
again:
  setp.ge.u64 %done, %index, %count;
  @%done ret;
  add.u64 %at, %from, %index;
  ld.param.u8 %value, [%at];
  add.u64 %at, %to, %index;
  st.global.u8 [%at], %value;
  add.u64 %index, %index, %step;
  bra again;
}

.visible .entry move(.param .u64 to, .param .u64 count, .param .u64 from, .param .u64 word_bytes,
                     .param .u64 row_words, .param .u64 to_pitch, .param .u64 from_pitch) {
  .reg .pred %done, %is_byte, %is_word, %is_vector;
  .reg .u32 %block, %threads, %thread, %blocks, %a, %b, %c, %d;
  .reg .u64 %to, %from, %count, %word_bytes, %row_words, %to_pitch, %from_pitch;
  .reg .u64 %index, %step, %row, %offset, %source, %target;
  ld.param.u64 %to, [to];
  ld.param.u64 %count, [count];
  ld.param.u64 %from, [from];
  ld.param.u64 %word_bytes, [word_bytes];
  ld.param.u64 %row_words, [row_words];
  ld.param.u64 %to_pitch, [to_pitch];
  ld.param.u64 %from_pitch, [from_pitch];
  setp.eq.u64 %is_byte, %word_bytes, 1;
  setp.eq.u64 %is_word, %word_bytes, 4;
  setp.eq.u64 %is_vector, %word_bytes, 16;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %threads, %index;
  mul.wide.u32 %step, %blocks, %threads;
again:
  setp.ge.u64 %done, %index, %count;
  @%done ret;
  div.u64 %row, %index, %row_words;
  mul.lo.u64 %offset, %row, %row_words;
  sub.u64 %offset, %index, %offset;
  mul.lo.u64 %offset, %offset, %word_bytes;
  mad.lo.u64 %source, %row, %from_pitch, %from;
  add.u64 %source, %source, %offset;
  mad.lo.u64 %target, %row, %to_pitch, %to;
  add.u64 %target, %target, %offset;
  @%is_byte ld.global.u8 %a, [%source];
  @%is_byte st.global.u8 [%target], %a;
  @%is_word ld.global.u32 %a, [%source];
  @%is_word st.global.u32 [%target], %a;
  @%is_vector ld.global.v4.u32 {%a, %b, %c, %d}, [%source];
  @%is_vector st.global.v4.u32 [%target], {%a, %b, %c, %d};
  add.u64 %index, %index, %step;
  bra again;
}
)";

} // namespace spoke::cuda::own_kernels
