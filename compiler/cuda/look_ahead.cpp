// The loads of a loop's rounds overlap only when no branch stands between them. LLVM removes those
// branches by counting the rounds, which it cannot do when the step is a variable, and it runs what
// is left over one round at a time. We ask the loop's own conditions for several rounds in advance.
//
//   for (; i < n; i += step) sum += in[i];
//     ->  for (; i < n && i + step < n && ...; i += 8 * step) sum += in[i], sum += in[i + step],
//     ...;
//         for (; i < n; i += step) sum += in[i];
#include "cuda/passes.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

constexpr unsigned budget = 320, most_rounds = 8, longest_condition = 12;

bool reads_global_memory(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() != shared_space &&
         !isa<AllocaInst, Argument>(getUnderlyingObject(load->getPointerOperand()));
}

class look_ahead {
public:
  explicit look_ahead(Loop &loop)
      : loop_(loop), header_(loop.getHeader()), latch_(loop.getLoopLatch()) {
    loop.getExitingBlocks(exiting_);
  }

  /// How many rounds to run at once; less than 2 if the loop does not suit.
  unsigned rounds(const DominatorTree &dominators) {
    if (!loop_.isLoopSimplifyForm() || !loop_.isLCSSAForm(dominators) ||
        !loop_.isLoopExiting(latch_))
      return 0;
    for (BasicBlock *block : exiting_) {
      auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch || !dominators.dominates(block, latch_) ||
          !is_foreseeable(branch->getCondition()))
        return 0;
    }
    unsigned size = 0;
    bool loads = false;
    for (BasicBlock *block : loop_.blocks())
      for (Instruction &instruction : *block) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        if (isa<AtomicCmpXchgInst>(instruction) || (call && !call->doesNotAccessMemory()) ||
            (call && call->isConvergent()))
          return 0;
        ++size;
        loads |= reads_global_memory(instruction);
      }
    return loads ? std::min(bit_floor(budget / size), most_rounds) : 0;
  }

  void apply(unsigned rounds) {
    addStringMetadataToLoop(&loop_, "llvm.loop.unroll.count", 1); // the copies inherit it
    BasicBlock *entry = loop_.getLoopPredecessor();
    BasicBlock *choice =
        BasicBlock::Create(header_->getContext(), "", header_->getParent(), header_);
    entry->getTerminator()->replaceSuccessorWith(header_, choice);
    IRBuilder<> builder(choice);
    builder.SetCurrentDebugLocation(latch_->getTerminator()->getDebugLoc());
    SmallVector<Value *> starts;
    for (PHINode &variable : header_->phis()) {
      PHINode *start = builder.CreatePHI(variable.getType(), 2);
      const int index = variable.getBasicBlockIndex(entry);
      start->addIncoming(variable.getIncomingValue(index), entry);
      variable.setIncomingValue(index, start);
      variable.setIncomingBlock(index, choice);
      starts.push_back(start);
    }

    BranchInst *into_round =
        builder.CreateCondBr(all_rounds_happen(builder, starts, rounds), header_, header_);
    SmallVector<Value *> values = starts;
    for (unsigned round = 0; round < rounds; ++round)
      into_round = copy_round(into_round, values, round + 1 == rounds);
    into_round->replaceSuccessorWith(header_, choice);
    for (const auto &[start, value] : zip(starts, values))
      cast<PHINode>(start)->addIncoming(value, into_round->getParent());
  }

