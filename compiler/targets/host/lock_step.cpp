// SYCL does not promise that a sub-group runs in lock step, but libraries count on it. A pack does
// so by itself. The scalar form gets stops, and library/work_loops.cpp always lets those lanes run
// that stand at the earliest one.
//
//   slot[id] = x; y = slot[id + 1];    ->    slot[id] = x; keep_step(); y = slot[id + 1];
#include "support/debugging.hpp"
#include "support/loop_entries.hpp"
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/shapes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// What is done to memory that work-items share.
struct accesses {
  static constexpr unsigned local = 1, global = 2, any = local | global;
  unsigned read = 0, written = 0;

  bool conflict_with(accesses other) const {
    return (written & (other.read | other.written)) || (read & other.written);
  }
  accesses operator|(accesses other) const { return {read | other.read, written | other.written}; }
  bool operator==(const accesses &) const = default;
};

unsigned spaces_of(const Value *address, const Function &kernel) {
  unsigned spaces = 0;
  for (const Value *object : objects_of(address)) {
    const auto *load = dyn_cast<LoadInst>(object);
    if (is_call_of(object, intrinsic::local_memory))
      spaces |= accesses::local;
    else if (load && getUnderlyingObject(load->getPointerOperand(), 0) == kernel.getArg(0))
      spaces |= accesses::global;
    // The collectives have barriers of their own around their scratch memory.
    else if (!isa<AllocaInst, Constant, Argument>(object) && !is_groups_memory(object))
      spaces |= accesses::any;
  }
  return spaces;
}

accesses accesses_of(const Instruction &instruction) {
  const auto at = [&](const Value *address) {
    return spaces_of(address, *instruction.getFunction());
  };
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return {at(load->getPointerOperand()), 0};
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return {0, at(store->getPointerOperand())};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return {0, at(instruction.getOperand(0))};
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction))
    return {isa<MemTransferInst>(block) ? at(block->getArgOperand(1)) : 0, at(block->getRawDest())};
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || call->getCalledFunction()->isDeclaration()) return {};
  return {call->mayReadFromMemory() ? accesses::any : 0,
          call->mayWriteToMemory() ? accesses::any : 0};
}

/// This is how code that was written for a GPU's warps shares values without a barrier.
bool has_volatile_local_memory(Function &kernel) {
  // A pointer that is kept in memory for the debugger may lead anywhere.
  const bool hides_pointers =
      !calls_of(kernel, keeping_call).empty() && !calls_of(kernel, intrinsic::local_memory).empty();
  return any_of(instructions(kernel), [&](const Instruction &instruction) {
    if (!instruction.isVolatile()) return false;
    const accesses done = accesses_of(instruction);
    const unsigned spaces = done.read | done.written;
    return spaces == accesses::local || (hides_pointers && spaces == accesses::any);
  });
}

/// Each after those that lead to it, but for the ends of loops.
std::vector<BasicBlock *> blocks_in_order(Function &function) {
  const ReversePostOrderTraversal<Function *> order(&function);
  return {order.begin(), order.end()};
}

/// For each block, what may have been done since the work-group's last barrier when it begins.
DenseMap<const BasicBlock *, accesses> since_last_barrier(ArrayRef<BasicBlock *> order) {
  DenseMap<const BasicBlock *, accesses> before, own;
  SmallPtrSet<const BasicBlock *, 16> has_barrier;
  for (const BasicBlock *block : order) {
    accesses &done = own[block];
    for (const Instruction &instruction : *block) {
      const bool is_barrier = is_call_of(&instruction, intrinsic::work_group_barrier);
      done = is_barrier ? accesses{} : done | accesses_of(instruction);
      if (is_barrier) has_barrier.insert(block);
    }
  }
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (const BasicBlock *block : order) {
      const accesses after =
          own.lookup(block) | (has_barrier.contains(block) ? accesses{} : before.lookup(block));
      for (const BasicBlock *next : successors(block)) {
        accesses &known = before[next];
        const accesses earlier = std::exchange(known, known | after);
        has_changed |= earlier != known;
      }
    }
  return before;
}

void add_stop(Instruction *before, stop_kind kind) {
  IRBuilder<> builder(before);
  call_intrinsic(builder, intrinsic::keep_step, builder.getVoidTy(),
                 builder.getInt32(to_underlying(kind)));
}

bool stops_for_sub_group(const Instruction &instruction) {
  return cooperates(instruction) && !is_call_of(&instruction, intrinsic::work_group_barrier);
}

/// When lanes copy structures among themselves, all must have read before any writes.
void split_shared_copies(Function &kernel) {
  constexpr std::uint64_t largest = 256;
  for (MemTransferInst *copy : all<MemTransferInst>(kernel)) {
    const auto *bytes = dyn_cast<ConstantInt>(copy->getLength());
    const accesses done = accesses_of(*copy);
    if (!bytes || bytes->uge(largest + 1) || !(done.read & done.written)) continue;
    IRBuilder<> builder(&kernel.getEntryBlock().front());
    AllocaInst *held =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes->getZExtValue()));
    held->setAlignment(copy->getSourceAlign().valueOrOne());
    builder.SetInsertPoint(copy);
    builder.CreateMemCpy(held, held->getAlign(), copy->getRawSource(), held->getAlign(),
                         copy->getLength());
    copy->setSource(held);
  }
}

