// Starts from "all lanes agree", and lowers that until nothing changes.
//
//   %i = global_id(0)      linear, 1         %x = load %p       varying
//   %p = gep float %a, %i  linear, 4         %j = sext (trunc %i)   likely, 1
#include "targets/host/shapes.hpp"

#include "targets/host/passes.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

constexpr shape uniform{shape::linear}, varying{shape::varying};

shape join(shape a, shape b) {
  if (a.kind == shape::unknown) return b;
  if (b.kind == shape::unknown) return a;
  const auto kind = std::max(a.kind, b.kind);
  return kind == shape::varying || a.stride != b.stride ? varying : shape{kind, a.stride};
}

/// a + factor * b
shape combine(shape a, std::int64_t factor, shape b) {
  const auto kind = std::max({a.kind, b.kind, shape::linear});
  if (kind == shape::varying) return varying;
  return {kind, static_cast<std::int64_t>(a.stride + std::uint64_t(factor) * b.stride)};
}

} // namespace

bool cooperates(const Instruction &instruction) {
  const intrinsic_row *row = intrinsic_called(&instruction);
  return row && row->is_convergent();
}

shapes::shapes(const structure &flow, unsigned lanes, ArrayRef<ICmpInst *> agreed)
    : flow_(flow), lanes_(lanes) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock *block : flow.order)
      for (const Instruction &instruction : *block) {
        const shape before = of(&instruction);
        const shape after =
            is_contained(agreed, &instruction) ? uniform : join(before, compute(instruction));
        changed |= before != after;
        known_[&instruction] = after;
      }
  }
  find_strided();
}

bool shapes::keeps_strides(const Instruction &instruction) const {
  const Type *type = instruction.getType();
  if (!type->isPointerTy() && !type->isIntegerTy(32) && !type->isIntegerTy(64)) return false;
  const auto is_uniform = [&](unsigned index) {
    return of(instruction.getOperand(index)).is_uniform();
  };
  switch (instruction.getOpcode()) {
  case Instruction::PHI: return !blends(cast<PHINode>(instruction));
  case Instruction::GetElementPtr:
    return all_of(drop_begin(instruction.operands()), [&](const Value *index) {
      return index->getType()->isIntegerTy(64) || of(index).is_uniform();
    });
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Trunc: return true;
  case Instruction::Or: return cast<PossiblyDisjointInst>(instruction).isDisjoint();
  case Instruction::Mul: return is_uniform(0) || is_uniform(1);
  case Instruction::Shl: return is_uniform(1);
  case Instruction::SExt:
  case Instruction::ZExt: return instruction.getOperand(0)->getType()->isIntegerTy(32);
  default: return false;
  }
}

void shapes::find_strided() {
  SmallVector<const Value *> lost;
  for (const BasicBlock *block : flow_.order)
    for (const Instruction &instruction : *block)
      if (of(&instruction).kind != shape::varying)
        continue;
      else if (keeps_strides(instruction))
        strided_.insert(&instruction);
      else
        lost.push_back(&instruction);
  while (!lost.empty())
    for (const User *user : lost.pop_back_val()->users())
      if (strided_.erase(user)) lost.push_back(user);
}

shape shapes::of(const Value *value) const {
  if (isa<UndefValue>(value)) return {};
  return isa<Instruction>(value) ? known_.lookup(value) : uniform;
}

const construct *shapes::blends(const PHINode &phi) const {
  const auto found = flow_.left_at.find(phi.getParent());
  if (found == flow_.left_at.end()) return nullptr;
  const construct &part = flow_.constructs[found->second];
  if (!diverges(part)) return nullptr;
  if (part.is_loop) return &part;
  // The pack goes in if any lane does, so the value of the lanes that skip is what may get lost.
  const Value *skipped = phi.getIncomingValueForBlock(part.before);
  return isa<UndefValue>(skipped) || skipped == phi.getIncomingValueForBlock(part.last) ? nullptr
                                                                                        : &part;
}

bool shapes::counts_lanes(const Instruction &instruction) {
  const intrinsic_row *row = intrinsic_called(&instruction);
  if (!row || row->shared_by != intrinsic_row::uniformity::item) return false;
  if (row->about == intrinsic_row::subject::position)
    return literal_argument(cast<CallInst>(instruction), 0) == 0;
  return row->id == intrinsic::lane_id || row->id == intrinsic::lane_in_pack;
}

bool shapes::may_wrap(const Instruction &instruction) {
  return isa<SExtInst, ZExtInst>(instruction) || instruction.isIntDivRem() ||
         is_contained({Instruction::And, Instruction::AShr, Instruction::LShr},
                      instruction.getOpcode());
}

std::uint64_t shapes::lane_bytes(const AllocaInst &variable) {
  return alignTo(variable.getAllocationSize(variable.getDataLayout())->getFixedValue(),
                 variable.getAlign());
}

