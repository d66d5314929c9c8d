// The loads of a loop's rounds overlap only when no branch stands between them. LLVM removes those
// branches by counting the rounds, which it cannot do when the step is a variable, and it runs what
// is left over one round at a time. We ask the loop's own conditions for several rounds in advance.
//
//   for (; i < n; i += step) sum += in[i];
//     ->  for (; i < n - 7 * step; i += 8 * step) sum += in[i], sum += in[i + step], ...;
//         for (; i < n; i += step) sum += in[i];
//
// A store stands between loads too, so where the addresses of those rounds are found to lie apart,
// the loads come first.
#include "support/loops.hpp"
#include "targets/gpu/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

/// For the copies of a loop's body.
struct allowance {
  unsigned instructions, rounds;
  unsigned ratio; ///< of each loop's rounds to those of the next, which runs what is left over
};
constexpr allowance usual{320, 8, 2}, deep{768, 32, 4};
constexpr unsigned most_foreseen = 32;

class look_ahead {
public:
  explicit look_ahead(Loop &loop)
      : loop_(loop), header_(loop.getHeader()), latch_(loop.getLoopLatch()) {
    loop.getExitingBlocks(exiting_);
  }

  /// How many rounds to run at once; less than 2 if the loop does not suit.
  unsigned rounds(const DominatorTree &dominators, const allowance &allowed) {
    if (!loop_.isLoopSimplifyForm() || !loop_.isLCSSAForm(dominators) ||
        !loop_.isLoopExiting(latch_))
      return 0;
    for (BasicBlock *block : exiting_) {
      auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch || !dominators.dominates(block, latch_) ||
          !is_foreseeable(branch->getCondition()))
        return 0;
    }
    const auto body = instructions_of(loop_);
    const auto is_unsuited = [](const Instruction *step) {
      const auto *call = dyn_cast<CallInst>(step);
      return must_stay_rolled(step) || (call && !call->doesNotAccessMemory()) ||
             is_special_function(step);
    };
    if (any_of(body, is_unsuited) || !has_loads_to_overlap(loop_)) return 0;
    return std::min(bit_floor(allowed.instructions / unsigned(body.size())), allowed.rounds);
  }

  /// Finds the conditions for which one comparison answers for several rounds.
  void find_counters(ScalarEvolution &evolution) {
    for (BasicBlock *block : exiting_) {
      auto *branch = cast<BranchInst>(block->getTerminator());
      const auto *test = dyn_cast<ICmpInst>(branch->getCondition());
      if (!test || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy() ||
          test->getOperand(0)->getType()->getIntegerBitWidth() < 32)
        continue;
      counter found{test->getOperand(0), test->getOperand(1), nullptr,
                    loop_.contains(branch->getSuccessor(0)) ? test->getPredicate()
                                                            : test->getInversePredicate()};
      if (loop_.isLoopInvariant(found.value)) {
        std::swap(found.value, found.bound);
        found.stays = ICmpInst::getSwappedPredicate(found.stays);
      }
      const auto *line = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(found.value));
      if (!line || !line->isAffine() || line->getLoop() != &loop_ ||
          !loop_.isLoopInvariant(found.bound))
        continue;
      const SCEV *step = line->getStepRecurrence(evolution);
      if (!found.rises()) step = evolution.getNegativeSCEV(step);
      SCEVExpander expander(evolution, "");
      Instruction *before = loop_.getLoopPreheader()->getTerminator();
      if (!expander.isSafeToExpandAt(step, before)) continue;
      found.step = expander.expandCodeFor(step, step->getType(), before);
      counters_[block] = found;
    }
  }

  /// Finds the loads to put first. There are none unless it can compare them with every store.
  void choose_early_loads(const DominatorTree &dominators, ScalarEvolution &evolution) {
    const auto moves_steadily = [&](Instruction &access) {
      Value *address = getLoadStorePointerOperand(&access);
      const auto *line = address ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(address)) : nullptr;
      const auto before = foreseen_;
      if (line && line->isAffine() && line->getLoop() == &loop_ && !access.isAtomic() &&
          !access.isVolatile() && address->getType()->getPointerAddressSpace() == 0 &&
          dominators.dominates(access.getParent(), latch_) && is_foreseeable(address))
        return true;
      foreseen_ = before;
      return false;
    };
    for (BasicBlock *block : loop_.blocks())
      for (Instruction &instruction : *block) {
        const bool is_store = instruction.mayWriteToMemory();
        if (is_store && !moves_steadily(instruction)) return early_loads_.clear();
        if (is_store)
          stores_.push_back(&instruction);
        else if (reads_global_memory(instruction) && moves_steadily(instruction))
          early_loads_.push_back(&instruction);
      }
    constexpr std::size_t most_comparisons = 6;
    if (stores_.empty() || stores_.size() * early_loads_.size() > most_comparisons)
      early_loads_.clear();
  }

  /// Puts loops of `most` rounds at once, and of ever fewer, before the loop itself.
  void apply(unsigned most, unsigned ratio) {
    addStringMetadataToLoop(&loop_, "llvm.loop.unroll.count", 1); // the copies inherit it
    BasicBlock *const entry = loop_.getLoopPredecessor();
    SmallVector<Value *> starts;
    for (PHINode &variable : header_->phis())
      starts.push_back(variable.getIncomingValueForBlock(entry));
    for (unsigned rounds = most; rounds > 1; rounds /= ratio) add_loop(rounds);
    if (most / ratio < 2) return;

    // Many loops that stride over a group's work have one round, and need not ask each of those.
    Instruction *const into_loops = entry->getTerminator();
    IRBuilder<> builder(into_loops);
    std::array<round_values, 2> known;
    builder.CreateCondBr(all_rounds_happen(builder, starts, known), into_loops->getSuccessor(0),
                         header_);
    into_loops->eraseFromParent();
    for (const auto &[variable, start] : zip(header_->phis(), starts))
      variable.addIncoming(start, entry);
  }

