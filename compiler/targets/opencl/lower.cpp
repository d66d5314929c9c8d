// The OpenCL target. Each kernel gets images of its own, so that one which a driver cannot build
// does not harm its neighbours, and a program builds only those that it runs.
#include "support/traps.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace spoke::compiler {
namespace opencl {
namespace {

/// A module with one function, which is the kernel with all its calls inlined.
std::unique_ptr<Module> isolate(const Module &all_kernels, StringRef symbol) {
  ValueToValueMapTy copies;
  std::unique_ptr<Module> module = CloneModule(all_kernels, copies, [&](const GlobalValue *value) {
    return value->hasLocalLinkage() || value->getName() == symbol;
  });
  for (Function &function : *module)
    if (function.hasLocalLinkage()) force_inline(function);
  cantFail(run_passes(*module, "globaldce,always-inline,globaldce"));
  return module;
}

Expected<Function *> reduce(Module &module, const image::kernel_facts &facts, bool is_cpu,
                            std::string &parameters) {
  Function *kernel = module.getFunction(facts.symbol);
  share_scratch(*kernel);
  fold_calls(module, "__spoke_items_share_thread", is_cpu);
  fold_calls(module, "__spoke_sub_group_width", std::max(facts.required_sub_group_size, 1U));
  count_traps_as_failures(*kernel, facts);
  run_passes(*kernel, "sroa,sccp,instsimplify,simplifycfg,adce");
  kernel = make_entry_point(*kernel, facts, parameters);
  copy_tables_of_addresses(*kernel);
  split_aggregates(*kernel);
  SPOKE_TRY(expand_operations(*kernel));
  split_aggregates(*kernel);
  SPOKE_TRY(legalize_integers(*kernel));
  SPOKE_TRY(assign_address_spaces(*kernel));
  run_passes(*kernel, "early-cse,dce");
  // Hints of the host's C++ mean nothing to a driver, and some become SPIR-V that needs extensions.
  for (Instruction *instruction : all(*kernel)) {
    instruction->dropUnknownNonDebugMetadata();
    if (isa<FreezeInst>(instruction)) replace(instruction, instruction->getOperand(0));
  }
  SPOKE_TRY(run_passes(module, "globaldce,strip-dead-prototypes"));
  SPOKE_TRY(verify(module));
  return kernel;
}

void add_images(lowered_code &code, const neutral_module &input, std::uint32_t index,
                StringRef target, const lowering_options &options) {
  const image::kernel_facts &facts = input.kernels[index];
  const std::unique_ptr<Module> module = isolate(*input.ir, facts.symbol);
  std::string parameters;
  const auto add = [&](const std::string &format, Expected<std::string> text) {
    image::entry entry{index, parameters, text ? "" : toString(text.takeError())};
    if (!entry.error.empty())
      options.warn("the kernel " + facts.display_name + " has no " + format +
                   " form: " + entry.error);
    code.images.push_back(
        {format, target.str(), {entry}, entry.error.empty() ? std::move(*text) : ""});
  };
  Expected<Function *> kernel = reduce(*module, facts, target == "cpu", parameters);
  if (!kernel) return add("opencl-c", kernel.takeError());
  add("opencl-c", write_source(**kernel, facts.required_sub_group_size));
  // LLVM's backend writes invalid SPIR-V for some of what the printer refuses, and sub-groups are
  // the vendors' own.
  if (!code.images.back().code.empty() && facts.required_sub_group_size <= 1)
    add("spirv", write_spirv(*module));
}

} // namespace
} // namespace opencl

Expected<lowered_code> lower_for_opencl(neutral_module input, const lowering_options &options) {
  StripDebugInfo(*input.ir);
  if (NamedMDNode *flags = input.ir->getModuleFlagsMetadata()) flags->eraseFromParent();
  lowered_code code;
  for (std::uint32_t index = 0; index < input.kernels.size(); ++index) {
    const bool differs_by_device =
        !calls_of(*input.ir->getFunction(input.kernels[index].symbol), "__spoke_items_share_thread")
             .empty();
    if (differs_by_device) opencl::add_images(code, input, index, "cpu", options);
    opencl::add_images(code, input, index, differs_by_device ? "gpu" : "", options);
  }
  return code;
}

} // namespace spoke::compiler
