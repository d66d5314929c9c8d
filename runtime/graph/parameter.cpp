#include <runtime/graph/parameter.hpp>

#include <runtime/support/boundary.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

using spoke::image::field;
using spoke::image::member;
using value_kind = parameter_value::kind;

bool is_accessor(const spoke::image::kernel_facts &facts, const member &captured) {
  return std::ranges::any_of(facts.fields, [&](const field &each) {
    return (each.what == field::kind::accessor || each.what == field::kind::local_accessor) &&
           each.offset >= captured.offset && each.offset < captured.offset + captured.bytes;
  });
}

void write_capture(operation::launch &launch, int index, const parameter::value &given) {
  // As in DPC++, whose kernels take an accessor as a pointer, two ranges and an offset.
  constexpr int indices_of_accessor = 4;
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  int next = 0;
  for (const member &captured : facts.members) {
    const bool holds_accessor = is_accessor(facts, captured);
    if (next == index && captured.bytes == given.bytes.size() &&
        holds_accessor == (given.what == value_kind::accessor)) {
      std::ranges::copy(given.bytes, launch.arguments.begin() + captured.offset);
      return;
    }
    next += holds_accessor ? indices_of_accessor : 1;
  }
  throw_error(errc::kernel_argument,
              facts.display_name + " has no argument " + std::to_string(index) +
                  " of the dynamic parameter's type. Its arguments are its captures in their "
                  "order, of which an accessor takes four numbers");
}

} // namespace

void parameter::set(const parameter_value &given) {
  require_known_size(given);
  const auto *first = static_cast<const std::byte *>(given.bytes);
  value_ref next =
      std::make_shared<value>(value{{first, first + given.size}, given.what, given.impl});
  const std::lock_guard lock(lock_);
  current_.swap(next); // the old one ends after the lock
}

parameter::value_ref parameter::get() const {
  const std::lock_guard lock(lock_);
  return current_;
}

void write_argument(operation::any &kernel, int index, const parameter::value &given) {
  if (auto *launch = std::get_if<operation::launch>(&kernel))
    return write_capture(*launch, index, given);
  operation::native_argument &argument =
      std::get<operation::native_launch>(kernel).arguments.at(index) = {.is_set = true};
  if (given.what == value_kind::value) {
    argument.value = given.bytes;
    argument.bytes = given.bytes.size();
    return;
  }
  argument.kind = PI_ARGUMENT_MEMORY;
  argument.accessor = given.accessor.get();
  if (given.what == value_kind::pointer)
    std::memcpy(static_cast<void *>(&argument.address), given.bytes.data(), sizeof(void *));
}

std::shared_ptr<parameter> make_parameter(const parameter_value &initial) {
  auto made = std::make_shared<parameter>();
  made->set(initial);
  return made;
}

void update_parameter(parameter &changed, const parameter_value &next) { changed.set(next); }

} // namespace sycl::detail
