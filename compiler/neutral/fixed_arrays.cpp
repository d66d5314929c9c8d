// A private array that every work-item fills with the same numbers becomes one constant table. Each
// byte must only ever get one value, so the order of the stores and the loads does not matter.
//
//   int a[16]; for (k = 0; k < 16; ++k) a[k] = 255 * k / 15;    ->    static const int a[] = {0,
//   ...}
#include "neutral/neutral.hpp"
#include "support/loops.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr std::uint64_t most_bytes = 16384, most_rounds = most_bytes, most_steps = 32;

/// Its stores and the marks of its lifetime; nothing if its address goes anywhere but into those
/// and loads.
std::optional<std::vector<Instruction *>> writers_of(AllocaInst &array) {
  std::vector<Instruction *> writers;
  for (SmallVector<Value *> open{&array}; !open.empty();)
    for (Use &use : open.pop_back_val()->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (user->isVolatile() || user->isAtomic()) return std::nullopt;
      if (isa<GetElementPtrInst>(user))
        open.push_back(user);
      else if (user->isLifetimeStartOrEnd() || (isa<StoreInst>(user) && use.getOperandNo() == 1))
        writers.push_back(user);
      else if (!isa<LoadInst>(user))
        return std::nullopt;
    }
  return writers;
}

/// Works out all that an array's stores may write.
class contents {
public:
  contents(AllocaInst &array, std::uint64_t size, loop_analyses &analyses)
      : array_(array), layout_(array.getDataLayout()), analyses_(analyses), bytes_(size, 0),
        is_written_(size) {}

  /// False if that is not known, or differs from what another store writes there.
  bool add(StoreInst &store) {
    store_ = &store;
    sources_.clear();
    last_values_.clear();
    if (!all_of(store.operand_values(), [&](Value *operand) { return is_counted(operand); }))
      return false;
    SmallVector<Loop *> nest; // of those that matter, with the outermost last
    for (Loop *loop = analyses_.loops.getLoopFor(store.getParent()); loop;
         loop = loop->getParentLoop())
      if (!counters_of(*loop).empty()) nest.push_back(loop);
    return run(nest, last_values_);
  }

  Constant *as_constant() const { return ConstantDataArray::get(array_.getContext(), bytes_); }

private:
  using known_values = SmallDenseMap<Value *, Constant *, 8>;

