// Images, and the kernel that each holds.
#include "opencl/objects.hpp"

#include <spoke/opencl_abi.hpp>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace spoke::opencl {
namespace {

pi_kernel_t::parameter parse_parameter(const std::string &word) {
  using parameter = pi_kernel_t::parameter;
  const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
  const std::string_view names[] = {
      "w",      "block",      "size",          "offset",      "local",          "scratch", "rounds",
      "tables", "read-plane", "written-plane", "read-volume", "written-volume", "sampler"};
  const auto *found = std::ranges::find(names, word.substr(0, digits));
  if (found == std::end(names))
    throw error(PI_ERROR_IMAGE_MISMATCH,
                "the kernel has a parameter '" + word + "' that needs a later Spoke");
  return {static_cast<decltype(parameter::kind)>(found - names),
          static_cast<std::uint32_t>(std::strtoul(word.c_str() + digits, nullptr, 10))};
}

owned<cl_mem> make_tables(pi_context_t &context, std::string_view digits) {
  std::vector<std::uint8_t> bytes(digits.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); ++at)
    std::from_chars(&digits[2 * at], &digits[2 * at] + 2, bytes[at], 16);
  return SPOKE_CL_MAKE(clCreateBuffer, context.handle(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       bytes.size(), bytes.data());
}

/// False if the word is a fact, and no parameter.
bool add_parameter(entry_point &entry, const std::string &word) {
  if (word.starts_with(divisor::prefix)) {
    entry.parameters.push_back(
        {entry_point::parameter::reciprocal, static_cast<std::uint32_t>(entry.divisors.size())});
    entry.divisors.push_back(divisor::from_word(word));
    return true;
  }
  if (word.starts_with("table-bytes=") || word.starts_with("private-bytes=") ||
      word == "short-ids" || word == "sub-groups")
    return false;
  entry.parameters.push_back(parse_parameter(word));
  return true;
}

void read_variants(std::istream &words, pi_kernel_t &kernel) {
  for (std::string name; words >> name;) {
    variant &added = kernel.variants.emplace_back();
    added.name = name;
    for (std::string word; words >> word && word != "|";)
      if (!added.needs.add(word)) add_parameter(added, word);
  }
}

void read_words(const char *text, const pi_module_t &module, pi_kernel_t &kernel) {
  std::istringstream words(text);
  for (std::string word; words >> word && word != "|";) {
    if (add_parameter(kernel, word)) continue;
    const std::string value = word.substr(word.find('=') + 1);
    if (word.starts_with("table-bytes=")) kernel.tables = make_tables(*module.context, value);
    if (word.starts_with("private-bytes=")) kernel.private_bytes = std::stoull(value);
    kernel.needs_short_ids |= word == "short-ids";
  }
  if (takes_variants(*module.device)) read_variants(words, kernel);
  // The driver also keeps there each work-item's values that outlive a barrier.
  constexpr std::size_t scalar_bytes = 256;
  if (const std::size_t room = module.device->group_stack_bytes)
    kernel.most_items_on_stack = room / (kernel.private_bytes + scalar_bytes);
}

void check_forced_format(const pi_image &image) {
  if (const std::string_view forced = forced_format();
      !forced.empty() && forced != image.format && !lists(image.target, opencl_abi::images))
    throw error(PI_ERROR_IMAGE_MISMATCH,
                "SPOKE_OPENCL_IMAGE rules out its " + std::string(image.format) + " form");
}

kernel_code code_for(const pi_device_t &device, std::string_view text, bool is_source,
                     const char *words) {
  return {text, is_source, lists(words, "sub-groups"), takes_variants(device) && lists(words, "|")};
}

std::size_t sub_group_size_of(const entry_point &kernel, const pi_device_t &device) {
  std::size_t size = 32;
  if (const std::size_t group[3] = {std::min<std::size_t>(kernel.most_items,
                                                          device.info.max_work_item_sizes[0]),
                                    1, 1};
      device.info.vendor_id != nvidia)
    SPOKE_CL(clGetKernelSubGroupInfo, kernel.handle.get(), device.handle,
             CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group, group, sizeof size, &size,
             nullptr);
  return size;
}

/// A kernel that gets a size which it cannot have falls back on its other forms.
void settle_sub_groups(pi_kernel_t &kernel, const pi_device_t &device, std::uint32_t required) {
  const std::size_t size = sub_group_size_of(kernel, device);
  if (required ? size != required
               : size == 0 || std::ranges::count(device.info.sub_group_sizes, size) == 0)
    throw error(PI_ERROR_BUILD, "the driver gave it sub-groups of " + std::to_string(size));
  kernel.sub_group_size = size;
  // A driver may choose another size for each function, and the kernel reports one.
  std::erase_if(kernel.variants,
                [&](const variant &each) { return sub_group_size_of(each, device) != size; });
}

} // namespace

std::string_view forced_format() {
  return settings::choice<std::string_view>(settings::opencl_image,
                                            {{"spirv", "spirv"}, {"source", "opencl-c"}})
      .value_or("");
}

