// The object files that hold kernels, from their registration to their unloading.
//
// The registry's lock comes before an object's. Records are never freed, since compiled code and
// kernel ids point to them; those of an unloaded object only stop being found.
#pragma once

#include <runtime/kernel/device_kernel.hpp>
#include <runtime/kernel/image_choice.hpp>

#include <atomic>
#include <deque>
#include <forward_list>
#include <list>
#include <memory>
#include <unordered_set>

namespace sycl::detail {

struct kernel_id_impl;
struct registered_object;

/// One entry point of one object file.
class kernel_record {
public:
  kernel_record(registered_object &owner, std::size_t place, std::vector<image_candidate> images);

  /// The kernel if it is loaded there. Takes no lock.
  const device_kernel *find(const context_impl &context, const device_impl &device) const noexcept {
    for (const slot *each = slots_.load(std::memory_order_acquire); each; each = each->next)
      if (each->context.load(std::memory_order_acquire) == &context && each->device == &device)
        return each->kernel.get();
    return nullptr;
  }

  /// Throws as find_device_kernel does.
  const device_kernel &load(context_impl &context, device_impl &device);

  bool runs_on(const device_impl &device) const;
  /// The caller holds the object's lock, and has seen that it is not unloaded.
  image_choice choose(const device_impl &device) const;

  /// Those of the image that is loaded there, or else of the one that would be tried first. Null if
  /// the device can run none.
  const spoke::image::kernel_facts *facts_on(const context_impl &context,
                                             const device_impl &device) const;

  /// Releases it from one context, or with null from all. The caller holds the object's lock.
  void unload(const context_impl *context) noexcept;

  registered_object &object;
  const std::size_t index; ///< among the object's
  const spoke::image::kernel_names &names;
  bool is_read_ahead = false;                       ///< under the object's lock
  std::atomic<const kernel_id_impl *> id = nullptr; ///< set by application_kernels

private:
  /// Readers walk the slots without a lock, so one that is free is used again and never removed.
  struct slot {
    std::atomic<const context_impl *> context = nullptr;
    const device_impl *device = nullptr;
    std::unique_ptr<device_kernel> kernel;
    slot *next = nullptr;
  };

  const spoke::image::kernel_facts *facts_of_best_image(const device_impl &device) const;

  std::unique_ptr<device_kernel> create(const image_candidate &form, const image_candidate *next,
                                        context_impl &context, device_impl &device);

  std::vector<image_candidate> images_;
  std::forward_list<slot> storage_;
  std::atomic<slot *> slots_ = nullptr;
};

struct registered_object {
  explicit registered_object(const spoke_object &registered) : source(registered) {}

  const spoke_object source;
  std::atomic<bool> unloaded = false;

  // Decoded on first use, under the registry's lock.
  bool decoded = false, has_ids = false;
  std::string damage; ///< why it could not be decoded
  spoke::image::container contents;
  std::deque<kernel_record> records;
  std::unordered_set<const void *> variables; ///< those that its kernels name

  struct module {
    const context_impl *context;
    const device_impl *device;
    const spoke::image::device_image *image;
    owned<pi_module> handle;
  };
  ranked_mutex<lock_rank::object> mutex; ///< for the modules, the records' slots and unloading
  std::list<module> modules;
};

/// The entry point that compiled code names. Throws errc::runtime if the program lacks it.
kernel_record &resolve(spoke_kernel_ref &kernel);

/// Whether the device can run any kernel of the program, or the program has none.
bool program_runs_on(const device_impl &device);

/// Whether any kernel of the program names the device_global.
bool is_used_by_kernel(const void *variable);

/// Every kernel of the program, in the order of registration.
std::vector<std::shared_ptr<kernel_id_impl>> application_kernels();

/// The id's entry points in the objects that are still loaded.
std::vector<kernel_record *> records_of(const kernel_id_impl &id);

/// Releases the modules and kernels of a context that is being destroyed.
void unload_kernels(const context_impl &context) noexcept;

} // namespace sycl::detail
