#include "targets/targets.hpp"

#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef device_macros[] = {"__SYCL_DEVICE_ONLY__"};
constexpr StringRef cuda_aliases[] = {"nvptx64", "nvidia_gpu_"}, opencl_aliases[] = {"spir"},
                    host_aliases[] = {"native_cpu"};

constexpr target targets[] = {{cuda_target, "cuda", cuda_aliases, device_macros, "cuda",
                               cuda::passes, cuda::lacks, cuda::lower, cuda::join},
                              {opencl_target, "opencl", opencl_aliases, device_macros, "",
                               opencl::passes, opencl::lacks, opencl::lower, opencl::join},
                              {host_target, "host", host_aliases, device_macros, "host",
                               host::passes, host::lacks, host::lower, host::join}};

} // namespace

ArrayRef<target> all_targets() { return targets; }

const target *find_target(StringRef name) {
  const target *found = find_if(targets, [&](const target &each) { return each.name == name; });
  return found == std::end(targets) ? nullptr : found;
}

} // namespace spoke::compiler
