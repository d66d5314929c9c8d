// Images. No device of ours has aspect::image, so only the host and host tasks reach their texels.
#pragma once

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
      return {layout_.pitch[1]};
    else
      return {layout_.pitch[1], layout_.pitch[2]};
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
  template <typename, int, access_mode, target> friend class image_place;

  /// An empty `pitch` means dense rows and slices. `source` is the user's memory, or null.
  template <typename Pitch, typename Source, typename Allocator>
  image_base(image_format format, const image_sampler &sampler, const range<Dimensions> &extent,
             const Pitch &pitch, const std::shared_ptr<Source> &source, const Allocator &allocator,
             const property_list &properties)
      : range_(extent), layout_{sizeof layout_, format, sampler} {
    for (int d = 0; d < Dimensions; ++d) layout_.size[d] = extent[d];
    if constexpr (!std::is_null_pointer_v<Pitch>)
      for (int d = 1; d < Dimensions; ++d) layout_.pitch[d] = pitch[d - 1];
    buffer_setup setup = setup_with(allocator, complete_layout(layout_), 16);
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
  texel_layout layout_;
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
      : base(format, sampler, rangeRef, pitch, base::share(hostPointer), AllocatorT(), propList) { \
  }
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

template <int Dimensions = 1, typename AllocatorT = image_allocator>
class unsampled_image
    : public detail::image_base<unsampled_image<Dimensions, AllocatorT>, Dimensions> {
  using base = detail::image_base<unsampled_image, Dimensions>;

public:
#define SPOKE_CONSTRUCTORS(head, pitch_parameter, pitch, source_parameter, source)                 \
  SPOKE_OPEN head unsampled_image(                                                                 \
      SPOKE_OPEN source_parameter image_format format, const range<Dimensions> &rangeRef,          \
      SPOKE_OPEN pitch_parameter AllocatorT allocator, const property_list &propList = {})         \
      : base(format, {}, rangeRef, pitch, base::share(source), allocator, propList),               \
        allocator_(allocator) {}                                                                   \
  SPOKE_OPEN head unsampled_image(SPOKE_OPEN source_parameter image_format format,                 \
                                  const range<Dimensions> &rangeRef,                               \
                                  SPOKE_OPEN pitch_parameter const property_list &propList = {})   \
      : base(format, {}, rangeRef, pitch, base::share(source), AllocatorT(), propList) {}
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, (), static_cast<void *>(nullptr))
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, (void *hostPointer, ), hostPointer)
  SPOKE_IMAGE_PITCHES(SPOKE_CONSTRUCTORS, (std::shared_ptr<void> & hostPointer, ), hostPointer)
#undef SPOKE_CONSTRUCTORS

  AllocatorT get_allocator() const { return allocator_; }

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

  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination finalData = nullptr) {
    if constexpr (std::is_pointer_v<Destination>)
      this->impl_->set_final_data(static_cast<void *>(finalData));
    else
      detail::send_final_data<unsigned char>(*this->impl_, std::move(finalData));
  }
  void set_write_back(bool flag = true) { this->impl_->set_write_back(flag); }

private:
  AllocatorT allocator_;
};

#undef SPOKE_OPEN
#undef SPOKE_IMAGE_PITCHES

} // namespace sycl

template <int Dimensions, typename AllocatorT>
struct std::hash<sycl::sampled_image<Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::sampled_image<Dimensions, AllocatorT>> {};
template <int Dimensions, typename AllocatorT>
struct std::hash<sycl::unsampled_image<Dimensions, AllocatorT>>
    : sycl::detail::hash_by_impl<sycl::unsampled_image<Dimensions, AllocatorT>> {};
