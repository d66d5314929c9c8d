// Macros that every public header shares.
#pragma once

/// Marks what libspoke exports.
#define SPOKE_API __attribute__((visibility("default")))

/// Marks what SYCL 2020 deprecates. Old programs are full of it, so the warning is opt-in.
#ifdef SPOKE_WARN_DEPRECATED
#define SPOKE_DEPRECATED(advice) [[deprecated(advice)]]
#else
#define SPOKE_DEPRECATED(advice)
#endif
