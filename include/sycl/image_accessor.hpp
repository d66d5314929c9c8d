// Access to images. One for a kernel throws errc::feature_not_supported when it is made.
#pragma once

#include <sycl/detail/buffer_accessor.hpp>
#include <sycl/device.hpp>
#include <sycl/image.hpp>
#include <sycl/vec.hpp>

namespace sycl {
namespace detail {

constexpr target target_of(image_target place) {
  return place == image_target::device ? target::device : target::host_task;
}

template <typename DataT, int Dimensions, access_mode Mode, target Target>
class image_place : public accessor_properties {
  using color = std::remove_const_t<DataT>;

public:
  using value_type = accessed_type<DataT, Mode>;
  using reference = value_type &;
  using const_reference = const DataT &;

  std::size_t size() const noexcept { return layout_.size[0] * layout_.size[1] * layout_.size[2]; }

  friend bool operator==(const image_place &a, const image_place &b) noexcept {
    return a.slot_.impl == b.slot_.impl;
  }
  friend bool operator!=(const image_place &a, const image_place &b) noexcept { return !(a == b); }

  struct hash {
    std::size_t operator()(const image_place &place) const noexcept {
      return std::hash<void *>()(place.slot_.impl);
    }
  };

protected:
  template <typename Image>
  image_place(const image_base<Image, Dimensions> &image, handler *group,
              const property_list &properties)
      : accessor_properties(properties), layout_(image.layout_) {
    if (Target == target::device && !device_of(*group).has(aspect::image))
      throw_error(errc::feature_not_supported, "the queue's device has no aspect::image");
    const triple all{{1, 1, image.byte_size()}};
    slot_ = accessor_slot(
        impl_of(image)->access({sizeof(element_box), 1, all, all, {}}, Mode, Target, properties));
    if (group) require(*group, *slot_.impl);
  }

  template <bool Samples, typename CoordT> color load(const CoordT &coords) const noexcept {
    static_assert(Mode != access_mode::write, "this image accessor only writes");
    texel value{};
    at(coords, [&](const auto &place, void *memory) {
      value = Samples ? sample_texel(layout_, memory, place, Dimensions)
                      : read_texel(layout_, memory, place);
    });
    color result;
    for (int channel = 0; channel < 4; ++channel)
      result[channel] = static_cast<typename color::value_type>(value.channels[channel]);
    return result;
  }

  template <typename CoordT> void store(const CoordT &coords, const color &given) const {
    static_assert(Mode != access_mode::read, "this image accessor only reads");
    at(coords, [&](const auto &place, void *memory) {
      write_texel(layout_, memory, place,
                  {{double(given[0]), double(given[1]), double(given[2]), double(given[3])}});
    });
  }

private:
  template <typename CoordT, typename Action> void at(const CoordT &coords, Action action) const {
    if (__spoke_on_device())
      return __spoke_requires_aspect(static_cast<std::uint32_t>(aspect::image));
    double place[3] = {};
    if constexpr (Dimensions == 1)
      place[0] = coords;
    else
      for (int d = 0; d < Dimensions; ++d) place[d] = coords[d];
    action(place, host_address(*slot_.impl));
  }

  accessor_slot slot_;
  texel_layout layout_;
};

} // namespace detail

template <typename DataT, int Dimensions, image_target AccessTarget>
class sampled_image_accessor : public detail::image_place<DataT, Dimensions, access_mode::read,
                                                          detail::target_of(AccessTarget)> {
public:
  template <typename AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &imageRef,
                         handler &commandGroupHandlerRef, const property_list &propList = {})
      : sampled_image_accessor::image_place(imageRef, &commandGroupHandlerRef, propList) {}

  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->template load<true>(coords);
  }
};

template <typename DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::image_place<DataT, Dimensions, access_mode::read, target::host_buffer> {
public:
  template <typename AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &imageRef,
                              const property_list &propList = {})
      : host_sampled_image_accessor::image_place(imageRef, nullptr, propList) {}

  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->template load<true>(coords);
  }
};

template <typename DataT, int Dimensions, access_mode AccessMode, image_target AccessTarget>
class unsampled_image_accessor
    : public detail::image_place<DataT, Dimensions, AccessMode, detail::target_of(AccessTarget)> {
public:
  template <typename AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &imageRef,
                           handler &commandGroupHandlerRef, const property_list &propList = {})
      : unsampled_image_accessor::image_place(imageRef, &commandGroupHandlerRef, propList) {}

  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->template load<false>(coords);
  }
  template <typename CoordT> void write(const CoordT &coords, const DataT &color) const {
    this->store(coords, color);
  }
};

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_unsampled_image_accessor
    : public detail::image_place<DataT, Dimensions, AccessMode, target::host_buffer> {
public:
  template <typename AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &imageRef,
                                const property_list &propList = {})
      : host_unsampled_image_accessor::image_place(imageRef, nullptr, propList) {}

  template <typename CoordT> DataT read(const CoordT &coords) const noexcept {
    return this->template load<false>(coords);
  }
  template <typename CoordT> void write(const CoordT &coords, const DataT &color) const {
    this->store(coords, color);
  }
};

} // namespace sycl

template <typename T, int D, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, D, Target>>
    : sycl::sampled_image_accessor<T, D, Target>::hash {};
template <typename T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>>
    : sycl::host_sampled_image_accessor<T, D>::hash {};
template <typename T, int D, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, D, Mode, Target>>
    : sycl::unsampled_image_accessor<T, D, Mode, Target>::hash {};
template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, Mode>>
    : sycl::host_unsampled_image_accessor<T, D, Mode>::hash {};
