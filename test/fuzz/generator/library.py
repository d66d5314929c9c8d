"""The types, tables and functions that kernels use. A file gets those that it mentions."""

from .tree import names_in

# Each uses only those before it.
DEFINITIONS = {
    "divides": """template <typename T> bool divides(T a, T b) {
  return b != 0 && (T(-1) > 0 || b != T(-1) || a > 0);
}""",
    "quotient": "template <typename T> T quotient(T a, T b) { return divides(a, b) ? a / b : a; }",
    "modulo": "template <typename T> T modulo(T a, T b) { return divides(a, b) ? a % b : 7; }",
    "magnitude": "i64 magnitude(i64 a) { return a < 0 ? -a : a; }",
    "overflows": """template <typename T> T overflows(T a, T b) {
  T result;
  return __builtin_mul_overflow(a, b, &result) ? T(1) : result;
}""",
    "stored_products": """template <typename T> T stored_products(T x, T y) {
  const T a = x * x;
  const T b = y * y;
  return a - b;
}""",
    "scramble": """[[gnu::noinline]] u32 scramble(u32 a, u32 b) {
  u32 parts[3] = {b, a + b, 5};
  for (u32 k = a % 4; k > 0; --k) parts[(b ^ k) % 3] *= a | 1;
  return parts[b % 3];
}""",
    "pick_through_table": """u32 pick_through_table(u32 which, u32 value) {
  u32 a = 2, b = 9, c = which, *all[] = {&a, &b, &c};
  *all[which % 3] = value;
  return a + 3 * b + 5 * c;
}""",
    "halves": "struct halves { u32 low; i16 high; };",
    "split": "[[gnu::noinline]] halves split(u64 a) { return {u32(a), i16(a >> 32)}; }",
    "add_to": "[[gnu::noinline]] void add_to(u32 *target, u32 a) { *target = *target * 5 + a; }",
    "find_above": """const u32 *find_above(const u32 *values, u32 count, u32 bound) {
  for (u32 k = 0; k < count; ++k)
    if (values[k] > bound) return values + k;
  return nullptr;
}""",
    "digits":
        "constexpr u32 digits[16] = {2, 7, 1, 8, 0, ~0u, 1u << 31, 255, 256, 4, 5, 9, 65535};",
    "squares": """constexpr struct square_table {
  u16 of[3000];
  constexpr square_table() : of{} {
    for (u32 k = 0; k < 3000; ++k) of[k] = k * k;
  }
} squares;""",
    "words_of_table": 'constexpr const char *words_of_table[] = {"hub", "rim", "tyre"};',
    "state": "struct state { u32 value; const state *next; };",
    "states": "constexpr state states[3] = {{4, states + 2}, {9, states}, {6, states + 1}};",
    "follow": """u32 follow(const state *at, u32 steps) {
  while (steps--) at = at->next;
  return at->value;
}""",
    "record": "struct record { i8 tag; u64 key; u16 parts[3]; bool flag; u32 count; };",
    "advance": """[[gnu::noinline]] record advance(record r, u32 by) {
  r.parts[by % 3] -= r.tag;
  r.key += r.count;
  r.flag ^= by > 9;
  return r;
}""",
    "tight": "struct [[gnu::packed]] tight { u8 tag; u64 key; i16 part; u32 count; };",
    "fields": "struct fields { u32 tag : 5; i32 part : 11; u64 key : 41; bool flag : 1; };",
    "either": "struct either { bool is_whole; union { u64 whole; i16 parts[4]; }; };",
    "cache_line": "struct alignas(128) cache_line { u32 words[4]; };",
    "atomic": """template <typename T> auto atomic(T &target) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(target);
}""",
    "lock_of": """auto lock_of(u32 &word) {
  return sycl::atomic_ref<u32, sycl::memory_order::acq_rel, sycl::memory_scope::device>(word);
}""",
}


def definitions_for(code: str) -> str:
    used, needed = names_in(code), []
    for name, definition in reversed(DEFINITIONS.items()):
        if name in used:
            needed.append(definition + "\n")
            used |= names_in(definition)
    return "".join(reversed(needed))