shape shapes::compute(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    if (blends(*phi)) return varying;
    shape joined;
    for (const Value *incoming : phi->incoming_values()) joined = join(joined, of(incoming));
    return joined;
  }
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
    return variable->hasMetadata(pack_variable)
               ? uniform
               : shape{shape::linear, static_cast<std::int64_t>(lane_bytes(*variable))};
  if (const auto *call = dyn_cast<CallInst>(&instruction)) return of_call(*call);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return varying;
  if (all_of(instruction.operands(), [&](const Value *v) { return of(v).is_uniform(); }))
    return uniform;
  if (!instruction.getType()->isIntOrPtrTy()) return varying;
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*address);

  const unsigned bits = instruction.getDataLayout().getTypeSizeInBits(instruction.getType());
  if (bits < 8 || bits > 64) return varying;
  shape result = may_wrap(instruction) ? of_wrapping(instruction) : of_arithmetic(instruction);
  result.stride = SignExtend64(result.stride, bits);
  return result;
}

shape shapes::of_call(const CallInst &call) const {
  if (counts_lanes(call)) return {shape::linear, 1};
  if (const intrinsic_row *row = intrinsic_called(&call)) {
    if (row->id == intrinsic::ballot) return uniform;
    if (row->id == intrinsic::shuffle)
      return of(call.getArgOperand(1)).is_uniform() ? uniform : varying;
    // A pack lies in one row, so its other ids are uniform.
    if (row->shared_by == intrinsic_row::uniformity::item &&
        row->about != intrinsic_row::subject::position)
      return varying;
  }
  // Doing any of these once is as good as doing it for each lane.
  const bool repeats_idly = call.onlyReadsMemory() || call.getCalledFunction()->isDeclaration();
  return repeats_idly && all_of(call.operands(), [&](const Value *v) { return of(v).is_uniform(); })
             ? uniform
             : varying;
}

shape shapes::of_address(const GetElementPtrInst &address) const {
  shape sum = of(address.getPointerOperand());
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    const shape index = of(step.getOperand());
    if (index.is_uniform()) continue;
    if (!step.getOperand()->getType()->isIntegerTy(64)) return varying;
    sum = combine(sum, step.getSequentialElementStride(address.getDataLayout()), index);
  }
  return sum;
}

shape shapes::of_arithmetic(const Instruction &instruction) const {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
  const auto *factor =
      instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  switch (instruction.getOpcode()) {
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(instruction).isDisjoint()) return varying;
    [[fallthrough]];
  case Instruction::Add: return combine(operand(0), 1, operand(1));
  case Instruction::Sub: return combine(operand(0), -1, operand(1));
  case Instruction::Mul:
    return factor ? combine(uniform, factor->getSExtValue(), operand(0)) : varying;
  case Instruction::Shl:
    return factor && factor->getZExtValue() < 63
               ? combine(uniform, std::int64_t{1} << factor->getZExtValue(), operand(0))
               : varying;
  case Instruction::IntToPtr:
    return instruction.getOperand(0)->getType()->isIntegerTy(64) ? operand(0) : varying;
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::Freeze: return operand(0);
  case Instruction::Select: return operand(0).is_uniform() ? join(operand(1), operand(2)) : varying;
  default: return varying;
  }
}

// The test at run time compares the first lane with the last. That is enough only where the values
// between them span too little to wrap more than once.
shape shapes::of_wrapping(const Instruction &instruction) const {
  const Value *input = instruction.getOperand(0);
  const shape source = of(input);
  const unsigned input_bits = input->getType()->getIntegerBitWidth();
  const auto spans_under = [&](unsigned bits) {
    return isIntN(56, source.stride) && isIntN(bits, source.stride * lanes_);
  };
  if (source.kind == shape::varying || !spans_under(input_bits)) return varying;
  if (instruction.isCast()) return {shape::likely, source.stride};
  if (!of(instruction.getOperand(1)).is_uniform()) return varying;
  const auto *constant = dyn_cast<ConstantInt>(instruction.getOperand(1));

  if (instruction.getOpcode() == Instruction::And) {
    if (!constant || !constant->getValue().isShiftedMask()) return varying;
    const unsigned low = constant->getValue().countr_zero();
    const unsigned high = constant->getValue().getActiveBits();
    if (source.stride == 1 && low >= Log2_32(lanes_)) return {shape::likely, 0};
    const bool keeps_stride = source.stride % (std::int64_t{1} << std::min(low, 62U)) == 0;
    return keeps_stride && spans_under(high + (source.stride == 1) * 2)
               ? shape{shape::likely, source.stride}
               : varying;
  }
  if (instruction.isShift()) {
    if (!constant || constant->uge(56)) return varying;
    const std::int64_t divisor = std::int64_t{1} << constant->getZExtValue();
    if (source.stride % divisor == 0) return {shape::likely, source.stride / divisor};
    return source.stride == 1 && divisor >= lanes_ ? shape{shape::likely, 0} : varying;
  }
  // A row and a column taken from one flat id.
  if ((source.stride != 0 && source.stride != 1) || (constant && !constant->uge(lanes_)))
    return varying;
  const bool is_remainder =
      is_contained({Instruction::URem, Instruction::SRem}, instruction.getOpcode());
  return {shape::likely, is_remainder ? source.stride : 0};
}

} // namespace spoke::compiler::host
