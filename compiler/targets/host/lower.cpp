// The host target: makes each kernel's variants, and the table of spoke/host_abi.hpp.
#include "lowering.hpp"
#include "support/debugging.hpp"
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <spoke/host_abi.hpp>

using namespace llvm;

namespace spoke::compiler {
namespace host {
namespace {

struct instruction_set {
  StringRef name, features;
  std::uint32_t requirements;
  unsigned math_vector_bits;
};

constexpr instruction_set baseline{"baseline", "", 0, 0};
constexpr instruction_set x86_sets[] = {
    {"avx512", "+avx2,+fma,+f16c,+bmi,+bmi2,+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd",
     host_abi::avx2 | host_abi::avx512, 512},
    {"avx2", "+avx2,+fma,+f16c,+bmi,+bmi2", host_abi::avx2, 256}};

constexpr unsigned default_width = 16;
constexpr std::uint32_t sub_group_widths[] = {8, 16, 32, 64};

unsigned width_of(const image::kernel_facts &facts) {
  return facts.required_sub_group_size ? facts.required_sub_group_size : default_width;
}

/// A work-group runs on one thread, so nothing races for its local memory.
void narrow_scopes(Function &function) {
  for (Instruction *atomic : all(function)) {
    if (!atomic->isAtomic()) continue;
    const bool is_local =
        isa<FenceInst>(atomic)
            ? is_within_work_group(*atomic)
            : callee_name(getUnderlyingObject(atomic->getOperand(isa<StoreInst>(atomic)), 0)) ==
                  "__spoke_local_memory";
    setAtomicSyncScopeID(atomic, is_local ? SyncScope::SingleThread : SyncScope::System);
  }
}

/// After widening, since the lanes of a pack must still take turns.
void drop_needless_atomics(Function &function) {
  for (Instruction *atomic : all(function)) {
    if (getAtomicSyncScopeID(atomic) != SyncScope::SingleThread) continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(atomic))
      lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(atomic))
      lowerAtomicCmpXchgInst(exchange);
  }
}

/// A work-item that traps ends, and the launch fails when the others have.
void prepare(Function &kernel, const image::kernel_facts &facts) {
  kernel.setLinkage(GlobalValue::InternalLinkage);
  share_scratch(kernel);
  fold_calls(kernel, "__spoke_items_share_thread", true);
  fold_calls(kernel, "__spoke_sub_group_width", width_of(facts));
  for (CallInst *call : calls_of(kernel, "__spoke_red_zone"))
    call->setCalledFunction(kernel.getParent()->getOrInsertFunction("__asan_poison_memory_region",
                                                                    call->getFunctionType()));
  return_at_traps(kernel, [](IRBuilderBase &builder) {
    call_named(builder, "__spoke_trap", builder.getVoidTy());
  });
}

void assume_small_ids(Function &function) {
  fold_calls(function, "__spoke_global_offset", 0);
  for (CallInst *call : all<CallInst>(function)) {
    const StringRef name = callee_name(call);
    if (is_id_query(name))
      call->addRangeRetAttr(
          {APInt(64, 0), APInt(64, name.contains("local") ? 1U << 15 : 1U << 31)});
  }
}

bool uses_sub_groups(Function &function) {
  return any_of(all<CallInst>(function), [](CallInst *call) {
    const StringRef name = callee_name(call);
    return name.starts_with("__spoke_sub_group_") || name == "__spoke_lane_id" ||
           name == "__spoke_shuffle" || name == "__spoke_ballot";
  });
}

class table_builder {
public:
  table_builder(Module &module, const lowering_options &options)
      : module_(module), options_(options), types_(module.getContext()) {
    if (module.getTargetTriple().isX86()) sets_ = x86_sets;
  }

  /// `for_packs` is null when the kernel is to have scalar variants alone.
  void add_kernel(const image::kernel_facts &facts, Function &scalar, Function *for_packs) {
    SmallVector<Constant *> variants;
    const unsigned lanes = width_of(facts);
    std::uint32_t needs = host_abi::small_ids;
    if (for_packs && uses_sub_groups(*for_packs)) needs |= host_abi::aligned_rows;
    if (Function *wide = for_packs ? widen(*for_packs, lanes) : nullptr) {
      const regions memory = finish_pack(*wide);
      for (const instruction_set &set : sets_)
        variants.push_back(add_variant(facts, *wide, memory, lanes, set, needs));
      wide->eraseFromParent();
    }
    const regions memory = finish_pack(scalar);
    if (variants.empty() && options_.optimization_level > 0 && sets_.back().requirements)
      variants.push_back(add_variant(facts, scalar, memory, 1, sets_.back(), 0));
    variants.push_back(add_variant(facts, scalar, memory, 1, baseline, 0));
    scalar.eraseFromParent();

    kernels_.push_back(ConstantStruct::getAnon(
        {constant_text(module_, facts.symbol), constant_text(module_, facts.display_name),
         array_of(variants), word(variants.size()), word(to_underlying(facts.kind)),
         word(facts.argument_bytes), word(facts.argument_alignment), word(lanes),
         word(facts.scratch_slot_bytes), word(options_.address_sanitizer)}));
  }

