// The properties of buffers, images and their accessors.
#pragma once

#include <sycl/context.hpp>
#include <sycl/property_list.hpp>

#ifdef __GLIBCXX__
#include <bits/std_mutex.h> // a tenth of the cost of <mutex>
#else
#include <mutex>
#endif

namespace sycl {

namespace property::buffer {

class use_host_ptr {};

class use_mutex {
public:
  use_mutex(std::mutex &mutexRef) noexcept : mutex_(&mutexRef) {}
  std::mutex *get_mutex_ptr() const noexcept { return mutex_; }

private:
  std::mutex *mutex_;
};

class context_bound {
public:
  context_bound(sycl::context boundContext) noexcept : context_(std::move(boundContext)) {}
  sycl::context get_context() const { return context_; }

private:
  sycl::context context_;
};

} // namespace property::buffer

// An image keeps its texels in a buffer, which is given the image's properties.
namespace property::image {
using buffer::context_bound;
using buffer::use_host_ptr;
using buffer::use_mutex;
} // namespace property::image

namespace property {
struct no_init {};
using noinit = no_init;
} // namespace property

inline constexpr property::no_init no_init;
inline constexpr property::no_init noinit; // its name in the provisional specification

template <> struct is_property<property::buffer::use_host_ptr> : std::true_type {};
template <> struct is_property<property::buffer::use_mutex> : std::true_type {};
template <> struct is_property<property::buffer::context_bound> : std::true_type {};
template <> struct is_property<property::no_init> : std::true_type {};

namespace detail {

// Empty bases of the classes that take these properties.
struct takes_buffer_properties {};
struct takes_no_init {};

} // namespace detail

template <typename Object>
struct is_property_of<property::buffer::use_host_ptr, Object>
    : std::is_base_of<detail::takes_buffer_properties, Object> {};
template <typename Object>
struct is_property_of<property::buffer::use_mutex, Object>
    : std::is_base_of<detail::takes_buffer_properties, Object> {};
template <typename Object>
struct is_property_of<property::buffer::context_bound, Object>
    : std::is_base_of<detail::takes_buffer_properties, Object> {};
template <typename Object>
struct is_property_of<property::no_init, Object> : std::is_base_of<detail::takes_no_init, Object> {
};

} // namespace sycl
