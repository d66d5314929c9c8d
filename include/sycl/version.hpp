// The macros that name the language and the implementation. An extension's feature macro is in the
// extension's own header.
#pragma once

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif

#define SYCL_FEATURE_SET_FULL 1

#define SYCL_IMPLEMENTATION_SPOKE 1
#define SPOKE_VERSION_MAJOR 0
#define SPOKE_VERSION_MINOR 2
#define SPOKE_VERSION_PATCH 0
