// Wraps a work-item in a PTX kernel.
//
//   void item(args)    ->    kernel(args, geometry) { if (id < geometry.global) item(args) }
//
// A short kernel also gets a form in which a thread runs four items in step, so that all their
// loads are in flight at once. Work-items are unordered, so no aliasing can forbid that. In an
// nd_range kernel they are of four work-groups, which is unseen as long as items do not cooperate.
// spoke/cuda_abi.hpp lists the other variants.
#include "support/traps.hpp"
#include "targets/cuda/passes.hpp"

#include <spoke/cuda_abi.hpp>
#include <spoke/gpu_abi.hpp>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

Constant *shared_array(Module &module, const Twine &name, std::uint64_t bytes) {
  auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  GlobalVariable *array = module.getNamedGlobal(name.str());
  if (!array) {
    array = new GlobalVariable(module, type, false,
                               bytes ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
                               bytes ? UndefValue::get(type) : nullptr, name, nullptr,
                               GlobalValue::NotThreadLocal, shared_space);
    array->setAlignment(Align(shared_alignment));
  }
  return ConstantExpr::getAddrSpaceCast(array, PointerType::getUnqual(module.getContext()));
}

/// No address that the host passes can be of shared or private memory.
void mark_global_addresses(Function &item) {
  for (LoadInst *load : all<LoadInst>(item)) {
    if (!load->getType()->isPointerTy() ||
        load->getPointerOperand()->stripInBoundsOffsets() != item.getArg(0))
      continue;
    IRBuilder<> builder(load->getNextNode());
    Value *global = builder.CreateAddrSpaceCast(load, builder.getPtrTy(global_space));
    load->replaceUsesWithIf(builder.CreateAddrSpaceCast(global, load->getType()),
                            [&](Use &use) { return use.getUser() != global; });
  }
}

/// The plain function takes any launch, and the variants only narrow ones.
enum class form { plain, variant, shared_block };

std::string library_name(StringRef question, form used) {
  const bool is_narrow =
      used != form::plain && is_contained({"global_id", "global_size", "global_offset"}, question);
  return (library_prefix + (is_narrow ? "narrow_" : "") + question).str();
}

/// The item's parameters become: arguments, geometry, and three ids. Those of a range kernel are
/// the item's. If a block has several work-groups, the first is the group's on axis 0.
Function *bind_intrinsics(Function &neutral, const image::kernel_facts &facts, form used) {
  const bool shares_block = used == form::shared_block;
  Module &module = *neutral.getParent();
  IRBuilder<> builder(module.getContext());
  Type *const id = builder.getInt64Ty();
  Function *item = append_parameters(neutral, {builder.getPtrTy(), id, id, id});
  item->removeFnAttr(Attribute::Memory);
  fold_calls(*item, intrinsic::items_share_thread, false);
  fold_calls(*item, intrinsic::sub_group_width, sub_group_width(facts));
  if (facts.scratch_slot_bytes) run_passes(*item, "instsimplify,simplifycfg");
  const std::uint64_t scratch_bytes = lay_out_scratch(*item, facts);
  bind_collectives(*item, sub_group_width(facts));
  for (CallInst *call : all<CallInst>(*item)) {
    const intrinsic_row *row = intrinsic_called(call);
    if (!row || row->about == intrinsic_row::subject::image_unit) continue;
    builder.SetInsertPoint(call);
    SmallVector<Value *> arguments{item->getArg(1)};
    if (row->about == intrinsic_row::subject::sub_group)
      arguments[0] = builder.getInt32(sub_group_width(facts));
    append_range(arguments, call->args());
    if (row->id == intrinsic::local_memory)
      replace(call, shared_array(module, facts.symbol + "_local", 0));
    else if (row->id == intrinsic::group_scratch)
      replace(call, shared_array(module, facts.symbol + "_scratch", scratch_bytes));
    else if (row->id == intrinsic::global_id && facts.kind == image::kernel_kind::range)
      replace(call, item->getArg(2 + literal_argument(*call, 0)));
    else if (shares_block && row->id == intrinsic::group_id && literal_argument(*call, 0) == 0)
      replace(call, item->getArg(2));
    else if (shares_block && row->id == intrinsic::global_id && literal_argument(*call, 0) == 0)
      replace(call, call_named(builder, library_prefix + "id_in_group", id, item->getArg(2)));
    else
      replace(call,
              call_named(builder, library_name(row->name(), used), call->getType(), arguments));
  }
  item->setName(facts.symbol + "_item");
  item->setLinkage(GlobalValue::InternalLinkage);
  force_inline(*item);
  return item;
}

