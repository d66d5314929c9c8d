#include "targets/targets.hpp"

#include "support/ir.hpp"
#include "support/ptx.hpp"
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

// Many projects name spir64 by default, and mean any device that the machine has.
constexpr StringRef cuda_aliases[] = {"nvptx64*", "nvidia_gpu_*"},
                    opencl_aliases[] = {"spir",     "spir-*",      "spir64",         "spir64-*",
                                        "spirv64*", "spir64_gen*", "spir64_x86_64*", "intel_gpu_*"},
                    host_aliases[] = {"native_cpu*", "spir64", "spir64-*", "spirv64*",
                                      "spir64_x86_64*"};

constexpr target targets[] = {{cuda_target, "cuda", cuda_aliases, "__NVPTX__", "cuda", cuda::passes,
                               cuda::lacks, cuda::lower, cuda::join},
                              {opencl_target, "opencl", opencl_aliases, "__SPIR__", "",
                               opencl::passes, opencl::lacks, opencl::lower, opencl::join},
                              {host_target, "host", host_aliases, "__SPIR__", "host", host::passes,
                               host::lacks, host::lower, host::join}};

} // namespace

ArrayRef<target> all_targets() { return targets; }

const target *find_target(StringRef name) {
  const target *found = find_if(targets, [&](const target &each) { return each.name == name; });
  return found == std::end(targets) ? nullptr : found;
}

Error drop_foreign_intrinsics(Module &module, const target &row) {
  if (row.id != cuda_target && has_ptx(module))
    return failure("it has PTX or an NVVM built-in that is not under #ifdef __NVPTX__");
  for (Function &function : module) {
    const intrinsic_row *own = intrinsic_of(function);
    if (!own || own->targets & row.id || function.use_empty()) continue;
    if (own->is_optional()) continue;
    if (own->about != intrinsic_row::subject::hint)
      return failure("it has no intrinsic " + own->symbol);
    for (CallInst *call : calls_of(module, own->id))
      replace(call, call->getType()->isVoidTy() ? nullptr : call->getArgOperand(0));
  }
  for (const intrinsic question :
       {intrinsic::has_special_units, intrinsic::has_group_functions, intrinsic::has_image_units})
    if (!(row_of(question).targets & row.id)) do_without(module, question);
  do_with(module, intrinsic::has_image_units);
  return Error::success();
}

std::vector<device_kind> kinds_of(ArrayRef<const target *> targets, StringRef cuda_archs) {
  std::vector<device_kind> kinds;
  for (const target &row : all_targets()) {
    if (!is_contained(targets, &row)) continue;
    std::vector<cuda::architecture> archs;
    if (row.id == cuda_target)
      if (const auto choice = expectedToOptional(cuda::parse_architectures(cuda_archs)))
        archs = cuda::ptx_targets(*choice);
    // With no architecture, a kernel still gets its facts and its checks.
    if (archs.empty()) kinds.push_back({row.id});
    for (const cuda::architecture &each : archs) kinds.push_back({row.id, each.sm});
  }
  return kinds;
}

std::vector<device_set> sort_devices(ArrayRef<device_kind> kinds,
                                     function_ref<std::optional<std::size_t>(device_kind)> place) {
  std::vector<device_set> sets;
  std::optional<std::size_t> latest_for_cuda;
  for (const device_kind kind : kinds) {
    const std::optional<std::size_t> number = place(kind);
    if (!number) continue;
    if (*number == sets.size()) sets.push_back({no_target});
    sets[*number].targets |= kind.target;
    if (kind.target != cuda_target) continue;
    if (latest_for_cuda && latest_for_cuda != number)
      sets[*latest_for_cuda].end_sm = sets[*number].first_sm = kind.sm;
    latest_for_cuda = number;
  }
  return sets;
}

} // namespace spoke::compiler
