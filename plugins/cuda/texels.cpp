// An image's memory is a CUDA array. Kernels sample it as a texture, or use it as a surface.
#include "cuda/objects.hpp"

#include <algorithm>
#include <bit>

struct pi_texels_t {
  spoke::cuda::device_context &home;
  pi_texels_desc desc;
  spoke::cuda::CUarray array = nullptr;
  unsigned long long object = 0; ///< the texture or the surface

  void destroy() const {
    using namespace spoke::cuda;
    if (object)
      (desc.channels == PI_CHANNELS_BITS ? driver::destroy_surface : driver::destroy_texture)
          .unchecked(object);
    driver::destroy_array.unchecked(array);
  }
};

namespace spoke::cuda {
namespace {

CUDA_ARRAY3D_DESCRIPTOR describe_array(const pi_texels_desc &desc) {
  const unsigned channels = desc.texel_bytes < 4 ? 1 : 4;
  const int doublings = std::countr_zero(desc.texel_bytes / channels);
  const int format = desc.channels == PI_CHANNELS_FLOAT
                         ? doublings == 1 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT
                     : desc.channels == PI_CHANNELS_SIGNED ? CU_AD_FORMAT_SIGNED_INT8 + doublings
                                                           : CU_AD_FORMAT_UNSIGNED_INT8 + doublings;
  return {desc.size[0], desc.size[1], desc.dimensions == 3 ? desc.size[2] : 0,
          format,       channels,     desc.channels == PI_CHANNELS_BITS ? array_for_surfaces : 0};
}

CUDA_TEXTURE_DESC describe_texture(const pi_texels_desc &desc) {
  constexpr int modes[] = {CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_WRAP,
                           CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER};
  CUDA_TEXTURE_DESC texture{};
  std::ranges::fill(texture.addressing, modes[desc.addressing]);
  texture.filter = desc.is_linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  texture.flags = (desc.channels >= PI_CHANNELS_SIGNED ? read_as_integers : 0) |
                  (desc.is_normalized ? normalized_coordinates : 0);
  return texture;
}

} // namespace

void texels_create(pi_context context, pi_device device, const pi_texels_desc *desc,
                   pi_texels *texels, uint64_t *handle) {
  auto made = std::make_unique<pi_texels_t>(context->on(device), *desc);
  const context_guard current(made->home.handle());
  const CUDA_ARRAY3D_DESCRIPTOR shape = describe_array(*desc);
  if (driver::create_array.unchecked(&made->array, &shape) != CUDA_SUCCESS) {
    made->home.memory.make_room();
    driver::create_array(&made->array, &shape);
  }
  const CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY, made->array, {}, 0};
  const CUDA_TEXTURE_DESC sampling = describe_texture(*desc);
  try {
    if (desc->channels == PI_CHANNELS_BITS)
      driver::create_surface(&made->object, &resource);
    else
      driver::create_texture(&made->object, &resource, &sampling, nullptr);
  } catch (...) {
    driver::destroy_array.unchecked(made->array);
    throw;
  }
  *handle = made->object;
  *texels = made.release();
}

void texels_release(pi_texels texels) {
  const std::unique_ptr<pi_texels_t> ending(texels);
  texels->home.memory.give_back_later([copy = *texels] { copy.destroy(); },
                                      texels->desc.slice_pitch * texels->desc.size[2]);
}

void copy_texels(pi_queue_t &queue, const pi_copy &copy) {
  const bool is_upload = copy.to_kind == PI_MEMORY_TEXELS;
  const auto &texels = *static_cast<const pi_texels_t *>(is_upload ? copy.to : copy.from);
  const pi_texels_desc &desc = texels.desc;
  CUDA_MEMCPY3D box{{}, {}, desc.size[0] * desc.texel_bytes, desc.size[1], desc.size[2]};
  CUDA_MEMCPY3D::side &array = is_upload ? box.to : box.from, &host = is_upload ? box.from : box.to;
  array.memory_type = CU_MEMORYTYPE_ARRAY;
  array.array = texels.array;
  host.memory_type = CU_MEMORYTYPE_HOST;
  host.host = is_upload ? copy.from : copy.to;
  host.pitch = desc.row_pitch;
  host.height = desc.slice_pitch / desc.row_pitch;
  driver::copy_box(&box, queue.stream);
}

} // namespace spoke::cuda
