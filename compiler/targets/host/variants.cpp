// Puts each form of a kernel into the loops of library/work_loops.cpp, once for each instruction
// set, and lists the results as spoke/host_abi.hpp has them.
//
//   void form(args)    ->    u32 kernel_avx2_x16(args, shape, ...) { for each pack: form(args) }
#include "targets/host/budget.hpp"
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"

#include <spoke/host_abi.hpp>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

struct instruction_set {
  StringRef name, features;
  std::uint32_t requirements;
  unsigned math_vector_bits;
};

constexpr instruction_set baseline{"baseline", "", 0, 0};
/// The last is the one that most processors have.
constexpr instruction_set x86_sets[] = {
    {"avx512", "+avx2,+fma,+f16c,+bmi,+bmi2,+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd",
     host_abi::avx2 | host_abi::avx512, 512},
    {"avx2", "+avx2,+fma,+f16c,+bmi,+bmi2", host_abi::avx2, 256}};

/// Of an entry point, the name of its instruction set. One with no body yet also names its model.
constexpr StringRef set_attribute = "spoke-instruction-set", model_attribute = "spoke-copy-of";

/// A copy whose intrinsics ask the loops.
Function *bind_to_loops(Function &form) {
  IRBuilder<> builder(form.getContext());
  Function *body = append_parameters(*copy_of(form), {builder.getPtrTy(), builder.getInt32Ty()});
  body->setLinkage(GlobalValue::InternalLinkage);
  body->removeFnAttr(Attribute::Memory);
  for (CallInst *call : all<CallInst>(*body)) {
    const intrinsic_row *row = intrinsic_called(call);
    if (!row) continue;
    SmallVector<Value *> arguments{body->getArg(1)};
    append_range(arguments, call->args());
    builder.SetInsertPoint(call);
    replace(call,
            row->id == intrinsic::resume_point
                ? static_cast<Value *>(body->getArg(2))
                : call_named(builder, "__spoke_host_" + row->name(), call->getType(), arguments));
  }
  force_inline(*body);
  return body;
}

/// A copy of the form with only what runs from each point up to the next barrier. There are none if
/// they are too many, or share so much code that the copies would.
std::vector<std::pair<std::uint32_t, Function *>> separate_regions(Function &form) {
  const SwitchInst *dispatch = dispatch_of(form);
  if (!dispatch || dispatch->getNumCases() >= most_separate_regions) return {};
  SmallVector<std::uint32_t> points{start};
  for (const auto &way : dispatch->cases()) points.push_back(way.getCaseValue()->getZExtValue());

  std::vector<std::pair<std::uint32_t, Function *>> regions;
  std::uint64_t weight = 0;
  for (const std::uint32_t point : points) {
    Function *region = regions.emplace_back(point, copy_of(form)).second;
    region->setLinkage(GlobalValue::InternalLinkage);
    fold_calls(*region, intrinsic::resume_point, point);
    removeUnreachableBlocks(*region);
    weight += weight_of(*region);
  }
  if (weight <= 2 * weight_of(form) + heaviest_copied) return regions;
  for (const auto &[point, region] : regions) region->eraseFromParent();
  return {};
}

bool has_sub_group_stops(Function &form) {
  const SwitchInst *dispatch = dispatch_of(form);
  return dispatch && any_of(dispatch->cases(), [](const auto &way) {
           return kind_of(way.getCaseValue()->getZExtValue()) != stop_kind::work_group;
         });
}

class variant_writer {
public:
  explicit variant_writer(unit &code)
      : module_(code.ir), options_(code.options), facts_(code.facts()),
        width_(sub_group_width(code.kernel(), facts_)), types_(code.ir.getContext()) {
    if (module_.getTargetTriple().isX86()) sets_ = x86_sets;
  }

