// The CUDA target: optimises a kernel once, and writes PTX for each architecture.
#include "support/alias_scopes.hpp"
#include "support/deferred_unrolling.hpp"
#include "support/loop_entries.hpp"
#include "support/ptx.hpp"
#include "support/wide_conversions.hpp"
#include "targets/cuda/passes.hpp"
#include "targets/targets.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

constexpr unsigned pascal = 60, first_with_dot_product = 61, ampere = 80,
                   first_with_dependent_launch = 90;

unsigned ptx_version_for(const architecture &target, bool has_users_ptx) {
  // The lowest version with all the warp-level and 16-bit instructions that kernels may need. Users
  // write whatever their toolkit takes, and nearly all of that is in CUDA 12.0's.
  return std::max(target.ptx_version, has_users_ptx ? 80U : 63U);
}

Expected<std::unique_ptr<TargetMachine>> machine_for(const architecture &target,
                                                     bool has_users_ptx) {
  return create_target_machine("nvptx64-nvidia-cuda", target.name(),
                               "+ptx" + std::to_string(ptx_version_for(target, has_users_ptx)));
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

/// ptxas takes no '.' in a name, and the names of a file's kernels must not meet when they are
/// joined.
void rename_internals(unit &code) {
  for (GlobalValue &value : code.ir.global_values())
    if (value.hasLocalLinkage()) value.setName("");
  unsigned count = 0;
  for (GlobalValue &value : code.ir.global_values())
    if (value.hasLocalLinkage()) value.setName(code.facts().symbol + "_" + Twine(count++));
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

/// The back end would do this too late. LLVM infers no space for an offset from a generic constant,
/// and then crashes on a choice between that and a pointer whose space it knows.
void place_tables(Module &module) {
  for (GlobalVariable &table : make_early_inc_range(module.globals())) {
    if (table.getAddressSpace() != 0 || !table.hasLocalLinkage()) continue;
    auto *placed = new GlobalVariable(module, table.getValueType(), table.isConstant(),
                                      table.getLinkage(), table.getInitializer(), "", &table,
                                      GlobalValue::NotThreadLocal, global_space);
    placed->copyAttributesFrom(&table);
    placed->takeName(&table);
    table.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(placed, table.getType()));
    table.eraseFromParent();
  }
}

/// The back end drops a memmove that needs a loop, once it has found the two ends to be in
/// different address spaces. It writes out those of under 128 bytes with no loop.
void expand_moves(Function &function) {
  const TargetTransformInfo costs(function.getDataLayout());
  for (MemMoveInst *move : all<MemMoveInst>(function)) {
    if (const auto *bytes = dyn_cast<ConstantInt>(move->getLength()); bytes && !bytes->uge(128))
      continue;
    IRBuilder<> builder(move);
    const auto generic = [&](Value *end) {
      return builder.CreateAddrSpaceCast(end, builder.getPtrTy());
    };
    auto *plain = cast<MemMoveInst>(builder.CreateMemMove(
        generic(move->getRawDest()), move->getDestAlign(), generic(move->getRawSource()),
        move->getSourceAlign(), move->getLength(), move->isVolatile()));
    move->eraseFromParent();
    [[maybe_unused]] const bool is_expanded = expandMemMoveAsLoop(plain, costs);
    assert(is_expanded && "both ends are in one address space");
    plain->eraseFromParent();
  }
}

Error link_libraries(unit &code) {
  SPOKE_TRY(link_device_library(code.ir, code.options.resource_folder, code.library));
  SPOKE_TRY(link_math(code.ir, code.options));
  for (Function &function : code.ir) {
    if (function.isDeclaration()) continue;
    drop_host_attributes(function);
    function.setConvergent();
    if (function.getName().starts_with(library_prefix) || math_function_of(function))
      force_inline(function);
    if (code.options.fast_math || code.options.flush_subnormals)
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }
  return Error::success();
}

void lower_atomics_for_machine(unit &code) {
  assert(code.machine && "the architecture decides");
  const architecture_choice choice = cantFail(parse_architectures(code.machine->getTargetCPU()));
  lower_atomics(code.ir, choice.listed.front().sm);
}

constexpr pass table[] = {{"unroll-deferred", on_functions<unroll_deferred_loops>},
                          {"cuda-special-units", on_module<use_special_units>},
                          {"cuda-textures", on_module<use_textures>},
                          {"cuda-wide-copies", on_functions<widen_copies>},
                          {"cuda-long-copies", on_functions<widen_long_copies>},
                          {"cuda-private-alignment", on_functions<align_private_accesses>},
                          {"cuda-alias-scopes", on_functions<restore_alias_scopes>},
                          {"cuda-bfloat16", on_functions<use_bfloat16>},
                          {"cuda-pack-short-floats", on_unit<pack_short_floats>},
                          {"cuda-distinct-pointers", on_unit<assume_distinct_pointers>},
                          {"cuda-aligned-pointers", on_unit<assume_aligned_pointers>},
                          {"cuda-normal-roots", on_functions<simplify_normal_roots>},
                          {"cuda-divisors", on_unit<pass_reciprocals>},
                          {"cuda-narrow-indices", on_functions<gpu::narrow_indices>},
                          {"cuda-dot-products", on_functions<use_dot_products>},
                          {"cuda-alignment-tests", on_functions<fold_alignment_tests>},
                          {"cuda-cyclic-tables", on_unit<fill_cyclic_tables>},
                          {"cuda-entry-points", on_unit<make_entry_points>},
                          {"cuda-link-libraries", on_unit<link_libraries>},
                          {"cuda-place-tables", on_module<place_tables>},
                          {"cuda-hide-null", on_functions<hide_null_pointers>},
                          {"cuda-short-branches", on_functions<gpu::flatten_short_branches>},
                          {"cuda-look-ahead", on_functions<gpu::look_ahead_in_loops>},
                          {"cuda-prefetch", on_functions<prefetch_past_barriers>},
                          {"cuda-ask-for-unrolling", on_functions<gpu::ask_for_unrolling>},
                          {"cuda-wide-conversions", on_functions<expand_wide_conversions>},
                          {"cuda-expand-moves", on_functions<expand_moves>},
                          // ptxas 13.0 keeps a loop's counter once for the whole warp, even if
                          // threads that came in by different entries count apart.
                          {"cuda-loop-entries", on_functions<give_loops_one_entry>},
                          {"cuda-wide-zeros", on_functions<hide_wide_zeros>},
                          {"cuda-rename-internals", on_unit<rename_internals>},
                          {"cuda-shared-bytes", on_module<declare_shared_memory_as_bytes>},
                          {"cuda-line-tables", on_module<keep_users_lines>},
                          {"cuda-atomics", on_unit<lower_atomics_for_machine>},
                          {"cuda-overlap-launches", on_module<overlap_launches>}};

/// This flattens libdevice's short branches. Otherwise instcombine would turn its selects of
/// constants into more of them.
constexpr StringRef inline_libraries =
    "always-inline,globaldce,function(sroa,early-cse,simplifycfg)";

constexpr StringRef shape_loops =
    "function(infer-address-spaces,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm,loop-rotate,licm),loop-simplify,lcssa)";

constexpr StringRef unroll =
    "function(infer-address-spaces,loop-unroll<O3;upperbound>,sroa,infer-alignment,"
    "instcombine<no-verify-fixpoint>,loop-mssa(licm),div-rem-pairs,simplifycfg),globaldce,"
    "constmerge";

/// LLVM moves arithmetic down to its use, which mostly saves registers. But each math function
/// brings branches, and what is moved past many of them holds all its inputs that long.
bool has_many_math_calls(Module &module) {
  constexpr std::ptrdiff_t many = 12;
  return count_if(all(module),
                  [](const Value *each) { return math_function_called(each).has_value(); }) >= many;
}

/// While it lives, one of LLVM's own switches has another value.
class llvm_switch {
public:
  llvm_switch(StringRef name, bool value)
      : option_(*static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().at(name))),
        before_(option_) {
    option_ = value;
  }
  llvm_switch(const llvm_switch &) = delete;
  ~llvm_switch() { option_ = before_; }

private:
  cl::opt<bool> &option_;
  const bool before_;
};

