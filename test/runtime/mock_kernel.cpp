#include "mock_kernel.hpp"

#include <spoke/image.hpp>

namespace test {
namespace {

using sycl::detail::accessor_slot;

struct window {
  accessor_slot slot;
  std::size_t rows = 0, columns = 0, pitch = 0;

  unsigned &at(std::size_t index) const {
    return static_cast<unsigned *>(slot.data)[index / columns * pitch + index % columns];
  }
};

struct arguments {
  window source, target;
  unsigned input = 0;
  bool overwrites = false;
  unsigned *usm = nullptr;
};

void run(const void *bytes) {
  const auto &given = *static_cast<const arguments *>(bytes);
  unsigned sum = given.input;
  for (std::size_t i = 0; i < given.source.rows * given.source.columns; ++i)
    sum += given.source.at(i);
  for (std::size_t i = 0; i < given.target.rows * given.target.columns; ++i)
    given.target.at(i) = mix(given.overwrites ? 0 : given.target.at(i), sum);
  if (given.usm) *given.usm = mix(*given.usm, sum);
}

spoke_kernel_ref &kernel() {
  static spoke_kernel_ref reference = [] {
    namespace image = spoke::image;
    image::kernel_facts facts;
    facts.name = facts.user_name = facts.display_name = facts.symbol = "mix";
    facts.object_bytes = facts.argument_bytes = sizeof(arguments);
    facts.fields = {{image::field::kind::accessor, offsetof(arguments, source)},
                    {image::field::kind::accessor, offsetof(arguments, target)}};
    static const std::string &bytes = *new std::string(
        image::encode({"mock", {facts}, {{"mock", "", {{0, "", "", facts}}, ""}}}));
    static const mock::kernel_function function = run;
    static spoke_object object{sizeof object, bytes.data(),
                               bytes.size(),  static_cast<const void *>(&function),
                               nullptr,       nullptr};
    spoke_add_object(&object);
    return spoke_kernel_ref{"mix", &object, nullptr};
  }();
  return reference;
}

template <typename Accessor> window window_of(const Accessor &accessor, const grid &whole) {
  return {sycl::detail::slot_of(accessor), accessor.get_range()[0], accessor.get_range()[1],
          whole.get_range()[1]};
}

} // namespace

void add_mixing_kernel(sycl::handler &group, grid &source, const box &read, grid &target,
                       const box &written, bool overwrites) {
  const sycl::accessor in(source, group, read.extent, read.offset, sycl::read_only);
  const sycl::accessor out(target, group, written.extent, written.offset, sycl::read_write,
                           overwrites ? sycl::property_list(sycl::no_init) : sycl::property_list());
  const arguments given{window_of(in, source), window_of(out, target), 0, overwrites};
  sycl::detail::set_kernel(group, kernel(), {}, &given, sizeof given);
}

sycl::event mix_usm(sycl::queue &queue, unsigned *target, unsigned input) {
  const arguments given{{}, {}, input, false, target};
  return queue.submit([&](sycl::handler &group) {
    sycl::detail::set_kernel(group, kernel(), {}, &given, sizeof given);
  });
}

std::vector<sycl::device> mock_devices() {
  return sycl::device::get_devices(sycl::info::device_type::gpu);
}

sycl::device host_device() {
  return sycl::device::get_devices(sycl::info::device_type::cpu).front();
}

} // namespace test
