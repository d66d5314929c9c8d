// Work-items that are rows apart often load the same values in a loop, as a matrix product's do. A
// thread that runs four of them in step loads those once.
//
//   for (k) s += a[y][k] * b[k][x];    ->    for (k) v = b[k][x], s0 += a[y0][k] * v, s1 += ...;
//
// What all four compute alike stays single, and so do the barriers and the branches on which they
// agree. From a branch on which they may differ to where its ways meet, they run in turn.
#include "support/loops.hpp"
#include "targets/gpu/passes.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <spoke/gpu_abi.hpp>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

constexpr unsigned items = gpu_abi::coarse_items;

bool is_barrier(const Instruction &each) {
  return is_call_of(&each, intrinsic::work_group_barrier);
}

bool cooperates(const Instruction &each) {
  return is_barrier(each) || is_call_of(&each, intrinsic::local_memory);
}

/// Without atomics, no item can wait for another but at a barrier.
bool suits_folding(Function &item) {
  constexpr unsigned longest = 400;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(item, back_edges);
  return !back_edges.empty() && item.getInstructionCount() <= longest &&
         all_of(instructions(item),
                [](const Instruction &each) { return cooperates(each) || works_alone(each); });
}

bool only_indexes(const Value *value, unsigned depth) {
  if (isa<GetElementPtrInst, ICmpInst>(value)) return true;
  return depth > 0 && isa<BinaryOperator, CastInst>(value) && value->getType()->isIntegerTy() &&
         all_of(value->users(), [&](const User *user) { return only_indexes(user, depth - 1); });
}

/// Little of this is left in a loop once it is optimised and unrolled.
bool is_bookkeeping(const Instruction &each) {
  return isa<PHINode, BranchInst, ICmpInst, CastInst, GetElementPtrInst>(each) ||
         offset_in_arguments(&each) || intrinsic_called(&each) || only_indexes(&each, 4);
}

std::optional<unsigned> last_axis_asked(Function &item) {
  std::optional<unsigned> last;
  for (const intrinsic id : {intrinsic::global_id, intrinsic::local_id})
    for (const CallInst *call : calls_of(item, id))
      last = std::max<unsigned>(last.value_or(0), literal_argument(*call, 0));
  return last;
}

/// Makes the function that item of its thread which `which` counts to, from the builder's place on.
/// Returns whether the launch has such an item.
Value *renumber(IRBuilder<> &builder, Value *which, unsigned axis, bool is_range) {
  Function &item = *builder.GetInsertBlock()->getParent();
  const std::vector<CallInst *> questions = all<CallInst>(item);
  const auto ask = [&](intrinsic id) {
    return builder.CreateTrunc(
        call_intrinsic(builder, id, builder.getInt64Ty(), builder.getInt32(axis)),
        builder.getInt32Ty());
  };
  const auto multiply = [&](Value *a, Value *b) { return builder.CreateMul(a, b, "", true, true); };
  const auto add = [&](Value *a, Value *b) { return builder.CreateAdd(a, b, "", true, true); };
  const auto answer = [&](intrinsic id, Value *narrow) {
    Value *wide = builder.CreateZExt(narrow, builder.getInt64Ty(), "", true);
    for (CallInst *call : questions)
      if (is_call_of(call, id) && literal_argument(*call, 0) == axis)
        call->replaceAllUsesWith(wide);
  };
  Value *threads = ask(intrinsic::local_size), *skipped = multiply(which, threads);
  if (is_range) {
    // In 64 bits, the items' addresses are seen to be a fixed distance apart.
    const auto widen = [&](Value *narrow) {
      return builder.CreateZExt(narrow, builder.getInt64Ty(), "", true);
    };
    Value *id = add(widen(ask(intrinsic::global_id)), widen(skipped));
    answer(intrinsic::global_id, id);
    return builder.CreateICmpULT(id, widen(ask(intrinsic::global_size)));
  }
  Value *size = multiply(threads, builder.getInt32(items));
  Value *id = add(ask(intrinsic::local_id), skipped);
  answer(intrinsic::local_size, size);
  answer(intrinsic::local_id, id);
  answer(intrinsic::global_id, add(multiply(ask(intrinsic::group_id), size), id));
  return builder.getTrue();
}

void inline_call(CallInst &call) {
  InlineFunctionInfo info;
  [[maybe_unused]] const bool is_inlined = InlineFunction(call, info).isSuccess();
  assert(is_inlined && "the callee is part of a kernel");
}

