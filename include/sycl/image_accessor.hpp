// Access to images. One for a kernel needs aspect::image.
#pragma once

#include <sycl/detail/texel_access.hpp>
#include <sycl/device.hpp>
#include <sycl/image.hpp>
#include <sycl/sampler.hpp>
#include <sycl/vec.hpp>

namespace sycl {
namespace detail {

constexpr target target_of(image_target place) {
  return place == image_target::device ? target::device : target::host_task;
}

/// The type in which the channels of a `Color` are computed.
template <typename Color, typename Element = typename Color::value_type>
using channel_t =
    std::conditional_t<!std::is_integral_v<Element>, float,
                       std::conditional_t<std::is_signed_v<Element>, std::int32_t, std::uint32_t>>;

/// The first `Count` of the coordinates; the next is `layer`.
template <typename T, int Count, typename CoordT>
texels::place<T> place_of(const CoordT &coords, T layer = 0) {
  if constexpr (Count == 1)
    return {T(coords), layer, 0};
  else if constexpr (Count == 2)
    return {T(coords[0]), T(coords[1]), layer};
  else
    return {T(coords[0]), T(coords[1]), T(coords[2])};
}

/// What all accessors of an image with that many dimensions hold.
template <int Dimensions> class image_place : public accessor_properties {
public:
  std::size_t size() const noexcept {
    return std::size_t(grid_.size[0]) * grid_.size[1] * grid_.size[2];
  }

protected:
  friend struct accessor_access;

  template <typename Image>
  image_place(const image_base<Image, Dimensions> &image, access_mode mode, target place,
              handler *group, const property_list &properties)
      : accessor_properties(properties), grid_(image.layout_->grid) {
    if (place == target::device && !device_of(*group).has(aspect::image))
      throw_error(errc::feature_not_supported, "the queue's device has no aspect::image");
    const triple all{{1, 1, image.byte_size()}};
    slot_ = accessor_slot(
        impl_of(image)->access({sizeof(element_box), 1, all, all, {}}, mode, place, properties));
    if (group) require(*group, *slot_.impl);
  }

  template <typename Image>
  static const texel_layout &layout_of(const image_base<Image, Dimensions> &image) {
    return *image.layout_;
  }

  std::size_t identity() const noexcept { return reinterpret_cast<std::size_t>(slot_.impl); }

  texels::view<Dimensions> view() const noexcept {
    if (!__spoke_on_device()) return {grid_, host_address(*slot_.impl)};
    __spoke_requires_aspect(static_cast<std::uint32_t>(aspect::image));
    return {grid_, slot_.data};
  }

  accessor_slot slot_;
  texel_grid grid_;
};

/// Its coordinates name the first `Named` dimensions. Any other is that of an array's layers.
template <typename DataT, int Dimensions, access_mode Mode, int Named = Dimensions>
class image_access : public image_place<Dimensions> {
public:
  using value_type = accessed_type<DataT, Mode>;
  using reference = value_type &;
  using const_reference = const DataT &;

  friend bool operator==(const image_access &a, const image_access &b) noexcept {
    return a.identity() == b.identity();
  }
  friend bool operator!=(const image_access &a, const image_access &b) noexcept {
    return !(a == b);
  }

protected:
  using color = std::remove_const_t<DataT>;
  using channel = channel_t<color>;
  static constexpr bool only_writes =
      Mode == access_mode::write || Mode == access_mode::discard_write;

  template <typename Image>
  image_access(const Image &image, target place, handler *group, const property_list &properties)
      : image_place<Dimensions>(image, Mode, place, group, properties) {}
  explicit image_access(const image_place<Dimensions> &other) : image_place<Dimensions>(other) {}

  static color to_color(const texels::color<channel> &value) {
    static_assert(!only_writes, "this image accessor only writes");
    using element = typename color::value_type;
    return {element(value.of[0]), element(value.of[1]), element(value.of[2]), element(value.of[3])};
  }

  template <typename CoordT> color load(const CoordT &coords, int layer = 0) const {
    return to_color(this->view().template read<channel>(place_of<int, Named>(coords, layer)));
  }

