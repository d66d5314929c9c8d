// printf, with its arguments from a print record.
#pragma once

#include "field_value.hpp"

#include <span>
#include <string>
#include <string_view>

namespace spoke::print {

/// An argument is converted to the type that its conversion expects. A conversion that is unknown,
/// or has no argument, is copied as it stands.
std::string format_printf(std::string_view format, std::span<const field_value> arguments);

} // namespace spoke::print
