// The types of the CUDA Driver API, with the layouts that cuda.h gives them.
#pragma once

#include <cstddef>

struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;
struct CUstream_st;
struct CUevent_st;
struct CUgraph_st;
struct CUgraphNode_st;
struct CUgraphExec_st;
struct CUarray_st;
struct CUDA_RESOURCE_VIEW_DESC_st;

namespace spoke::cuda {

using CUresult = int;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = CUctx_st *;
using CUmodule = CUmod_st *;
using CUfunction = CUfunc_st *;
using CUstream = CUstream_st *;
using CUevent = CUevent_st *;
using CUgraph = CUgraph_st *;
using CUgraphNode = CUgraphNode_st *;
using CUgraphExec = CUgraphExec_st *;
using CUarray = CUarray_st *;
using CUtexObject = unsigned long long;
using CUsurfObject = unsigned long long;
using CUDA_RESOURCE_VIEW_DESC = CUDA_RESOURCE_VIEW_DESC_st;
using CUdevice_attribute = int;
using CUfunction_attribute = int;
using CUpointer_attribute = int;
using CUmem_advise = int;
using CUjit_option = int;
using CUstreamCaptureMode = int;
using CUstreamCaptureStatus = int;
using CUlaunchAttributeID = int;
using CUdevice_P2PAttribute = int;

struct CUuuid {
  unsigned char bytes[16];
};

struct CUDA_MEMCPY2D {
  struct side {
    std::size_t x, y;
    int memory_type;
    const void *host;
    CUdeviceptr device;
    void *array;
    std::size_t pitch;
  } from, to;
  std::size_t row_bytes, rows;
};

struct CUDA_MEMCPY3D {
  struct side {
    std::size_t x, y, z, level;
    int memory_type;
    const void *host;
    CUdeviceptr device;
    void *array, *reserved;
    std::size_t pitch, height;
  } from, to;
  std::size_t row_bytes, rows, slices;
};

struct CUDA_ARRAY3D_DESCRIPTOR {
  std::size_t width, height, depth;
  int format;
  unsigned channels, flags;
};

struct CUDA_RESOURCE_DESC {
  int type;
  CUarray array;
  int rest_of_union[30];
  unsigned flags;
};

struct CUDA_TEXTURE_DESC {
  int addressing[3], filter;
  unsigned flags, most_anisotropy;
  int mipmap_filter;
  float mipmap_levels[3], border[4];
  int reserved[12];
};

struct CUlaunchAttributeValue {
  alignas(8) int words[16];
};

struct CUlaunchAttribute {
  CUlaunchAttributeID id;
  CUlaunchAttributeValue value;
};

struct CUlaunchConfig {
  unsigned grid[3], block[3], shared_bytes;
  CUstream stream;
  CUlaunchAttribute *attributes;
  unsigned attribute_count;
};

struct CUDA_KERNEL_NODE_PARAMS {
  CUfunction function;
  unsigned grid[3], block[3], shared_bytes;
  void **parameters, **extra;
  void *library_kernel;
  CUcontext context;
};

struct CUDA_MEMSET_NODE_PARAMS {
  CUdeviceptr to;
  std::size_t pitch;
  unsigned value, word_bytes;
  std::size_t words, rows;
};

struct CUgraphEdgeData {
  unsigned char from_port, to_port, type, reserved[5];
};

/// cuda.h has these as macros, so they cannot stand in driver.def.
inline constexpr unsigned char programmatic_port = 1;
inline constexpr unsigned array_for_surfaces = 2, read_as_integers = 1, normalized_coordinates = 2;
/// Nor can this, which it has only since 13.0.
inline constexpr CUjit_option jit_threads = 34;

struct CUgraphExecUpdateResultInfo {
  int result;
  CUgraphNode node, from_node;
};

} // namespace spoke::cuda
