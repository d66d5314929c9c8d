// The structures of DLPack 1.0, and its older one with no version. They have names of their own, so
// that no dlpack.h is needed and any may be included too.
#pragma once

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/half.hpp>

#include <complex>
#include <cstdint>
#include <type_traits>

namespace spoke::dlpack::abi {

enum device_type : std::int32_t { cpu = 1, cuda = 2, cuda_host = 3, cuda_managed = 13 };

struct device {
  std::int32_t type, id;
};

struct data_type {
  std::uint8_t code, bits;
  std::uint16_t lanes;

  friend bool operator==(data_type a, data_type b) noexcept {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
  }
};

/// The names of the codes, in their order.
inline constexpr const char *type_names[] = {"int",    "uint",    "float", "handle",
                                             "bfloat", "complex", "bool"};

template <typename T> constexpr data_type type_of() noexcept {
  constexpr bool is_brain = std::is_same_v<T, sycl::ext::oneapi::bfloat16>;
  constexpr bool is_real =
      std::is_same_v<T, sycl::half> || std::is_same_v<T, float> || std::is_same_v<T, double>;
  constexpr bool is_complex =
      std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;
  static_assert(std::is_integral_v<T> || is_brain || is_real || is_complex,
                "DLPack has no such type");
  constexpr std::uint8_t code = std::is_same_v<T, bool> ? 6
                                : is_complex            ? 5
                                : is_brain              ? 4
                                : is_real               ? 2
                                                        : std::is_unsigned_v<T>;
  return {code, 8 * sizeof(T), 1};
}

struct tensor {
  void *data;
  device where;
  std::int32_t dimensions;
  data_type type;
  std::int64_t *shape;
  std::int64_t *strides; ///< in elements; null for a compact one in row-major order
  std::uint64_t byte_offset;
};

// The capsule of one of these has its `name`, until a consumer takes over the call of `deleter`.

struct managed_tensor {
  static constexpr const char *name = "dltensor", *used_name = "used_dltensor";

  tensor contents;
  void *context;
  void (*deleter)(managed_tensor *);
};

struct versioned_tensor {
  static constexpr const char *name = "dltensor_versioned", *used_name = "used_dltensor_versioned";
  static constexpr std::uint64_t read_only = 1;

  std::uint32_t major, minor;
  void *context;
  void (*deleter)(versioned_tensor *);
  std::uint64_t flags;
  tensor contents;
};

} // namespace spoke::dlpack::abi
