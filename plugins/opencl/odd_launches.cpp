// The launches that get a program of their own, which is built from the kernel's source.
#include "opencl/objects.hpp"

#include <spoke/opencl_abi.hpp>

#include <algorithm>
#include <functional>

namespace spoke::opencl {
namespace {

/// Where work-items may come to different barriers, PoCL runs a group's first item alone to learn
/// which, and then starts its loop over axis 0 at 1. A group that is one item wide has no such
/// loop, so its first item runs that code twice. Axis 0 therefore changes places with a longer one.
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

/// The same for a group of one. The test keeps PoCL from adding barriers of its own, as in the
/// compiler's whole_loops.cpp.
std::string without_barriers(std::string source) {
  source.insert(source.find('{', source.find("kernel void ")) + 1,
                " if (get_num_groups(0) == 0) return;");
  return "#undef barrier\n#define barrier(flags) mem_fence(flags)\n" + source;
}

/// Intel's CPU runtime starts a new sub-group in each row, where libraries count on their following
/// the linear id. So the work-group becomes one row. The driver must not know the bounds of its ids
/// and sides, since the kernel makes from them the numbers that it hides from that driver's faulty
/// passes.
std::string as_one_row(std::string source, const grid &shape, std::uint32_t sub_group_size) {
  const std::string size = "SUB_GROUPS_OF(" + std::to_string(sub_group_size) + ") ";
  if (source.find(size) == std::string::npos) source.insert(source.find("kernel void "), size);
  std::string text =
      "#define ID_HIDING_FACTOR " + std::to_string(opencl_abi::hiding_factor) + "UL\n";
  for (const int axis : {0, 1, 2})
    text +=
        "#define SIDE" + std::to_string(axis) + " " + std::to_string(shape.local[axis]) + "UL\n";
  return text + R"(size_t id_in_group(uint axis) {
  const size_t id = get_local_id(0), zero = (id >> 31) * ID_HIDING_FACTOR;
  return axis == 0 ? id % SIDE0 + zero : axis == 1 ? id / SIDE0 % SIDE1 : id / (SIDE0 * SIDE1);
}
size_t side_of_group(uint axis) {
  return (axis == 0 ? SIDE0 : axis == 1 ? SIDE1 : SIDE2) + (get_local_size(0) >> 31);
}
#define get_local_id(a) id_in_group(a)
#define get_local_size(a) side_of_group(a)
#define get_global_id(a) (get_group_id(a) * get_local_size(a) + id_in_group(a))
#define reqd_work_group_size(x, y, z) reqd_work_group_size(x * y * z, 1, 1)
)" + source;
}

} // namespace

void prepare_for_odd_launches(pi_kernel_t &kernel, const pi_module_t &module,
                              const pi_kernel_desc &desc) {
  std::string_view source = module.is_source ? module.code : "";
  if (source.empty() && desc.other_form && std::string_view(desc.other_form->format) == "opencl-c")
    source = {static_cast<const char *>(desc.other_form->data), desc.other_form->bytes};
  const pi_device_t &device = *module.device;
  const bool needs_wide_groups = device.is_pocl_cpu && !device.lacks_addresses() &&
                                 source.find(" barrier(") != std::string_view::npos;
  const bool needs_whole_rows = device.is_intel_cpu && kernel.sub_group_size > 1;
  if (!needs_wide_groups && !needs_whole_rows && !kernel.needs_short_ids) return;
  if (source.empty())
    throw error(PI_ERROR_BUILD, "its SPIR-V comes without the source, which some launches need");
  kernel.others.emplace(&module, desc.symbol, source, needs_wide_groups, needs_whole_rows);
}

cl_kernel handle_for_launch(pi_kernel_t &kernel, const pi_geometry &geometry, grid &shape) {
  if (!kernel.others) return kernel.handle.get();
  pi_kernel_t::other_builds &others = *kernel.others;
  const auto build = [&](owned<cl_kernel> &handle, const auto &rewrite) {
    if (handle) return handle.get();
    const pi_module_t &module = *others.module;
    const owned<cl_program> program =
        build_program(*module.context, *module.device,
                      {rewrite(std::string(others.source)), true, kernel.sub_group_size > 1});
    handle = create_kernel(program.get(), *module.device, others.symbol.c_str());
    return handle.get();
  };

  if (others.needs_wide_groups && shape.local[0] == 1) {
    const std::size_t axis = shape.local[1] > 1 ? 1 : shape.local[2] > 1 ? 2 : 0;
    std::swap(shape.global[0], shape.global[axis]);
    std::swap(shape.local[0], shape.local[axis]);
    return build(others.widened[axis], [&](const std::string &source) {
      return axis == 0 ? without_barriers(source) : with_axes_swapped(source, axis);
    });
  }
  if (const std::size_t rows = shape.local[1] * shape.local[2];
      others.needs_whole_rows && rows > 1 && shape.local[0] % kernel.sub_group_size != 0) {
    const grid asked = shape;
    shape.global[0] *= rows, shape.local[0] *= rows;
    for (const int axis : {1, 2}) shape.global[axis] /= std::exchange(shape.local[axis], 1);
    return build(others.as_one_row[std::to_array(asked.local)], [&](const std::string &source) {
      return as_one_row(source, asked, kernel.sub_group_size);
    });
  }
  if (kernel.needs_short_ids &&
      std::max(std::ranges::max(shape.global), std::ranges::max(geometry.offset)) >
          opencl_abi::most_short_ids)
    return build(others.for_long_ids, std::identity());
  return kernel.handle.get();
}

} // namespace spoke::opencl
