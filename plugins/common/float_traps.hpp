// A program may have enabled floating-point traps. Drivers and their compilers divide by zero and
// overflow as they please, and so do the idle lanes of a kernel.
#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace spoke::plugin {

// These turn the traps off on this thread while they live, and for good on threads that are started
// meanwhile. What was raised meanwhile does not trap afterwards either.

#ifdef __x86_64__

/// Those of `long double`, which glibc also uses to raise flags.
class x87_traps_masked {
public:
  x87_traps_masked() {
    asm volatile("fnstcw %0" : "=m"(before_));
    if (~before_ & masks) [[unlikely]]
      set(before_ | masks);
  }
  x87_traps_masked(const x87_traps_masked &) = delete;
  ~x87_traps_masked() {
    if (!(~before_ & masks)) [[likely]]
      return;
    // A raised flag traps as soon as it is unmasked.
    std::uint16_t raised = 0;
    asm volatile("fnstsw %0" : "=m"(raised));
    if (raised & ~before_ & masks) asm volatile("fnclex");
    set(before_);
  }

private:
  static constexpr std::uint16_t masks = 0x3f;
  static void set(std::uint16_t control) { asm volatile("fldcw %0" : : "m"(control)); }

  std::uint16_t before_ = 0;
};

/// feholdexcept and fesetenv move all of the x87's state, which is too slow for every launch.
class float_traps_masked {
public:
  float_traps_masked() {
    if (~before_ & _MM_MASK_MASK) [[unlikely]]
      _mm_setcsr(before_ | _MM_MASK_MASK);
  }
  ~float_traps_masked() {
    if (~before_ & _MM_MASK_MASK) [[unlikely]]
      _mm_setcsr(before_);
  }

private:
  const x87_traps_masked x87_;
  const unsigned before_ = _mm_getcsr();
};

#else

class float_traps_masked {
public:
  float_traps_masked() {
    if (has_traps_) std::feholdexcept(&before_);
  }
  float_traps_masked(const float_traps_masked &) = delete;
  ~float_traps_masked() {
    if (has_traps_) std::fesetenv(&before_);
  }

private:
  const bool has_traps_ = fegetexcept() > 0;
  std::fenv_t before_;
};

#endif

} // namespace spoke::plugin