/// Returns its text too.
Expected<std::string> add_ptx(const unit &optimised, const architecture &target, bool has_users_ptx,
                              image_sink add) {
  auto machine = machine_for(target, has_users_ptx);
  if (!machine) return machine.takeError();
  const std::unique_ptr<Module> module = CloneModule(optimised.ir);
  unit code{.ir = *module,
            .options = optimised.options,
            .kernels = optimised.kernels,
            .machine = machine->get(),
            .variants = optimised.variants};
  SPOKE_TRY(run_steps(code, table, {"cuda-atomics"}));
  if (target.sm >= first_with_dot_product) SPOKE_TRY(run_steps(code, table, {"cuda-dot-products"}));
  if (target.sm >= first_with_dependent_launch) {
    SPOKE_TRY(run_steps(code, table, {"cuda-overlap-launches"}));
    code.variants += " waits";
  }
  Expected<std::string> ptx = emit_code(*module, **machine, CodeGenFileType::AssemblyFile);
  if (!ptx) return ptx.takeError();
  *ptx = guard_negations(guard_narrow_stores(*ptx));
  add(code.as_image("ptx", target.name(), *ptx));
  return ptx;
}

/// Optimises once, for the latest of `targets`.
Error lower_for(unit &code, ArrayRef<architecture> targets, const architecture_choice &choice,
                image_sink add) {
  const bool has_users_ptx = has_ptx(code.ir);
  auto machine = machine_for(targets.back(), has_users_ptx);
  if (!machine) return machine.takeError();
  code.machine = machine->get();

  if (NamedMDNode *flags = code.ir.getModuleFlagsMetadata()) flags->eraseFromParent();
  retarget(code.ir, **machine);
  SPOKE_TRY(run_steps(code, table, {"cuda-special-units", "cuda-alias-scopes", "unroll-deferred"}));
  const bool sinks = !has_many_math_calls(code.ir);
  const llvm_switch early("instcombine-code-sinking", sinks), late("disable-machine-sink", !sinks);
  SPOKE_TRY(run_steps(code, table,
                      {"cuda-bfloat16",
                       "cuda-wide-copies",
                       "cuda-cyclic-tables",
                       "cuda-short-branches",
                       "cuda-entry-points",
                       "cuda-textures",
                       "cuda-link-libraries",
                       "cuda-place-tables",
                       inline_libraries,
                       "cuda-hide-null",
                       shape_loops,
                       "cuda-look-ahead",
                       "thinlto-pre-link<O3>",
                       "cuda-ask-for-unrolling",
                       "cuda-hide-null",
                       "cuda-long-copies",
                       unroll,
                       "cuda-private-alignment",
                       "cuda-distinct-pointers",
                       "cuda-aligned-pointers",
                       "cuda-pack-short-floats",
                       "cuda-prefetch",
                       "cuda-narrow-indices",
                       "cuda-divisors",
                       "cuda-normal-roots",
                       "cuda-hide-null",
                       "cuda-wide-conversions",
                       "cuda-expand-moves",
                       "cuda-loop-entries",
                       "cuda-wide-zeros",
                       "cuda-rename-internals",
                       "cuda-shared-bytes"}));
  if (code.options.debug_info) SPOKE_TRY(run_steps(code, table, {"cuda-line-tables"}));
  remark_on_private_memory(code.kernel());

  const auto tell_registers = [&](const architecture &target, StringRef ptx) {
    const bool is_of_note = target == targets.back() || is_contained(choice.listed, target);
    return code.options.remarks && is_of_note ? remark_on_registers(code, ptx, target)
                                              : Error::success();
  };
  const auto repeats_an_earlier = [&](const architecture &target) {
    if (has_users_ptx || target == targets.front() || is_contained(choice.listed, target))
      return false;
    return target.sm == ampere || (target.sm == pascal && !gains_from_pascal(code.ir));
  };
  // The back end crashes on a built-in that is too new, which then loses only older GPUs.
  std::string later; // if it may serve earlier GPUs
  for (const architecture &target : reverse(targets)) {
    if (repeats_an_earlier(target)) continue;
    if (!later.empty() && target.sm < first_with_dependent_launch)
      if (auto same = for_earlier_gpu(later, target, ptx_version_for(target, false))) {
        add(code.as_image("ptx", target.name(), *same));
        SPOKE_TRY(tell_registers(target, *same));
        continue;
      }
    SPOKE_TRY(add_ptx(code, target, has_users_ptx, add).moveInto(later));
    SPOKE_TRY(tell_registers(target, later));
    if (has_users_ptx || target.sm > first_with_dependent_launch) later.clear();
  }
  return Error::success();
}

} // namespace

