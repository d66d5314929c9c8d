// The plugin's own declarations of the Driver API are those of cuda.h.
#include "cuda/driver_types.hpp"

#include <gtest/gtest.h>

#include <cuda.h>

// cuda.h names the latest version of each of these, and the plugin asks for that of 12.0.
#undef cuMemPrefetchAsync
#undef cuMemAdvise
#undef cuEventElapsedTime
#include <cudaTypedefs.h>

namespace {

namespace ours = spoke::cuda;

#if CUDA_VERSION >= 13000
[[maybe_unused]] PFN_cuCtxCreate_v3020 cuCtxCreate_v2;
[[maybe_unused]] PFN_cuMemPrefetchAsync_v8000 cuMemPrefetchAsync;
[[maybe_unused]] PFN_cuMemAdvise_v8000 cuMemAdvise;
[[maybe_unused]] PFN_cuEventElapsedTime_v2000 cuEventElapsedTime;
#endif

TEST(cuda_declarations, have_the_toolkits_signatures_and_values) {
#define SPOKE_CUDA_FUNCTION(name, symbol, ...)                                                     \
  EXPECT_TRUE((std::is_same_v<std::decay_t<decltype(symbol)>, CUresult (*)(__VA_ARGS__)>))         \
      << #symbol;
#define SPOKE_CUDA_CONSTANT(name, value) EXPECT_EQ(int{name}, value);
#include "cuda/driver.def"
  EXPECT_EQ(ours::programmatic_port, CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC);
  EXPECT_EQ(ours::array_for_surfaces, CUDA_ARRAY3D_SURFACE_LDST);
  EXPECT_EQ(ours::read_as_integers, CU_TRSF_READ_AS_INTEGER);
  EXPECT_EQ(ours::normalized_coordinates, CU_TRSF_NORMALIZED_COORDINATES);
#if CUDA_VERSION >= 13000
  EXPECT_EQ(ours::jit_threads, CU_JIT_SPLIT_COMPILE);
#endif
}

#define EXPECT_SAME_PLACE(type, own, theirs)                                                       \
  EXPECT_EQ(offsetof(ours::type, own), offsetof(::type, theirs))

TEST(cuda_declarations, have_the_toolkits_layouts) {
  EXPECT_EQ(sizeof(ours::CUuuid), sizeof(CUuuid));
  EXPECT_EQ(sizeof(ours::CUDA_MEMCPY2D), sizeof(CUDA_MEMCPY2D));
  EXPECT_SAME_PLACE(CUDA_MEMCPY2D, from.memory_type, srcMemoryType);
  EXPECT_SAME_PLACE(CUDA_MEMCPY2D, from.host, srcHost);
  EXPECT_SAME_PLACE(CUDA_MEMCPY2D, from.device, srcDevice);
  EXPECT_SAME_PLACE(CUDA_MEMCPY2D, to.pitch, dstPitch);
  EXPECT_SAME_PLACE(CUDA_MEMCPY2D, row_bytes, WidthInBytes);
  EXPECT_EQ(sizeof(ours::CUlaunchAttribute), sizeof(CUlaunchAttribute));
  EXPECT_SAME_PLACE(CUlaunchAttribute, value, value);
  EXPECT_EQ(sizeof(ours::CUlaunchConfig), sizeof(CUlaunchConfig));
  EXPECT_SAME_PLACE(CUlaunchConfig, block, blockDimX);
  EXPECT_SAME_PLACE(CUlaunchConfig, stream, hStream);
  EXPECT_SAME_PLACE(CUlaunchConfig, attribute_count, numAttrs);
}

TEST(cuda_declarations, of_images_have_the_toolkits_layouts) {
  EXPECT_EQ(sizeof(ours::CUDA_ARRAY3D_DESCRIPTOR), sizeof(CUDA_ARRAY3D_DESCRIPTOR));
  EXPECT_SAME_PLACE(CUDA_ARRAY3D_DESCRIPTOR, format, Format);
  EXPECT_SAME_PLACE(CUDA_ARRAY3D_DESCRIPTOR, flags, Flags);
  EXPECT_EQ(sizeof(ours::CUDA_RESOURCE_DESC), sizeof(CUDA_RESOURCE_DESC));
  EXPECT_SAME_PLACE(CUDA_RESOURCE_DESC, array, res.array.hArray);
  EXPECT_SAME_PLACE(CUDA_RESOURCE_DESC, flags, flags);
  EXPECT_EQ(sizeof(ours::CUDA_TEXTURE_DESC), sizeof(CUDA_TEXTURE_DESC));
  EXPECT_SAME_PLACE(CUDA_TEXTURE_DESC, filter, filterMode);
  EXPECT_SAME_PLACE(CUDA_TEXTURE_DESC, flags, flags);
  EXPECT_SAME_PLACE(CUDA_TEXTURE_DESC, border, borderColor);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, to.array, dstArray);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, to.height, dstHeight);
}

TEST(cuda_declarations, of_graphs_have_the_toolkits_layouts) {
  EXPECT_EQ(sizeof(ours::CUDA_MEMCPY3D), sizeof(CUDA_MEMCPY3D));
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, from.memory_type, srcMemoryType);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, from.host, srcHost);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, from.device, srcDevice);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, from.pitch, srcPitch);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, to.device, dstDevice);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, to.pitch, dstPitch);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, row_bytes, WidthInBytes);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, rows, Height);
  EXPECT_SAME_PLACE(CUDA_MEMCPY3D, slices, Depth);
  EXPECT_EQ(sizeof(ours::CUDA_KERNEL_NODE_PARAMS), sizeof(CUDA_KERNEL_NODE_PARAMS));
  EXPECT_SAME_PLACE(CUDA_KERNEL_NODE_PARAMS, grid, gridDimX);
  EXPECT_SAME_PLACE(CUDA_KERNEL_NODE_PARAMS, block, blockDimX);
  EXPECT_SAME_PLACE(CUDA_KERNEL_NODE_PARAMS, shared_bytes, sharedMemBytes);
  EXPECT_SAME_PLACE(CUDA_KERNEL_NODE_PARAMS, parameters, kernelParams);
  EXPECT_EQ(sizeof(ours::CUDA_MEMSET_NODE_PARAMS), sizeof(CUDA_MEMSET_NODE_PARAMS));
  EXPECT_SAME_PLACE(CUDA_MEMSET_NODE_PARAMS, pitch, pitch);
  EXPECT_SAME_PLACE(CUDA_MEMSET_NODE_PARAMS, value, value);
  EXPECT_SAME_PLACE(CUDA_MEMSET_NODE_PARAMS, word_bytes, elementSize);
  EXPECT_SAME_PLACE(CUDA_MEMSET_NODE_PARAMS, words, width);
  EXPECT_SAME_PLACE(CUDA_MEMSET_NODE_PARAMS, rows, height);
  EXPECT_EQ(sizeof(ours::CUgraphEdgeData), sizeof(CUgraphEdgeData));
  EXPECT_SAME_PLACE(CUgraphEdgeData, from_port, from_port);
  EXPECT_SAME_PLACE(CUgraphEdgeData, type, type);
  EXPECT_EQ(sizeof(ours::CUgraphExecUpdateResultInfo), sizeof(CUgraphExecUpdateResultInfo));
  EXPECT_EQ(sizeof(ours::CUlaunchAttributeValue), sizeof(CUlaunchAttributeValue));
}

} // namespace
