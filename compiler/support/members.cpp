#include "support/members.hpp"

#include "support/cost_model.hpp"
#include "support/ptx.hpp"
#include "support/structure.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

using block_set = df_iterator_default_set<BasicBlock *>;

bool waits_for_others(const Instruction &instruction) {
  const intrinsic_row *row = intrinsic_called(&instruction);
  return (row && row->is_convergent()) || is_ptx(instruction);
}

/// Tells LLVM's analysis where the lanes of a sub-group start to differ.
struct lane_sources : TargetTransformInfoImplBase {
  explicit lane_sources(const DataLayout &layout) : TargetTransformInfoImplBase(layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value *value) const override {
    const auto *call = dyn_cast<CallInst>(value);
    const intrinsic_row *row = intrinsic_called(value);
    if (is_call_of(value, intrinsic::ballot) ||
        (is_call_of(value, intrinsic::shuffle) && isa<Constant>(call->getArgOperand(1))))
      return InstructionUniformity::AlwaysUniform;
    const bool differs = row ? row->shared_by == intrinsic_row::uniformity::item
                             : isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value) ||
                                   (call && (is_ptx(*call) || call->mayWriteToMemory()));
    return differs ? InstructionUniformity::NeverUniform : InstructionUniformity::Default;
  }
};

/// The blocks at whose end the lanes may part.
SmallPtrSet<BasicBlock *, 16> find_forks(Function &item) {
  FunctionAnalysisManager analyses = analyses_with<lane_sources, CycleAnalysis>();
  UniformityInfo uniformity = UniformityInfoAnalysis().run(item, analyses);
  SmallPtrSet<BasicBlock *, 16> forks;
  for (BasicBlock &block : item)
    if (uniformity.hasDivergentTerminator(block)) forks.insert(&block);
  return forks;
}

/// Whether a collective can be reached from `start` without passing `end`, which may be null.
bool has_collective(BasicBlock *start, BasicBlock *end) {
  block_set seen;
  if (end) seen.insert(end);
  return any_of(depth_first_ext(start, seen),
                [](BasicBlock *block) { return any_of(*block, is_collective); });
}

/// Lanes that go on to the kernel's end hold up nobody, so most kernels need no masks.
bool needs_masks(Function &item) {
  SetVector<BasicBlock *> before_a_wait;
  for (BasicBlock &block : item)
    if (any_of(block, waits_for_others)) before_a_wait.insert(&block);
  for (std::size_t next = 0; next < before_a_wait.size(); ++next)
    before_a_wait.insert_range(predecessors(before_a_wait[next]));
  const PostDominatorTree followers(item);
  return any_of(find_forks(item), [&](BasicBlock *fork) {
    BasicBlock *join = followers.getNode(fork)->getIDom()->getBlock();
    const auto ways = successors(fork);
    return count_if(ways, [&](BasicBlock *way) { return before_a_wait.contains(way); }) > 1 &&
           any_of(ways, [&](BasicBlock *way) { return has_collective(way, join); });
  });
}

/// For each block, the lanes that run it together.
DenseMap<BasicBlock *, Value *> follow_branches(Function &item, const structure &flow, Value *whole,
                                                vote_writer lanes_with) {
  const SmallPtrSet<BasicBlock *, 16> forks = find_forks(item);
  const DominatorTree dominators(item);
  DenseMap<BasicBlock *, Value *> masks{{&item.getEntryBlock(), whole}};
  const auto entering = [&](const construct &part) {
    IRBuilder<> builder(part.branch);
    Value *condition = builder.CreateFreeze(part.branch->getCondition());
    part.branch->setCondition(condition);
    if (part.branch->getSuccessor(0) == part.after) condition = builder.CreateNot(condition);
    return lanes_with(builder, condition, masks.at(part.branch->getParent()));
  };
  SmallVector<const construct *> loops;
  for (BasicBlock *block : drop_begin(flow.order)) {
    const auto left = flow.left_at.find(block), entered = flow.entered_at.find(block);
    Value *mask =
        masks.at(left == flow.left_at.end() ? dominators.getNode(block)->getIDom()->getBlock()
                                            : flow.constructs[left->second].before);
    if (entered != flow.entered_at.end())
      if (const construct &part = flow.constructs[entered->second];
          forks.contains(part.branch->getParent()) && has_collective(part.first, part.after)) {
        if (part.is_loop) {
          PHINode *merge = PHINode::Create(mask->getType(), 2, "", block->begin());
          merge->addIncoming(std::exchange(mask, merge), part.before);
          loops.push_back(&part);
        } else {
          mask = entering(part);
        }
      }
    masks[block] = mask;
  }
  for (const construct *loop : loops)
    cast<PHINode>(masks[loop->first])->addIncoming(entering(*loop), loop->last);
  return masks;
}

} // namespace

bool is_collective(const Instruction &instruction) {
  const intrinsic_row *row = intrinsic_called(&instruction);
  return row && row->is_convergent() &&
         (row->about == intrinsic_row::subject::sub_group || row->id == intrinsic::reduce_lanes);
}

DenseMap<BasicBlock *, Value *> members_of_blocks(Function &item, Value *whole,
                                                  vote_writer lanes_with) {
  if (none_of(instructions(item), is_collective) || !needs_masks(item))
    return DenseMap<BasicBlock *, Value *>();
  // A structure has one end. Without one, as with an endless loop, every lane must come.
  for (UnreachableInst *end : all<UnreachableInst>(item))
    ReplaceInstWithInst(end, ReturnInst::Create(item.getContext()));
  const std::optional<structure> flow = make_structured(item);
  return flow ? follow_branches(item, *flow, whole, lanes_with) : DenseMap<BasicBlock *, Value *>();
}

} // namespace spoke::compiler