private:
  /// Whether every round's value follows from harmless arithmetic on the first round's.
  bool is_foreseeable(Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction) || !foreseen_.insert(instruction).second)
      return true;
    if (foreseen_.size() > longest_condition) return false;
    if (auto *variable = dyn_cast<PHINode>(instruction))
      return variable->getParent() == header_ &&
             is_foreseeable(variable->getIncomingValueForBlock(latch_));
    return !instruction->mayReadFromMemory() && isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), [&](Value *operand) { return is_foreseeable(operand); });
  }

  Value *foresee(IRBuilder<> &builder, Value *value, DenseMap<Value *, Value *> &known) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) return value;
    if (Value *done = known.lookup(value)) return done;
    Instruction *early = instruction->clone();
    early->dropPoisonGeneratingAnnotations(); // the round may never come
    for (Use &operand : early->operands()) operand = foresee(builder, operand, known);
    return known[value] = builder.Insert(early);
  }

  Value *all_rounds_happen(IRBuilder<> &builder, SmallVector<Value *> values, unsigned rounds) {
    Value *happen = builder.getTrue();
    for (unsigned round = 0; round < rounds; ++round) {
      DenseMap<Value *, Value *> known;
      for (const auto &[variable, value] : zip(header_->phis(), values)) known[&variable] = value;
      for (BasicBlock *block : exiting_) {
        if (block == latch_ && round + 1 == rounds) continue;
        auto *branch = cast<BranchInst>(block->getTerminator());
        Value *condition = builder.CreateFreeze(foresee(builder, branch->getCondition(), known));
        happen = builder.CreateAnd(happen, loop_.contains(branch->getSuccessor(0))
                                               ? condition
                                               : builder.CreateNot(condition));
      }
      for (auto &&[variable, value] : zip(header_->phis(), values))
        if (foreseen_.contains(&variable))
          value = foresee(builder, variable.getIncomingValueForBlock(latch_), known);
    }
    return happen;
  }

  /// Puts a copy of the body behind `from`, and gives its last branch, which leads to the header.
  BranchInst *copy_round(BranchInst *from, SmallVector<Value *> &values, bool is_last) {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : loop_.blocks()) {
      BasicBlock *copy = blocks.emplace_back(CloneBasicBlock(block, copies));
      copy->insertInto(header_->getParent(), header_);
      if (block != header_) copies[block] = copy;
    }
    from->setSuccessor(0, blocks.front());
    for (const auto &[variable, value] : zip(header_->phis(), values)) {
      auto *unused = cast<PHINode>(copies[&variable]);
      copies[&variable] = value;
      unused->eraseFromParent();
    }
    const auto copy_of = [&](Value *value) {
      return copies.lookup(value) ? static_cast<Value *>(copies[value]) : value;
    };
    const auto block_for = [&](BasicBlock *block) {
      return block == header_ ? blocks.front() : cast<BasicBlock>(copies[block]);
    };
    remapInstructionsInBlocks(blocks, copies);
    for (BasicBlock *block : blocks) block->replacePhiUsesWith(header_, blocks.front());
    for (auto &&[variable, value] : zip(header_->phis(), values))
      value = copy_of(variable.getIncomingValueForBlock(latch_));

    for (BasicBlock *block : exiting_) {
      const unsigned stays = !loop_.contains(block->getTerminator()->getSuccessor(0));
      auto *branch = cast<BranchInst>(block_for(block)->getTerminator());
      if (block == latch_ && is_last)
        for (PHINode &result : branch->getSuccessor(!stays)->phis())
          result.addIncoming(copy_of(result.getIncomingValueForBlock(latch_)), branch->getParent());
      else
        ReplaceInstWithInst(branch, BranchInst::Create(branch->getSuccessor(stays)));
    }
    auto *last = cast<BranchInst>(block_for(latch_)->getTerminator());
    return last;
  }

  Loop &loop_;
  BasicBlock *const header_, *const latch_;
  SmallVector<BasicBlock *> exiting_;
  SmallPtrSet<Instruction *, 16> foreseen_;
};

} // namespace

void look_ahead_in_loops(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  const TargetLibraryInfoImpl no_library(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(no_library);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);

  std::vector<std::pair<look_ahead, unsigned>> chosen;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) continue;
    // LLVM's unroller is the better one for a fixed number of rounds.
    if (evolution.getSmallConstantTripCount(loop)) continue;
    look_ahead candidate(*loop);
    if (const unsigned rounds = candidate.rounds(dominators); rounds > 1)
      chosen.emplace_back(std::move(candidate), rounds);
  }
  // Halving leaves at most one round to run alone.
  for (auto &[candidate, most] : chosen)
    for (unsigned rounds = most; rounds > 1; rounds /= 2) candidate.apply(rounds);
}

} // namespace spoke::compiler::cuda