  /// Whether it follows from the counters of loops of fixed length around the store.
  bool is_counted(Value *value) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step) return isa<ConstantInt, ConstantFP>(value);
    if (step == &array_ || !sources_.insert(step).second) return true;
    if (sources_.size() > most_steps || isa<CallInst>(step) || step->mayReadOrWriteMemory())
      return false;
    const Loop *loop = analyses_.loops.getLoopFor(step->getParent());
    if (loop && !loop->contains(store_)) return find_last_value(*step, *loop);
    if (isa<PHINode>(step) &&
        (!loop || loop->getHeader() != step->getParent() || step->getNumOperands() != 2 ||
         !loop->getLoopLatch() || !loop->getExitingBlock() ||
         !analyses_.evolution.getSmallConstantTripCount(loop)))
      return false;
    return all_of(step->operand_values(), [&](Value *operand) { return is_counted(operand); });
  }

  bool find_last_value(Instruction &step, const Loop &loop) {
    const auto *last = step.getType()->isIntegerTy()
                           ? dyn_cast<SCEVConstant>(
                                 analyses_.evolution.getSCEVAtScope(&step, loop.getParentLoop()))
                           : nullptr;
    if (last) last_values_[&step] = last->getValue();
    return last != nullptr;
  }

  SmallVector<PHINode *> counters_of(const Loop &loop) const {
    return filter_to_vector(make_pointer_range(loop.getHeader()->phis()),
                            [&](PHINode *counter) { return sources_.contains(counter); });
  }

  /// Null if it is no plain number.
  Constant *evaluate(Value *value, known_values &known) const {
    if (!isa<Instruction>(value)) return cast<Constant>(value);
    if (Constant *found = known.lookup(value); found || isa<PHINode, AllocaInst>(value))
      return found;
    auto &step = *cast<Instruction>(value);
    SmallVector<Constant *> operands;
    for (Value *operand : step.operand_values())
      if (!operands.emplace_back(evaluate(operand, known))) return nullptr;
    Constant *result = ConstantFoldInstOperands(&step, operands, layout_, nullptr, false);
    return isa_and_nonnull<ConstantInt, ConstantFP>(result) ? known[value] = result : nullptr;
  }

  bool run(ArrayRef<Loop *> nest, known_values outer) {
    if (nest.empty()) return write(outer);
    const Loop &loop = *nest.back();
    const SmallVector<PHINode *> counters = counters_of(loop);
    // The last round ends at the loop's test.
    const unsigned rounds =
        analyses_.evolution.getSmallConstantTripCount(&loop) -
        analyses_.dominators.properlyDominates(loop.getExitingBlock(), store_->getParent());
    known_values before = outer;
    for (unsigned round = 0; round < rounds; ++round) {
      BasicBlock *from = round == 0 ? loop.getLoopPredecessor() : loop.getLoopLatch();
      known_values now = outer;
      for (PHINode *counter : counters)
        now[counter] = evaluate(counter->getIncomingValueForBlock(from), before);
      if (++rounds_run_ > most_rounds || !run(nest.drop_back(), now)) return false;
      before = std::move(now);
    }
    return true;
  }

  bool write(known_values &known) {
    const auto index_of = [&](Value &index, APInt &result) {
      const auto *number = dyn_cast_or_null<ConstantInt>(evaluate(&index, known));
      if (number) result = number->getValue();
      return number != nullptr;
    };
    APInt offset(64, 0);
    Constant *value = evaluate(store_->getValueOperand(), known);
    if (!value || value->getType()->isVectorTy() ||
        store_->getPointerOperand()->stripAndAccumulateConstantOffsets(layout_, offset, true, false,
                                                                       index_of) != &array_)
      return false;
    const APInt bits = isa<ConstantInt>(value)
                           ? cast<ConstantInt>(value)->getValue()
                           : cast<ConstantFP>(value)->getValue().bitcastToAPInt();
    const unsigned size = bits.getBitWidth() / 8;
    if (bits.getBitWidth() % 8 != 0 || size > bytes_.size() || offset.ugt(bytes_.size() - size))
      return false;
    for (unsigned index = 0; index < size; ++index) {
      const std::uint64_t at = offset.getZExtValue() + index;
      const std::uint8_t byte = bits.extractBitsAsZExtValue(8, 8 * index);
      if (is_written_[at] && bytes_[at] != byte) return false;
      bytes_[at] = byte;
      is_written_[at] = true;
    }
    return true;
  }

  AllocaInst &array_;
  const DataLayout &layout_;
  loop_analyses &analyses_;
  std::vector<std::uint8_t> bytes_;
  std::vector<bool> is_written_;
  std::uint64_t rounds_run_ = 0;
  // Of the store at hand.
  StoreInst *store_ = nullptr;
  SmallPtrSet<Instruction *, 16> sources_;
  known_values last_values_; ///< of those sources whose loops have ended
};

} // namespace

void make_tables_of_fixed_arrays(Function &function) {
  const std::vector<AllocaInst *> arrays = all<AllocaInst>(function);
  if (arrays.empty()) return;
  loop_analyses analyses(function);
  bool has_changed = false;
  for (AllocaInst *array : arrays) {
    const auto size = array->getAllocationSize(function.getDataLayout());
    const auto writers = writers_of(*array);
    if (!size || *size > most_bytes || !writers || none_of(*writers, IsaPred<StoreInst>)) continue;
    contents found(*array, *size, analyses);
    if (!all_of(*writers, [&](Instruction *writer) {
          return !isa<StoreInst>(writer) || found.add(*cast<StoreInst>(writer));
        }))
      continue;
    Constant *values = found.as_constant();
    auto *table = new GlobalVariable(*function.getParent(), values->getType(), true,
                                     GlobalValue::PrivateLinkage, values, "table");
    table->setAlignment(array->getAlign());
    for (Instruction *writer : *writers) writer->eraseFromParent();
    replace(array, table);
    has_changed = true;
  }
  if (has_changed) run_passes(function, "adce,loop(loop-deletion),simplifycfg");
}

} // namespace spoke::compiler
