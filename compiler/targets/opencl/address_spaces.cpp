// Gives each pointer its address space. One that may be in several is an integer (see
// pointers.hpp), and an access through it branches. A pointer in memory is always such an integer.
//
//   p = c ? local : global; *p    ->    p = c ? tag(local) : global; is_local(p) ? *(local *)p : *p
#include "targets/opencl/pointers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Bit n stands for address space n. The two marks below come on top.
using space_set = unsigned;
constexpr space_set every_space = 0b1111, only_global = 1U << global_space;

/// Marks a pointer that must be an integer. Intel's vectoriser loses a variable whose address
/// passes through an integer, so private variables with this mark share one array, the frame.
constexpr space_set in_frame = 1U << 4;

/// Only in global memory is the null pointer sure to be 0, and to be no object's address.
constexpr space_set may_be_null = 1U << 5;

/// Whether it stays a pointer.
constexpr bool is_plain(space_set spaces) {
  return (spaces & ~may_be_null) == only_global ||
         (!(spaces & ~every_space) && has_single_bit(spaces));
}

class space_assigner : IRBuilder<> {
public:
  explicit space_assigner(Function &kernel) : IRBuilder(kernel.getContext()) {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
      append_range(original_, make_pointer_range(*block));
  }

  Error run() {
    infer();
    lay_out_frame();
    std::vector<Instruction *> replaced;
    for (Instruction *instruction : original_) {
      if (!is_flat(instruction) && none_of(operands_of(*instruction), is_flat)) continue;
      SetInsertPoint(instruction);
      Value *result = rewrite(*instruction);
      if (!result) return cannot_express(*instruction);
      if (is_flat(instruction))
        rewritten_[instruction] = result;
      else if (!instruction->use_empty())
        instruction->replaceAllUsesWith(result);
      replaced.push_back(instruction);
    }
    for (Instruction *instruction : replaced)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks())) {
          SetInsertPoint(block->getTerminator());
          cast<PHINode>(rewritten_[phi])->addIncoming(get(value, spaces_of(phi)), block);
        }
    for (Instruction *instruction : replaced)
      replace(instruction, instruction->getType()->isVoidTy()
                               ? nullptr
                               : PoisonValue::get(instruction->getType()));
    return Error::success();
  }