/// Appends the blocks of `loop`, or of the function, with those of each inner loop together.
void order_blocks(ArrayRef<BasicBlock *> blocks, const LoopInfo &loops, const Loop *loop,
                  std::vector<BasicBlock *> &ordered) {
  for (const auto &[index, block] : enumerate(blocks))
    if (const Loop *own = loops.getLoopFor(block); own == loop)
      ordered.push_back(block);
    else if (own && own->getHeader() == block && own->getParentLoop() == loop)
      order_blocks(blocks.drop_front(index), loops, own, ordered);
}

/// What the lanes stop for before they go round the loop again.
SmallVector<stop_kind, 2> stops_for(const Loop &loop, ArrayRef<Instruction *> polls) {
  bool has_access = false, has_collective = false, has_atomic = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      const bool is_access = is_call_of(&instruction, intrinsic::keep_step);
      has_access |= is_access;
      has_collective |= !is_access && stops_for_sub_group(instruction);
      has_atomic |= instruction.isAtomic();
    }
  // A debugger's variables are volatile too. They wait for nothing, but may hide an atomic.
  const bool waits = any_of(polls, [&](Instruction *poll) {
    return loop.contains(poll) && (has_atomic || accesses_of(*poll) != accesses{});
  });
  SmallVector<stop_kind, 2> kinds;
  if (has_collective) kinds.push_back(stop_kind::collective);
  if (waits) kinds.push_back(stop_kind::poll);
  if (has_access && kinds.empty()) kinds.push_back(stop_kind::access);
  return kinds;
}

} // namespace

bool asks_about_sub_groups(Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const intrinsic_row *row = intrinsic_called(&instruction);
    return row && row->about == intrinsic_row::subject::sub_group;
  });
}

bool may_depend_on_width(Function &kernel) {
  const auto is_hidden = [](const User *user) { return is_call_of(user, intrinsic::at_any_width); };
  const auto shows_sub_group = [&](const Instruction &instruction) {
    const intrinsic_row *row = intrinsic_called(&instruction);
    return row && row->about == intrinsic_row::subject::sub_group &&
           (row->is_convergent() || !all_of(instruction.users(), is_hidden));
  };
  return any_of(instructions(kernel), shows_sub_group) || has_volatile_local_memory(kernel);
}

bool may_count_on_lock_step(Function &kernel) {
  // A lane that stops may hold a lock, and one that polls within a call cannot stop for it.
  return (asks_about_sub_groups(kernel) || has_volatile_local_memory(kernel)) &&
         !calls_waiting_function(kernel);
}

void mark_steps(unit &code) {
  Function &kernel = code.kernel();
  if (!kernel.hasFnAttribute(runs_in_step)) return;
  // These are apart only for the debugger's sake.
  if (code.options.debug_info && code.options.optimization_level == 0) {
    for (Function *callee : reached_functions(kernel))
      if (callee != &kernel) force_inline(*callee);
    cantFail(run_passes(code.ir, "always-inline"));
  }
  split_shared_copies(kernel);

  const std::vector<BasicBlock *> order = blocks_in_order(kernel);
  const LoopInfo loops{DominatorTree(kernel)};
  const DenseMap<const BasicBlock *, accesses> since_barrier = since_last_barrier(order);
  DenseMap<const BasicBlock *, accesses> since_stop;
  for (BasicBlock *block : order) {
    // Where ways meet, and after a loop, a lane may not have passed the stops that others have.
    const BasicBlock *only = block->getSinglePredecessor();
    accesses pending = only && loops.getLoopFor(only) == loops.getLoopFor(block)
                           ? since_stop.lookup(only)
                           : since_barrier.lookup(block);
    for (Instruction &instruction : *block) {
      const accesses done = accesses_of(instruction);
      const bool needs_stop = pending.conflict_with(done);
      if (needs_stop) add_stop(&instruction, stop_kind::access);
      pending = needs_stop || cooperates(instruction) ? done : pending | done;
    }
    since_stop[block] = pending;
  }
}

void order_steps(Function &form) {
  if (!is_form(form) || lanes_of(form) > 1 || none_of(instructions(form), stops_for_sub_group))
    return;
  give_loops_one_entry(form);
  run_passes(form, "lower-switch,loop-simplify");
  const std::vector<Instruction *> polls = find_polls(form);
  DominatorTree dominators(form);
  LoopInfo loops(dominators);
  SmallVector<std::pair<Loop *, SmallVector<stop_kind, 2>>> stopping;
  for (Loop *loop : loops.getLoopsInPreorder())
    stopping.emplace_back(loop, stops_for(*loop, polls));
  for (const auto &[loop, kinds] : stopping) {
    if (kinds.empty()) continue;
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    BasicBlock *end = SplitBlockPredecessors(loop->getHeader(), latches, "", &dominators, &loops);
    for (const stop_kind kind : kinds) add_stop(end->getTerminator(), kind);
  }

  std::vector<BasicBlock *> ordered;
  order_blocks(blocks_in_order(form), loops, nullptr, ordered);
  for (const auto &[earlier, block] : zip(ordered, drop_begin(ordered))) block->moveAfter(earlier);
}

} // namespace spoke::compiler::host
