// An image's memory is the driver's image. Its handle for kernels is the address of its pi_texels.
#include "opencl/objects.hpp"

#include <algorithm>
#include <bit>

namespace spoke::opencl {
namespace {

cl_image_format format_of(const pi_texels_desc &desc) {
  const bool has_four = desc.texel_bytes >= 4;
  const int doublings = std::countr_zero(desc.texel_bytes / (has_four ? 4 : 1));
  const int type = desc.channels == PI_CHANNELS_FLOAT    ? doublings == 1 ? CL_HALF_FLOAT : CL_FLOAT
                   : desc.channels == PI_CHANNELS_UNORM  ? CL_UNORM_INT8 + doublings
                   : desc.channels == PI_CHANNELS_SIGNED ? CL_SIGNED_INT8 + doublings
                                                         : CL_UNSIGNED_INT8 + doublings;
  return {static_cast<cl_channel_order>(has_four ? CL_RGBA : CL_R),
          static_cast<cl_channel_type>(type)};
}

std::unique_ptr<pi_texels_t> make_texels(pi_context_t &context, cl_context handle,
                                         const pi_texels_desc &desc) {
  constexpr cl_addressing_mode modes[] = {CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT,
                                          CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP};
  const cl_image_format format = format_of(desc);
  cl_image_desc shape{};
  shape.image_type = desc.dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = desc.size[0];
  shape.image_height = desc.size[1];
  shape.image_depth = desc.size[2];
  return std::make_unique<pi_texels_t>(
      &context, desc,
      SPOKE_CL_MAKE(clCreateImage, handle, CL_MEM_READ_WRITE, &format, &shape, nullptr),
      SPOKE_CL_MAKE(clCreateSampler, handle, desc.is_normalized, modes[desc.addressing],
                    desc.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
}

} // namespace

void describe_images(pi_device_t &device) {
  const auto word = [&](cl_device_info key) { return optional_value<cl_uint>(device.handle, key); };
  const auto size = [&](cl_device_info key) {
    return optional_value<std::size_t>(device.handle, key);
  };
  if (!word(CL_DEVICE_IMAGE_SUPPORT) || !lists(device.extensions, "cl_khr_3d_image_writes")) return;
  pi_device_info &info = device.info;
  info.features |= PI_FEATURE_IMAGES;
  for (const int axis : {0, 1}) info.max_image_2d[axis] = size(CL_DEVICE_IMAGE2D_MAX_WIDTH + axis);
  for (const int axis : {0, 1, 2})
    info.max_image_3d[axis] = size(CL_DEVICE_IMAGE3D_MAX_WIDTH + axis);
  info.max_read_images = word(CL_DEVICE_MAX_READ_IMAGE_ARGS);
  info.max_written_images = word(CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
  info.max_samplers = word(CL_DEVICE_MAX_SAMPLERS);
}

void texels_create(pi_context context, pi_device, const pi_texels_desc *desc, pi_texels *texels,
                   uint64_t *handle) {
  std::unique_ptr<pi_texels_t> made = make_texels(*context, context->handle(), *desc);
  const std::lock_guard lock(context->mutex);
  context->images.insert(made.get());
  *texels = made.release();
  *handle = reinterpret_cast<std::uint64_t>(*texels);
}

void texels_release(pi_texels texels) {
  const std::unique_ptr<pi_texels_t> ending(texels);
  const std::lock_guard lock(texels->context->mutex);
  texels->context->images.erase(texels);
}

const pi_texels_t &texels_for(pi_context_t &context, const void *handle, unsigned dimensions) {
  const cl_context native = context.handle();
  const std::lock_guard lock(context.mutex);
  if (const auto *named = static_cast<const pi_texels_t *>(handle);
      context.images.contains(handle) && (dimensions == 0 || named->desc.dimensions == dimensions))
    return *named;
  std::unique_ptr<pi_texels_t> &blank = context.blank_images[dimensions == 3];
  if (!blank)
    blank = make_texels(context, native,
                        {std::max(dimensions, 2U),
                         4,
                         {2, 2, 2},
                         0,
                         0,
                         PI_CHANNELS_BITS,
                         PI_ADDRESS_EDGE,
                         false,
                         false});
  return *blank;
}

void copy_texels(pi_queue_t &queue, const pi_copy &copy) {
  const bool is_upload = copy.to_kind == PI_MEMORY_TEXELS;
  const auto &[context, desc, image, sampler] =
      *static_cast<const pi_texels_t *>(is_upload ? copy.to : copy.from);
  constexpr std::size_t origin[3] = {};
  const std::size_t slice_pitch = desc.dimensions == 3 ? desc.slice_pitch : 0;
  queue.enqueue([&](cl_event *event) {
    if (is_upload)
      SPOKE_CL(clEnqueueWriteImage, queue.handle.get(), image.get(), CL_FALSE, origin, desc.size,
               desc.row_pitch, slice_pitch, copy.from, 0, nullptr, event);
    else
      SPOKE_CL(clEnqueueReadImage, queue.handle.get(), image.get(), CL_FALSE, origin, desc.size,
               desc.row_pitch, slice_pitch, copy.to, 0, nullptr, event);
  });
}

} // namespace spoke::opencl
