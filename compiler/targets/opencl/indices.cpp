// A CPU driver makes one vector access of neighbouring work-items' only if it sees an address that
// is a common base plus a multiple of the id. It loses that at a second offset, and at an `int`,
// since SPIR-V 1.2 cannot say that a sum does not wrap. Intel's also makes a guard the bound of its
// loop over work-items, and needs no masks, if that compares the global id as a signed `long`.
//
//   a + 4 * (long)(k * n + (int)id)    ->    a + 4 * ((long)(k * n) + id)
//   (int)(group * size + local) < n    ->    id < (long)n
//   (a + 4 * id) + 4 * s               ->    (a + 4 * s) + 4 * id
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>
#include <spoke/opencl_abi.hpp>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

bool asks(const Value *value, StringRef query) {
  return callee_name(value) == ("_Z" + Twine(query.size()) + query + "j").str();
}

bool is_sum_or_product(const Value *value) {
  return match(
      value,
      m_CombineOr(m_CombineOr(m_AddLike(m_Value(), m_Value()), m_Sub(m_Value(), m_Value())),
                  m_CombineOr(m_Mul(m_Value(), m_Value()), m_Shl(m_Value(), m_ConstantInt()))));
}

/// Not in a kernel with barriers, where PoCL 7 needs the sum.
void restore_global_ids(Function &kernel) {
  if (!work_group_barriers(kernel).empty()) return;
  for (BinaryOperator *sum : all<BinaryOperator>(kernel))
    for (const unsigned side : {0, 1}) {
      Value *axis = axis_of_group_start(sum->getOperand(side)), *local = nullptr;
      if (!axis || sum->getOpcode() != Instruction::Add ||
          !match(sum->getOperand(1 - side), m_TruncOrSelf(m_Value(local))) ||
          !asks(local, "get_local_id") || cast<CallInst>(local)->getArgOperand(0) != axis)
        continue;
      IRBuilder<> builder(sum);
      replace(sum, builder.CreateTrunc(
                       call_builtin(builder, "get_global_id", builder.getInt64Ty(), axis),
                       sum->getType()));
      break;
    }
}

class index_widener {
public:
  explicit index_widener(unit &code)
      : kernel_(code.kernel()), builder_(kernel_.getContext()),
        stepping_(find_stepping(kernel_, true)) {
    // The words that are no facts name the parameters, in their order.
    SmallVector<StringRef> words;
    SplitString(code.variants, words);
    erase_if(words, [](StringRef word) { return word.contains('=') || word == "sub-groups"; });
    for (const auto &[word, parameter] : zip(words, kernel_.args()))
      if (word.starts_with("offset") || word.starts_with("size")) launch_sizes_.insert(&parameter);
  }

  /// True if the kernel now needs a launch with short ids.
  bool run() {
    for (BasicBlock *block : ReversePostOrderTraversal(&kernel_))
      for (Instruction &step : *block)
        if (step.getType()->isIntegerTy(64) && stepping_.contains(&step)) ends_.push_back(&step);
    std::vector<std::pair<Instruction *, Value *>> rewritten;
    for (Instruction *end : ends_)
      if (Value *wide = without_narrowing(*end)) rewritten.emplace_back(end, wide);
    // One's result may be another of them.
    std::vector<WeakTrackingVH> results(make_second_range(rewritten).begin(),
                                        make_second_range(rewritten).end());
    for (const auto &[end, wide] : zip(make_first_range(rewritten), results))
      end->replaceAllUsesWith(wide);
    stepping_.insert_range(results);
    widen_guards();
    erase_unused(kernel_);
    return has_used_launch_;
  }

private:
  static constexpr unsigned deepest = 16;