class folder {
public:
  /// Takes over `copy`, which does what `item` does if `guard` holds. Its entry block will only
  /// decide whether the items run in step.
  folder(Function &item, Function &copy, AssumeInst *guard, unsigned axis, bool is_range)
      : item_(item), folded_(&copy), axis_(axis), is_range_(is_range) {
    BasicBlock *body = &folded_->front();
    IRBuilder<> builder(BasicBlock::Create(item.getContext(), "", folded_, body));
    builder.SetInsertPoint(builder.CreateBr(body));
    which_ = builder.Insert(new FreezeInst(PoisonValue::get(builder.getInt32Ty())));
    works_ = renumber(builder, which_, axis, is_range);
    if (!guard) return;
    Value *passes = guard->getArgOperand(0);
    if (auto *test = cast<Instruction>(passes); test->getParent() == body)
      for (Instruction *step : steps_towards(*test)) step->moveBefore(builder.GetInsertPoint());
    works_ = is_range ? builder.CreateLogicalAnd(works_, passes) : passes;
    guard->eraseFromParent();
  }
  folder(const folder &) = delete;

  ~folder() {
    if (folded_) folded_->eraseFromParent();
    for (Function *part : reverse(parts_)) part->eraseFromParent();
  }

  /// Null if the items share too little in their loops, or may part before a barrier.
  Function *run(bool has_loops) {
    for (;;) {
      find_what_differs();
      if (has_loops && !shares_enough()) return nullptr;
      const auto fork = find_if(
          *folded_, [&](BasicBlock &block) { return copies_.contains(block.getTerminator()); });
      if (fork == folded_->end()) break;
      if (!set_apart(*fork)) return nullptr;
    }
    copy_what_differs();
    if (!isa<Constant>(works_)) add_way_for_some_items();
    replace(which_, ConstantInt::get(which_->getType(), 0));
    for (Function *part : reverse(parts_))
      for (CallInst *call : calls_of(*folded_, part->getName())) inline_call(*call);
    return std::exchange(folded_, nullptr);
  }

private:
  /// The only variables are those in which a part leaves its results, and each item has its own.
  void find_what_differs() {
    copies_.clear();
    copies_[which_];
    for (AllocaInst *result : all<AllocaInst>(*folded_)) copies_[result];
    for (std::size_t next = 0; next < copies_.size(); ++next)
      for (User *user : copies_.begin()[next].first->users()) copies_[cast<Instruction>(user)];
  }

  bool shares_enough() {
    constexpr std::uint64_t most_work_for_a_load = 12;
    const DominatorTree dominators(*folded_);
    const LoopInfo loops(dominators);
    std::uint64_t shared_loads = 0, work = 0;
    for (Instruction &each : instructions(*folded_)) {
      if (!loops.getLoopFor(each.getParent()) || is_bookkeeping(each)) continue;
      const std::uint64_t weight = likely_runs(loops, each);
      const auto *call = dyn_cast<CallInst>(&each);
      work += weight * (call ? 1 + call->getCalledFunction()->getInstructionCount() : 1);
      if (isa<LoadInst>(each) && !copies_.contains(&each)) shared_loads += weight;
    }
    return shared_loads != 0 && shared_loads * most_work_for_a_load >= work;
  }

  /// Makes a function of the least code around the fork that has one way in and one way out.
  bool set_apart(BasicBlock &fork) {
    const DominatorTree before(*folded_);
    const PostDominatorTree after(*folded_);
    BasicBlock *exit = after[&fork]->getIDom()->getBlock();
    for (BasicBlock *start = &fork; !start->isEntryBlock();
         start = before[start]->getIDom()->getBlock()) {
      BasicBlock *next = after[start]->getIDom()->getBlock();
      exit = exit && next ? after.findNearestCommonDominator(exit, next) : nullptr;
      if (!exit) return false;
      df_iterator_default_set<BasicBlock *> seen;
      seen.insert(exit);
      SetVector<BasicBlock *> inside;
      for (BasicBlock *way : successors(start)) inside.insert_range(depth_first_ext(way, seen));
      const auto is_own = [&](BasicBlock *block) {
        return block == start || inside.contains(block);
      };
      const auto is_closed = [&](BasicBlock *block) { return all_of(predecessors(block), is_own); };
      if (!inside.contains(start) && is_own(&fork) && all_of(inside, is_closed))
        return extract(*start, inside.getArrayRef());
    }
    return false;
  }