class entry_writer {
public:
  entry_writer(Function &item, const image::kernel_facts &facts, StringRef suffix)
      : item_(item), facts_(facts), form_(suffix.empty() ? form::plain : form::variant),
        builder_(item.getContext()) {
    LLVMContext &context = item.getContext();
    Function *entry = Function::Create(
        FunctionType::get(builder_.getVoidTy(), {builder_.getPtrTy(), builder_.getPtrTy()}, false),
        GlobalValue::ExternalLinkage, facts.symbol + suffix, item.getParent());
    entry->setCallingConv(CallingConv::PTX_Kernel);
    entry->setConvergent();
    entry->setDoesNotThrow();
    const auto pass_by_value = [&](unsigned index, std::uint64_t bytes, std::uint64_t alignment) {
      entry->addParamAttr(
          index, Attribute::getWithByValType(context, ArrayType::get(builder_.getInt8Ty(), bytes)));
      entry->addParamAttr(index, Attribute::getWithAlignment(context, Align(alignment)));
    };
    if (facts.argument_bytes <= cuda_abi::most_direct_bytes)
      pass_by_value(0, facts.argument_bytes, std::max(facts.argument_alignment, 8U));
    pass_by_value(1, sizeof(cuda_abi::geometry), alignof(cuda_abi::geometry));
    if (const auto &size = facts.required_work_group_size; size[0])
      entry->addFnAttr("nvvm.maxntid",
                       std::to_string(std::min(1024U, size[0] * size[1] * size[2])));
    // ptxas would keep to 32 registers, and so have few of the loads in flight. These allow it 128
    // or 64.
    if (item.hasFnAttribute(gpu::runs_deep)) {
      entry->addFnAttr(gpu::runs_deep);
      entry->addFnAttr("nvvm.maxntid", "512");
      entry->addFnAttr("nvvm.minctasm", "1");
    } else if (is_range() && gpu::only_gathers_in_loops(item)) {
      entry->addFnAttr("nvvm.maxntid", "256");
      entry->addFnAttr("nvvm.minctasm", "4");
    }

    builder_.SetInsertPoint(BasicBlock::Create(context, "", entry));
    describe_like(*entry, item, builder_);
    builder_.SetInsertPoint(builder_.CreateRetVoid());
    Value *zero = builder_.getInt64(0);
    arguments_ = {entry->getArg(0), entry->getArg(1), zero, zero, zero};
  }

  /// On `coarse_axis`, the item stands for several.
  void write_call(std::optional<unsigned> coarse_axis = std::nullopt) {
    if (is_range()) {
      enter_rows(coarse_axis);
      enter_if(is_inside(0, arguments_[2]));
    }
    builder_.CreateCall(&item_, arguments_);
  }

  /// `straight` is the item as one block. A thread runs that for all its items at once if they all
  /// exist and pass its guard.
  void write_coarse(Function &straight) {
    const SmallVector<Value *> ids = is_range() ? enter_items() : list_groups();
    Value *all_work = exists(ids.back());
    const std::vector<AssumeInst *> guards = all<AssumeInst>(straight);
    for (AssumeInst *guard : guards) {
      auto *passes = cast<Instruction>(guard->getArgOperand(0));
      for (const item_values &own : copy_in_step(gpu::steps_towards(*passes), ids))
        all_work = builder_.CreateLogicalAnd(all_work, own.lookup(passes));
    }
    Instruction *whole = nullptr, *partial = nullptr;
    SplitBlockAndInsertIfThenElse(all_work, builder_.GetInsertPoint(), &whole, &partial);
    builder_.SetInsertPoint(whole);
    const auto copies = copy_in_step(ArrayRef(all(straight)).drop_back(), ids);
    for (const gpu::store_run &run : gpu::runs_of_stores(straight))
      gpu::keep_together(run,
                         [&](Value *store, unsigned item) { return copies[item].lookup(store); });
    builder_.SetInsertPoint(partial);
    // Without a guard, a thread comes here only if it has no last item.
    run_in_turn(ArrayRef(ids).drop_back(guards.empty()));
  }

private:
  /// One item's copy of each value.
  using item_values = DenseMap<Value *, Value *>;

  Value *ask(StringRef name, SmallVector<Value *> arguments) {
    arguments.insert(arguments.begin(), arguments_[1]);
    return call_named(builder_, library_name(name, form_), builder_.getInt64Ty(), arguments);
  }

  Value *is_inside(unsigned axis, Value *id) {
    return builder_.CreateICmpULT(id, ask("global_size", {builder_.getInt32(axis)}));
  }

