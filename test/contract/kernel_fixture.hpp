// Loads and launches the kernels of kernels.cpp. A test that needs them to run has "kernel" in its
// suite's name, so that a fake driver can leave it out.
#pragma once

#include "contract/fixture.hpp"
#include "contract/kernels.hpp"

#include <spoke/image.hpp>
#include <spoke/object.hpp>

#include <algorithm>
#include <map>
#include <thread>

namespace test {

struct kernel_fixture : plugin_fixture {
  /// The kernel from each image that suits the device, the best first.
  std::vector<pi_kernel> forms_of(const std::string &name, std::size_t most = SIZE_MAX) {
    static const spoke_object &object =
        *load<spoke_object *(int)>("libcontract_kernels.so", "contract_object")(0);
    static const spoke::image::container contents = [] {
      std::string_view bytes(static_cast<const char *>(object.container), object.container_bytes);
      return spoke::image::decode(bytes);
    }();
    std::multimap<std::uint32_t, std::pair<pi_image, const spoke::image::entry *>, std::greater<>>
        ranked;
    for (const spoke::image::device_image &each : contents.images) {
      const pi_image image{each.format.c_str(), each.target.c_str(), each.code.c_str(),
                           each.code.size(), object.host_code};
      std::uint32_t rank = 0;
      if (pi.image_rank(device, &image, &rank) || rank == 0) continue;
      for (const spoke::image::entry &entry : each.entries)
        if (contents.kernels.at(entry.kernel).display_name.ends_with(name))
          ranked.emplace(rank, std::pair(image, &entry));
    }
    std::vector<pi_kernel> forms;
    for (const auto &[rank, found] : ranked)
      if (forms.size() < most) forms.push_back(create(found.first, *found.second));
    return forms;
  }
  pi_kernel kernel(const std::string &name) { return forms_of(name, 1).at(0); }

  template <typename Arguments>
  void launch(pi_queue on, pi_kernel which, const Arguments &arguments, std::uint64_t items = 1) {
    const pi_launch call{{{items, 1, 1}, {}, {}}, &arguments, 0, 0, 0, nullptr};
    OK(pi.queue_launch(on, which, &call));
  }

  /// Enough for `meet` to run for several seconds.
  unsigned patience() const { return info->type == PI_DEVICE_CPU ? UINT32_MAX : 5'000'000; }

  /// Runs `action` while a kernel on `busy` waits for it to return. False if the kernel gave up
  /// first, as it does when `action` waits for the kernel. The device needs host USM.
  bool returns_while_busy(pi_queue busy, const std::function<void()> &action) {
    if (!meeting_) {
      meeting_ = kernel("meet");
      flags_ = allocate<unsigned>(PI_MEMORY_HOST, 2);
    }
    const std::atomic_ref counter(flags_[0]);
    counter = 0;
    launch(busy, meeting_, contract_kernels::meet{flags_, flags_ + 1, 2, patience()});
    while (counter == 0) std::this_thread::yield();
    action();
    counter = 2;
    OK(pi.queue_finish(busy));
    return flags_[1] == 1;
  }

private:
  pi_kernel create(const pi_image &image, const spoke::image::entry &entry) {
    const spoke::image::kernel_facts &facts = entry.facts;
    std::vector<std::uint32_t> pointers;
    pointers.reserve(facts.fields.size());
    for (const spoke::image::field &each : facts.fields) pointers.push_back(each.offset);
    const pi_kernel_desc description{facts.symbol.c_str(),
                                     facts.symbol.c_str(),
                                     PI_KERNEL_RANGE,
                                     facts.dimensions,
                                     facts.argument_bytes,
                                     facts.argument_alignment,
                                     pointers.data(),
                                     static_cast<std::uint32_t>(pointers.size()),
                                     1,
                                     0,
                                     0,
                                     entry.variants.c_str(),
                                     nullptr};
    pi_module module = nullptr;
    pi_kernel made = nullptr;
    OK(pi.module_create(context, device, &image, &module));
    releases.emplace_back([=, this] { return pi.module_release(module); });
    OK(pi.kernel_create(module, &description, &made));
    releases.emplace_back([=, this] { return pi.kernel_release(made); });
    return made;
  }

  pi_kernel meeting_ = nullptr;
  unsigned *flags_ = nullptr;
};

} // namespace test