  /// The forms for packs may be null.
  void run(Function &scalar, Function *for_packs, Function *wider, Function *spanning) {
    const auto is_light = [](Function &form) { return weight_of(form) <= heaviest_for_each_set; };
    if (for_packs) {
      std::uint32_t needs = host_abi::small_ids;
      if (for_packs->hasFnAttribute(uses_sub_groups)) needs |= host_abi::aligned_rows;
      const bool has_own_form = wider && sets_.size() > 1;
      if (has_own_form) add_variants(*wider, sets_.take_front(), needs, true);
      add_variants(*for_packs, !has_own_form && is_light(*for_packs) ? sets_ : sets_.take_back(),
                   needs, true);
    } else if (!spanning && options_.optimization_level > 0 && sets_.back().requirements &&
               is_light(scalar)) {
      add_variants(scalar, sets_.back(), 0, true);
    }
    if (spanning)
      add_variants(*spanning, sets_.take_back(), host_abi::small_ids | host_abi::spanning_packs,
                   false);
    add_variants(scalar, baseline, 0, variants_.empty() && options_.optimization_level > 0);

    Constant *list =
        ConstantArray::get(ArrayType::get(variants_[0]->getType(), variants_.size()), variants_);
    Constant *sanitizer = module_.getNamedGlobal(sanitizer_link_symbol);
    GlobalVariable *record = add_constant(ConstantStruct::getAnon(
        {constant_text(module_, facts_.symbol), constant_text(module_, facts_.display_name),
         add_constant(list), word(variants_.size()), word(to_underlying(facts_.kind)),
         word(facts_.argument_bytes), word(facts_.argument_alignment), word(width_),
         word(scalar.getFnAttributeAsParsedInteger(scratch_bytes_attribute)),
         word(options_.address_sanitizer),
         sanitizer ? sanitizer : Constant::getNullValue(types_.getPtrTy())}));
    record->setName(record_symbol);
    record->setLinkage(GlobalValue::ExternalLinkage);
  }

private:
  using region_list = ArrayRef<std::pair<std::uint32_t, Function *>>;

  Constant *word(std::uint64_t value) { return types_.getInt32(value); }

  GlobalVariable *add_constant(Constant *value) {
    return new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value,
                              "spoke.table");
  }

  /// `are_usual` unless the variants are only for launches that the earlier ones do not suit.
  void add_variants(Function &form, ArrayRef<instruction_set> sets, std::uint32_t needs,
                    bool are_usual) {
    std::vector<std::pair<std::uint32_t, Function *>> regions;
    if (are_usual) regions = separate_regions(form);
    const unsigned lanes = lanes_of(form);
    const std::uint64_t pack_bytes = form.getFnAttributeAsParsedInteger(pack_bytes_attribute);
    const loop_plan plan{facts_.dimensions,
                         lanes,
                         width_,
                         pack_bytes,
                         dispatch_of(form) != nullptr,
                         are_usual && lanes > 1 && !form.hasFnAttribute(has_interior) &&
                             weight_of(form) <= heaviest_copied,
                         form.hasFnAttribute(spans_rows),
                         form.hasFnAttribute(has_interior),
                         form.hasFnAttribute(moves_as_one),
                         form.hasFnAttribute(defers_sums),
                         form.hasFnAttribute(wants_bands),
                         form.hasFnAttribute(wants_bricks)};
    const std::uint64_t thread_bytes = form.getFnAttributeAsParsedInteger(thread_bytes_attribute) +
                                       plan.defers_sums * deferred_sum_bytes;
    if (plan.defers_sums) needs |= host_abi::few_calls;
    Function *model = declare_entry(sets.back(), form);
    define_entry(*model, form, regions, plan);
    for (const instruction_set &set : sets) {
      Function *entry = &set == &sets.back() ? model : declare_entry(set, form);
      if (entry != model) entry->addFnAttr(model_attribute, model->getName());
      variants_.push_back(
          ConstantStruct::getAnon({entry, word(set.requirements | needs), word(lanes),
                                   types_.getInt64(thread_bytes), types_.getInt64(pack_bytes)}));
    }
    for (const auto &[point, region] : regions) region->eraseFromParent();
  }

  /// The round_function of an nd_range kernel.
  Function *add_rounds(Function &form, region_list regions) {
    LLVMContext &context = module_.getContext();
    Type *const pointer = types_.getPtrTy(), *const point_type = types_.getInt32Ty();
    Function *rounds =
        Function::Create(FunctionType::get(point_type, {pointer, pointer, point_type}, false),
                         GlobalValue::InternalLinkage, "spoke.rounds", module_);
    force_inline(*rounds);
    IRBuilder<> builder(BasicBlock::Create(context, "", rounds));
    describe_like(*rounds, form, builder);
    const StringRef loop = has_sub_group_stops(form) ? "__spoke_run_lanes" : "__spoke_run_round";
    const auto run_round = [&](Value *point, Function &code) {
      builder.CreateRet(
          call_named(builder, loop, point_type,
                     {rounds->getArg(0), rounds->getArg(1), point, bind_to_loops(code)}));
    };
    if (regions.empty()) {
      run_round(dispatch_of(form) ? static_cast<Value *>(rounds->getArg(2)) : word(start), form);
      return rounds;
    }
    SwitchInst *choice = builder.CreateSwitch(rounds->getArg(2), builder.GetInsertBlock());
    for (const auto &[point, region] : regions) {
      builder.SetInsertPoint(BasicBlock::Create(context, "", rounds));
      if (point == start)
        choice->setDefaultDest(builder.GetInsertBlock());
      else
        choice->addCase(types_.getInt32(point), builder.GetInsertBlock());
      run_round(word(point), *region);
    }
    return rounds;
  }

  Function *declare_entry(const instruction_set &set, const Function &form) {
    Type *const pointer = types_.getPtrTy(), *const count = types_.getInt64Ty();
    Function *entry = Function::Create(
        FunctionType::get(types_.getInt32Ty(),
                          {pointer, pointer, pointer, pointer, pointer, count, count}, false),
        GlobalValue::ExternalLinkage,
        facts_.symbol + "_" + set.name + "_x" + Twine(lanes_of(form)) +
            (form.hasFnAttribute(spans_rows) ? "_spanning" : ""),
        module_);
    entry->addFnAttr(set_attribute, set.name);
    entry->addFnAttr("target-features", set.features);
    return entry;
  }

  void define_entry(Function &entry, Function &form, region_list regions, const loop_plan &plan) {
    entry.setLinkage(GlobalValue::InternalLinkage);
    for (const unsigned index : {0, 1, 2, 3, 4}) entry.addParamAttr(index, Attribute::NoAlias);
    entry.addDereferenceableParamAttr(0, facts_.argument_bytes);
    entry.addDereferenceableParamAttr(1, sizeof(host_abi::launch));
    // Without these, what is read under a condition could not be read before the loops.
    entry.addParamAttr(
        0, Attribute::getWithAlignment(module_.getContext(), Align(facts_.argument_alignment)));
    entry.addParamAttr(
        1, Attribute::getWithAlignment(module_.getContext(), Align::Of<host_abi::launch>()));
    entry.setDoesNotThrow();
    entry.setUWTableKind(UWTableKind::Default);
    entry.addFnAttr("prefer-vector-width", "512");
    if (module_.getTargetTriple().isX86()) entry.addFnAttr("tune-cpu", "generic");

    IRBuilder<> builder(BasicBlock::Create(module_.getContext(), "", &entry));
    describe_like(entry, form, builder);
    SmallVector<Value *> arguments(make_pointer_range(entry.args()));
    arguments.push_back(facts_.kind == image::kernel_kind::nd_range ? add_rounds(form, regions)
                                                                    : bind_to_loops(form));
    const auto words = std::bit_cast<std::array<std::uint64_t, sizeof plan / 8>>(plan);
    GlobalVariable *constants =
        add_constant(ConstantDataArray::get(module_.getContext(), ArrayRef(words)));
    constants->setAlignment(Align(alignof(loop_plan)));
    arguments.push_back(constants);
    const char *const loops[] = {"__spoke_run_task", "__spoke_run_range",
                                 has_sub_group_stops(form) ? "__spoke_run_sub_groups"
                                                           : "__spoke_run_groups"};
    builder.CreateRet(
        call_named(builder, loops[to_underlying(facts_.kind)], types_.getInt32Ty(), arguments));
  }

  Module &module_;
  const lowering_options &options_;
  const image::kernel_facts &facts_;
  unsigned width_;
  IRBuilder<> types_;
  ArrayRef<instruction_set> sets_ = baseline;
  SmallVector<Constant *> variants_;
};

} // namespace

