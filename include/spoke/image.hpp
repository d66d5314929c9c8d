// The image format: an object file's device code, with the facts about its kernels.
//
// A container is a fixed header (magic, format version, sizes, checksum), a JSON manifest, and the
// images, each followed by a zero byte. It holds no addresses, so tools can read it from the file.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::image {

inline constexpr std::uint32_t format_version = 2;
/// What a container may ask of its runtime beyond the format. A fact that an earlier runtime can
/// safely ignore is just a new member; one that it must not ignore also gets a name here.
inline constexpr std::array<std::string_view, 0> known_features{};
inline constexpr std::string_view section_name = "spoke_images";
/// Containers start at, and are padded to, a multiple of this, so a linked section has no gaps.
inline constexpr std::size_t container_alignment = 16;

/// The values are those of pi_kernel_kind. A hierarchical kernel is an nd_range one.
enum class kernel_kind : std::uint8_t { single_task, range, nd_range };

/// A member of the function object that matters to the runtime. The layouts of all but `pointer`
/// are in sycl/detail/argument_slots.hpp.
struct field {
  enum class kind : std::uint8_t { pointer, accessor, local_accessor, scratch };
  kind what = kind::pointer;
  std::uint32_t offset = 0;
  bool reads = true, writes = true;
  /// When not 0, each item of a one-dimensional range kernel touches the element of this size that
  /// has its own index, and the kernel touches nothing else through the pointer.
  std::uint32_t item_bytes = 0;
};

/// A capture of the user's lambda, or a base or member of their class.
struct member {
  std::uint32_t offset = 0, bytes = 0;
};

/// A value that the runtime appends to the function object in the argument block.
struct hidden_field {
  enum class kind : std::uint8_t {
    print_buffer,            ///< a device address; see spoke/print_buffer.hpp
    device_global,           ///< the device address of the variable's `bytes`
    specialization_constant, ///< the value itself
    root_state,              ///< a device address; see __spoke_root_state
    dynamic_local_offset,    ///< 8 bytes; see __spoke_dynamic_local_offset
    architecture             ///< 8 bytes; see __spoke_architecture
  };
  kind what = kind::print_buffer;
  std::uint32_t offset = 0, bytes = 0;
  std::uint32_t variable = 0;  ///< index into spoke_object::variables
  std::uint32_t alignment = 1; ///< of the variable

  bool is_address() const {
    return what == kind::print_buffer || what == kind::device_global || what == kind::root_state;
  }
  bool has_variable() const {
    return what == kind::device_global || what == kind::specialization_constant;
  }
};

/// A kernel with either gets the size that one with no attribute has by default.
enum class size_name : std::uint8_t { none, automatic, primary };

/// What finds a kernel. It is the same in all of its images.
struct kernel_names {
  std::string name;         ///< the mangled name of the entry point's type
  std::string user_name;    ///< that of the type by which get_kernel_id knows it
  std::string display_name; ///< for people
  std::string symbol;       ///< an identifier that is valid in every image
  bool external = false;    ///< whether the name means the same in every object file
  /// "file:line" of the user's own function object, if a helper such as a forall wraps it.
  std::string wrapped_at;
};

/// What it takes to launch a kernel. Its images may differ in all of this.
struct kernel_facts : kernel_names {
  kernel_kind kind = kernel_kind::single_task;
  std::uint32_t dimensions = 1;

  /// The argument block is the function object, then the hidden fields.
  std::uint32_t object_bytes = 0, argument_bytes = 0, argument_alignment = 1;
  std::vector<field> fields;
  std::vector<hidden_field> hidden_fields;
  /// In the order by which a graph's dynamic parameters name them.
  std::vector<member> members;
  /// Whether it follows addresses other than those in `fields`, as one that walks a list does.
  bool reaches_other_memory = true;
  /// Whether it can write records of printf or of a stream. An assertion's record is neither.
  bool prints = false;
  /// Whether it can end a work-item by an assertion, a throw in a library, abort or a trap. Each of
  /// those raises print::header::failed_assertions, on every target. A kernel has the hidden field
  /// print_buffer exactly if it prints or can fail.
  bool can_fail = false;

  /// The start of local memory is the kernel's own; local accessors are laid out after it.
  std::uint32_t static_local_bytes = 0;
  std::uint32_t scratch_slot_bytes = 0; ///< see __spoke_group_scratch

  std::vector<std::uint32_t> aspects; ///< values of sycl::aspect, used or declared
  /// Axis 0 varies fastest; all 0 when the attribute is absent.
  std::array<std::uint32_t, 3> required_work_group_size{}, work_group_size_hint{};
  std::uint32_t required_sub_group_size = 0;
  size_name named_sub_group_size = size_name::none;
};

/// A kernel's place in one image.
struct entry {
  std::uint32_t kernel = 0; ///< index into container::kernels
  std::string variants;     ///< from the lowering to its plugin; the runtime only passes it on
  std::string error;        ///< when not empty, why the image lacks the kernel
  kernel_facts facts = {};
};

struct device_image {
  std::string format; ///< "ptx", "cubin", "spirv", "opencl-c" or "host"
  std::string target; ///< what the plugin needs to rank it, such as "sm_80"
  std::vector<entry> entries;
  std::string code; ///< empty for "host", whose code is linked into the object
};

struct container {
  std::string source; ///< the name of the source file, for messages
  /// The runtime reads only their names, and takes the rest from the entry that it chose. The
  /// compiler keeps here the facts of kernels that it has yet to make images of.
  std::vector<kernel_facts> kernels;
  std::vector<device_image> images;
  std::string fault = {};                 ///< when not empty, why its kernels cannot run anywhere
  std::vector<std::string> features = {}; ///< those of known_features that its runtime must have
};

/// A container is cut off, damaged, of another format, or needs an unknown feature.
struct format_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string encode(const container &contents);

/// Reads the container at the front of `bytes` and drops it from them. Throws format_error.
container decode(std::string_view &bytes);

} // namespace spoke::image
