// What tests that use the SYCL API share.
#pragma once

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <algorithm>

#include <mutex>
#include <vector>

#define SKIP_WITHOUT(queue, name)                                                                  \
  if (!(queue).get_device().has(sycl::aspect::name))                                               \
  GTEST_SKIP() << "the device has no aspect::" #name

namespace test {

/// The code of the exception that `action` throws, or success.
template <typename Action> sycl::errc error_of(Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    return static_cast<sycl::errc>(error.code().value());
  }
  return sycl::errc::success;
}

/// Collects a queue's asynchronous errors.
struct error_log {
  sycl::async_handler handler() {
    return [this](const sycl::exception_list &errors) {
      const std::lock_guard lock(mutex);
      for (const std::exception_ptr &each : errors) {
        try {
          std::rethrow_exception(each);
        } catch (const sycl::exception &error) {
          codes.push_back(static_cast<sycl::errc>(error.code().value()));
          texts.emplace_back(error.what());
        } catch (const std::exception &error) {
          texts.emplace_back(error.what());
        }
      }
    };
  }

  std::mutex mutex;
  std::vector<sycl::errc> codes;
  std::vector<std::string> texts;
};

/// Device memory that starts as a copy of `values`.
template <typename T> struct device_array {
  device_array(sycl::queue owner, const std::vector<T> &values)
      : queue(std::move(owner)), size(values.size()), data(sycl::malloc_device<T>(size, queue)) {
    queue.copy(values.data(), data, size).wait();
  }
  device_array(const sycl::queue &owner, std::size_t count)
      : device_array(owner, std::vector<T>(count)) {}
  device_array(const device_array &) = delete;
  ~device_array() { sycl::free(data, queue); }

  std::vector<T> read() {
    std::vector<T> values(size);
    queue.wait_and_throw();
    queue.copy(data, values.data(), size).wait_and_throw();
    return values;
  }

  sycl::queue queue;
  std::size_t size;
  T *data;
};

template <typename Function> auto tabulate(std::size_t count, Function function) {
  std::vector<decltype(function(count))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = function(i);
  return values;
}

} // namespace test
