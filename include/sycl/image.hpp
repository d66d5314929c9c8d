// SYCL 2020's images, and that of SYCL 1.2.1.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/detail/texels.hpp>

namespace sycl {

enum class image_target { device, host_task };

template <typename DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor;
template <typename DataT, int Dimensions> class host_sampled_image_accessor;
template <typename DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor;
template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_unsampled_image_accessor;

namespace detail {

/// The texels are a buffer's bytes, which gives an image a buffer's ordering and write-back.
template <typename Image, int Dimensions>
class image_base : public shared_object<Image, buffer_window>, takes_buffer_properties {
public:
  range<Dimensions> get_range() const { return range_; }
  template <int D = Dimensions, std::enable_if_t<(D > 1), int> = 0> range<D - 1> get_pitch() const {
    if constexpr (D == 2)
      return {layout_->grid.row_pitch};
    else
      return {layout_->grid.row_pitch, layout_->grid.slice_pitch};
  }
  std::size_t byte_size() const noexcept { return this->impl_->bytes(); }
  std::size_t size() const noexcept { return range_.size(); }

  template <typename Property> bool has_property() const noexcept {
    return properties_of(*this->impl_->storage()).template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return properties_of(*this->impl_->storage()).template get_property<Property>();
  }

protected:
  template <int> friend class image_place;

  /// An empty `pitch` means dense rows and slices. `sampler` and `source`, which is the user's
  /// memory, may be null.
  template <typename Pitch, typename Source, typename Allocator>
  image_base(texel_format format, const image_sampler *sampler, const range<Dimensions> &extent,
             const Pitch &pitch, const std::shared_ptr<Source> &source, const Allocator &allocator,
             const property_list &properties)
      : range_(extent) {
    texel_layout layout{sizeof layout, Dimensions, format};
    for (int d = 0; d < Dimensions; ++d) layout.size[d] = extent[d];
    if constexpr (!std::is_null_pointer_v<Pitch>)
      for (int d = 1; d < Dimensions; ++d) layout.pitch[d - 1] = pitch[d - 1];
    layout.is_sampled = sampler != nullptr;
    if (sampler) layout.sampler = *sampler;
    buffer_setup setup = setup_with(allocator, complete_layout(layout), 16);
    setup.texels = layout_ = std::make_shared<texel_layout>(layout);
    setup.host_data = const_cast<void *>(source.get());
    setup.read_only = std::is_const_v<Source>;
    setup.host_data_writable = source && !setup.read_only;
    setup.host_data_owner = std::const_pointer_cast<void>(source);
    this->impl_ = buffer_window::create(std::move(setup), properties);
  }

  template <typename Source> static std::shared_ptr<Source> share(Source *memory) {
    return {std::shared_ptr<void>(), memory};
  }
  template <typename Source> static std::shared_ptr<Source> share(std::shared_ptr<Source> memory) {
    return memory;
  }

  range<Dimensions> range_;
  std::shared_ptr<const texel_layout> layout_;
};

/// An image that can be written.
template <typename Image, int Dimensions, typename AllocatorT>
class writable_image : public image_base<Image, Dimensions> {
public:
  AllocatorT get_allocator() const { return allocator_; }

  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination finalData = nullptr) {
    if constexpr (std::is_pointer_v<Destination>)
      this->impl_->set_final_data(static_cast<void *>(finalData));
    else
      detail::send_final_data<unsigned char>(*this->impl_, std::move(finalData));
  }
  void set_write_back(bool flag = true) { this->impl_->set_write_back(flag); }

protected:
  template <typename Pitch, typename Source>
  writable_image(texel_format format, const range<Dimensions> &extent, const Pitch &pitch,
                 const Source &source, const AllocatorT &allocator, const property_list &properties)
      : writable_image::image_base(format, nullptr, extent, pitch, writable_image::share(source),
                                   allocator, properties),
        allocator_(allocator) {}

private:
  AllocatorT allocator_;
};

} // namespace detail

// Expands X(head, parameters, pitch) without a pitch and with one.
#define SPOKE_IMAGE_PITCHES(X, ...)                                                                \
  X((template <int = 0>), (), nullptr, __VA_ARGS__)                                                \
  X((template <int D = Dimensions, std::enable_if_t<(D > 1), int> = 0>),                           \
    (const range<D - 1> &pitch, ), pitch, __VA_ARGS__)
#define SPOKE_OPEN(...) __VA_ARGS__

