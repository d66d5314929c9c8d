// Where work-items may come to different barriers, PoCL runs a group's first item alone to learn
// which, and then starts its loop over axis 0 at 1. A group that is one item wide has no such loop,
// so its first item runs that code twice. Such a launch therefore gets a program of its own, from
// the kernel's source: one in which axis 0 has changed places with a longer axis, or, for a group
// of one item, one with no barriers.
#include "opencl/objects.hpp"

#include <algorithm>

namespace spoke::opencl {
namespace {

std::string with_axes_swapped(std::string_view source, std::size_t axis) {
  const std::string other = std::to_string(axis);
  std::string text =
      "#define SWAPPED(a) ((a) == 0 ? " + other + " : (a) == " + other + " ? 0 : (a))\n";
  for (const std::string query :
       {"get_global_id", "get_local_id", "get_local_size", "get_group_id", "get_num_groups"})
    text.append("#define ").append(query).append("(a) ").append(query).append("(SWAPPED(a))\n");
  text += "#define reqd_work_group_size(x, y, z) reqd_work_group_size";
  return text.append(axis == 1 ? "(y, x, z)\n" : "(z, y, x)\n").append(source);
}

/// The test keeps PoCL from adding barriers of its own, as in the compiler's whole_loops.cpp.
std::string without_barriers(std::string source) {
  source.insert(source.find('{', source.find("kernel void ")) + 1,
                " if (get_num_groups(0) == 0) return;");
  return "#undef barrier\n#define barrier(flags) mem_fence(flags)\n" + source;
}

} // namespace

void prepare_for_narrow_groups(pi_kernel_t &kernel, const pi_module_t &module,
                               const pi_kernel_desc &desc) {
  if (!module.device->is_pocl_cpu || module.device->lacks_addresses()) return;
  std::string_view source = module.source;
  if (desc.other_form && std::string_view(desc.other_form->format) == "opencl-c")
    source = {static_cast<const char *>(desc.other_form->data), desc.other_form->bytes};
  if (source.find(" barrier(") != std::string_view::npos)
    kernel.narrow.emplace(&module, desc.symbol, source);
}

cl_kernel handle_for_launch(pi_kernel_t &kernel, grid &shape) {
  if (!kernel.narrow || shape.local[0] != 1) return kernel.handle.get();
  auto &[module, symbol, source, handles] = *kernel.narrow;
  const std::size_t axis = shape.local[1] > 1 ? 1 : shape.local[2] > 1 ? 2 : 0;
  if (!handles[axis]) {
    const std::string text =
        axis == 0 ? without_barriers(std::string(source)) : with_axes_swapped(source, axis);
    const owned<cl_program> program = build_program(*module->context, *module->device, text, true);
    handles[axis] = create_kernel(program.get(), *module->device, symbol.c_str());
  }
  std::swap(shape.global[0], shape.global[axis]);
  std::swap(shape.local[0], shape.local[axis]);
  return handles[axis].get();
}

} // namespace spoke::opencl
