// The fake driver's arrays, which hold their texels densely.
#include "work.hpp"

#include <cstring>

struct CUarray_st {
  std::size_t row_bytes, rows;
  unsigned flags;
  std::vector<char> bytes;
};

namespace {

std::size_t bytes_of(int format) {
  if (format == CU_AD_FORMAT_HALF) return 2;
  return format == CU_AD_FORMAT_FLOAT
             ? 4
             : 1 << (format - (format < CU_AD_FORMAT_SIGNED_INT8 ? CU_AD_FORMAT_UNSIGNED_INT8
                                                                 : CU_AD_FORMAT_SIGNED_INT8));
}

char *row_of(const CUDA_MEMCPY3D::side &side, std::size_t row, std::size_t slice) {
  if (auto *array = static_cast<CUarray>(side.array))
    return &array->bytes.at((slice * array->rows + row) * array->row_bytes);
  return const_cast<char *>(static_cast<const char *>(side.host)) +
         (slice * side.height + row) * side.pitch;
}

} // namespace

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  const std::size_t row_bytes = shape->width * shape->channels * bytes_of(shape->format);
  IN_CONTEXT(*array = new CUarray_st{row_bytes, shape->height, shape->flags,
                                     std::vector<char>(row_bytes * shape->height *
                                                       std::max<std::size_t>(shape->depth, 1))});
}
CUresult cuArrayDestroy(CUarray array) { IN_CONTEXT(seen().busy.wait(), delete array); }

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *box, CUstream) {
  for (std::size_t slice = 0; slice < box->slices; ++slice)
    for (std::size_t row = 0; row < box->rows; ++row)
      std::memcpy(row_of(box->to, row, slice), row_of(box->from, row, slice), box->row_bytes);
  IN_CONTEXT(void());
}

CUresult cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *,
                           const CUDA_TEXTURE_DESC *, const CUDA_RESOURCE_VIEW_DESC *) {
  IN_CONTEXT(*object = 1);
}
CUresult cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource) {
  if (!(resource->array->flags & array_for_surfaces)) return CUDA_ERROR_INVALID_VALUE;
  IN_CONTEXT(*object = 2);
}
CUresult cuTexObjectDestroy(CUtexObject) { IN_CONTEXT(void()); }
CUresult cuSurfObjectDestroy(CUsurfObject) { IN_CONTEXT(void()); }