void image_rank(pi_device device, const pi_image *image, uint32_t *rank) {
  const std::string_view format = image->format;
  *rank = format == "spirv" ? 2 : format == "opencl-c" ? 1 : 0;
  const std::string abilities = device->abilities +
                                (device->info.type == PI_DEVICE_CPU ? " cpu " : " gpu ") +
                                opencl_abi::images;
  std::istringstream needs(image->target);
  for (std::string word; *rank != 0 && needs >> word;)
    *rank = !lists(abilities, word) ? 0 : word == opencl_abi::own_sub_groups ? *rank + 2 : *rank;
  if (*rank == 0) return;
  // The source stays on offer as the SPIR-V's other form, for the launches of odd_launches.cpp.
  if (format == "spirv" || !device->takes_spirv) check_forced_format(*image);
  if (format == "spirv" && !device->takes_spirv)
    throw error(PI_ERROR_IMAGE_MISMATCH,
                device->lacks_addresses()
                    ? "a driver with no shared virtual memory takes only the source"
                    : "the driver does not take SPIR-V 1.2");
}

owned<cl_kernel> create_kernel(cl_program program, const pi_device_t &device, const char *symbol) {
  owned<cl_kernel> kernel = SPOKE_CL_MAKE(clCreateKernel, program, symbol);
  constexpr cl_bool yes = CL_TRUE;
  if (device.usm)
    for (const cl_kernel_exec_info access : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                             CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                             CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      SPOKE_CL(clSetKernelExecInfo, kernel.get(), access, sizeof yes, &yes);
  return kernel;
}

void module_create(pi_context context, pi_device device, const pi_image *image, pi_module *module) {
  check_forced_format(*image);
  *module = new pi_module_t{.device = context->member_for(device),
                            .program = nullptr,
                            .context = context,
                            .code = {static_cast<const char *>(image->data), image->bytes},
                            .is_source = std::string_view(image->format) == "opencl-c"};
}

void image_prepare(pi_context context, pi_device device, const pi_image *image,
                   const char *variants) {
  if (device->lacks_addresses()) return;
  prepare_program(*context, *context->member_for(device),
                  code_for(*device, {static_cast<const char *>(image->data), image->bytes},
                           std::string_view(image->format) == "opencl-c", variants));
}

void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel) {
  auto made = std::make_unique<pi_kernel_t>();
  const pi_device_t &device = *(made->built_for = module->device);
  made->is_from_source = module->is_source;
  made->kind = desc->kind;
  made->dimensions = desc->dimensions;
  made->argument_bytes = desc->argument_bytes;
  made->scratch_slot_bytes = desc->scratch_slot_bytes;
  made->pointer_offsets.assign(desc->pointer_offsets, desc->pointer_offsets + desc->pointer_count);
  made->reaches_other_memory = desc->reaches_other_memory;
  read_words(desc->variants, *module, *made);
  const std::string rewritten =
      device.lacks_addresses() ? with_buffer_parameters(module->code, *made) : "";
  const kernel_code code = code_for(device, rewritten.empty() ? module->code : rewritten,
                                    module->is_source, desc->variants);
  if (!module->program) module->program = build_program(*module->context, device, code);
  const auto load = [&](entry_point &entry, const std::string &symbol) {
    entry.handle = create_kernel(module->program.get(), device, symbol.c_str());
    entry.most_items =
        std::clamp<std::size_t>(made->most_items_on_stack, 1,
                                value_of<std::size_t>(clGetKernelWorkGroupInfo, entry.handle.get(),
                                                      device.handle, CL_KERNEL_WORK_GROUP_SIZE));
  };
  load(*made, desc->symbol);
  for (variant &each : made->variants) load(each, desc->symbol + ("_" + each.name));
  if (code.has_sub_groups) settle_sub_groups(*made, device, desc->required_sub_group_size);
  prepare_for_odd_launches(*made, *module, *desc);
  *kernel = made.release();
}

void kernel_get_info(pi_kernel kernel, pi_device device, pi_kernel_info *info) {
  const auto ask = [&](cl_kernel_work_group_info key) {
    return value_of<std::size_t>(clGetKernelWorkGroupInfo, kernel->handle.get(),
                                 (kernel->built_for ? kernel->built_for : device)->handle, key);
  };
  *info = {.max_work_group_size = std::clamp<std::size_t>(kernel->most_items_on_stack, 1,
                                                          ask(CL_KERNEL_WORK_GROUP_SIZE)),
           .preferred_work_group_multiple = ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
           .private_memory_bytes = std::max(ask(CL_KERNEL_PRIVATE_MEM_SIZE), kernel->private_bytes),
           .sub_group_size = kernel->sub_group_size,
           .argument_count =
               value_of<cl_uint>(clGetKernelInfo, kernel->handle.get(), CL_KERNEL_NUM_ARGS),
           .name = kernel->name.c_str()};
}

} // namespace spoke::opencl