  /// What a number could be if none of its steps wrapped, in a width that holds any such.
  ConstantRange bounds(const Value *value, unsigned depth = 0) {
    constexpr unsigned bits = 256;
    const auto up_to = [](std::uint64_t most) {
      return ConstantRange(APInt(bits, 0), APInt(bits, most + 1));
    };
    ConstantRange any = ConstantRange::getFull(bits);
    if (const auto *number = dyn_cast<ConstantInt>(value)) return {number->getValue().sext(bits)};
    constexpr std::uint64_t largest_group = 1 << 20;
    if (asks(value, "get_local_id") || asks(value, "get_local_size")) return up_to(largest_group);
    if (asks(value, "get_global_id") || asks(value, "get_group_id") ||
        launch_sizes_.contains(value) || axis_of_group_start(value)) {
      has_seen_launch_ = true;
      return up_to(opencl_abi::most_short_ids);
    }
    const auto *step = dyn_cast<Instruction>(value);
    // Sums may share their operands, so the work has a limit of its own.
    if (!step || depth == deepest || budget_-- <= 0) return any;
    ConstantRange result = any;
    const auto operand = [&](unsigned index) { return bounds(step->getOperand(index), depth + 1); };
    if (isa<TruncInst, SExtInst>(step))
      result = operand(0);
    else if (is_sum_or_product(step))
      result = operand(0).binaryOp(step->getOpcode() == Instruction::Or
                                       ? Instruction::Add
                                       : cast<BinaryOperator>(step)->getOpcode(),
                                   operand(1));
    return ConstantRange::getFull(step->getType()->getIntegerBitWidth())
                   .signExtend(bits)
                   .contains(result)
               ? result
               : any;
  }

  /// Whether the number is an `int` that no step has wrapped.
  bool fits(const Value *value, bool must_be_natural = false) {
    budget_ = 64, has_seen_launch_ = false;
    const ConstantRange range = bounds(value);
    const bool holds = !range.isFullSet() && range.getSignedMax().sle(INT32_MAX) &&
                       range.getSignedMin().sge(must_be_natural ? 0 : INT32_MIN);
    has_used_launch_ |= holds && has_seen_launch_;
    return holds;
  }

  /// Null if the instruction is no way of extending 32 bits, or must stay.
  Value *without_narrowing(Instruction &end) {
    Value *source = nullptr;
    const APInt *count = nullptr;
    if (match(&end, m_And(m_Value(source), m_SpecificInt(UINT32_MAX))))
      return fits(source, true) ? source : nullptr;
    if (match(&end, m_AShr(m_Value(source), m_APInt(count))) && count->ule(32)) {
      builder_.SetInsertPoint(&end);
      Value *high = high_half(source, 0);
      return high && fits(high) ? builder_.CreateShl(high, 32 - count->getZExtValue()) : nullptr;
    }
    if (!isa<SExtInst, ZExtInst>(end) || !end.getOperand(0)->getType()->isIntegerTy(32))
      return nullptr;
    const bool keeps_sign = isa<SExtInst>(end) || end.hasNonNeg() || fits(end.getOperand(0), true);
    return keeps_sign ? widen(end.getOperand(0), 0) : nullptr;
  }

  /// Those in loops are no bounds, and are cheaper in 32 bits.
  void widen_guards() {
    if (!work_group_barriers(kernel_).empty()) return;
    const LoopInfo loops{DominatorTree(kernel_)};
    for (ICmpInst *test : all<ICmpInst>(kernel_)) {
      if (stepping_.contains(test->getOperand(1))) test->swapOperands();
      Value *own = test->getOperand(0), *bound = test->getOperand(1);
      if (loops.getLoopFor(test->getParent()) || test->isEquality() || !stepping_.contains(own) ||
          stepping_.contains(bound))
        continue;
      const bool is_int = own->getType()->isIntegerTy(32);
      if (!is_int && (!own->getType()->isIntegerTy(64) || test->isSigned() || is_work_item_id(own)))
        continue;
      if (test->isUnsigned() && !fits(own, true)) continue;
      if (is_int) own = widen(own, 0);
      builder_.SetInsertPoint(test);
      Value *const most = builder_.getInt64(std::uint64_t{1} << 32);
      bound = is_int ? builder_.CreateIntCast(bound, own->getType(), test->isSigned())
                     : builder_.CreateSelect(builder_.CreateICmpULT(bound, most), bound, most);
      test->replaceAllUsesWith(builder_.CreateICmp(test->getSignedPredicate(), own, bound));
    }
  }

