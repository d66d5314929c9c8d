// Pairs the host's kernels with their device code, and runs the targets.
#include "frontend/compile.hpp"

#include "support/ir.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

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
    // An OpenCL image holds one kernel.
    const std::string &part = ending == "spv" || ending == "cl"
                                  ? container.kernels[image.entries.front().kernel].symbol
                                  : image.target;
    const std::string path =
        (folder + "/" + sys::path::stem(container.source) + "." + part + "." + ending).str();
    SPOKE_TRY(writeToOutput(path, [&](raw_ostream &file) {
      file << image.code;
      return Error::success();
    }));
  }
  return Error::success();
}

} // namespace

Expected<device_code> compile_kernels(parsed_file host, parsed_file device,
                                      const settings &chosen) {
  device_code code;
  const std::vector<kernel_source> kernels = pair_kernels(host, device, code.violations);
  if (!code.violations.empty()) return code;
  Expected<neutral_result> neutral = make_neutral(device.ir, kernels, chosen.lowering);
  if (!neutral) return neutral.takeError();
  code.violations = std::move(neutral->violations);
  if (!code.violations.empty()) return code;
  code.variables = std::move(neutral->variables);
  code.container.source = sys::path::filename(host.ir.getSourceFileName());
  code.container.kernels = neutral->code.kernels;

  for (const auto &[wanted, lower] :
       {std::pair(chosen.cuda, &lower_for_cuda), std::pair(chosen.opencl, &lower_for_opencl),
        std::pair(chosen.host, &lower_for_host)}) {
    if (!wanted) continue;
    Expected<lowered_code> lowered =
        lower({CloneModule(*neutral->code.ir), neutral->code.kernels}, chosen.lowering);
    if (!lowered) return lowered.takeError();
    append_range(code.container.images, lowered->images);
    if (lowered->host_module) code.host_target = std::move(lowered->host_module);
  }
  if (!chosen.save_folder.empty()) SPOKE_TRY(save(code.container, chosen.save_folder));
  return code;
}

} // namespace spoke::compiler
