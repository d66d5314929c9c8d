// The ways in which standard code gives up. Each traps; an assertion first says why.

#include <spoke/print_buffer.hpp>

#include <cstdlib>
#include <exception>

extern "C" {

void abort() noexcept { __builtin_trap(); }

[[noreturn]] void __assert_fail(const char *expression, const char *file, unsigned line,
                                const char *function) noexcept {
  using namespace spoke::print;
  // Every work-item may fail alike, and the first few tell the story.
  constexpr unsigned most_reported = 16;
  auto *buffer = static_cast<header *>(__spoke_failure_buffer());
  if (__atomic_fetch_add(in_device_scope(buffer->failed_assertions), 1, __ATOMIC_RELAXED) < most_reported)
    append_to(buffer, assertion_channel, expression, file, line, function, __spoke_global_id(0),
              __spoke_global_id(1), __spoke_global_id(2));
  __builtin_trap();
}
}

void std::terminate() noexcept { __builtin_trap(); }

/// libstdc++'s own checks, under _GLIBCXX_ASSERTIONS.
[[noreturn]] void fail_library_assertion(const char *file, int line, const char *function,
                                         const char *expression) noexcept
    __asm__("_ZSt21__glibcxx_assert_failPKciS0_S0_");
void fail_library_assertion(const char *file, int line, const char *function,
                            const char *expression) noexcept {
  __assert_fail(expression, file, line, function);
}