  bool extract(BasicBlock &start, ArrayRef<BasicBlock *> rest) {
    if (any_of(rest, [](BasicBlock *block) { return any_of(*block, is_barrier); })) return false;
    SmallVector<BasicBlock *> blocks{start.splitBasicBlock(start.getTerminator())};
    append_range(blocks, rest);
    Function *part = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(*folded_));
    if (part) parts_.push_back(part);
    return part != nullptr;
  }

  /// The first item keeps the instructions that there are.
  void copy_what_differs() {
    std::vector<store_run> runs = runs_of_stores(*folded_);
    erase_if(runs, [&](const store_run &run) {
      return !all_of(run, [&](Instruction *store) { return copies_.contains(store); });
    });
    for (auto &[first, copies] : copies_) {
      Instruction *last = first;
      for (unsigned item = 1; item < items; ++item) {
        if (first == which_) {
          copies.push_back(ConstantInt::get(which_->getType(), item));
          continue;
        }
        Instruction *copy = first->clone();
        copy->insertAfter(std::exchange(last, copy));
        copies.push_back(copy);
      }
    }
    for (auto &[first, copies] : drop_begin(copies_))
      for (const auto [index, copy] : enumerate(copies))
        for (Use &operand : cast<Instruction>(copy)->operands())
          if (const auto *own = copies_.find(dyn_cast<Instruction>(operand)); own != copies_.end())
            operand = own->second[index];
    for (const store_run &run : runs)
      keep_together(run, [&](Instruction *store, unsigned item) {
        return item == 0 ? store : copies_[store][item - 1];
      });
  }

  /// A thread whose items do not all exist and pass their guard runs each by itself.
  void add_way_for_some_items() {
    IRBuilder<> builder(folded_->front().getTerminator());
    Value *all_work = works_;
    for (Value *works : copies_.lookup(cast<Instruction>(works_)))
      all_work = builder.CreateLogicalAnd(all_work, works);
    Instruction *way_aside =
        SplitBlockAndInsertIfElse(all_work, builder.GetInsertPoint(), /*Unreachable=*/true);
    Instruction *end = ReturnInst::Create(item_.getContext());
    ReplaceInstWithInst(way_aside, end);
    const auto [turn, which] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt32(items), end->getIterator());
    keep_rolled(*turn->getParent()->getTerminator());

    Function *single = append_parameters(*copy_of(item_), builder.getInt32Ty());
    IRBuilder<> own(&*single->front().getFirstInsertionPt());
    Value *exists = renumber(own, single->getArg(1), axis_, is_range_);
    Instruction *way_out = SplitBlockAndInsertIfElse(exists, own.GetInsertPoint(), true);
    ReplaceInstWithInst(way_out, ReturnInst::Create(item_.getContext()));

    builder.SetInsertPoint(turn);
    if (DISubprogram *scope = folded_->getSubprogram())
      builder.SetCurrentDebugLocation(DILocation::get(item_.getContext(), 0, 0, scope));
    inline_call(*builder.CreateCall(single, {folded_->getArg(0), which}));
    single->eraseFromParent();
  }

  static void keep_rolled(Instruction &latch) {
    LLVMContext &context = latch.getContext();
    MDNode *hint = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
    latch.setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(context, nullptr, {}, hint));
  }

  Function &item_, *folded_;
  const unsigned axis_;
  const bool is_range_;
  Instruction *which_; ///< stands for the item's number within its thread
  Value *works_;
  std::vector<Function *> parts_; ///< a later one may call earlier ones
  /// For each instruction that differs among the items, its values in all but the first.
  MapVector<Instruction *, SmallVector<Value *, items>> copies_;
};

} // namespace

bool asks_about_groups(const Instruction &instruction) {
  const intrinsic_row *row = intrinsic_called(&instruction);
  return row && is_contained({intrinsic::local_id, intrinsic::local_size, intrinsic::group_id,
                              intrinsic::group_count},
                             row->id);
}

/// A range kernel that asks about its groups gets the blocks, and so needs an item for each thread.
bool may_share_threads(Function &item, const image::kernel_facts &facts) {
  if (facts.kind != image::kernel_kind::range) return facts.kind == image::kernel_kind::nd_range;
  return none_of(instructions(item), asks_about_groups);
}

folded_item fold(Function &item, const image::kernel_facts &facts) {
  const std::optional<unsigned> axis = last_axis_asked(item);
  if (!axis || !suits_folding(item)) return {};
  Function &copy = *copy_of(item);
  AssumeInst *guard = any_of(instructions(item), cooperates) ? nullptr : assume_guard(copy);
  return {folder(item, copy, guard, *axis, facts.kind == image::kernel_kind::range).run(true),
          *axis};
}

folded_item fold_straight(Function &item, const image::kernel_facts &facts) {
  const bool is_range = facts.kind == image::kernel_kind::range;
  const std::optional<unsigned> axis = is_range ? 0 : last_axis_asked(item);
  Function *straight = axis ? straighten(item) : nullptr;
  if (!straight) return {};
  const std::vector<AssumeInst *> guards = all<AssumeInst>(*straight);
  return {folder(item, *straight, guards.empty() ? nullptr : guards.front(), *axis, is_range)
              .run(false),
          *axis};
}

} // namespace spoke::compiler::gpu
