#include <runtime/support/errors.hpp>
#include <runtime/support/process.hpp>
#include <sycl/context.hpp>
#include <sycl/detail/legacy_errors.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>

namespace sycl {
namespace detail {

struct exception_details {
  std::string message;
  std::optional<context> where;
  std::int64_t native_code = 0;
};

struct exception_access {
  static exception_details &details(const exception &error) noexcept { return *error.details_; }
};

namespace {

template <typename Error>
std::exception_ptr make_as(errc code, const std::string &message, std::int64_t native_code) {
  const Error error(code, message);
  exception_access::details(error).native_code = native_code;
  return std::make_exception_ptr(error);
}

struct error_kind {
  const char *text;
  std::exception_ptr (*make)(errc, const std::string &, std::int64_t);
};

/// By the value of errc.
constexpr error_kind error_kinds[] = {
    {"success", make_as<exception>},
    {"runtime error", make_as<legacy_errors::runtime_error>},
    {"kernel error", make_as<legacy_errors::kernel_error>},
    {"accessor error", make_as<legacy_errors::accessor_error>},
    {"invalid nd_range", make_as<legacy_errors::nd_range_error>},
    {"event error", make_as<legacy_errors::event_error>},
    {"invalid kernel argument", make_as<legacy_errors::invalid_parameter_error>},
    {"build failed", make_as<legacy_errors::compile_program_error>},
    {"invalid use", make_as<legacy_errors::invalid_object_error>},
    {"memory allocation failed", make_as<legacy_errors::memory_allocation_error>},
    {"platform error", make_as<legacy_errors::platform_error>},
    {"profiling error", make_as<legacy_errors::profiling_error>},
    {"feature not supported", make_as<legacy_errors::feature_not_supported>},
    {"kernel not supported", make_as<legacy_errors::feature_not_supported>},
    {"backend mismatch", make_as<legacy_errors::runtime_error>},
};
static_assert(std::size(error_kinds) == static_cast<std::size_t>(errc::backend_mismatch) + 1);

struct category final : std::error_category {
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int value) const override {
    const auto index = static_cast<std::size_t>(value);
    return index < std::size(error_kinds) ? error_kinds[index].text : "unknown error";
  }
};

} // namespace

std::exception_ptr make_error(errc code, const std::string &message, std::int64_t native_code) {
  return error_kinds[static_cast<std::size_t>(code)].make(code, message, native_code);
}

void throw_error(errc code, const std::string &message) {
  std::rethrow_exception(make_error(code, message));
}

void throw_error(errc code, const char *message) { throw_error(code, std::string(message)); }

errc errc_of(pi_status status) noexcept {
  switch (status) {
  case PI_ERROR_INVALID: return errc::invalid;
  case PI_ERROR_UNSUPPORTED: return errc::feature_not_supported;
  case PI_ERROR_OUT_OF_MEMORY: return errc::memory_allocation;
  case PI_ERROR_IMAGE_MISMATCH: return errc::kernel_not_supported;
  case PI_ERROR_BUILD: return errc::build;
  case PI_ERROR_LAUNCH_SHAPE: return errc::nd_range;
  case PI_ERROR_KERNEL_FAULT: return errc::kernel;
  default: return errc::runtime;
  }
}

std::exception_ptr make_error(const pi_error &error, const std::string &what_failed) {
  const std::string text = error.message ? error.message : "the plugin gave no reason";
  return make_error(errc_of(error.status), what_failed.empty() ? text : what_failed + ": " + text,
                    error.native_code);
}

void throw_error(const pi_error &error, const std::string &what_failed) {
  std::rethrow_exception(make_error(error, what_failed));
}

std::int64_t native_error_code(const exception &error) noexcept {
  return exception_access::details(error).native_code;
}

} // namespace detail

const std::error_category &sycl_category() noexcept { return detail::immortal<detail::category>(); }

exception::exception(std::error_code ec, const char *what_arg)
    : code_(ec), details_(std::make_shared<detail::exception_details>()) {
  details_->message = what_arg;
}
exception::exception(std::error_code ec) : exception(ec, ec.message()) {}
exception::exception(int ev, const std::error_category &ecat, const char *what_arg)
    : exception({ev, ecat}, what_arg) {}
exception::exception(int ev, const std::error_category &ecat)
    : exception(std::error_code(ev, ecat)) {}

exception::exception(const context &ctx, std::error_code ec, const char *what_arg)
    : exception(ec, what_arg) {
  details_->where = ctx;
}
exception::exception(const context &ctx, std::error_code ec) : exception(ctx, ec, ec.message()) {}
exception::exception(const context &ctx, int ev, const std::error_category &ecat,
                     const char *what_arg)
    : exception(ctx, {ev, ecat}, what_arg) {}
exception::exception(const context &ctx, int ev, const std::error_category &ecat)
    : exception(ctx, std::error_code(ev, ecat)) {}

exception::~exception() = default;

const char *exception::what() const noexcept { return details_->message.c_str(); }

bool exception::has_context() const noexcept { return details_->where.has_value(); }

context exception::get_context() const {
  if (!has_context()) detail::throw_error(errc::invalid, "the exception has no context");
  return *details_->where;
}

} // namespace sycl

/// See spoke/intrinsics.hpp. Many of its callers are noexcept, so it does not throw.
extern "C" [[noreturn]] SPOKE_VISIBLE void spoke_called_outside_kernel(const char *intrinsic) {
  std::fprintf(stderr,
               "Spoke: a function that only a kernel may call (%s) was called on the host\n",
               intrinsic);
  std::abort();
}
