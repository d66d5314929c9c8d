// A kernel's identity, and the kernel as it stands in an executable bundle.
#pragma once

#include <spoke/object.hpp>
#include <sycl/context.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/range.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl {

class kernel;

enum class bundle_state { input, object, executable };
template <bundle_state State> class kernel_bundle;

namespace detail {
struct kernel_id_impl;
struct kernel_impl;
} // namespace detail

class SPOKE_VISIBLE kernel_id : public detail::shared_object<kernel_id, detail::kernel_id_impl> {
public:
  kernel_id() = delete;

  SPOKE_API const char *get_name() const noexcept;

private:
  friend struct detail::object_access;
  explicit kernel_id(std::shared_ptr<detail::kernel_id_impl> impl) noexcept
      : shared_object(std::move(impl)) {}
};

namespace detail {
/// Throws errc::runtime if no part of the program defines the kernel.
SPOKE_API kernel_id kernel_id_of(spoke_kernel_ref &kernel);
SPOKE_API shared_list<kernel_id> list_kernel_ids();
SPOKE_API bool all_run_on(list_view<kernel_id> ids, const device &dev);
} // namespace detail

template <typename KernelName> kernel_id get_kernel_id() {
  return detail::kernel_id_of(detail::find_kernel<KernelName>());
}

SPOKE_RETURNS_CONTAINER inline std::vector<kernel_id> get_kernel_ids() {
  return detail::list_kernel_ids().to_vector();
}

inline bool is_compatible(const std::vector<kernel_id> &kernelIds, const device &dev) {
  return detail::all_run_on(kernelIds, dev);
}

template <typename KernelName> bool is_compatible(const device &dev) {
  return detail::all_run_on({get_kernel_id<KernelName>()}, dev);
}

namespace info::kernel {
SPOKE_DESCRIPTOR(num_args, std::uint32_t, const sycl::kernel &)
SPOKE_DESCRIPTOR(attributes, std::string, const sycl::kernel &)
SPOKE_DESCRIPTOR(function_name, std::string, const sycl::kernel &)
} // namespace info::kernel

namespace info::kernel_device_specific {
#define SPOKE_KERNEL_DESCRIPTOR(name, type)                                                        \
  SPOKE_DESCRIPTOR(name, type, const sycl::kernel &, const sycl::device &)
SPOKE_KERNEL_DESCRIPTOR(global_work_size, range<3>)
SPOKE_KERNEL_DESCRIPTOR(work_group_size, std::size_t)
SPOKE_KERNEL_DESCRIPTOR(compile_work_group_size, range<3>)
SPOKE_KERNEL_DESCRIPTOR(preferred_work_group_size_multiple, std::size_t)
SPOKE_KERNEL_DESCRIPTOR(private_mem_size, std::size_t)
SPOKE_KERNEL_DESCRIPTOR(max_num_sub_groups, std::uint32_t)
SPOKE_KERNEL_DESCRIPTOR(compile_num_sub_groups, std::uint32_t)
SPOKE_KERNEL_DESCRIPTOR(max_sub_group_size, std::uint32_t)
SPOKE_KERNEL_DESCRIPTOR(compile_sub_group_size, std::uint32_t)
#undef SPOKE_KERNEL_DESCRIPTOR
} // namespace info::kernel_device_specific

class SPOKE_VISIBLE kernel : public detail::shared_object<kernel, detail::kernel_impl> {
public:
  kernel() = delete;

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_API context get_context() const;
  SPOKE_API kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  template <typename Param> SPOKE_RETURNS_CONTAINER typename Param::return_type get_info() const {
    return detail::ask<Param>(*this);
  }
  template <typename Param>
  SPOKE_RETURNS_CONTAINER typename Param::return_type get_info(const device &dev) const {
    return detail::ask<Param>(*this, dev);
  }
  /// DPC++'s form from before SYCL 2020. The size of a work-group changes no sub-group's here.
  template <typename Param, int Dimensions = 3,
            std::enable_if_t<
                std::is_same_v<Param, info::kernel_device_specific::max_sub_group_size>, int> = 0>
  std::uint32_t get_info(const device &dev, const range<Dimensions> & /*workGroupSize*/) const {
    return detail::ask<Param>(*this, dev);
  }
  template <typename Param>
  SPOKE_RETURNS_CONTAINER typename Param::return_type get_backend_info() const {
    return detail::ask<Param>(*this);
  }
  /// The descriptors are in sycl/ext/oneapi/experimental/launch_queries.hpp.
  template <typename Param, typename... T>
  auto ext_oneapi_get_info(const T &...args) const -> decltype(Param::query(*this, args...)) {
    return Param::query(*this, args...);
  }

private:
  friend struct detail::object_access;
  explicit kernel(std::shared_ptr<detail::kernel_impl> impl) noexcept
      : shared_object(std::move(impl)) {}
};

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : sycl::detail::hash_by_impl<sycl::kernel_id> {};
template <> struct std::hash<sycl::kernel> : sycl::detail::hash_by_impl<sycl::kernel> {};
