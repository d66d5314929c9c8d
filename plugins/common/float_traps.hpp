// A program may have enabled floating-point traps. Drivers and their compilers divide by zero and
// overflow as they please, and so do the idle lanes of a kernel.
#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace spoke::plugin {

/// Turns the traps off on this thread while it lives, and on threads that are started meanwhile for
/// good. What was raised meanwhile does not trap afterwards either.
class float_traps_masked {
public:
  float_traps_masked(const float_traps_masked &) = delete;

#ifdef __x86_64__
  // feholdexcept and fesetenv move all of the x87's state, which is too slow for every launch.
  float_traps_masked() : sse_(_mm_getcsr()) {
    asm volatile("fnstcw %0" : "=m"(x87_));
    if (!has_traps()) [[likely]]
      return;
    _mm_setcsr(sse_ | _MM_MASK_MASK);
    set_x87(x87_ | x87_masks);
  }
  ~float_traps_masked() {
    if (!has_traps()) [[likely]]
      return;
    // On the x87, a raised flag traps as soon as it is unmasked.
    std::uint16_t raised = 0;
    asm volatile("fnstsw %0" : "=m"(raised));
    if (raised & ~x87_ & x87_masks) asm volatile("fnclex");
    set_x87(x87_);
    _mm_setcsr(sse_);
  }

private:
  static constexpr std::uint16_t x87_masks = 0x3f;
  static void set_x87(std::uint16_t control) { asm volatile("fldcw %0" : : "m"(control)); }
  bool has_traps() const { return (~sse_ & _MM_MASK_MASK) || (~x87_ & x87_masks); }

  const unsigned sse_;
  std::uint16_t x87_ = 0;
#else
  float_traps_masked() : has_traps_(fegetexcept() > 0) {
    if (has_traps_) std::feholdexcept(&before_);
  }
  ~float_traps_masked() {
    if (has_traps_) std::fesetenv(&before_);
  }

private:
  const bool has_traps_;
  std::fenv_t before_;
#endif
};

} // namespace spoke::plugin
