// <cstring>, with the names that _FORTIFY_SOURCE gives its functions, and libstdc++'s hash.

#include <cstddef>
#include <cstdint>

extern "C" {

#define SPOKE_MEMORY_FUNCTION(name, From)                                                          \
  void *name(void *to, From from, std::size_t bytes) noexcept {                                    \
    return __builtin_##name(to, from, bytes);                                                      \
  }                                                                                                \
  void *__##name##_chk(void *to, From from, std::size_t bytes, std::size_t room) noexcept {        \
    if (bytes > room) __builtin_trap();                                                            \
    return __builtin_##name(to, from, bytes);                                                      \
  }
SPOKE_MEMORY_FUNCTION(memcpy, const void *)
SPOKE_MEMORY_FUNCTION(memmove, const void *)
SPOKE_MEMORY_FUNCTION(memset, int)
#undef SPOKE_MEMORY_FUNCTION

int memcmp(const void *left, const void *right, std::size_t bytes) noexcept {
  const auto *a = static_cast<const unsigned char *>(left);
  const auto *b = static_cast<const unsigned char *>(right);
  for (std::size_t i = 0; i < bytes; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
int bcmp(const void *left, const void *right, std::size_t bytes) noexcept {
  return memcmp(left, right, bytes);
}

void *memchr(const void *start, int wanted, std::size_t bytes) noexcept {
  auto *at = static_cast<char *>(const_cast<void *>(start));
  for (std::size_t i = 0; i < bytes; ++i)
    if (at[i] == static_cast<char>(wanted)) return at + i;
  return nullptr;
}

std::size_t strnlen(const char *text, std::size_t limit) noexcept {
  std::size_t length = 0;
  while (length < limit && text[length] != '\0') ++length;
  return length;
}
std::size_t strlen(const char *text) noexcept { return strnlen(text, SIZE_MAX); }

int strncmp(const char *a, const char *b, std::size_t limit) noexcept {
  const std::size_t length = strnlen(a, limit);
  return memcmp(a, b, length < limit ? length + 1 : limit);
}
int strcmp(const char *a, const char *b) noexcept { return strncmp(a, b, SIZE_MAX); }

char *strchr(const char *text, int wanted) noexcept {
  return static_cast<char *>(memchr(text, wanted, strlen(text) + 1));
}

char *strrchr(const char *text, int wanted) noexcept {
  for (std::size_t i = strlen(text) + 1; i-- > 0;)
    if (text[i] == static_cast<char>(wanted)) return const_cast<char *>(text) + i;
  return nullptr;
}
char *strstr(const char *text, const char *wanted) noexcept {
  for (const std::size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; ++text)
    if (*text == '\0') return nullptr;
  return const_cast<char *>(text);
}

std::size_t strspn(const char *text, const char *set) noexcept {
  std::size_t length = 0;
  while (text[length] != '\0' && strchr(set, text[length])) ++length;
  return length;
}
std::size_t strcspn(const char *text, const char *set) noexcept {
  std::size_t length = 0;
  while (!strchr(set, text[length])) ++length;
  return length;
}
char *strpbrk(const char *text, const char *set) noexcept {
  text += strcspn(text, set);
  return *text != '\0' ? const_cast<char *>(text) : nullptr;
}

// Each of these has `room` bytes at `to`.
char *__strcpy_chk(char *to, const char *from, std::size_t room) noexcept {
  return static_cast<char *>(__memcpy_chk(to, from, strlen(from) + 1, room));
}
char *__strncpy_chk(char *to, const char *from, std::size_t bytes, std::size_t room) noexcept {
  if (bytes > room) __builtin_trap();
  const std::size_t length = strnlen(from, bytes);
  memset(to + length, 0, bytes - length);
  return static_cast<char *>(memcpy(to, from, length));
}
char *__strncat_chk(char *to, const char *from, std::size_t limit, std::size_t room) noexcept {
  const std::size_t start = strlen(to), length = strnlen(from, limit);
  if (start + length > room - 1) __builtin_trap();
  memcpy(to + start, from, length);
  to[start + length] = '\0';
  return to;
}
char *__strcat_chk(char *to, const char *from, std::size_t room) noexcept {
  return __strncat_chk(to, from, SIZE_MAX, room);
}

char *strcpy(char *to, const char *from) noexcept { return __strcpy_chk(to, from, SIZE_MAX); }
char *strcat(char *to, const char *from) noexcept { return __strcat_chk(to, from, SIZE_MAX); }
char *strncpy(char *to, const char *from, std::size_t bytes) noexcept {
  return __strncpy_chk(to, from, bytes, SIZE_MAX);
}
char *strncat(char *to, const char *from, std::size_t limit) noexcept {
  return __strncat_chk(to, from, limit, SIZE_MAX);
}
}

/// What std::hash calls for floats and strings. It is MurmurHash64A, as on the host, so that a
/// kernel finds what the host has put in a table.
std::size_t hash_bytes(const void *start, std::size_t bytes, std::size_t seed) noexcept
    __asm__("_ZSt11_Hash_bytesPKvmm");
std::size_t hash_bytes(const void *start, std::size_t bytes, std::size_t seed) noexcept {
  constexpr std::uint64_t factor = 0xc6a4a7935bd1e995;
  const auto fold = [](std::uint64_t word) { return word ^ word >> 47; };
  std::uint64_t hash = seed ^ bytes * factor;
  for (std::size_t at = 0; at < bytes; at += 8) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < 8 && at + i < bytes; ++i)
      word |= std::uint64_t{static_cast<const unsigned char *>(start)[at + i]} << 8 * i;
    hash = (hash ^ (at + 8 <= bytes ? fold(word * factor) * factor : word)) * factor;
  }
  return fold(fold(hash) * factor);
}