  template <typename CoordT>
  color sample(const CoordT &coords, const image_sampler &modes, int layer = 0) const {
    return to_color(
        this->view().template sample<channel, Named>(place_of<float, Named>(coords), modes, layer));
  }

  template <typename CoordT>
  void store(const CoordT &coords, const color &given, int layer = 0) const {
    static_assert(Mode != access_mode::read, "this image accessor only reads");
    this->view().write(place_of<int, Named>(coords, layer),
                       texels::color<channel>{{channel(given[0]), channel(given[1]),
                                               channel(given[2]), channel(given[3])}});
  }
};

template <typename DataT, int Dimensions>
class sampled_access : public image_access<DataT, Dimensions, access_mode::read> {
public:
  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    using channel = typename sampled_access::channel;
    if (!texels::are_in_units()) return this->sample(coords, sampler_);
    return this->to_color(
        this->view().template sample_by_units<channel>(place_of<float, Dimensions>(coords)));
  }

protected:
  template <typename, int> friend class sampled_access;

  template <typename Image>
  sampled_access(const Image &image, target place, handler *group, const property_list &properties)
      : sampled_access::image_access(image, place, group, properties),
        sampler_(this->layout_of(image).sampler) {
    if (place == target::device)
      check_sampled_type(this->layout_of(image),
                         texels::letter_of<typename sampled_access::channel>);
  }
  template <typename T>
  explicit sampled_access(const sampled_access<T, Dimensions> &other)
      : sampled_access::image_access(other), sampler_(other.sampler_) {}

private:
  image_sampler sampler_;
};

template <typename DataT, int Dimensions, access_mode Mode>
class unsampled_access : public image_access<DataT, Dimensions, Mode> {
public:
  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->load(coords);
  }
  template <typename CoordT> void write(const CoordT &coords, const DataT &color) const {
    this->store(coords, color);
  }

protected:
  using image_access<DataT, Dimensions, Mode>::image_access;
};

/// A read-only accessor converts to one that differs in `const` alone.
template <typename From, typename To, access_mode Mode = access_mode::read>
using if_same_color =
    std::enable_if_t<std::is_same_v<const From, const To> && Mode == access_mode::read, int>;

/// SYCL 1.2.1's accessor of an image, or of one layer of it.
template <typename DataT, int Dimensions, access_mode Mode, int Named = Dimensions>
class old_image_access : public image_access<DataT, Dimensions, Mode, Named> {
public:
  using value_type = DataT;
  using reference = DataT &;

  std::size_t get_count() const noexcept { return get_range().size(); }
  range<Named> get_range() const noexcept { return extent<Named>(); }

  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->load(coords, layer_);
  }
  template <typename CoordT> DataT read(const CoordT &coords, const sampler &smpl) const noexcept {
    return this->sample(coords,
                        {smpl.get_addressing_mode(), smpl.get_coordinate_normalization_mode(),
                         smpl.get_filtering_mode()},
                        layer_);
  }
  template <typename CoordT> void write(const CoordT &coords, const DataT &color) const {
    this->store(coords, color, layer_);
  }

protected:
  using image_access<DataT, Dimensions, Mode, Named>::image_access;

  template <int Count> range<Count> extent() const noexcept {
    range<Count> sizes;
    for (int d = 0; d < Count; ++d) sizes[d] = this->grid_.size[d];
    return sizes;
  }
  old_image_access layer(std::size_t index) const noexcept {
    old_image_access one = *this;
    one.layer_ = static_cast<int>(index);
    return one;
  }

private:
  int layer_ = 0;
};

} // namespace detail

template <typename DataT, int Dimensions, image_target AccessTarget>
class sampled_image_accessor : public detail::sampled_access<DataT, Dimensions> {
public:
  template <typename AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &imageRef,
                         handler &commandGroupHandlerRef, const property_list &propList = {})
      : sampled_image_accessor::sampled_access(imageRef, detail::target_of(AccessTarget),
                                               &commandGroupHandlerRef, propList) {}
  template <typename T, detail::if_same_color<T, DataT> = 0>
  sampled_image_accessor(const sampled_image_accessor<T, Dimensions, AccessTarget> &other)
      : sampled_image_accessor::sampled_access(other) {}
};