  void finish() {
    Constant *table = ConstantStruct::getAnon(
        {word(host_abi::version), word(kernels_.size()), array_of(kernels_)});
    add_constant(table, host_code_symbol)->setLinkage(GlobalValue::ExternalLinkage);
  }

private:
  Constant *word(std::uint64_t value) { return types_.getInt32(value); }

  GlobalVariable *add_constant(Constant *value, StringRef name = "spoke.table") {
    return new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value,
                              name);
  }

  Constant *array_of(ArrayRef<Constant *> items) {
    if (items.empty()) return ConstantPointerNull::get(types_.getPtrTy());
    return add_constant(
        ConstantArray::get(ArrayType::get(items[0]->getType(), items.size()), items));
  }

  static regions finish_pack(Function &function) {
    drop_needless_atomics(function);
    return split_at_barriers(function);
  }

  /// A copy whose intrinsics ask the loops of library/work_loops.cpp.
  Function *bind_to_loops(Function &function, const instruction_set &set) {
    Function *body =
        append_parameters(*copy_of(function), {types_.getPtrTy(), types_.getInt32Ty()});
    for (CallInst *call : calls_of(*body, "__spoke_resume_point")) replace(call, body->getArg(2));
    body->removeFnAttr(Attribute::Memory);
    call_math_library(*body, set.math_vector_bits);
    for (CallInst *call : all<CallInst>(*body)) {
      StringRef name = callee_name(call);
      if (!name.consume_front("__spoke_")) continue;
      SmallVector<Value *> arguments{body->getArg(1)};
      append_range(arguments, call->args());
      IRBuilder<> builder(call);
      replace(call, call_named(builder, "__spoke_host_" + name, call->getType(), arguments));
    }
    force_inline(*body);
    return body;
  }

  /// With `specialises`, each region gets a loop of its own, which takes far longer to compile.
  Function *add_rounds(Function &body, const regions &parts, bool specialises) {
    LLVMContext &context = module_.getContext();
    Function *rounds = Function::Create(
        FunctionType::get(types_.getInt32Ty(), body.getFunctionType()->params(), false),
        GlobalValue::InternalLinkage, "spoke.rounds", module_);
    force_inline(*rounds);
    IRBuilder<> builder(BasicBlock::Create(context, "", rounds));
    describe_like(*rounds, body, builder);
    const auto run_round = [&](Value *point) {
      builder.CreateRet(call_named(builder, "__spoke_run_round", types_.getInt32Ty(),
                                   {rounds->getArg(0), rounds->getArg(1), point, &body}));
    };
    if (!specialises && !parts.resume_points.empty()) {
      run_round(rounds->getArg(2));
      return rounds;
    }
    const auto add_round = [&](std::uint32_t point) {
      const IRBuilder<>::InsertPointGuard guard(builder);
      builder.SetInsertPoint(BasicBlock::Create(context, "", rounds));
      run_round(word(point));
      return builder.GetInsertBlock();
    };
    SwitchInst *choice = builder.CreateSwitch(rounds->getArg(2), add_round(start));
    for (const std::uint32_t point : parts.resume_points)
      choice->addCase(types_.getInt32(point), add_round(point));
    return rounds;
  }

  Constant *add_variant(const image::kernel_facts &facts, Function &function, const regions &memory,
                        unsigned lanes, const instruction_set &set, std::uint32_t needs) {
    const bool is_copied = lanes > 1 && !function.hasFnAttribute(has_interior) &&
                           function.getInstructionCount() <= largest_copied;
    const loop_plan plan{lanes, width_of(facts), memory.pack_bytes, !memory.resume_points.empty(),
                         is_copied};
    const bool is_first_choice = set.requirements || (sets_.size() == 1 && lanes > 1);
    Function *body = bind_to_loops(function, set);

    Type *const pointer = types_.getPtrTy(), *const count = types_.getInt64Ty();
    Function *entry = Function::Create(
        FunctionType::get(types_.getInt32Ty(),
                          {pointer, pointer, pointer, pointer, pointer, count, count}, false),
        GlobalValue::InternalLinkage, facts.symbol + "_" + set.name + "_x" + Twine(lanes), module_);
    for (const unsigned index : {0, 1, 2, 3, 4}) entry->addParamAttr(index, Attribute::NoAlias);
    entry->addDereferenceableParamAttr(0, facts.argument_bytes);
    entry->addDereferenceableParamAttr(1, sizeof(host_abi::launch));
    entry->setDoesNotThrow();
    entry->setUWTableKind(UWTableKind::Default);
    entry->addFnAttr("target-features", set.features);
    entry->addFnAttr("prefer-vector-width", "512");
    if (module_.getTargetTriple().isX86()) entry->addFnAttr("tune-cpu", "generic");

    IRBuilder<> builder(BasicBlock::Create(module_.getContext(), "", entry));
    describe_like(*entry, *body, builder);
    SmallVector<Value *> arguments(make_pointer_range(entry->args()));
    arguments.push_back(facts.kind == image::kernel_kind::nd_range
                            ? add_rounds(*body, memory, is_first_choice)
                            : body);
    const auto words = std::bit_cast<std::array<std::uint64_t, sizeof plan / 8>>(plan);
    arguments.push_back(
        add_constant(ConstantDataArray::get(module_.getContext(), ArrayRef(words))));
    cast<GlobalVariable>(arguments.back())->setAlignment(Align(alignof(loop_plan)));
    static constexpr const char *loops[] = {"__spoke_run_task", "__spoke_run_range",
                                            "__spoke_run_groups"};
    builder.CreateRet(
        call_named(builder, loops[to_underlying(facts.kind)], types_.getInt32Ty(), arguments));

    return ConstantStruct::getAnon({entry, word(set.requirements | needs), word(lanes),
                                    types_.getInt64(memory.thread_bytes),
                                    types_.getInt64(memory.pack_bytes)});
  }

