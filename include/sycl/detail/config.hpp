// Macros that every public header shares.
#pragma once

#include <cstddef> // for the standard library's own settings

/// Marks what libspoke exports: a function, or a class with virtual functions. The tag is in the
/// symbol's name, so that code that was compiled for another soname cannot link to it.
#define SPOKE_API __attribute__((visibility("default"), abi_tag("spoke1")))

/// Marks a class that is the same type in every shared library, whatever -fvisibility says.
#define SPOKE_VISIBLE __attribute__((visibility("default")))

/// Marks an inline function whose result may be a std::string or a std::vector. Two macros change
/// those types, and a function's symbol does not tell its result. Without a tag, the linker would
/// merge the copies of files with different settings, the static runtime's among them.
#if defined(_GLIBCXX_DEBUG) && !_GLIBCXX_USE_CXX11_ABI
#define SPOKE_RETURNS_CONTAINER __attribute__((abi_tag("debug_cxx98")))
#elif defined(_GLIBCXX_DEBUG)
#define SPOKE_RETURNS_CONTAINER __attribute__((abi_tag("debug")))
#elif defined(__GLIBCXX__) && !_GLIBCXX_USE_CXX11_ABI
#define SPOKE_RETURNS_CONTAINER __attribute__((abi_tag("cxx98")))
#else
#define SPOKE_RETURNS_CONTAINER __attribute__((abi_tag("plain")))
#endif

/// Marks what SYCL 2020 deprecates. Old programs are full of it, so the warning is opt-in.
#ifdef SPOKE_WARN_DEPRECATED
#define SPOKE_DEPRECATED(advice) [[deprecated(advice)]]
#else
#define SPOKE_DEPRECATED(advice)
#endif

// An editor is reading a source that add_sycl_to_target marked, and knows no kernel attributes.
#if defined(SPOKE_SYCL_SOURCE) && defined(__clang__) && !defined(__SPOKE__)
#pragma clang diagnostic ignored "-Wunknown-attributes"
#endif
