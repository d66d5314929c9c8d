// How the library makes the exceptions that it throws or hands to an async handler.
#pragma once

#include <spoke/pi.h>
#include <sycl/exception.hpp>

#include <exception>
#include <string>

namespace sycl::detail {

/// The dynamic type is the SYCL 1.2.1 class for `code`, so old catch clauses work too.
std::exception_ptr make_error(errc code, const std::string &message, std::int64_t native_code = 0);
[[noreturn]] void throw_error(errc code, const std::string &message);

errc errc_of(pi_status status) noexcept;

/// The message is `what_failed`, a colon and the plugin's text; or that text alone.
std::exception_ptr make_error(const pi_error &error, const std::string &what_failed = {});
[[noreturn]] void throw_error(const pi_error &error, const std::string &what_failed = {});

} // namespace sycl::detail
