// Errors: their codes, the exception that carries them, and their asynchronous delivery.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/lists.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>

namespace sycl {

class context;

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

SPOKE_API const std::error_category &sycl_category() noexcept;

inline std::error_code make_error_code(errc e) noexcept {
  return {static_cast<int>(e), sycl_category()};
}

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {
namespace detail {
struct exception_details;
struct exception_access;
} // namespace detail

class SPOKE_API exception : public virtual std::exception {
public:
  exception(std::error_code ec, const std::string &what_arg) : exception(ec, what_arg.c_str()) {}
  exception(std::error_code ec, const char *what_arg);
  exception(std::error_code ec);
  exception(int ev, const std::error_category &ecat, const std::string &what_arg)
      : exception(ev, ecat, what_arg.c_str()) {}
  exception(int ev, const std::error_category &ecat, const char *what_arg);
  exception(int ev, const std::error_category &ecat);

  exception(const context &ctx, std::error_code ec, const std::string &what_arg)
      : exception(ctx, ec, what_arg.c_str()) {}
  exception(const context &ctx, std::error_code ec, const char *what_arg);
  exception(const context &ctx, std::error_code ec);
  exception(const context &ctx, int ev, const std::error_category &ecat,
            const std::string &what_arg)
      : exception(ctx, ev, ecat, what_arg.c_str()) {}
  exception(const context &ctx, int ev, const std::error_category &ecat, const char *what_arg);
  exception(const context &ctx, int ev, const std::error_category &ecat);

  exception(const exception &) noexcept = default;
  exception &operator=(const exception &) noexcept = default;
  ~exception() override;

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept { return code_.category(); }
  const char *what() const noexcept override;

  bool has_context() const noexcept;
  context get_context() const;

private:
  friend struct detail::exception_access;

  std::error_code code_;
  std::shared_ptr<detail::exception_details> details_;
};

/// Handlers take it without calling the library, so it has the tag in its own name.
class SPOKE_API exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const std::exception_ptr *;
  using const_iterator = iterator;

  exception_list() = default;
  explicit exception_list(const detail::shared_list<std::exception_ptr> &errors)
      : errors_(errors) {}

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

private:
  detail::shared_list<std::exception_ptr> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// Throws sycl::exception, at less cost in code and compile time than a throw in a header.
[[noreturn]] SPOKE_API void throw_error(errc code, const char *message);

/// The driver's own code for the error, or 0 if it did not come from a driver.
SPOKE_API std::int64_t native_error_code(const exception &error) noexcept;

} // namespace detail
} // namespace sycl