private:
  void add_loop(unsigned rounds) {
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

    std::vector<round_values> known(rounds);
    Value *can_run = all_rounds_happen(builder, starts, known);
    for (Instruction *load : early_loads_)
      for (Instruction *store : stores_)
        can_run = builder.CreateAnd(can_run,
                                    builder.CreateFreeze(lie_apart(builder, *load, *store, known)));
    BasicBlock *first =
        BasicBlock::Create(header_->getContext(), "", header_->getParent(), header_);
    builder.CreateCondBr(can_run, first, header_);
    builder.SetInsertPoint(first);
    for (round_values &round : known)
      for (Instruction *load : early_loads_) foresee(builder, load, round);
    BranchInst *into_round = builder.CreateBr(header_);
    SmallVector<Value *> values = starts;
    for (unsigned round = 0; round < rounds; ++round)
      into_round = copy_round(into_round, values, known[round], round + 1 == rounds);
    into_round->replaceSuccessorWith(header_, choice);
    for (const auto &[start, value] : zip(starts, values))
      cast<PHINode>(start)->addIncoming(value, into_round->getParent());
  }

  /// What the loop's instructions will give in one round.
  using round_values = DenseMap<Value *, Value *>;

  /// The loop goes on while `value stays bound`, and each round brings the value `step` nearer.
  struct counter {
    Value *value, *bound, *step;
    ICmpInst::Predicate stays;

    bool rises() const { return ICmpInst::isLT(stays) || ICmpInst::isLE(stays); }

    /// True only if the test passes `count` times from `first` on.
    Value *passes(IRBuilder<> &builder, Value *first, unsigned count) const {
      Type *type = first->getType();
      const bool is_signed = ICmpInst::isSigned(stays);
      const Intrinsic::ID pull_in = rises()
                                        ? (is_signed ? Intrinsic::ssub_sat : Intrinsic::usub_sat)
                                        : (is_signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat);
      Value *span = builder.CreateMul(step, ConstantInt::get(type, count - 1));
      const APInt longest =
          APInt::getSignedMaxValue(type->getIntegerBitWidth()).udiv(std::max(count, usual.rounds));
      // Strictly, since a bound that has saturated must let nothing pass.
      return builder.CreateAnd(
          builder.CreateICmpULT(step, builder.getInt(longest)),
          builder.CreateICmp(ICmpInst::getStrictPredicate(stays), first,
                             builder.CreateBinaryIntrinsic(pull_in, bound, span)));
    }
  };

  /// Whether every round's value follows from harmless arithmetic on the first round's.
  bool is_foreseeable(Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction) || !foreseen_.insert(instruction).second)
      return true;
    if (foreseen_.size() > most_foreseen) return false;
    if (auto *variable = dyn_cast<PHINode>(instruction))
      return variable->getParent() == header_ &&
             is_foreseeable(variable->getIncomingValueForBlock(latch_));
    return !instruction->mayReadFromMemory() && isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), [&](Value *operand) { return is_foreseeable(operand); });
  }

  Value *foresee(IRBuilder<> &builder, Value *value, round_values &known) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) return value;
    if (Value *done = known.lookup(value)) return done;
    Instruction *early = instruction->clone();
    early->dropPoisonGeneratingAnnotations(); // the round may never come
    for (Use &operand : early->operands()) operand = foresee(builder, operand, known);
    return known[value] = builder.Insert(early);
  }

  Value *all_rounds_happen(IRBuilder<> &builder, SmallVector<Value *> values,
                           MutableArrayRef<round_values> rounds) {
    Value *happen = builder.getTrue();
    for (round_values &known : rounds) {
      for (const auto &[variable, value] : zip(header_->phis(), values)) known[&variable] = value;
      for (BasicBlock *block : exiting_) {
        if (block == latch_ && &known == &rounds.back()) continue;
        if (const auto found = counters_.find(block); found != counters_.end()) {
          if (&known != &rounds.front()) continue;
          Value *first = foresee(builder, found->second.value, known);
          Value *passes = found->second.passes(builder, first, rounds.size() - (block == latch_));
          happen = builder.CreateAnd(happen, builder.CreateFreeze(passes));
          continue;
        }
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

  /// Whether no round loads what an earlier one stores. Each address moves in a straight line.
  Value *lie_apart(IRBuilder<> &builder, Instruction &load, Instruction &store,
                   MutableArrayRef<round_values> rounds) {
    const auto extent = [&](Instruction &access) {
      const auto at = [&](round_values &round) {
        return builder.CreatePtrToInt(foresee(builder, getLoadStorePointerOperand(&access), round),
                                      builder.getInt64Ty());
      };
      Value *first = at(rounds.front()), *last = at(rounds.back());
      Value *bytes =
          builder.getInt64(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
      return std::tuple(builder.CreateBinaryIntrinsic(Intrinsic::umin, first, last),
                        builder.CreateBinaryIntrinsic(Intrinsic::umax, first, last), bytes);
    };
    const auto [low, high, bytes] = extent(load);
    // An update in place only needs each round to have an element of its own.
    if (getLoadStorePointerOperand(&load) == getLoadStorePointerOperand(&store) &&
        getLoadStoreType(&load) == getLoadStoreType(&store) &&
        load.getParent() == store.getParent() && load.comesBefore(&store))
      return builder.CreateICmpUGE(builder.CreateSub(high, low),
                                   builder.CreateMul(bytes, builder.getInt64(rounds.size() - 1)));
    const auto [other_low, other_high, other_bytes] = extent(store);
    return builder.CreateOr(builder.CreateICmpULE(builder.CreateAdd(high, bytes), other_low),
                            builder.CreateICmpULE(builder.CreateAdd(other_high, other_bytes), low));
  }

  /// Puts a copy of the body behind `from`, and gives its last branch, which leads to the header.
  BranchInst *copy_round(BranchInst *from, SmallVector<Value *> &values, const round_values &known,
                         bool is_last) {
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
    for (Instruction *load : early_loads_) {
      auto *unused = cast<Instruction>(copies[load]);
      copies[load] = known.lookup(load);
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
    return cast<BranchInst>(block_for(latch_)->getTerminator());
  }

  Loop &loop_;
  BasicBlock *const header_, *const latch_;
  SmallVector<BasicBlock *> exiting_;
  SmallDenseMap<BasicBlock *, counter> counters_; ///< by exiting block
  SmallPtrSet<Instruction *, 16> foreseen_;
  SmallVector<Instruction *> early_loads_, stores_;
};

} // namespace

bool reads_global_memory(const Instruction &instruction) {
  constexpr unsigned local_space = 3; // in PTX and in OpenCL
  const auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || load->getPointerAddressSpace() == local_space) return false;
  const Value *object = getUnderlyingObject(load->getPointerOperand());
  return !isa<AllocaInst, Argument>(object) && !is_call_of(object, intrinsic::local_memory);
}

void look_ahead_in_loops(Function &function) {
  loop_analyses analyses(function);
  const DominatorTree &dominators = analyses.dominators;
  ScalarEvolution &evolution = analyses.evolution;

  std::vector<std::tuple<look_ahead, unsigned, unsigned>> chosen;
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) continue;
    // LLVM's unroller is the better one for a fixed number of rounds.
    if (evolution.getSmallConstantTripCount(loop)) continue;
    // Each store's value and address would wait in registers too.
    const allowance &allowed = function.hasFnAttribute(runs_deep) && !writes(*loop) ? deep : usual;
    look_ahead candidate(*loop);
    const unsigned rounds = candidate.rounds(dominators, allowed);
    if (rounds < 2) continue;
    candidate.find_counters(evolution);
    candidate.choose_early_loads(dominators, evolution);
    chosen.emplace_back(std::move(candidate), rounds, allowed.ratio);
  }
  for (auto &[candidate, most, ratio] : chosen) candidate.apply(most, ratio);
  // Unused forecasts would be merged with the rounds' own arithmetic, and cost it its flags.
  if (!chosen.empty()) run_passes(function, "adce");
}

} // namespace spoke::compiler::gpu