  /// The optimiser writes an extension as two shifts. This gives y, if `value` is y << 32.
  Value *high_half(Value *value, unsigned depth) {
    Value *left = nullptr, *right = nullptr;
    const APInt *number = nullptr;
    if (match(value, m_APInt(number)))
      return number->countr_zero() >= 32 ? builder_.getInt(number->ashr(32)) : nullptr;
    if (match(value, m_Shl(m_Value(left), m_APInt(number))) && number->uge(32) && number->ult(64))
      return *number == 32 ? left : builder_.CreateShl(left, *number - 32);
    if (match(value, m_Mul(m_Value(left), m_APInt(number))) && number->countr_zero() >= 32)
      return builder_.CreateMul(left, builder_.getInt(number->ashr(32)));
    if (depth == 3 || !match(value, m_AddLike(m_Value(left), m_Value(right)))) return nullptr;
    left = high_half(left, depth + 1), right = high_half(right, depth + 1);
    return left && right ? builder_.CreateAdd(left, right) : nullptr;
  }

  /// A 64-bit number that is equal to the `int`, and stands wherever that does.
  Value *widen(Value *value, unsigned depth) {
    if (Value *known = widened_.lookup(value)) return known;
    const IRBuilderBase::InsertPointGuard place(builder_);
    auto *step = dyn_cast<Instruction>(value);
    const bool steps = step && depth < deepest && stepping_.contains(step);
    if (steps && isa<PHINode>(step)) return widen_counter(*cast<PHINode>(step), depth);
    if (steps && isa<TruncInst>(step) && step->getOperand(0)->getType()->isIntegerTy(64) &&
        fits(step))
      return step->getOperand(0);

    builder_.SetInsertPoint(step ? *step->getInsertionPointAfterDef()
                                 : kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const bool is_or = steps && step->getOpcode() == Instruction::Or;
    if (!steps || !is_sum_or_product(step) || !(is_or || step->hasNoSignedWrap() || fits(step)))
      return widened_[value] = builder_.CreateSExt(value, builder_.getInt64Ty());
    Value *left = widen(step->getOperand(0), depth + 1);
    Value *right = widen(step->getOperand(1), depth + 1);
    Value *wide = builder_.CreateBinOp(
        is_or ? Instruction::Add : cast<BinaryOperator>(step)->getOpcode(), left, right);
    return widened_[value] = wide;
  }

  Value *widen_counter(PHINode &counter, unsigned depth) {
    builder_.SetInsertPoint(&counter);
    PHINode *wide = builder_.CreatePHI(builder_.getInt64Ty(), counter.getNumIncomingValues());
    widened_[&counter] = wide;
    for (const auto &[value, block] : zip(counter.incoming_values(), counter.blocks()))
      wide->addIncoming(widen(value, depth + 1), block);
    return wide;
  }

  Function &kernel_;
  IRBuilder<> builder_;
  SmallPtrSet<const Value *, 32> stepping_;
  SmallPtrSet<const Value *, 8> launch_sizes_;
  std::vector<Instruction *> ends_;
  DenseMap<Value *, Value *> widened_;
  int budget_ = 0;
  bool has_seen_launch_ = false, has_used_launch_ = false;
};

/// An offset as a sum of multiples, of which those that follow the id are kept apart.
class sorted_terms {
public:
  sorted_terms(Instruction &address, const SmallPtrSetImpl<const Value *> &stepping)
      : builder_(&address), stepping_(stepping) {}

