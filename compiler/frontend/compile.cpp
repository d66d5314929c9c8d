// Pairs the host's kernels with their device code, and hands them to the pipeline.
#include "frontend/compile.hpp"

#include "support/ir.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Why the device's function object cannot be made from the host's, or nothing.
std::string match_captures(const found_kernel &host, const found_kernel &device,
                           kernel_source &kernel) {
  StringMap<const captured_value *> available;
  for (const captured_value &value : host.captures) available[value.path] = &value;
  for (const captured_value &value : device.captures) {
    const captured_value *source = available.lookup(value.path);
    const std::string name = StringRef(value.path).rsplit("function.").second.str();
    if (!source)
      return "this kernel has '" + name + "' only when __SYCL_DEVICE_ONLY__ is defined, so the " +
             "host does not pass it; name it in the capture list";
    if (source->type != value.type || source->bytes != value.bytes)
      return "this kernel's '" + name + "' is '" + source->type + "' on the host, but '" +
             value.type + "' when __SYCL_DEVICE_ONLY__ is defined";
    kernel.moves.push_back({source->offset, value.offset, value.bytes});
    kernel.is_rearranged |= source->offset != value.offset;
  }
  kernel.device_bytes = device.facts.object_bytes;
  kernel.device_alignment = device.facts.argument_alignment;
  kernel.is_rearranged |= kernel.device_bytes > host.facts.object_bytes ||
                          kernel.device_alignment > host.facts.argument_alignment;
  return "";
}

/// The numbers of the kernels that the program can reach. Clang instantiates a kernel even in a
/// function that nothing calls, but then writes no reference to it.
std::vector<std::size_t> reachable_kernels(parsed_file host) {
  StringSet<> referred;
  for (const GlobalVariable &variable : host.ir.globals())
    if (const std::optional<std::size_t> number = section_number(variable, reference_section))
      referred.insert(host.found.references[*number]);
  std::vector<std::size_t> numbers;
  for (const auto &[number, kernel] : enumerate(host.found.kernels))
    if (kernel.has_public_name || referred.contains(kernel.facts.name) ||
        referred.contains(kernel.facts.user_name))
      numbers.push_back(number);
  return numbers;
}

std::vector<kernel_source> pair_kernels(parsed_file host, ArrayRef<std::size_t> numbers,
                                        parsed_file device, std::vector<violation> &violations) {
  StringMap<std::pair<const found_kernel *, StringRef>> on_device;
  for (const Function &function : device.ir)
    if (const std::optional<std::size_t> number = section_number(function, entry_section)) {
      const found_kernel &kernel = device.found.kernels[*number];
      on_device[kernel.facts.name] = {&kernel, function.getName()};
    }
  std::vector<kernel_source> kernels;
  for (const auto &[index, number] : enumerate(numbers)) {
    const found_kernel &own = host.found.kernels[number];
    const auto [twin, entry] = on_device.lookup(own.facts.name);
    kernel_source &kernel = kernels.emplace_back();
    kernel.facts = own.facts;
    kernel.entry = entry;
    const std::string fault =
        twin ? match_captures(own, *twin, kernel)
             : "this kernel is missing, or has another name, when __SYCL_DEVICE_ONLY__ is defined";
    if (!fault.empty()) add_once(violations, {fault, index, {}});
    if (!twin) continue;
    kernel.facts.aspects = twin->facts.aspects;
    kernel.facts.required_work_group_size = twin->facts.required_work_group_size;
    kernel.facts.work_group_size_hint = twin->facts.work_group_size_hint;
    kernel.facts.required_sub_group_size = twin->facts.required_sub_group_size;
    kernel.facts.named_sub_group_size = twin->facts.named_sub_group_size;
  }
  return kernels;
}

/// `kernels` has a list for each of `devices`.
Error compile_paired(parsed_file host, ArrayRef<parsed_file> devices,
                     ArrayRef<std::vector<kernel_source>> kernels, const settings &chosen,
                     device_code &code) {
  const auto extract = [&] {
    std::vector<extracted_kernels> parts;
    for (const auto &[device, own] : zip(devices, kernels)) {
      parts.push_back({extract_kernels(device.ir, own), {}, device.devices});
      for (const kernel_source &kernel : own) parts.back().facts.push_back(kernel.facts);
    }
    return parts;
  };
  SPOKE_TRY(compile_extracted(extract(), chosen, code));

  const auto is_external_call = [](const violation &each) { return !each.external_callee.empty(); };
  if (!code.violations.empty() && all_of(code.violations, is_external_call))
    SPOKE_TRY(defer_kernels(host.ir, extract(), chosen, code));
  erase_if(code.violations, is_external_call);
  return Error::success();
}

} // namespace

std::vector<std::string> options_for(const settings &chosen) {
  const lowering_options &lowering = chosen.lowering;
  const auto names = map_range(chosen.targets, [](const target *each) { return each->name; });
  std::vector<std::string> options{"-fsycl-targets=" + join(names, ","),
                                   "--cuda-arch=" + lowering.cuda_archs,
                                   "-O" + std::to_string(lowering.optimization_level)};
  const auto add_if = [&](bool is_set, std::string option) {
    if (is_set) options.push_back(std::move(option));
  };
  add_if(!lowering.cuda_path.empty(), "--cuda-path=" + lowering.cuda_path);
  add_if(!chosen.save_folder.empty(), "--save-device-code=" + chosen.save_folder);
  add_if(lowering.fast_math, "-ffast-math");
  add_if(lowering.flush_subnormals, "-fgpu-flush-denormals-to-zero");
  add_if(lowering.debug_info, "-g");
  add_if(lowering.address_sanitizer, "-fsanitize=address");
  add_if(lowering.thread_sanitizer, "-fsanitize=thread");
  add_if(lowering.kernel_sanitizer, "-fsanitize=spoke");
  return options;
}

Expected<device_code> compile_kernels(parsed_file host, ArrayRef<parsed_file> devices,
                                      const settings &chosen) {
  const TimeTraceScope timed("Spoke kernels");
  device_code code;
  code.container.source = sys::path::filename(host.ir.getSourceFileName());
  const std::vector<std::size_t> numbers = reachable_kernels(host);
  std::vector<std::vector<kernel_source>> kernels;
  for (const parsed_file &device : devices)
    for (kernel_source &kernel :
         kernels.emplace_back(pair_kernels(host, numbers, device, code.violations)))
      if (kernel.facts.kind == image::kernel_kind::nd_range &&
          !kernel.facts.required_sub_group_size &&
          kernel.facts.named_sub_group_size == image::size_name::none)
        kernel.facts.required_sub_group_size = chosen.default_sub_group_size;
  if (code.violations.empty()) SPOKE_TRY(compile_paired(host, devices, kernels, chosen, code));
  for (violation &each : concat<violation>(code.violations, code.losses))
    each.kernel = numbers[each.kernel];
  for (auto &[kernel, said] : code.remarks) kernel = numbers[kernel];
  return code;
}

} // namespace spoke::compiler