  void enter_if(Value *condition) {
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder_.GetInsertPoint(), false));
  }

  void enter_rows(std::optional<unsigned> coarse_axis) {
    for (unsigned axis = 0; axis < facts_.dimensions; ++axis) {
      Value *items = builder_.getInt32(axis == coarse_axis ? gpu_abi::coarse_items : 1);
      arguments_[2 + axis] = form_ == form::plain
                                 ? ask("range_id", {builder_.getInt32(axis)})
                                 : ask("narrow_range_id", {builder_.getInt32(axis), items});
      if (axis) enter_if(is_inside(axis, arguments_[2 + axis]));
    }
  }

  bool is_range() const { return facts_.kind == image::kernel_kind::range; }

  SmallVector<Value *> count_from(Value *first, Value *step) {
    SmallVector<Value *> ids{first};
    while (ids.size() < gpu_abi::coarse_items)
      ids.push_back(builder_.CreateNUWAdd(ids.back(), step));
    return ids;
  }

  SmallVector<Value *> enter_items() {
    enter_rows(0);
    return count_from(arguments_[2], ask("local_size", {builder_.getInt32(0)}));
  }

  SmallVector<Value *> list_groups() {
    return count_from(ask("first_group", {builder_.getInt32(gpu_abi::coarse_items)}),
                      builder_.getInt64(1));
  }

  Value *exists(Value *id) {
    return is_range() ? is_inside(0, id)
                      : builder_.CreateICmpULT(id, ask("group_count", {builder_.getInt32(0)}));
  }

  /// As a loop, this would cost the whole kernel registers.
  void run_in_turn(ArrayRef<Value *> ids) {
    for (Value *id : ids) {
      arguments_[2] = id;
      enter_if(exists(id));
      builder_.CreateCall(&item_, arguments_);
    }
  }

  std::vector<item_values> copy_in_step(ArrayRef<Instruction *> steps, ArrayRef<Value *> ids) {
    if (steps.empty()) return {};
    std::vector<item_values> copies(ids.size());
    for (const auto &[values, id] : zip(copies, ids)) {
      arguments_[2] = id;
      for (Argument &parameter : steps.front()->getFunction()->args())
        values[&parameter] = arguments_[parameter.getArgNo()];
    }
    DenseMap<const MDNode *, MDNode *> inlined_places;
    for (Instruction &instruction : make_pointee_range(steps))
      for (item_values &values : copies) {
        Instruction *copy = instruction.clone();
        for (Use &operand : copy->operands())
          if (Value *own = values.lookup(operand)) operand = own;
        values[&instruction] = builder_.Insert(copy);
        if (const DebugLoc &place = instruction.getDebugLoc())
          copy->setDebugLoc(
              DILocation::get(item_.getContext(), place.getLine(), place.getCol(), place.getScope(),
                              DebugLoc::appendInlinedAt(place, builder_.getCurrentDebugLocation(),
                                                        item_.getContext(), inlined_places)));
      }
    return copies;
  }

  Function &item_;
  const image::kernel_facts &facts_;
  const form form_;
  IRBuilder<> builder_;
  SmallVector<Value *> arguments_;
};

void add_variant(Function &item, const image::kernel_facts &facts, StringRef suffix,
                 std::optional<unsigned> coarse_axis = std::nullopt) {
  entry_writer(*bind_intrinsics(item, facts, form::variant), facts, suffix).write_call(coarse_axis);
}

/// Returns its word, if it has such a variant.
std::string add_coarse_variant(Function &item, const image::kernel_facts &facts) {
  if (!gpu::may_share_threads(item, facts)) return "";
  if (Function *straight = gpu::straighten(item)) {
    const form used = facts.kind == image::kernel_kind::range ? form::variant : form::shared_block;
    entry_writer(*bind_intrinsics(*copy_of(item), facts, used), facts, "_x4")
        .write_coarse(*bind_intrinsics(*straight, facts, used));
    return " x4";
  }
  const auto [folded, axis] = gpu::fold(item, facts);
  if (!folded) return "";
  add_variant(*folded, facts, "_folded", axis);
  return " folded@" + std::to_string(axis);
}

/// Each variant assumes all that those before it do. It uses up the item.
std::string add_variants(Function *item, const image::kernel_facts &facts) {
  const std::string narrow = " narrow" + gpu::assume_narrow_arguments(*item);
  std::string words = gpu::assume_aligned_rows(*item, facts);
  if (!words.empty() || gpu::divides_ids(*item)) {
    add_variant(*copy_of(*item), facts, "_usual");
    words += " usual";
  }
  if (gpu::gains_from_depth(*item)) {
    Function &deep = *copy_of(*item);
    deep.addFnAttr(gpu::runs_deep);
    add_variant(deep, facts, "_deep");
    words += " deep";
  }
  if (const std::string square = gpu::assume_square_tiles(*item, facts); !square.empty()) {
    add_variant(*copy_of(*item), facts, "_square");
    words += square;
  }
  words += add_coarse_variant(*item, facts);
  item->eraseFromParent();
  return words.empty() ? "" : narrow + words;
}

std::string write_entry_points(Function &neutral, const image::kernel_facts &facts) {
  // A trap would end the whole context, and lose what was printed.
  count_traps_as_failures(neutral, facts);
  mark_global_addresses(neutral);
  gpu::assume_aligned_arrays(neutral, facts);
  fold_alignment_tests(neutral);
  const char *const grouping = ignores_groups(neutral, facts) ? " ungrouped" : "";
  Function *for_variants = copy_of(neutral);
  entry_writer(*bind_intrinsics(neutral, facts, form::plain), facts, "").write_call();
  return add_variants(for_variants, facts) + grouping;
}

} // namespace

void make_entry_points(unit &code) {
  code.variants = write_entry_points(code.kernel(), code.facts());
}

} // namespace spoke::compiler::cuda
