// Splits a function at its barriers.
//
//   x = load p                 switch (resume_point)
//   barrier             ->     start:  x = load p; frame.x = x; suspend(4); return
//   use x, id                  4:      x = frame.x; id = global_id(); use x, id
//
// What is the same for the whole work-group, as a loop's counter is, the loops keep once.
#include "support/debugging.hpp"
#include "targets/host/common_values.hpp"
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"

#include <llvm/IR/DebugInfo.h>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>
#include <spoke/host_abi.hpp>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Sub-groups whose lanes are packs of their own exchange values through their frames.
void expand_exchanges(Function &function) {
  for (CallInst *call : all<CallInst>(function)) {
    const bool is_shuffle = is_call_of(call, intrinsic::shuffle);
    if (!is_shuffle && !is_call_of(call, intrinsic::ballot)) continue;
    IRBuilder<> builder(call);
    call_intrinsic(builder, intrinsic::offer, builder.getVoidTy(),
                   builder.CreateZExt(call->getArgOperand(0), builder.getInt32Ty()));
    call_intrinsic(builder, intrinsic::sub_group_barrier, builder.getVoidTy());
    Value *result = is_shuffle ? call_intrinsic(builder, intrinsic::offered_by, call->getType(),
                                                call->getArgOperand(1))
                               : call_intrinsic(builder, intrinsic::offered_bits, call->getType());
    call_intrinsic(builder, intrinsic::sub_group_barrier, builder.getVoidTy());
    replace(call, result);
  }
}

/// So that a mask crosses a barrier once, as its bits, and not again as a vector or as a test.
void derive_from_bits_where_used(Function &function) {
  for (Instruction *derived : all(function)) {
    const bool is_mask = isa<BitCastInst>(derived) && derived->getType()->isIntOrIntVectorTy(1);
    const bool is_test = isa<ICmpInst>(derived) && isa<Constant>(derived->getOperand(1));
    if ((!is_mask && !is_test) ||
        !derived->getOperand(0)->getType()->isIntegerTy(lanes_of(function)))
      continue;
    for (Use &use : make_early_inc_range(derived->uses()))
      if (auto *user = cast<Instruction>(use.getUser()); !isa<PHINode>(user)) {
        Instruction *again = derived->clone();
        again->insertBefore(user->getIterator());
        use = again;
      }
  }
}

std::optional<stop_kind> stop_at(const CallInst &call) {
  if (is_call_of(&call, intrinsic::work_group_barrier)) return stop_kind::work_group;
  if (is_call_of(&call, intrinsic::sub_group_barrier)) return stop_kind::collective;
  if (is_call_of(&call, intrinsic::keep_step)) return stop_kind(literal_argument(call, 0));
  return std::nullopt;
}

class splitter {
public:
  explicit splitter(Function &function) : function_(function) {}

  void run() {
    expand_exchanges(function_);
    for (CallInst *call : all<CallInst>(function_))
      if (stop_at(*call)) barriers_.emplace_back().call = call;
    if (barriers_.empty())
      return function_.addFnAttr(thread_bytes_attribute, std::to_string(move_large_variables()));

    move_variables();
    derive_from_bits_where_used(function_);
    // With loop-closed values, one that crosses a barrier is saved after its loop, not within it.
    run_passes(function_, "loop-simplify,lcssa");
    const common_values common(function_);
    const bool is_as_one = all_of(barriers_, [&](const barrier &stop) {
      return stop_at(*stop.call) == stop_kind::work_group &&
             common.is_reached_by_all(stop.call->getParent());
    });
    if (is_as_one) function_.addFnAttr(moves_as_one);
    for (barrier &stop : barriers_) {
      stop.after = SplitBlock(stop.call->getParent(), stop.call->getNextNode());
      stop.reload = BasicBlock::Create(function_.getContext(), "", &function_, stop.after);
      BranchInst::Create(stop.after, stop.reload);
    }
    std::vector<std::pair<Instruction *, SmallVector<barrier *>>> crossing;
    for (Instruction *value : all(function_))
      if (SmallVector<barrier *> crossed = barriers_crossed(*value); !crossed.empty())
        crossing.emplace_back(value, std::move(crossed));
    for (const auto &[value, crossed] : crossing)
      restore(*value, crossed, is_as_one && common.contains(value));
    add_exits_and_entries();
    for (const auto &[value, crossed] : crossing) rewire(*value, crossed);
    describe_frame();
    function_.addFnAttr(pack_bytes_attribute, std::to_string(alignTo(bytes_, alignment_)));
  }

private:
  struct barrier {
    CallInst *call = nullptr;
    BasicBlock *reload = nullptr, *after = nullptr;
    DenseMap<Value *, Value *> restored;
  };