  void add(Value *term, std::uint64_t factor = 1, unsigned depth = 0) {
    Value *left = nullptr, *right = nullptr;
    std::uint64_t number = 0;
    const bool steps = stepping_.contains(term), may_split = steps && depth < 4;
    if (may_split && match(term, m_AddLike(m_Value(left), m_Value(right))))
      return add(left, factor, depth + 1), add(right, factor, depth + 1);
    if (may_split && match(term, m_Mul(m_Value(left), m_ConstantInt(number))))
      return add(left, factor * number, depth + 1);
    if (may_split && match(term, m_Shl(m_Value(left), m_ConstantInt(number))) && number < 64)
      return add(left, factor << number, depth + 1);
    if (factor != 1) term = builder_.CreateMul(term, builder_.getInt64(factor));
    Value *&sum = steps ? own_ : common_;
    sum = sum ? builder_.CreateAdd(sum, term) : term;
  }

  /// Null if there is nothing to keep apart.
  Value *added_to(Value *base) {
    return own_ && common_ ? builder_.CreatePtrAdd(builder_.CreatePtrAdd(base, common_), own_)
                           : nullptr;
  }

private:
  IRBuilder<> builder_;
  const SmallPtrSetImpl<const Value *> &stepping_;
  Value *common_ = nullptr, *own_ = nullptr;
};

} // namespace

Value *axis_of_group_start(const Value *value) {
  const Value *left = nullptr, *right = nullptr;
  if (!match(value, m_Mul(m_TruncOrSelf(m_Value(left)), m_TruncOrSelf(m_Value(right)))) ||
      value->getType()->getIntegerBitWidth() < 32)
    return nullptr;
  if (asks(right, "get_group_id")) std::swap(left, right);
  if (!asks(left, "get_group_id") || !asks(right, "get_local_size")) return nullptr;
  Value *axis = cast<CallInst>(left)->getArgOperand(0);
  return axis == cast<CallInst>(right)->getArgOperand(0) ? axis : nullptr;
}

SmallPtrSet<const Value *, 32> find_stepping(Function &kernel, bool on_any_axis) {
  SmallVector<const Value *> open;
  for (const CallInst *call : all<CallInst>(kernel))
    if (is_work_item_id(call) && (on_any_axis || match(call->getArgOperand(0), m_Zero())))
      open.push_back(call);
  SmallPtrSet<const Value *, 32> found;
  while (!open.empty())
    if (const Value *next = open.pop_back_val(); found.insert(next).second)
      for (const User *user : next->users())
        if (is_sum_or_product(user) ||
            isa<TruncInst, SExtInst, ZExtInst, PHINode, GetElementPtrInst>(user) ||
            match(user, m_AShr(m_Value(), m_ConstantInt())) ||
            match(user, m_And(m_Value(), m_SpecificInt(UINT32_MAX))))
          open.push_back(user);
  return found;
}

void widen_indices(unit &code) {
  restore_global_ids(code.kernel());
  if (index_widener(code).run()) code.variants += "short-ids ";
}

void put_ids_last(Function &kernel) {
  const SmallPtrSet<const Value *, 32> stepping = find_stepping(kernel, false);
  std::vector<std::pair<Instruction *, Value *>> rewritten;
  for (GetElementPtrInst *address : all<GetElementPtrInst>(kernel)) {
    sorted_terms terms(*address, stepping);
    Value *base = address, *inner = nullptr, *offset = nullptr;
    for (unsigned steps = 0; steps < 4 && stepping.contains(base) &&
                             match(base, m_PtrAdd(m_Value(inner), m_Value(offset))) &&
                             offset->getType()->isIntegerTy(64);
         ++steps, base = inner)
      terms.add(offset);
    if (Value *sorted = terms.added_to(base)) rewritten.emplace_back(address, sorted);
  }
  for (const auto &[address, sorted] : rewritten) address->replaceAllUsesWith(sorted);
  erase_unused(kernel);
}

} // namespace spoke::compiler::opencl