ArrayRef<pass> passes() { return table; }

StringRef lacks(const image::kernel_facts &facts) {
  return is_contained({8U, 16U, warp}, sub_group_width(facts))
             ? ""
             : "NVIDIA GPUs have sub-groups of 8, 16 and 32 work-items";
}

/// PTX runs on every later GPU, so `all` needs only those that change what we write (scoped
/// atomics, ordered atomics and half arithmetic, dependent launches), or often what users do.
std::vector<architecture> ptx_targets(const architecture_choice &choice, const device_set &among) {
  std::vector<architecture> targets = choice.listed;
  if (choice.all)
    for (const unsigned sm : {50U, pascal, 70U, ampere, first_with_dependent_launch})
      if (!is_contained(targets, *architecture_for_gpu(sm)))
        targets.push_back(*architecture_for_gpu(sm));
  erase_if(targets, [&](const architecture &each) { return !among.has_sm(each.sm); });
  sort(targets, [](const auto &a, const auto &b) {
    return std::pair(a.sm, a.suffix) < std::pair(b.sm, b.suffix);
  });
  return targets;
}

Error lower(unit &code, image_sink add) {
  Expected<architecture_choice> choice = parse_architectures(code.options.cuda_archs);
  if (!choice) return choice.takeError();
  const std::vector<architecture> targets = ptx_targets(*choice, code.options.devices);
  if (targets.empty()) return Error::success();
  if (calls_of(code.ir, intrinsic::has_special_units).empty())
    return lower_for(code, targets, *choice, add);

  const ArrayRef<architecture> all = targets;
  const auto without = all.take_while([&](const architecture &each) {
    return each.sm < ampere || sub_group_width(code.facts()) != warp;
  });
  if (without.size() < all.size()) {
    const std::unique_ptr<Module> module = CloneModule(code.ir);
    unit with_unit{
        .ir = *module, .options = code.options, .kernels = code.kernels, .library = code.library};
    SPOKE_TRY(lower_for(with_unit, all.drop_front(without.size()), *choice, add));
  }
  do_without(code.ir, intrinsic::has_special_units);
  return without.empty() ? Error::success() : lower_for(code, without, *choice, add);
}

} // namespace spoke::compiler::cuda