  Module &module_;
  const lowering_options &options_;
  IRBuilder<> types_;
  ArrayRef<instruction_set> sets_ = baseline;
  SmallVector<Constant *> kernels_;
};

/// Links a library, all of which is to be inlined.
Error link_inline(Module &module, const lowering_options &options, StringRef name) {
  SmallPtrSet<Function *, 32> own;
  for (Function &function : module)
    if (!function.isDeclaration()) own.insert(&function);
  SPOKE_TRY(link_device_library(module, options.resource_folder, name));
  for (Function &function : module)
    if (!function.isDeclaration() && !own.contains(&function)) {
      drop_host_attributes(function);
      force_inline(function);
    }
  return Error::success();
}

} // namespace
} // namespace host

Expected<lowered_code> lower_for_host(neutral_module input, const lowering_options &options) {
  using namespace host;
  Module &module = *input.ir;
  auto machine = create_target_machine(options.host_triple, "", "");
  if (!machine) return machine.takeError();
  SPOKE_TRY(link_inline(module, options, "host_math"));

  const bool optimises = options.optimization_level > 0;
  const bool widens = optimises && !options.address_sanitizer && !options.thread_sanitizer;
  image::device_image image{
      .format = "host", .target = options.host_triple, .entries = {}, .code = {}};
  std::vector<std::pair<Function *, Function *>> functions;
  for (const auto &[index, facts] : enumerate(input.kernels)) {
    image::entry &entry = image.entries.emplace_back();
    entry.kernel = index;
    Function *scalar = module.getFunction(facts.symbol), *for_packs = nullptr;
    prepare(*scalar, facts);
    if (!is_contained(sub_group_widths, width_of(facts))) {
      entry.error = "the host has sub-groups of 8, 16, 32 and 64 work-items";
      scalar = nullptr;
    } else if (widens && facts.kind != image::kernel_kind::single_task) {
      for_packs = copy_of(*scalar);
      assume_small_ids(*for_packs);
    }
    // External, so that the passes below keep them as they are called.
    for (Function *function : {scalar, for_packs})
      if (function) function->setLinkage(GlobalValue::ExternalLinkage);
    functions.emplace_back(scalar, for_packs);
  }
  SPOKE_TRY(run_passes(module, optimises ? "thinlto-pre-link<O2>" : "always-inline,globaldce",
                       machine->get()));

  for (Function &function : module) narrow_scopes(function);
  table_builder table(module, options);
  for (const auto &[facts, forms] : zip(input.kernels, functions)) {
    if (!forms.first) continue;
    for (Function *function : {forms.first, forms.second})
      if (function) function->setLinkage(GlobalValue::InternalLinkage);
    table.add_kernel(facts, *forms.first, forms.second);
  }
  table.finish();
  for (Function &function : module) call_math_library(function, 0);
  SPOKE_TRY(link_inline(module, options, "host"));
  SPOKE_TRY(verify(module));
  SPOKE_TRY(run_passes(module,
                       "always-inline,globaldce,function(sroa,instcombine<no-verify-fixpoint>,sroa,"
                       "instsimplify,simplifycfg),always-inline,globaldce,function(sroa)"));
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (options.address_sanitizer) function.addFnAttr(Attribute::SanitizeAddress);
    if (options.thread_sanitizer) function.addFnAttr(Attribute::SanitizeThread);
  }
  if (optimises)
    SPOKE_TRY(run_passes(module, "default<O2>", machine->get(),
                         {.vectorize_loops = true, .vectorize_slp = true}));

  release_variables(module);
  if (options.debug_info) expose_local_types(module);

  lowered_code code;
  code.images.push_back(std::move(image));
  code.host_module = std::move(input.ir);
  return code;
}

} // namespace spoke::compiler
