#include "mock_kernel.hpp"

#include <spoke/image.hpp>
#include <spoke/print_buffer.hpp>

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
  extras more;
  window source, target;
  unsigned input = 0;
  bool overwrites = false;
  unsigned *usm = nullptr;
};

struct argument_block {
  arguments given;
  spoke::print::header *report;
};

/// As print::append would in a kernel.
void print(spoke::print::header &report, const char *format, unsigned value) {
  using namespace spoke::print;
  const text_field text = to_field(format);
  const field number = to_field(value);
  const std::uint32_t bytes = sizeof(record) + stored_bytes(text) + stored_bytes(number);
  auto *added = reinterpret_cast<record *>(reinterpret_cast<char *>(&report + 1) + report.used);
  report.used += bytes;
  *added = {bytes, printf_channel, 0};
  put(put(reinterpret_cast<char *>(added + 1), text), number);
}

void run(const void *bytes) {
  const auto &given = *static_cast<const arguments *>(bytes);
  const auto report = [&] { return static_cast<const argument_block *>(bytes)->report; };
  if (given.more.runs) ++*given.more.runs;
  if (given.more.prints) print(*report(), given.more.prints, given.input);
  unsigned sum = given.input;
  for (std::size_t i = 0; i < given.source.rows * given.source.columns; ++i)
    sum += given.source.at(i);
  if (given.more.fails) {
    ++report()->failed_assertions;
    sum = ~sum; // its results are wrong
  }
  for (std::size_t i = 0; i < given.target.rows * given.target.columns; ++i)
    given.target.at(i) = mix(given.overwrites ? 0 : given.target.at(i), sum);
  if (given.usm) *given.usm = mix(*given.usm, sum);
}

spoke::image::kernel_facts facts_of(const char *name, bool can_fail, bool prints) {
  namespace image = spoke::image;
  image::kernel_facts facts;
  facts.name = facts.user_name = facts.display_name = facts.symbol = name;
  facts.object_bytes = facts.argument_bytes = sizeof(arguments);
  facts.fields = {{image::field::kind::accessor, offsetof(arguments, source)},
                  {image::field::kind::accessor, offsetof(arguments, target)},
                  {image::field::kind::pointer, offsetof(arguments, usm)}};
  facts.can_fail = can_fail;
  facts.prints = prints;
  if (can_fail || prints) {
    facts.argument_bytes = sizeof(argument_block);
    facts.hidden_fields = {
        {image::hidden_field::kind::print_buffer, offsetof(argument_block, report), 8}};
  }
  return facts;
}

spoke_kernel_ref &kernel_for(const extras &more) {
  static spoke_object *const object = [] {
    spoke::image::container contents{"mock",
                                     {facts_of("mix", false, false), facts_of("check", true, false),
                                      facts_of("print", true, true)},
                                     {{"mock", "", {}, ""}}};
    for (std::uint32_t index = 0; index < contents.kernels.size(); ++index)
      contents.images[0].entries.push_back({index, "", "", contents.kernels[index]});
    static const std::string &bytes = *new std::string(spoke::image::encode(contents));
    static const mock::kernel_function function = run;
    static spoke_object made{sizeof made,  bytes.data(),
                             bytes.size(), static_cast<const void *>(&function),
                             nullptr,      nullptr};
    spoke_add_object(&made);
    return &made;
  }();
  static spoke_kernel_ref kernels[] = {
      {"mix", object, nullptr}, {"check", object, nullptr}, {"print", object, nullptr}};
  return kernels[more.prints ? 2 : more.can_fail || more.fails];
}

template <typename Accessor> window window_of(const Accessor &accessor, const grid &whole) {
  return {sycl::detail::slot_of(accessor), accessor.get_range()[0], accessor.get_range()[1],
          whole.get_range()[1]};
}

} // namespace

void add_mixing_kernel(sycl::handler &group, grid &source, const box &read, grid &target,
                       const box &written, bool overwrites, const extras &more) {
  const sycl::accessor in(source, group, read.extent, read.offset, sycl::read_only);
  const sycl::accessor out(target, group, written.extent, written.offset, sycl::read_write,
                           overwrites ? sycl::property_list(sycl::no_init) : sycl::property_list());
  const arguments given{more, window_of(in, source), window_of(out, target), 0, overwrites};
  sycl::detail::set_kernel(group, kernel_for(more), {}, &given, sizeof given);
}

void add_usm_kernel(sycl::handler &group, unsigned *target, unsigned input, const extras &more) {
  const arguments given{more, {}, {}, input, false, target};
  sycl::detail::set_kernel(group, kernel_for(more), {}, &given, sizeof given);
}

sycl::event mix_usm(sycl::queue &queue, unsigned *target, unsigned input, const extras &more) {
  return queue.submit([&](sycl::handler &group) { add_usm_kernel(group, target, input, more); });
}

std::vector<sycl::device> mock_devices() {
  return sycl::device::get_devices(sycl::info::device_type::gpu);
}

sycl::device host_device() {
  return sycl::device::get_devices(sycl::info::device_type::cpu).front();
}

} // namespace test
