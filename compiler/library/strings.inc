// <cstring>, with the names that _FORTIFY_SOURCE gives its functions.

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

char *strcpy(char *to, const char *from) noexcept {
  return static_cast<char *>(memcpy(to, from, strlen(from) + 1));
}
char *strncpy(char *to, const char *from, std::size_t bytes) noexcept {
  const std::size_t length = strnlen(from, bytes);
  memset(to + length, 0, bytes - length);
  return static_cast<char *>(memcpy(to, from, length));
}
}
