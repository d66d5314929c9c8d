// Pairs the host's kernels with their device code, and runs the targets.
#include "frontend/compile.hpp"

#include "support/ir.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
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

std::vector<kernel_source> pair_kernels(parsed_file host, parsed_file device,
                                        std::vector<violation> &violations) {
  StringMap<std::pair<const found_kernel *, StringRef>> on_device;
  for (const Function &function : device.ir) {
    StringRef section = function.getSection();
    std::size_t number = 0;
    if (!section.consume_front(entry_section) || section.getAsInteger(10, number)) continue;
    const found_kernel &kernel = device.found.kernels[number];
    on_device[kernel.facts.name] = {&kernel, function.getName()};
  }
  std::vector<kernel_source> kernels;
  for (const auto &[index, own] : enumerate(host.found.kernels)) {
    const auto [twin, entry] = on_device.lookup(own.facts.name);
    kernel_source &kernel = kernels.emplace_back();
    kernel.facts = own.facts;
    kernel.entry = entry;
    const std::string fault =
        twin ? match_captures(own, *twin, kernel)
             : "this kernel is missing, or has another name, when __SYCL_DEVICE_ONLY__ is defined";
    if (!fault.empty()) violations.push_back({fault, index, {}});
    if (!twin) continue;
    kernel.facts.aspects = twin->facts.aspects;
    kernel.facts.required_work_group_size = twin->facts.required_work_group_size;
    kernel.facts.work_group_size_hint = twin->facts.work_group_size_hint;
    kernel.facts.required_sub_group_size = twin->facts.required_sub_group_size;
  }
  return kernels;
}

Error save(const image::container &container, StringRef folder) {
  if (const std::error_code error = sys::fs::create_directories(folder))
    return failure("cannot create '" + folder + "': " + error.message());
  for (const image::device_image &image : container.images) {
    if (image.code.empty()) continue;
    const StringRef ending = image.format == "spirv"      ? "spv"
                             : image.format == "opencl-c" ? "cl"
                                                          : StringRef(image.format);
    // An OpenCL image holds one kernel, and has a target only if CPUs and GPUs get different code.
    std::string part = image.target;
    if (ending == "spv" || ending == "cl") {
      part = container.kernels[image.entries.front().kernel].symbol;
      if (!image.target.empty()) part += "." + image.target;
    }
    const std::string path =
        (folder + "/" + sys::path::stem(container.source) + "." + part + "." + ending).str();
    SPOKE_TRY(writeToOutput(path, [&](raw_ostream &file) {
      file << image.code;
      return Error::success();
    }));
  }
  return Error::success();
}

/// With -g and -O0 the host runs a form of the kernels that keeps their variables. All targets
/// share one layout of arguments, so `start` takes on that form's. Null if there is to be no such
/// form.
Expected<std::unique_ptr<Module>> make_form_for_debugger(neutral_result &start,
                                                         const settings &chosen) {
  if (!chosen.host || !chosen.lowering.debug_info || chosen.lowering.optimization_level > 0)
    return nullptr;
  Expected<neutral_result> kept = make_neutral(
      {{CloneModule(*start.code.ir), start.code.kernels}, {}, {}}, chosen.lowering, true);
  if (!kept) return kept.takeError();
  // A kernel may be legal only once it is optimised, as with a call through a constant pointer.
  if (!kept->violations.empty()) return nullptr;
  start.code.kernels = std::move(kept->code.kernels);
  start.variables = std::move(kept->variables);
  return std::move(kept->code.ir);
}

} // namespace

std::vector<std::string> options_for(const settings &chosen) {
  const lowering_options &lowering = chosen.lowering;
  std::vector<std::string> options{
      std::string("-fsycl-targets=") + (chosen.cuda ? "cuda," : "") +
          (chosen.opencl ? "opencl," : "") + (chosen.host ? "host" : ""),
      "--cuda-arch=" + lowering.cuda_archs, "-O" + std::to_string(lowering.optimization_level)};
  const auto add_if = [&](bool is_set, std::string option) {
    if (is_set) options.push_back(std::move(option));
  };
  add_if(!lowering.cuda_path.empty(), "--cuda-path=" + lowering.cuda_path);
  add_if(!chosen.save_folder.empty(), "--save-device-code=" + chosen.save_folder);
  add_if(lowering.fast_math, "-ffast-math");
  add_if(!lowering.contract_across_statements, "-ffp-contract=on");
  add_if(lowering.debug_info, "-g");
  add_if(lowering.address_sanitizer, "-fsanitize=address");
  add_if(lowering.thread_sanitizer, "-fsanitize=thread");
  return options;
}

Error compile_extracted(std::unique_ptr<Module> module, std::vector<image::kernel_facts> kernels,
                        const settings &chosen, device_code &code) {
  neutral_result start{{std::move(module), std::move(kernels)}, {}, {}};
  Expected<std::unique_ptr<Module>> for_debugger = make_form_for_debugger(start, chosen);
  if (!for_debugger) return for_debugger.takeError();
  Expected<neutral_result> neutral = make_neutral(std::move(start), chosen.lowering, false);
  if (!neutral) return neutral.takeError();
  code.violations = std::move(neutral->violations);
  if (!code.violations.empty()) return Error::success();
  code.variables = std::move(neutral->variables);
  code.container.kernels = neutral->code.kernels;

  for (const auto &[name, wanted, lower] :
       {std::tuple("Spoke CUDA", chosen.cuda, &lower_for_cuda),
        std::tuple("Spoke OpenCL", chosen.opencl, &lower_for_opencl),
        std::tuple("Spoke host", chosen.host, &lower_for_host)}) {
    if (!wanted) continue;
    const TimeTraceScope timed(name);
    const bool is_host = lower == &lower_for_host;
    std::unique_ptr<Module> own =
        is_host && *for_debugger ? std::move(*for_debugger) : CloneModule(*neutral->code.ir);
    if (!is_host)
      for (CallInst *call : calls_of(*own, "__spoke_red_zone")) call->eraseFromParent();
    Expected<lowered_code> lowered =
        lower({std::move(own), neutral->code.kernels}, chosen.lowering);
    if (!lowered) return lowered.takeError();
    for (image::device_image &image : lowered->images)
      for (image::entry &entry : image.entries) entry.facts = neutral->code.kernels[entry.kernel];
    append_range(code.container.images, lowered->images);
    if (lowered->host_module) code.host_target = std::move(lowered->host_module);
  }
  return chosen.save_folder.empty() ? Error::success() : save(code.container, chosen.save_folder);
}

Expected<device_code> compile_kernels(parsed_file host, parsed_file device,
                                      const settings &chosen) {
  const TimeTraceScope timed("Spoke kernels");
  device_code code;
  code.container.source = sys::path::filename(host.ir.getSourceFileName());
  const std::vector<kernel_source> kernels = pair_kernels(host, device, code.violations);
  if (!code.violations.empty()) return code;
  std::vector<image::kernel_facts> facts;
  facts.reserve(kernels.size());
  for (const kernel_source &kernel : kernels) facts.push_back(kernel.facts);
  SPOKE_TRY(compile_extracted(extract_kernels(device.ir, kernels), facts, chosen, code));

  const auto is_external_call = [](const violation &each) { return !each.external_callee.empty(); };
  if (!code.violations.empty() && all_of(code.violations, is_external_call))
    SPOKE_TRY(defer_kernels(host.ir, device.ir, kernels, chosen, code));
  erase_if(code.violations, is_external_call);
  return code;
}

} // namespace spoke::compiler
