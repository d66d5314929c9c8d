// The CUDA target: optimises the kernels once, and writes PTX for each architecture.
#include "targets/cuda/passes.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace spoke::compiler {
namespace cuda {
namespace {

constexpr unsigned first_with_dependent_launch = 90;

/// PTX runs on every later GPU, so `all` needs only those that change what we write: ordered
/// atomics and half arithmetic, and dependent launches.
std::vector<architecture> ptx_targets(const architecture_choice &choice) {
  std::vector<architecture> targets = choice.listed;
  if (choice.all)
    for (const unsigned sm : {50U, 70U, first_with_dependent_launch})
      if (!is_contained(targets, *architecture_for_gpu(sm)))
        targets.push_back(*architecture_for_gpu(sm));
  return targets;
}

Expected<std::unique_ptr<TargetMachine>> machine_for(const architecture &target) {
  // The lowest version with all the warp-level and 16-bit instructions that kernels may need.
  constexpr unsigned lowest_ptx = 63;
  return create_target_machine("nvptx64-nvidia-cuda", target.name(),
                               "+ptx" + std::to_string(std::max(target.ptx_version, lowest_ptx)));
}

/// A kernel may be started while the one before it ends, and so first waits for that one.
void overlap_launches(Module &module) {
  for (Function &function : module) {
    if (function.getCallingConv() != CallingConv::PTX_Kernel) continue;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false),
                                      "griddepcontrol.wait;", "~{memory}", true));
  }
}

/// ptxas takes no '.' in a name, and needs none of ours.
void rename_internals(Module &module) {
  for (GlobalValue &value : module.global_values())
    if (value.hasLocalLinkage()) value.setName("");
  unsigned count = 0;
  for (GlobalValue &value : module.global_values())
    if (value.hasLocalLinkage()) value.setName("spoke_" + Twine(count++));
}

/// The optimiser splits scratch memory into variables of the types that are stored there, and the
/// back end would declare a 6-byte one as `.u48`, which PTX lacks.
void declare_shared_memory_as_bytes(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != shared_space || variable.isDeclaration()) continue;
    variable.setAlignment(layout.getPreferredAlign(&variable));
    variable.replaceInitializer(UndefValue::get(ArrayType::get(
        Type::getInt8Ty(module.getContext()), layout.getTypeAllocSize(variable.getValueType()))));
  }
}

Expected<std::string> write_ptx(const Module &optimised, const architecture &target) {
  auto machine = machine_for(target);
  if (!machine) return machine.takeError();
  const std::unique_ptr<Module> module = CloneModule(optimised);
  lower_atomics(*module, target);
  if (target.sm >= first_with_dependent_launch) overlap_launches(*module);
  return emit_code(*module, **machine, CodeGenFileType::AssemblyFile);
}

void relax_precision(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace
} // namespace cuda

Expected<lowered_code> lower_for_cuda(neutral_module input, const lowering_options &options) {
  using namespace cuda;
  Expected<architecture_choice> choice = parse_architectures(options.cuda_archs);
  if (!choice) return choice.takeError();
  const std::vector<architecture> targets = ptx_targets(*choice);
  if (targets.empty()) return lowered_code();
  auto machine = machine_for(*max_element(targets, [](auto &a, auto &b) { return a.sm < b.sm; }));
  if (!machine) return machine.takeError();

  Module &module = *input.ir;
  if (NamedMDNode *flags = module.getModuleFlagsMetadata()) flags->eraseFromParent();
  retarget(module, **machine);
  std::vector<image::entry> entries;
  for (const auto &[index, facts] : enumerate(input.kernels)) {
    image::entry &entry = entries.emplace_back();
    entry.kernel = index;
    Function *item = module.getFunction(facts.symbol);
    if (facts.required_sub_group_size && facts.required_sub_group_size != 32) {
      entry.error = "NVIDIA GPUs have sub-groups of 32 work-items";
      item->eraseFromParent();
    } else {
      entry.variants = make_entry_points(*item, facts);
    }
  }
  SPOKE_TRY(link_device_library(module, options.resource_folder, "cuda"));
  SPOKE_TRY(link_math(module, options));
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    drop_host_attributes(function);
    function.setConvergent();
    if (function.getName().starts_with("__spoke_")) force_inline(function);
  }
  if (options.fast_math) relax_precision(module);
  SPOKE_TRY(verify(module));
  SPOKE_TRY(run_passes(module,
                       "always-inline,globaldce,function(sroa,early-cse,infer-address-spaces,"
                       "instcombine<no-verify-fixpoint>,"
                       "simplifycfg,loop-mssa(licm,loop-rotate,licm),loop-simplify,lcssa)",
                       machine->get()));
  for (Function &function : module)
    if (!function.isDeclaration()) look_ahead_in_loops(function);
  SPOKE_TRY(verify(module));
  SPOKE_TRY(run_passes(module, "thinlto-pre-link<O3>", machine->get()));
  for (Function &function : module)
    if (!function.isDeclaration()) ask_for_unrolling(function);
  SPOKE_TRY(run_passes(module,
                       "function(infer-address-spaces,loop-unroll<O3>,sroa,infer-alignment,"
                       "instcombine<no-verify-fixpoint>,loop-mssa(licm),div-rem-pairs,simplifycfg),"
                       "globaldce,constmerge",
                       machine->get()));
  rename_internals(module);
  declare_shared_memory_as_bytes(module);
  if (options.debug_info) keep_users_lines(module);

  lowered_code code;
  for (const architecture &target : targets) {
    Expected<std::string> ptx = write_ptx(module, target);
    if (!ptx) return ptx.takeError();
    code.images.push_back({"ptx", target.name(), entries, std::move(*ptx)});
    if (target.sm >= first_with_dependent_launch)
      for (image::entry &entry : code.images.back().entries) entry.variants += " waits";
    if (!is_contained(choice->listed, target)) continue;
    Expected<std::string> cubin = assemble(code.images.back().code, target, options);
    if (!cubin) return cubin.takeError();
    if (!cubin->empty())
      code.images.push_back(
          {"cubin", target.name(), code.images.back().entries, std::move(*cubin)});
  }
  return code;
}

} // namespace spoke::compiler