template <int Dimensions = 1, typename AllocatorT = image_allocator>
class sampled_image : public detail::image_base<sampled_image<Dimensions, AllocatorT>, Dimensions> {
  using base = detail::image_base<sampled_image, Dimensions>;

public:
#define SPOKE_CONSTRUCTOR(head, pitch_parameter, pitch, Source)                                    \
  SPOKE_OPEN head sampled_image(Source hostPointer, image_format format, image_sampler sampler,    \
                                const range<Dimensions> &rangeRef,                                 \
                                SPOKE_OPEN pitch_parameter const property_list &propList = {})     \
      : base(detail::texel_format_of(format), &sampler, rangeRef, pitch, base::share(hostPointer), \
             AllocatorT(), propList) {}
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTOR, const void *)
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTOR, std::shared_ptr<const void> &)
#undef SPOKE_CONSTRUCTOR

  template <typename DataT, image_target Targ = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Targ> get_access(handler &commandGroupHandler,
                                                             const property_list &propList = {}) {
    return {*this, commandGroupHandler, propList};
  }
  template <typename DataT>
  host_sampled_image_accessor<DataT, Dimensions>
  get_host_access(const property_list &propList = {}) {
    return {*this, propList};
  }
};

// The constructors of a writable_image, with an allocator and without.
#define SPOKE_CONSTRUCTORS(head, pitch_parameter, pitch, name, format_parameters, format,          \
                           source_parameter, source)                                               \
  SPOKE_OPEN head name(                                                                            \
      SPOKE_OPEN source_parameter SPOKE_OPEN format_parameters const range<Dimensions> &rangeRef,  \
      SPOKE_OPEN pitch_parameter AllocatorT allocator, const property_list &propList = {})         \
      : name::writable_image(format, rangeRef, pitch, source, allocator, propList) {}              \
  SPOKE_OPEN head name(                                                                            \
      SPOKE_OPEN source_parameter SPOKE_OPEN format_parameters const range<Dimensions> &rangeRef,  \
      SPOKE_OPEN pitch_parameter const property_list &propList = {})                               \
      : name::writable_image(format, rangeRef, pitch, source, AllocatorT(), propList) {}
#define SPOKE_IMAGE_SOURCES(...)                                                                   \
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, __VA_ARGS__, (), static_cast<void *>(nullptr))           \
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, __VA_ARGS__, (void *hostPointer, ), hostPointer)         \
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, __VA_ARGS__, (std::shared_ptr<void> & hostPointer, ),    \
                      hostPointer)

template <int Dimensions = 1, typename AllocatorT = image_allocator>
class unsampled_image : public detail::writable_image<unsampled_image<Dimensions, AllocatorT>,
                                                      Dimensions, AllocatorT> {
public:
  SPOKE_IMAGE_SOURCES(unsampled_image, (image_format format, ), detail::texel_format_of(format))

  template <typename DataT, access_mode Mode = detail::default_mode<DataT>,
            image_target Targ = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Targ>
  get_access(handler &commandGroupHandler, const property_list &propList = {}) {
    return {*this, commandGroupHandler, propList};
  }
  template <typename DataT, access_mode Mode = detail::default_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode>
  get_host_access(const property_list &propList = {}) {
    return {*this, propList};
  }
};

/// SYCL 1.2.1's image, which a kernel may write, read, or sample with any sampler.
template <int Dimensions = 1, typename AllocatorT = image_allocator>
class image : public detail::writable_image<image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
public:
  SPOKE_IMAGE_SOURCES(image, (image_channel_order order, image_channel_type type, ),
                      (detail::texel_format{order, type}))
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, image,
                      (image_channel_order order, image_channel_type type, ),
                      (detail::texel_format{order, type}), (const void *hostPointer, ), hostPointer)

  std::size_t get_size() const noexcept { return this->byte_size(); }
  std::size_t get_count() const noexcept { return this->size(); }

  template <typename DataT, access_mode Mode>
  accessor<DataT, Dimensions, Mode, target::image> get_access(handler &commandGroupHandler) {
    return {*this, commandGroupHandler};
  }
  template <typename DataT, access_mode Mode>
  accessor<DataT, Dimensions, Mode, target::host_image> get_access() {
    return {*this};
  }
};

#undef SPOKE_IMAGE_SOURCES
#undef SPOKE_CONSTRUCTORS
#undef SPOKE_OPEN
#undef SPOKE_IMAGE_PITCHES

} // namespace sycl

template <int Dimensions, typename AllocatorT>
struct std::hash<sycl::sampled_image<Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::sampled_image<Dimensions, AllocatorT>> {};
template <int Dimensions, typename AllocatorT>
struct std::hash<sycl::unsampled_image<Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::unsampled_image<Dimensions, AllocatorT>> {};
template <int Dimensions, typename AllocatorT>
struct std::hash<sycl::image<Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::image<Dimensions, AllocatorT>> {};
