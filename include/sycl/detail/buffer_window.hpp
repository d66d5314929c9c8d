// What one buffer object and its copies see of the bytes, with types and dimensions erased.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/buffer_core.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

/// Sizes or indices in three dimensions. The last varies fastest, as in SYCL.
struct triple {
  std::size_t of[3];
};

template <typename Index> triple padded(const Index &index, std::size_t unused) noexcept {
  triple result{{unused, unused, unused}};
  SPOKE_FOR_EACH_DIMENSION(Index::dimensions, result.of[3 - Index::dimensions + d] = index[d]);
  return result;
}

/// Part of an array of elements.
struct element_box {
  std::size_t own_size; ///< as the program's headers have it
  std::size_t element_bytes;
  triple whole, extent, offset;
};

template <int Dimensions>
element_box make_box(std::size_t element_bytes, const range<Dimensions> &whole,
                     const range<Dimensions> &extent, const id<Dimensions> &offset) noexcept {
  return {sizeof(element_box), element_bytes, padded(whole, 1), padded(extent, 1),
          padded(offset, 0)};
}

/// Throws errc::invalid when the product does not fit size_t.
SPOKE_API std::size_t checked_bytes(std::size_t element_bytes, const triple &extent);

class SPOKE_VISIBLE buffer_window {
public:
  SPOKE_API static std::shared_ptr<buffer_window> create(buffer_setup &&setup,
                                                         const property_list &properties);
  SPOKE_API static std::shared_ptr<buffer_window> over(std::shared_ptr<buffer_impl> storage,
                                                       std::size_t bytes);

  __attribute__((visibility("hidden"))) buffer_window(std::shared_ptr<buffer_impl> storage,
                                                      std::size_t base, std::size_t bytes,
                                                      bool is_sub_buffer) noexcept;
  buffer_window(const buffer_window &) = delete;
  buffer_window &operator=(const buffer_window &) = delete;
  __attribute__((visibility("hidden"))) ~buffer_window();

  SPOKE_API std::shared_ptr<buffer_window> sub_buffer(const element_box &box) const;
  SPOKE_API std::shared_ptr<buffer_window>
  reinterpret(std::size_t element_bytes, std::size_t alignment, const triple &extent) const;

  /// The caller owns one reference. A host accessor waits here for the data.
  SPOKE_API accessor_impl *access(const element_box &box, access_mode mode, target place,
                                  const property_list &properties) const;

  SPOKE_API void set_final_data(void *destination);
  SPOKE_API void set_final_data(final_data_writer writer);
  SPOKE_API void set_write_back(bool enabled);

  const std::shared_ptr<buffer_impl> &storage() const noexcept { return storage_; }
  std::size_t bytes() const noexcept { return bytes_; }
  bool is_sub_buffer() const noexcept { return is_sub_buffer_; }

private:
  std::shared_ptr<buffer_impl> storage_;
  std::size_t base_, bytes_;
  bool is_sub_buffer_;

  // A sub-buffer's own destination, which leaves its parent's alone.
  final_data_writer final_data_;
  bool write_back_ = true;
};

template <typename T> inline constexpr bool is_weak_ptr = false;
template <typename T> inline constexpr bool is_weak_ptr<std::weak_ptr<T>> = true;
template <typename T> inline constexpr bool is_shared_ptr = false;
template <typename T> inline constexpr bool is_shared_ptr<std::shared_ptr<T>> = true;

/// Sends the window's elements, of type T, to a pointer, a smart pointer or an output iterator.
template <typename T, typename Destination>
void send_final_data(buffer_window &window, [[maybe_unused]] Destination destination) {
  if constexpr (std::is_null_pointer_v<Destination> || std::is_same_v<Destination, T *> ||
                std::is_same_v<Destination, void *>) {
    window.set_final_data(static_cast<void *>(destination));
  } else if constexpr (is_shared_ptr<Destination>) {
    send_final_data<T>(window, typename Destination::weak_type(destination));
  } else if constexpr (is_weak_ptr<Destination>) {
    window.set_final_data([destination, bytes = window.bytes()](const void *contents) {
      if (const auto alive = destination.lock())
        __builtin_memmove(static_cast<void *>(alive.get()), contents, bytes);
    });
  } else {
    if constexpr (std::is_pointer_v<Destination>)
      if (!destination) return window.set_final_data(static_cast<void *>(nullptr));
    window.set_final_data([destination, count = window.bytes() / sizeof(T)](const void *contents) {
      Destination next = destination;
      for (std::size_t i = 0; i < count; ++i, ++next) *next = static_cast<const T *>(contents)[i];
    });
  }
}

} // namespace sycl::detail
