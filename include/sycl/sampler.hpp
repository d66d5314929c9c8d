// SYCL 1.2.1's sampler, which a kernel captures beside the image that it reads.
#pragma once

#include <sycl/detail/texels.hpp>
#include <sycl/property_list.hpp>

#include <functional>

namespace sycl {

class sampler {
public:
  sampler(coordinate_normalization_mode normalizationMode, addressing_mode addressingMode,
          filtering_mode filteringMode, const property_list & = {})
      : modes_{addressingMode, normalizationMode, filteringMode} {}

  addressing_mode get_addressing_mode() const noexcept { return modes_.addressing; }
  filtering_mode get_filtering_mode() const noexcept { return modes_.filtering; }
  coordinate_normalization_mode get_coordinate_normalization_mode() const noexcept {
    return modes_.coordinate;
  }

  template <typename Property> bool has_property() const noexcept { return false; }
  template <typename Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

  friend bool operator==(const sampler &a, const sampler &b) noexcept {
    return a.identity_ == b.identity_;
  }
  friend bool operator!=(const sampler &a, const sampler &b) noexcept { return !(a == b); }

private:
  friend struct std::hash<sampler>;
  SPOKE_API static std::size_t next_identity() noexcept;

  image_sampler modes_;
  /// It has reference semantics, and nothing that could change.
  std::size_t identity_ = next_identity();
};

} // namespace sycl

template <> struct std::hash<sycl::sampler> {
  std::size_t operator()(const sycl::sampler &given) const noexcept { return given.identity_; }
};
