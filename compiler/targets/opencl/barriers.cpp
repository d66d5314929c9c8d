// OpenCL forbids returning before a barrier that others reach, yet a work-item that fails must end.
// So such a kernel gets one barrier, in a loop that lasts until all of the group have ended.
//
//   a; barrier; b; barrier; c    ->    do { switch (place) { a, b, c or nothing }; barrier; }
//                                      while (any work-item has not ended);
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Whether, from `start`, one work-item may trap while another goes on to a barrier.
bool may_part_ways(Instruction *start) {
  bool traps = false, waits = false;
  SmallPtrSet<BasicBlock *, 16> seen;
  SmallVector<Instruction *> pending{start};
  while (!pending.empty()) {
    Instruction *at = pending.pop_back_val();
    for (; !at->isTerminator() && !is_call_of(at, intrinsic::work_group_barrier);
         at = at->getNextNode())
      traps |= callee_name(at) == "llvm.trap";
    if (!at->isTerminator())
      waits = true;
    else
      for (BasicBlock *next : successors(at))
        if (seen.insert(next).second) pending.push_back(&next->front());
  }
  return traps && waits;
}

class dispatcher : IRBuilder<> {
public:
  explicit dispatcher(Function &kernel) : IRBuilder(kernel.getContext()), kernel_(kernel) {}

  void run(ArrayRef<CallInst *> barriers, bool has_sub_groups) {
    BasicBlock &entry = kernel_.getEntryBlock();
    for (AllocaInst *variable : all<AllocaInst>(kernel_))
      if (variable != &entry.front()) variable->moveBefore(entry.begin());
    std::vector<BasicBlock *> places{entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca())};
    for (CallInst *barrier : barriers)
      places.push_back(barrier->getParent()->splitBasicBlock(barrier->getNextNode()));
    run_passes(kernel_, "reg2mem");
    const std::vector<ReturnInst *> returns = all<ReturnInst>(kernel_);

    BasicBlock *dispatch = add_block(), *has_ended = add_block();
    meeting_ = add_block();
    exit_ = add_block();
    SetInsertPoint(&entry.front());
    place_ = CreateAlloca(getInt32Ty());
    round_ = CreateAlloca(getInt32Ty());
    CreateStore(getInt32(0), round_);
    leave(&entry, 0, dispatch);
    for (const auto &[index, barrier] : enumerate(barriers))
      leave(barrier->getParent(), index + 1, meeting_);
    for (ReturnInst *end : returns) leave(end->getParent(), ended, has_ended);

    SetInsertPoint(dispatch);
    SwitchInst *choice = CreateSwitch(CreateLoad(getInt32Ty(), place_), meeting_);
    for (const auto &[index, place] : enumerate(places)) choice->addCase(getInt32(index), place);
    // NVIDIA's warps wait for every lane that has not returned, and its barriers for no other.
    SetInsertPoint(has_ended);
    if (has_sub_groups)
      CreateCondBr(CreateIsNotNull(call_builtin(*this, "spoke_may_leave", getInt32Ty(), {})), exit_,
                   meeting_);
    else
      CreateBr(meeting_);
    meet(dispatch);
    SetInsertPoint(exit_);
    CreateRetVoid();
    for (CallInst *barrier : barriers) barrier->eraseFromParent();
    run_passes(kernel_, "sroa,instsimplify,dce");
  }

private:
  static constexpr std::uint32_t ended = -1;

  BasicBlock *add_block() { return BasicBlock::Create(getContext(), "", &kernel_); }

  void leave(BasicBlock *block, std::uint32_t place, BasicBlock *next) {
    block->getTerminator()->eraseFromParent();
    SetInsertPoint(block);
    CreateStore(getInt32(place), place_);
    CreateBr(next);
  }

  /// Those that go on write the round's number. Two words take turns, so that none is written while
  /// it is read. What a word held before the launch can at worst add an empty round for everyone.
  void meet(BasicBlock *dispatch) {
    BasicBlock *goes_on = add_block(), *waits = add_block();
    SetInsertPoint(meeting_);
    Value *round = CreateLoad(getInt32Ty(), round_);
    Value *word = CreatePtrAdd(kernel_.getArg(kernel_.arg_size() - 1),
                               CreateZExt(CreateShl(CreateAnd(round, 1), 2), getInt64Ty()));
    CreateCondBr(CreateICmpNE(CreateLoad(getInt32Ty(), place_), getInt32(ended)), goes_on, waits);
    SetInsertPoint(goes_on);
    CreateStore(round, word, /*isVolatile=*/true);
    CreateBr(waits);
    SetInsertPoint(waits);
    call_work_group_barrier(*this);
    CreateStore(CreateAdd(round, getInt32(1)), round_);
    CreateCondBr(CreateICmpEQ(CreateLoad(getInt32Ty(), word, /*isVolatile=*/true), round), dispatch,
                 exit_);
  }

  Function &kernel_;
  BasicBlock *meeting_ = nullptr, *exit_ = nullptr;
  Value *place_ = nullptr, *round_ = nullptr;
};

} // namespace

CallInst *call_work_group_barrier(IRBuilderBase &builder) {
  return call_builtin(builder, "barrier", builder.getVoidTy(),
                      builder.getInt32(local_and_global_fence));
}

std::vector<CallInst *> work_group_barriers(Function &kernel) {
  return calls_of(kernel, "_Z7barrierj");
}

loop_set loops_with_barriers(Function &kernel, const LoopInfo &loops) {
  loop_set found;
  for (const CallInst *barrier : work_group_barriers(kernel))
    for (const Loop *loop = loops.getLoopFor(barrier->getParent()); loop;
         loop = loop->getParentLoop())
      found.insert(loop);
  return found;
}

bool may_fail_before_barrier(Function &item) {
  if (calls_of(item, "llvm.trap").empty()) return false;
  return may_part_ways(&item.getEntryBlock().front()) ||
         any_of(calls_of(item, intrinsic::work_group_barrier),
                [](CallInst *barrier) { return may_part_ways(barrier->getNextNode()); });
}

void attend_barriers(unit &code) {
  if (!code.kernel().hasFnAttribute(fails_before_barrier)) return;
  code.kernel().removeFnAttr(fails_before_barrier);
  const std::vector<CallInst *> barriers = work_group_barriers(code.kernel());
  if (barriers.empty()) return;
  const bool has_sub_groups = code.kernel().hasFnAttribute(uses_own_functions);
  code.variants += "rounds ";
  dispatcher(*append_parameters(code.kernel(), PointerType::get(code.ir.getContext(), local_space)))
      .run(barriers, has_sub_groups);
  assert(work_group_barriers(code.kernel()).size() == 1);
}

} // namespace spoke::compiler::opencl