  std::uint64_t allocate(std::uint64_t bytes, Align alignment) {
    assert(alignment <= host_abi::memory_alignment);
    alignment_ = std::max(alignment_, alignment);
    bytes_ = alignTo(bytes_, alignment) + bytes;
    return bytes_ - bytes;
  }

  static Value *in_frame(IRBuilder<> &builder, std::uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), call_intrinsic(builder, intrinsic::frame, builder.getPtrTy()), offset);
  }

  std::uint64_t size_of(const AllocaInst &variable) const {
    return *variable.getAllocationSize(function_.getDataLayout());
  }

  void move_variables() {
    for (Instruction *marker : all(function_))
      if (marker->isLifetimeStartOrEnd()) marker->eraseFromParent();
    for (AllocaInst *variable : all<AllocaInst>(function_)) {
      IRBuilder<> builder(variable);
      // What needs more alignment than a frame has gets room to move up.
      const Align wanted = variable->getAlign(),
                  given = std::min(wanted, Align(host_abi::memory_alignment));
      const std::uint64_t offset =
          allocate(size_of(*variable) + (wanted.value() - given.value()), given);
      Value *place = in_frame(builder, offset);
      if (wanted == given)
        for (DbgVariableRecord *record : findDVRDeclares(variable))
          described_.emplace_back(record, offset);
      replace(variable, wanted == given ? place : align_up(builder, place, wanted));
    }
  }

  /// A debugger finds the frame through a variable, which is set wherever the function resumes.
  void describe_frame() {
    if (described_.empty()) return;
    IRBuilder<> builder(&function_.getEntryBlock().front());
    AllocaInst *frame = builder.CreateAlloca(builder.getPtrTy());
    builder.CreateStore(in_frame(builder, 0), frame);
    keep_in_memory(*frame);
    for (const auto &[record, offset] : described_) {
      record->replaceVariableLocationOp(0U, frame);
      record->setExpression(DIExpression::prepend(
          record->getExpression(), DIExpression::DerefBefore, static_cast<std::int64_t>(offset)));
    }
  }

  /// Any thread that waits may run a kernel, and its stack may be small.
  std::uint64_t move_large_variables() {
    constexpr std::uint64_t most_on_stack = 32 * 1024;
    std::uint64_t total = 0;
    for (const AllocaInst *variable : all<AllocaInst>(function_)) total += size_of(*variable);
    if (total <= most_on_stack) return 0;
    move_variables();
    describe_frame();
    return bytes_;
  }

  SmallVector<barrier *> barriers_crossed(Instruction &value) {
    SmallSetVector<BasicBlock *, 8> live_in;
    const auto note = [&](BasicBlock *block) {
      if (block != value.getParent()) live_in.insert(block);
    };
    for (const Use &use : value.uses()) {
      auto *user = cast<Instruction>(use.getUser());
      note(isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use) : user->getParent());
    }
    for (std::size_t next = 0; next < live_in.size(); ++next)
      for_each(predecessors(live_in[next]), note);
    SmallVector<barrier *> crossed;
    for (barrier &stop : barriers_)
      if (live_in.contains(stop.after)) crossed.push_back(&stop);
    return crossed;
  }

  /// Whether it follows from ids and arguments within `budget` cheap steps.
  bool can_recompute(const Value &value, int &budget) const {
    const auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction) return true;
    if (const auto *load = dyn_cast<LoadInst>(instruction))
      return load->getPointerOperand()->stripInBoundsConstantOffsets() == function_.getArg(0);
    if (const auto *call = dyn_cast<CallInst>(instruction))
      return intrinsic_called(call) && call->doesNotAccessMemory() &&
             call->getType()->isIntOrPtrTy() && all_of(call->args(), IsaPred<Constant>);
    const bool is_cheap =
        isa<GetElementPtrInst, CastInst, ICmpInst, InsertElementInst, ShuffleVectorInst>(
            instruction) ||
        (instruction->isBinaryOp() && instruction->getType()->isIntOrIntVectorTy() &&
         !instruction->isIntDivRem());
    --budget;
    return is_cheap && budget >= 0 && all_of(instruction->operands(), [&](const Value *operand) {
             return can_recompute(*operand, budget);
           });
  }

  Value *recompute(Value *value, barrier &stop) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    if (Value *done = stop.restored.lookup(value)) return done;
    Instruction *again = instruction->clone();
    for (Use &operand : again->operands()) operand = recompute(operand, stop);
    again->insertBefore(stop.reload->getTerminator()->getIterator());
    return stop.restored[value] = again;
  }

  void keep_once(Instruction &value, ArrayRef<barrier *> crossed) {
    IRBuilder<> builder(value.getParent(), *value.getInsertionPointAfterDef());
    Value *const index = builder.getInt32(kept_++);
    Type *const word = builder.getInt64Ty();
    call_intrinsic(builder, intrinsic::keep_value, builder.getVoidTy(),
                   {index, value.getType()->isPointerTy() ? builder.CreatePtrToInt(&value, word)
                                                          : builder.CreateZExt(&value, word)});
    for (barrier *stop : crossed) {
      builder.SetInsertPoint(stop->reload->getTerminator());
      Value *kept = call_intrinsic(builder, intrinsic::kept_value, word, index);
      stop->restored[&value] = value.getType()->isPointerTy()
                                   ? builder.CreateIntToPtr(kept, value.getType())
                                   : builder.CreateTrunc(kept, value.getType());
    }
  }

  void restore(Instruction &value, ArrayRef<barrier *> crossed, bool is_common) {
    if (int budget = 5; can_recompute(value, budget)) {
      for (barrier *stop : crossed) recompute(&value, *stop);
      return;
    }
    if (is_common && kept_ < most_kept_values && value.getType()->isIntOrPtrTy() &&
        value.getType()->getScalarSizeInBits() <= 64)
      return keep_once(value, crossed);
    const DataLayout &layout = function_.getDataLayout();
    const Align alignment = std::min(layout.getPrefTypeAlign(value.getType()), Align(64));
    const std::uint64_t offset = allocate(layout.getTypeStoreSize(value.getType()), alignment);
    IRBuilder<> builder(value.getParent(), *value.getInsertionPointAfterDef());
    builder.CreateAlignedStore(&value, in_frame(builder, offset), alignment);
    for (barrier *stop : crossed) {
      builder.SetInsertPoint(stop->reload->getTerminator());
      stop->restored[&value] =
          builder.CreateAlignedLoad(value.getType(), in_frame(builder, offset), alignment);
    }
  }

  void add_exits_and_entries() {
    BasicBlock *first = &function_.getEntryBlock();
    IRBuilder<> builder(BasicBlock::Create(function_.getContext(), "", &function_, first));
    SwitchInst *dispatch = builder.CreateSwitch(
        call_intrinsic(builder, intrinsic::resume_point, builder.getInt32Ty()), first);
    for (const auto &[index, stop] : enumerate(barriers_)) {
      ConstantInt *point =
          builder.getInt32(first_stop + 4 * index + to_underlying(*stop_at(*stop.call)));
      dispatch->addCase(point, stop.reload);
      BasicBlock *before = stop.call->getParent();
      before->getTerminator()->eraseFromParent();
      builder.SetCurrentDebugLocation(stop.call->getDebugLoc());
      stop.call->eraseFromParent();
      builder.SetInsertPoint(before);
      call_intrinsic(builder, intrinsic::suspend, builder.getVoidTy(), point);
      builder.CreateRetVoid();
    }
  }

  static void rewire(Instruction &value, ArrayRef<barrier *> crossed) {
    SSAUpdater updater;
    updater.Initialize(value.getType(), "");
    updater.AddAvailableValue(value.getParent(), &value);
    for (barrier *stop : crossed) updater.AddAvailableValue(stop->reload, stop->restored[&value]);
    for (Use *use : to_vector(make_pointer_range(value.uses()))) {
      const auto *user = cast<Instruction>(use->getUser());
      if (isa<PHINode>(user) || user->getParent() != value.getParent()) updater.RewriteUse(*use);
    }
    updater.UpdateDebugValues(&value);
  }

  Function &function_;
  std::vector<barrier> barriers_;
  std::vector<std::pair<DbgVariableRecord *, std::uint64_t>> described_; ///< and where in the frame
  unsigned kept_ = 0;
  std::uint64_t bytes_ = sizeof(frame_header);
  Align alignment_{alignof(frame_header)};
};

} // namespace

void split_at_barriers(Function &form) {
  if (is_form(form)) splitter(form).run();
}

SwitchInst *dispatch_of(Function &form) {
  if (form.hasFnAttribute(has_interior)) return nullptr;
  auto *dispatch = dyn_cast<SwitchInst>(form.getEntryBlock().getTerminator());
  return dispatch && is_call_of(dispatch->getCondition(), intrinsic::resume_point) ? dispatch
                                                                                   : nullptr;
}

} // namespace spoke::compiler::host
