// How the plugin's parts fail. The entry points turn it into a pi_error.
#pragma once

#include <spoke/pi.h>

#include <stdexcept>
#include <string>

namespace spoke::host {

struct error : std::runtime_error {
  error(pi_status cause, const std::string &message) : runtime_error(message), status(cause) {}
  pi_status status;
};

} // namespace spoke::host