private:
  static bool is_flat(const Value *value) {
    return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == 0;
  }

  static User::op_range operands_of(Instruction &instruction) {
    auto *call = dyn_cast<CallInst>(&instruction);
    return call ? call->args() : instruction.operands();
  }

  space_set spaces_of(const Value *value) const {
    if (const auto found = spaces_.find(value); found != spaces_.end()) return found->second;
    if (!is_flat(value)) return 0;
    return isa<ConstantPointerNull>(value) ? may_be_null
           : isa<ConstantExpr>(value)      ? only_global
                                           : 0;
  }

  void infer() {
    space_set in_memory = only_global;
    for (bool changed = true; changed;) {
      changed = false;
      const auto widen = [&](space_set &known, space_set more) {
        changed |= (more & ~known) != 0;
        known |= more;
      };
      const auto need_integer = [&](const Value *pointer) {
        if (spaces_of(pointer) >> private_space & 1) widen(spaces_[pointer], in_frame);
      };
      const auto keep_in_memory = [&](const Value *pointer) {
        need_integer(pointer);
        widen(in_memory, spaces_of(pointer));
      };
      for (Instruction *instruction : original_) {
        if (isa<StoreInst, PtrToIntInst>(instruction)) keep_in_memory(instruction->getOperand(0));
        if (isa<ICmpInst>(instruction)) for_each(instruction->operands(), need_integer);
        if (!is_flat(instruction)) continue;
        space_set found = 0;
        if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(instruction)) {
          found = spaces_of(instruction);
          for (const Value *operand : instruction->operands()) found |= spaces_of(operand);
          // An offset from null is how some code turns an integer into a pointer.
          if (isa<GetElementPtrInst>(instruction) &&
              isa<ConstantPointerNull>(instruction->getOperand(0)))
            found |= in_memory;
          if (!is_plain(found)) for_each(instruction->operands(), need_integer);
        } else if (callee_name(instruction) == table_address) {
          tables_ = instruction->getOperand(0);
          found = 1U << constant_space | in_frame;
          if (literal_argument(cast<CallInst>(*instruction), 2)) widen(in_memory, found);
        } else if (auto *cast = dyn_cast<AddrSpaceCastInst>(instruction)) {
          found = 1U << cast->getSrcAddressSpace();
        } else {
          found = isa<AllocaInst>(instruction) ? 1U << private_space : in_memory;
        }
        widen(spaces_[instruction], found);
      }
    }
  }

  /// It is a structure, since Intel's CPU runtime interleaves its work-items' copies of an array,
  /// and then crashes or gives wrong values.
  AllocaInst *make_variable(std::uint64_t bytes, Align alignment) {
    AllocaInst *words = CreateAlloca(StructType::get(
        ArrayType::get(getInt64Ty(), std::max<std::uint64_t>(divideCeil(bytes, 8), 1))));
    words->setAlignment(std::clamp(alignment, Align(8), most_alignment));
    return words;
  }

  void lay_out_frame() {
    std::uint64_t bytes = 0;
    Align widest;
    for (Instruction *instruction : original_) {
      auto *variable = dyn_cast<AllocaInst>(instruction);
      if (!variable || !(spaces_of(variable) & in_frame)) continue;
      const Align alignment = std::max(variable->getAlign(), Align(8));
      bytes = alignTo(bytes, alignment);
      widest = std::max(widest, alignment);
      rewritten_[variable] = getInt64(tag_of(private_space) + bytes);
      bytes += std::max<std::uint64_t>(*variable->getAllocationSize(variable->getDataLayout()), 1);
    }
    SetInsertPoint(original_.front());
    if (bytes) frame_ = make_variable(bytes, widest);
  }

  Type *type_for(space_set spaces) {
    return is_plain(spaces) ? getPtrTy(countr_zero(spaces)) : static_cast<Type *>(getInt64Ty());
  }

  /// How far local memory lies beyond the alignment that __spoke_local_memory promises. A local
  /// pointer's integer leaves this out.
  Value *local_skew() {
    constexpr std::uint64_t promised = 128;
    const auto parameters = GetInsertBlock()->getParent()->args();
    Argument *first = find_if(
        parameters, [&](const Argument &each) { return each.getType() == getPtrTy(local_space); });
    assert(first != parameters.end() && "local memory comes from a parameter");
    return CreateAnd(CreatePtrToInt(first, getInt64Ty()), promised - 1);
  }

  /// The pointer as one that may be in `spaces`; with none, as the integer.
  Value *get(Value *pointer, space_set spaces = 0) {
    Type *type = type_for(spaces);
    Value *value = isa<ConstantExpr>(pointer)
                       ? ConstantFoldConstant(cast<Constant>(CreatePtrToInt(pointer, getInt64Ty())),
                                              GetInsertBlock()->getDataLayout())
                   : isa<Constant>(pointer) ? Constant::getNullValue(type)
                                            : rewritten_.at(pointer);
    if (value->getType() == type) return value;
    if (type->isPointerTy()) return untag(value, type->getPointerAddressSpace());
    const unsigned space = value->getType()->getPointerAddressSpace();
    assert((space == global_space || space == local_space) && "the others are offsets throughout");
    Value *bits = CreatePtrToInt(value, type);
    if (space == global_space) return bits;
    return CreateAdd(CreateSub(bits, local_skew()), getInt64(tag_of(space)));
  }

  Value *untag(Value *bits, unsigned space) {
    if (space == global_space) return CreateIntToPtr(bits, getPtrTy(space));
    Value *place = CreateSub(bits, getInt64(tag_of(space)));
    if (space == local_space)
      return CreateIntToPtr(CreateAdd(place, local_skew()), getPtrTy(space));
    Value *base = space == private_space ? frame_ : tables_;
    assert(base && "the pointer came from a variable or a table");
    return CreatePtrAdd(base, place);
  }

  Value *from_bits(Value *bits, space_set spaces) {
    return is_plain(spaces) ? untag(bits, countr_zero(spaces)) : bits;
  }

  Value *is_in(Value *pointer, unsigned space) {
    const space_set spaces = spaces_of(pointer);
    if (!(spaces >> space & 1) || has_single_bit(spaces & ~in_frame))
      return getInt1(spaces >> space & 1);
    // Rounds to the nearest tag, since a place may be negative.
    Value *raised = CreateAdd(get(pointer), getInt64(std::uint64_t{1} << (tag_shift - 1)));
    return CreateICmpEQ(CreateLShr(raised, tag_shift), getInt64(tag_of(space) >> tag_shift));
  }

  /// OpenCL has no atomics in private memory, and no other work-item can see that.
  Value *update_privately(Instruction &access, Value *address) {
    Value *operand = access.getOperand(1);
    Value *old = CreateLoad(operand->getType(), address);
    if (auto *update = dyn_cast<AtomicRMWInst>(&access)) {
      Value *wanted = buildAtomicRMWValue(update->getOperation(), *this, old, operand);
      if (auto *extreme = dyn_cast<MinMaxIntrinsic>(wanted)) {
        wanted = CreateSelect(CreateICmp(extreme->getPredicate(), old, operand), old, operand);
        extreme->eraseFromParent();
      }
      CreateStore(wanted, address);
      return old;
    }
    Value *swaps = CreateICmpEQ(old, operand);
    CreateStore(CreateSelect(swaps, access.getOperand(2), old), address);
    return CreateInsertValue(CreateInsertValue(PoisonValue::get(access.getType()), old, 0), swaps,
                             1);
  }

  Value *access_in(Instruction &access, Value *address) {
    const unsigned space = address->getType()->getPointerAddressSpace();
    const bool is_shared = space == global_space || space == local_space;
    Instruction *result = nullptr;
    const auto like = [&](auto *made, const auto *model) {
      made->setAlignment(std::min(model->getAlign(), most_alignment));
      made->setVolatile(model->isVolatile());
      if (is_shared) made->setAtomic(model->getOrdering(), model->getSyncScopeID());
      return made;
    };
    if (auto *load = dyn_cast<LoadInst>(&access)) {
      result = like(CreateLoad(is_flat(load) ? getInt64Ty() : load->getType(), address), load);
    } else if (auto *store = dyn_cast<StoreInst>(&access)) {
      Value *value = store->getValueOperand();
      result = like(CreateStore(is_flat(value) ? get(value) : value, address), store);
    } else {
      assert(!is_flat(access.getOperand(1)) && "expand_atomics leaves only integers");
      if (!is_shared) return update_privately(access, address);
      result = Insert(access.clone());
      result->setOperand(0, address);
    }
    if (result->isAtomic() && space == local_space)
      setAtomicSyncScopeID(result, getContext().getOrInsertSyncScopeID("workgroup"));
    return result;
  }

  Value *rewrite_access(Instruction &access) {
    Value *pointer = access.getOperand(isa<StoreInst>(access));
    if (is_plain(spaces_of(pointer))) return access_in(access, get(pointer, spaces_of(pointer)));
    space_set spaces = spaces_of(pointer) & every_space;
    if (!isa<LoadInst>(access)) spaces &= ~(1U << constant_space);
    return branch_by_space(access, pointer, spaces ? spaces : only_global);
  }

  /// Global memory is what remains, so its addresses may have any bits but a tag's.
  Value *branch_by_space(Instruction &access, Value *pointer, space_set spaces) {
    if (has_single_bit(spaces)) return access_in(access, untag(get(pointer), countr_zero(spaces)));
    const unsigned space = countr_zero(spaces & ~only_global);
    Instruction *here = nullptr, *elsewhere = nullptr, *next = &*GetInsertPoint();
    SplitBlockAndInsertIfThenElse(is_in(pointer, space), next, &here, &elsewhere);
    SetInsertPoint(here);
    Value *first = branch_by_space(access, pointer, 1U << space);
    SetInsertPoint(elsewhere);
    Value *second = branch_by_space(access, pointer, spaces & ~(1U << space));
    SetInsertPoint(next);
    if (first->getType()->isVoidTy()) return first;
    const auto join = [&](Value *from_here, Value *from_elsewhere) {
      PHINode *phi = PHINode::Create(from_here->getType(), 2, "", next->getParent()->begin());
      phi->addIncoming(from_here, here->getParent());
      phi->addIncoming(from_elsewhere, elsewhere->getParent());
      return phi;
    };
    if (!first->getType()->isStructTy()) return join(first, second);
    Value *pair = PoisonValue::get(first->getType());
    for (const unsigned member : {0, 1})
      pair = CreateInsertValue(pair,
                               join(IRBuilder<>(here).CreateExtractValue(first, member),
                                    IRBuilder<>(elsewhere).CreateExtractValue(second, member)),
                               member);
    return pair;
  }

  /// Null when there is no rule.
  Value *rewrite(Instruction &instruction) {
    const space_set spaces = spaces_of(&instruction);
    const auto operand = [&](unsigned index) { return get(instruction.getOperand(index), spaces); };
    switch (instruction.getOpcode()) {
    case Instruction::Alloca: {
      auto &variable = cast<AllocaInst>(instruction);
      return spaces & in_frame
                 ? rewritten_.at(&variable)
                 : make_variable(*variable.getAllocationSize(variable.getDataLayout()),
                                 variable.getAlign());
    }
    case Instruction::AddrSpaceCast: return instruction.getOperand(0);
    case Instruction::PHI: return CreatePHI(type_for(spaces), 2);
    case Instruction::Freeze: return operand(0);
    case Instruction::Select:
      return CreateSelect(instruction.getOperand(0), operand(1), operand(2));
    case Instruction::PtrToInt:
      return CreateZExtOrTrunc(get(instruction.getOperand(0)), instruction.getType());
    case Instruction::IntToPtr:
      return from_bits(CreateZExt(instruction.getOperand(0), getInt64Ty()), spaces);
    case Instruction::ICmp:
      return CreateICmp(cast<ICmpInst>(instruction).getPredicate(), get(instruction.getOperand(0)),
                        get(instruction.getOperand(1)));
    case Instruction::GetElementPtr: {
      Value *offset = emitGEPOffset(this, instruction.getDataLayout(), &instruction),
            *base = operand(0);
      return is_plain(spaces)
                 ? CreatePtrAdd(base, offset, "", cast<GEPOperator>(instruction).getNoWrapFlags())
                 : CreateAdd(base, offset);
    }
    case Instruction::Load:
    case Instruction::Store:
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg: {
      Value *result = rewrite_access(instruction);
      return is_flat(&instruction) ? from_bits(result, spaces) : result;
    }
    default:
      if (callee_name(&instruction) == table_address) return instruction.getOperand(1);
      if (is_call_of(&instruction, intrinsic::is_local))
        return is_in(instruction.getOperand(0), local_space);
      if (is_call_of(&instruction, intrinsic::is_private))
        return is_in(instruction.getOperand(0), private_space);
      return nullptr;
    }
  }

  std::vector<Instruction *> original_;
  Value *frame_ = nullptr, *tables_ = nullptr;
  DenseMap<const Value *, space_set> spaces_;
  DenseMap<const Value *, Value *> rewritten_;
};

} // namespace

Error assign_address_spaces(Function &kernel) { return space_assigner(kernel).run(); }

} // namespace spoke::compiler::opencl
