// The environment's limits on which backends load and which devices a program sees.
#pragma once

#include <spoke/pi.h>
#include <sycl/backend.hpp>

#include <optional>
#include <string>
#include <vector>

namespace sycl::detail {

inline constexpr const char *backend_choices = "PI_CUDA, PI_OPENCL and PI_HOST";

/// The backend that a value of SYCL_BE names; none if it is empty. Throws errc::runtime.
std::optional<backend> parse_backend_choice(const std::string &value);

/// A value of ONEAPI_DEVICE_SELECTOR, such as "cuda:0,1;opencl:gpu" or "!*:cpu".
class device_filter {
public:
  /// Throws errc::runtime if the text means nothing. An empty one allows everything.
  explicit device_filter(const std::string &text = {});

  /// Whether any device of the backend could be allowed.
  bool allows(backend which) const;
  bool allows(backend which, pi_device_type type, unsigned index) const;

private:
  /// What is absent matches anything.
  struct term {
    bool excludes = false;
    std::optional<std::string> backend_name;
    std::optional<pi_device_type> type;
    std::optional<unsigned> index;

    bool covers(backend which) const;
  };

  std::vector<term> terms_;
};

} // namespace sycl::detail
