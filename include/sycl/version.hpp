// The macros that name the language and the implementation. An extension's feature macro is in the
// extension's own header, if it has one, and again in feature_test.hpp.
#pragma once

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif

#ifndef __SYCL_SINGLE_SOURCE__
#define __SYCL_SINGLE_SOURCE__ 1
#endif

// Libraries choose their code by these, so Spoke answers as an open-source DPC++ of that date does.
#ifndef __SYCL_COMPILER_VERSION
#define __SYCL_COMPILER_VERSION 20250801
#endif
#ifndef __SYCL_UNNAMED_LAMBDA__
#define __SYCL_UNNAMED_LAMBDA__ 1
#endif
#ifndef __LIBSYCL_MAJOR_VERSION
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
#endif

#define SYCL_FEATURE_SET_FULL 1
#define SYCL_KHR_SPLIT_HEADERS 1

#define SYCL_IMPLEMENTATION_SPOKE 1
#define SPOKE_VERSION_MAJOR 0
#define SPOKE_VERSION_MINOR 2
#define SPOKE_VERSION_PATCH 0