void make_variants(unit &code) {
  Function &scalar = code.kernel();
  Function *for_packs = nullptr, *wider = nullptr, *spanning = nullptr;
  for (Function &form : code.ir)
    if (lanes_of(form) > 1)
      (form.hasFnAttribute(spans_rows)           ? spanning
       : form.hasFnAttribute(for_wide_registers) ? wider
                                                 : for_packs) = &form;
  variant_writer(code).run(scalar, for_packs, wider, spanning);
  for (Function *form : {&scalar, for_packs, wider, spanning})
    if (form) form->eraseFromParent();
}

void copy_for_instruction_sets(Module &module) {
  for (Function &entry : make_early_inc_range(module)) {
    if (!entry.hasFnAttribute(model_attribute)) continue;
    Function *copy =
        copy_of(*module.getFunction(entry.getFnAttribute(model_attribute).getValueAsString()));
    for (const StringRef name : {set_attribute, StringRef("target-features")})
      copy->addFnAttr(entry.getFnAttribute(name));
    copy->takeName(&entry);
    entry.replaceAllUsesWith(copy);
    entry.eraseFromParent();
  }
  for (Function &function : module) {
    const auto *set = find_if(x86_sets, [&](const instruction_set &each) {
      return each.name == function.getFnAttribute(set_attribute).getValueAsString();
    });
    call_vector_math(function, set == std::end(x86_sets) ? 0 : set->math_vector_bits);
  }
}

} // namespace spoke::compiler::host
