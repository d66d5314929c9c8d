// A CPU's driver makes one mask of a guard, even of the tests that a whole vector of work-items
// fails together. An access under an empty mask is not free: beyond its array it may meet an absent
// page, which takes the processor hundreds of cycles. So those tests come first, as a switch, since
// the driver would join two branches again.
//
//   if (row < m && column < n) x = a[row][column];
//     ->    switch (-(row < m) & all_ones) { default: if (column < n) ...; case 0: case 2: }
#include "targets/opencl/uniformity.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

struct guard {
  BranchInst *branch;
  bool is_negated; ///< its block runs where the condition is false
  SmallVector<Value *> shared_tests, own_tests;

  void add_tests(Value *test, const UniformityInfo &among_items, unsigned depth = 3) {
    Value *left = nullptr, *right = nullptr;
    if (among_items.isUniform(test)) return shared_tests.push_back(test);
    if (depth == 0 || !(is_negated ? match(test, m_LogicalOr(m_Value(left), m_Value(right)))
                                   : match(test, m_LogicalAnd(m_Value(left), m_Value(right)))))
      return own_tests.push_back(test);
    add_tests(left, among_items, depth - 1);
    add_tests(right, among_items, depth - 1);
  }
};

/// Whether each item has an element of global memory there. What the block stores or passes on
/// must differ among the items too, so that its join needs none of joins.cpp's zeros.
bool has_own_accesses(BasicBlock &block, BasicBlock &join, const UniformityInfo &among_items) {
  const auto is_own_access = [&](const Value &step) {
    const Value *address = getLoadStorePointerOperand(&step);
    return address && address->getType()->getPointerAddressSpace() == global_space &&
           among_items.isDivergent(address);
  };
  const auto stores_shared = [&](const Instruction &step) {
    return isa<StoreInst>(step) && among_items.isUniform(step.getOperand(0));
  };
  const auto passes_on_shared = [&](const PHINode &choice) {
    return among_items.isUniform(choice.getIncomingValueForBlock(&block));
  };
  return any_of(block, is_own_access) && none_of(block, stores_shared) &&
         none_of(join.phis(), passes_on_shared);
}

/// The branches, one behind another, that lead either to the block or past it.
SmallVector<guard, 2> guards_of(BasicBlock *block, BasicBlock &join,
                                const UniformityInfo &among_items) {
  SmallVector<guard, 2> found;
  while ((block = block->getSinglePredecessor())) {
    auto *branch = cast<BranchInst>(block->getTerminator());
    if (!branch->isConditional() || !is_contained(successors(block), &join)) break;
    found.push_back({branch, branch->getSuccessor(0) == &join, {}, {}});
    found.back().add_tests(branch->getCondition(), among_items);
  }
  return found;
}

/// Those with tests that the items share, of accesses that have other tests too.
std::vector<guard> find_mixed_guards(Function &kernel) {
  if (kernel.size() == 1) return {};
  const vector_of_items items(kernel);
  std::vector<guard> found;
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel)) {
    BasicBlock *join = block->getSingleSuccessor();
    if (!join || !has_own_accesses(*block, *join, items.uniformity)) continue;
    const auto guards = guards_of(block, *join, items.uniformity);
    if (any_of(guards, [](const guard &each) { return !each.own_tests.empty(); }))
      copy_if(guards, std::back_inserter(found),
              [](const guard &each) { return !each.shared_tests.empty(); });
  }
  return found;
}

void split(const guard &mixed, Value *all_ones) {
  IRBuilder<> builder(mixed.branch);
  const auto joined = [&](ArrayRef<Value *> tests) {
    return mixed.is_negated ? builder.CreateOr(tests) : builder.CreateAnd(tests);
  };
  mixed.branch->setCondition(mixed.own_tests.empty() ? builder.getInt1(!mixed.is_negated)
                                                     : joined(mixed.own_tests));
  Value *shared = joined(mixed.shared_tests);
  Value *key = builder.CreateSelect(shared, mixed.is_negated ? builder.getInt32(0) : all_ones,
                                    mixed.is_negated ? all_ones : builder.getInt32(0));

  BasicBlock *head = mixed.branch->getParent(), *inner = head->splitBasicBlock(mixed.branch);
  BasicBlock *join = mixed.branch->getSuccessor(!mixed.is_negated);
  BasicBlock *past = BasicBlock::Create(head->getContext(), "", head->getParent(), join);
  BranchInst::Create(join, past);
  for (PHINode &choice : join->phis())
    choice.addIncoming(choice.getIncomingValueForBlock(inner), past);
  head->getTerminator()->eraseFromParent();
  SwitchInst *choice = SwitchInst::Create(key, inner, 2, head);
  // Cases that are no neighbours cannot become one comparison.
  for (const unsigned value : {0, 2}) choice->addCase(builder.getInt32(value), past);
  ConstantFoldTerminator(inner);
}

} // namespace

void split_mixed_guards(Function &kernel) {
  const std::vector<guard> found = find_mixed_guards(kernel);
  if (found.empty()) return;
  auto *ones = cast<Instruction>(hidden_all_ones(kernel));
  IRBuilder<> builder(ones->getNextNode());
  Value *all_ones = builder.CreateTrunc(ones, builder.getInt32Ty());
  for (const guard &each : found) split(each, all_ones);
  erase_unused(kernel);
}

} // namespace spoke::compiler::opencl
