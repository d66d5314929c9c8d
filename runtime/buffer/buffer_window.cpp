// Checks the shapes that buffers and accessors are given, and turns them into bytes.
#include <runtime/buffer/buffer_calls.hpp>
#include <runtime/support/boundary.hpp>
#include <sycl/accessor_tags.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/detail/buffer_window.hpp>
#include <sycl/exception.hpp>

#include <cstdio>
#include <cstring>
#include <string>

namespace sycl::detail {
namespace {

void require_inside(const element_box &box, const char *what) {
  require_known_size(box);
  for (int d = 0; d < 3; ++d) {
    const std::size_t whole = box.whole.of[d], extent = box.extent.of[d], offset = box.offset.of[d];
    if (extent > whole || offset > whole - extent)
      throw exception(errc::invalid, std::string(what) + " of " + std::to_string(extent) +
                                         " elements at offset " + std::to_string(offset) +
                                         " does not fit a buffer dimension of " +
                                         std::to_string(whole));
  }
}

bool is_contiguous(const element_box &box) {
  bool spans_several = false;
  for (int d = 0; d < 3; ++d) {
    if (spans_several && box.extent.of[d] != box.whole.of[d]) return false;
    spans_several = spans_several || box.extent.of[d] > 1;
  }
  return true;
}

byte_region region_of(const element_box &box) {
  byte_region region;
  region.row_pitch = box.whole.of[2] * box.element_bytes;
  region.slice_pitch = box.whole.of[1] * region.row_pitch;
  region.first = box.offset.of[0] * region.slice_pitch + box.offset.of[1] * region.row_pitch +
                 box.offset.of[2] * box.element_bytes;
  region.slices = box.extent.of[0];
  region.rows = box.extent.of[1];
  region.row_bytes = box.extent.of[2] * box.element_bytes;
  return region;
}

} // namespace

std::size_t checked_bytes(std::size_t element_bytes, const triple &extent) {
  if (!extent.of[0] || !extent.of[1] || !extent.of[2]) return 0;
  std::size_t bytes = element_bytes;
  for (const std::size_t count : extent.of)
    if (__builtin_mul_overflow(bytes, count, &bytes) || bytes > largest_size)
      throw exception(errc::invalid,
                      "the range has more bytes than any memory; was a size negative?");
  return bytes;
}

buffer_window::buffer_window(std::shared_ptr<buffer_impl> storage, std::size_t base,
                             std::size_t bytes, bool is_sub_buffer) noexcept
    : storage_(std::move(storage)), base_(base), bytes_(bytes), is_sub_buffer_(is_sub_buffer) {}

buffer_window::~buffer_window() {
  if (!final_data_ || !write_back_ || bytes_ == 0) return;
  try {
    const triple all{{1, 1, bytes_}};
    const accessor_slot reader(
        access({sizeof(element_box), 1, all, all, {}}, access_mode::read, target::host_buffer, {}));
    final_data_(host_address(*reader.impl));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "spoke: a sub-buffer's final data was not written: %s\n", error.what());
  }
}

std::shared_ptr<buffer_window> buffer_window::create(buffer_setup &&setup,
                                                     const property_list &properties) {
  require_known_size(setup);
  const std::size_t bytes = setup.bytes;
  return over(make_buffer_impl(std::move(setup), properties), bytes);
}

std::shared_ptr<buffer_window> buffer_window::over(std::shared_ptr<buffer_impl> storage,
                                                   std::size_t bytes) {
  return std::make_shared<buffer_window>(std::move(storage), 0, bytes, false);
}

std::shared_ptr<buffer_window> buffer_window::sub_buffer(const element_box &box) const {
  if (is_sub_buffer_) throw exception(errc::invalid, "a sub-buffer cannot have sub-buffers");
  require_inside(box, "a sub-buffer");
  const std::size_t bytes = checked_bytes(box.element_bytes, box.extent);
  if (bytes != 0 && !is_contiguous(box))
    throw exception(errc::invalid, "a sub-buffer must be one contiguous part of its buffer; "
                                   "a ranged accessor can cover any box");
  return std::make_shared<buffer_window>(storage_, region_of(box).first, bytes, true);
}

std::shared_ptr<buffer_window> buffer_window::reinterpret(std::size_t element_bytes,
                                                          std::size_t alignment,
                                                          const triple &extent) const {
  const std::size_t bytes = checked_bytes(element_bytes, extent);
  if (bytes != bytes_)
    throw exception(errc::invalid, "a buffer of " + std::to_string(bytes_) +
                                       " bytes cannot be reinterpreted as one of " +
                                       std::to_string(bytes));
  raise_alignment(*storage_, alignment);
  return std::make_shared<buffer_window>(storage_, base_, bytes_, is_sub_buffer_);
}

accessor_impl *buffer_window::access(const element_box &box, access_mode mode, target place,
                                     const property_list &properties) const {
  require_inside(box, "an accessor");
  access_setup setup;
  setup.region = region_of(box);
  setup.region.first += base_;
  setup.whole = {base_, base_ + bytes_};
  setup.writes = mode != access_mode::read;
  setup.discards = mode != without_discard(mode) || properties.has_property<property::no_init>();
  setup.for_host_task = place == target::host_task;
  if (setup.discards && !setup.writes)
    throw exception(errc::invalid, "a read-only accessor cannot have the no_init property");
  return place == target::host_buffer ? make_host_accessor_impl(storage_, setup)
                                      : make_accessor_impl(storage_, setup);
}

void buffer_window::set_final_data(void *destination) {
  if (!is_sub_buffer_) return detail::set_final_data(*storage_, destination);
  final_data_ = nullptr;
  if (destination)
    final_data_ = [destination, bytes = bytes_](const void *contents) {
      std::memmove(destination, contents, bytes);
    };
}

void buffer_window::set_final_data(final_data_writer writer) {
  if (is_sub_buffer_)
    final_data_ = std::move(writer);
  else
    detail::set_final_data(*storage_, std::move(writer));
}

void buffer_window::set_write_back(bool enabled) {
  if (is_sub_buffer_)
    write_back_ = enabled;
  else
    detail::set_write_back(*storage_, enabled);
}

} // namespace sycl::detail