template <typename DataT, int Dimensions>
class host_sampled_image_accessor : public detail::sampled_access<DataT, Dimensions> {
public:
  template <typename AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &imageRef,
                              const property_list &propList = {})
      : host_sampled_image_accessor::sampled_access(imageRef, target::host_buffer, nullptr,
                                                    propList) {}
  template <typename T, detail::if_same_color<T, DataT> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<T, Dimensions> &other)
      : host_sampled_image_accessor::sampled_access(other) {}
};

template <typename DataT, int Dimensions, access_mode AccessMode, image_target AccessTarget>
class unsampled_image_accessor : public detail::unsampled_access<DataT, Dimensions, AccessMode> {
public:
  template <typename AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &imageRef,
                           handler &commandGroupHandlerRef, const property_list &propList = {})
      : unsampled_image_accessor::unsampled_access(imageRef, detail::target_of(AccessTarget),
                                                   &commandGroupHandlerRef, propList) {}
  template <typename T, detail::if_same_color<T, DataT, AccessMode> = 0>
  unsampled_image_accessor(
      const unsampled_image_accessor<T, Dimensions, AccessMode, AccessTarget> &other)
      : unsampled_image_accessor::unsampled_access(other) {}
};

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_unsampled_image_accessor
    : public detail::unsampled_access<DataT, Dimensions, AccessMode> {
public:
  template <typename AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &imageRef,
                                const property_list &propList = {})
      : host_unsampled_image_accessor::unsampled_access(imageRef, target::host_buffer, nullptr,
                                                        propList) {}
  template <typename T, detail::if_same_color<T, DataT, AccessMode> = 0>
  host_unsampled_image_accessor(
      const host_unsampled_image_accessor<T, Dimensions, AccessMode> &other)
      : host_unsampled_image_accessor::unsampled_access(other) {}
};

// SYCL 1.2.1's three targets.

template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::image, IsPlaceholder>
    : public detail::old_image_access<DataT, Dimensions, AccessMode> {
public:
  template <typename AllocatorT>
  accessor(image<Dimensions, AllocatorT> &imageRef, handler &commandGroupHandlerRef,
           const property_list &propList = {})
      : accessor::old_image_access(imageRef, target::device, &commandGroupHandlerRef, propList) {}
};

template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::host_image, IsPlaceholder>
    : public detail::old_image_access<DataT, Dimensions, AccessMode> {
public:
  template <typename AllocatorT>
  accessor(image<Dimensions, AllocatorT> &imageRef, const property_list &propList = {})
      : accessor::old_image_access(imageRef, target::host_buffer, nullptr, propList) {}
};

/// The image's last dimension counts the layers.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::image_array, IsPlaceholder>
    : public detail::old_image_access<DataT, Dimensions + 1, AccessMode, Dimensions> {
public:
  template <typename AllocatorT>
  accessor(image<Dimensions + 1, AllocatorT> &imageRef, handler &commandGroupHandlerRef,
           const property_list &propList = {})
      : accessor::old_image_access(imageRef, target::device, &commandGroupHandlerRef, propList) {}

  std::size_t get_count() const noexcept { return this->size(); }
  range<Dimensions + 1> get_range() const noexcept {
    return this->template extent<Dimensions + 1>();
  }
  auto operator[](std::size_t index) const noexcept { return this->layer(index); }
};

} // namespace sycl

template <typename T, int D, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, D, Target>>
    : sycl::detail::hash_accessor<sycl::sampled_image_accessor<T, D, Target>> {};
template <typename T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>>
    : sycl::detail::hash_accessor<sycl::host_sampled_image_accessor<T, D>> {};
template <typename T, int D, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, D, Mode, Target>>
    : sycl::detail::hash_accessor<sycl::unsampled_image_accessor<T, D, Mode, Target>> {};
template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, Mode>>
    : sycl::detail::hash_accessor<sycl::host_unsampled_image_accessor<T, D, Mode>> {};
