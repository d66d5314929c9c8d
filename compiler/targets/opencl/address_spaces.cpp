// Gives each pointer its address space. One that may be in several is an integer with the space in
// its top bits, and an access through it branches. A pointer in memory is always such an integer;
// that of global memory has no tag, so the host's pointers are valid ones.
//
//   p = c ? local : global; *p    ->    p = c ? tag(local) : global; is_local(p) ? *(local *)p : *p
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

constexpr unsigned tag_shift = 62;
constexpr std::uint64_t tag_of(unsigned space) {
  return std::uint64_t{space ^ global_space} << tag_shift;
}

/// Bit n stands for address space n.
using space_set = unsigned;

/// Marks a private pointer that must have an integer form. Intel's vectoriser loses a variable
/// whose address passes through an integer, so such variables share one array, and the integer is
/// an offset in that.
constexpr space_set in_frame = 1U << 4;

/// Makes each table plain bytes in constant memory.
void move_constants(Function &kernel) {
  Module &module = *kernel.getParent();
  for (GlobalVariable *table : to_vector(make_pointer_range(module.globals()))) {
    table->removeDeadConstantUsers();
    convertUsersOfConstantsToInstructions(table);
    if (none_of(table->users(), IsaPred<Instruction>)) continue;
    Type *byte = Type::getInt8Ty(module.getContext());
    std::vector<std::uint8_t> bytes(
        std::max<std::uint64_t>(module.getDataLayout().getTypeAllocSize(table->getValueType()), 1));
    for (std::size_t at = 0; at < bytes.size(); ++at)
      if (auto *known = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
              table->getInitializer(), byte, APInt(64, at), module.getDataLayout())))
        bytes[at] = known->getZExtValue();
    Constant *contents = ConstantDataArray::get(module.getContext(), bytes);
    auto *moved =
        new GlobalVariable(module, contents->getType(), true, GlobalValue::InternalLinkage,
                           contents, "table", nullptr, GlobalValue::NotThreadLocal, constant_space);
    moved->setAlignment(table->getPointerAlignment(module.getDataLayout()));
    table->replaceUsesWithIf(
        new AddrSpaceCastInst(moved, table->getType(), "",
                              kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        [](Use &use) { return isa<Instruction>(use.getUser()); });
  }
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
    return isa<ConstantExpr>(value) ? 1U << global_space : 0;
  }

  void infer() {
    space_set in_memory = 1U << global_space;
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
        if (isa<AtomicCmpXchgInst>(instruction)) keep_in_memory(instruction->getOperand(2));
        space_set found = 0;
        if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst, ICmpInst>(instruction)) {
          found = spaces_of(instruction);
          for (const Value *operand : instruction->operands()) found |= spaces_of(operand);
          if (!has_single_bit(found)) for_each(instruction->operands(), need_integer);
        } else if (auto *cast = dyn_cast<AddrSpaceCastInst>(instruction)) {
          found = 1U << cast->getSrcAddressSpace();
        } else {
          found = isa<AllocaInst>(instruction) ? 1U << private_space : in_memory;
        }
        if (is_flat(instruction)) widen(spaces_[instruction], found);
      }
    }
  }

  AllocaInst *make_variable(std::uint64_t bytes, Align alignment) {
    AllocaInst *words = CreateAlloca(
        ArrayType::get(getInt64Ty(), std::max<std::uint64_t>(divideCeil(bytes, 8), 1)));
    words->setAlignment(std::max(alignment, Align(8)));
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
      rewritten_[variable] = getInt64(tag_of(private_space) | bytes);
      bytes += std::max<std::uint64_t>(*variable->getAllocationSize(variable->getDataLayout()), 1);
    }
    SetInsertPoint(original_.front());
    if (bytes) frame_ = make_variable(bytes, widest);
  }

  Type *type_for(space_set spaces) {
    return has_single_bit(spaces) ? getPtrTy(countr_zero(spaces))
                                  : static_cast<Type *>(getInt64Ty());
  }

  /// The pointer as one that may be in `spaces`; with none, as the integer.
  Value *get(Value *pointer, space_set spaces = 0) {
    Type *type = type_for(spaces);
    Value *value = isa<ConstantExpr>(pointer) ? CreatePtrToInt(pointer, getInt64Ty())
                   : isa<Constant>(pointer)   ? Constant::getNullValue(type)
                                              : rewritten_.at(pointer);
    if (value->getType() == type) return value;
    if (type->isPointerTy()) return untag(value, type->getPointerAddressSpace());
    Value *bits = CreatePtrToInt(value, type);
    const std::uint64_t tag = tag_of(value->getType()->getPointerAddressSpace());
    return tag ? CreateOr(bits, tag) : bits;
  }

  Value *untag(Value *bits, unsigned space) {
    Value *plain = tag_of(space) ? CreateXor(bits, tag_of(space)) : bits;
    return space == private_space ? CreatePtrAdd(frame_, plain)
                                  : CreateIntToPtr(plain, getPtrTy(space));
  }

  Value *from_bits(Value *bits, space_set spaces) {
    return has_single_bit(spaces) ? untag(bits, countr_zero(spaces)) : bits;
  }

  Value *is_in(Value *pointer, unsigned space) {
    const space_set spaces = spaces_of(pointer) & ~in_frame;
    if (!(spaces >> space & 1) || has_single_bit(spaces)) return getInt1(spaces >> space & 1);
    return CreateICmpEQ(CreateLShr(get(pointer), tag_shift), getInt64(tag_of(space) >> tag_shift));
  }

  Value *access_in(Instruction &access, Value *address) {
    const auto plain = [&](Value *value) { return is_flat(value) ? get(value) : value; };
    // Intel's runtime aligns a SPIR-V kernel's local memory to no more than 16 bytes.
    const auto certain = [&](Align asked) {
      return address->getType()->getPointerAddressSpace() == local_space
                 ? std::min(asked, Align(16))
                 : asked;
    };
    if (auto *load = dyn_cast<LoadInst>(&access))
      return CreateAlignedLoad(is_flat(load) ? getInt64Ty() : load->getType(), address,
                               certain(load->getAlign()), load->isVolatile());
    if (auto *store = dyn_cast<StoreInst>(&access))
      return CreateAlignedStore(plain(store->getValueOperand()), address,
                                certain(store->getAlign()), store->isVolatile());
    Instruction *copy = access.clone();
    copy->setOperand(0, address);
    return Insert(copy);
  }

  Value *rewrite_access(Instruction &access) {
    Value *pointer = access.getOperand(isa<StoreInst>(access));
    if (access.isAtomic() && is_flat(access.getOperand(1))) return nullptr;
    space_set spaces = spaces_of(pointer) & ~in_frame;
    if (!isa<LoadInst>(access)) spaces &= ~(1U << constant_space);
    if (access.isAtomic()) spaces &= ~(1U << private_space);
    if (!spaces) spaces = 1U << global_space;
    if (has_single_bit(spaces) && spaces == spaces_of(pointer))
      return access_in(access, get(pointer, spaces));
    const unsigned space = countr_zero(spaces);
    return branch_by_space(access, pointer, spaces & ~(1U << space), space);
  }

  Value *branch_by_space(Instruction &access, Value *pointer, space_set others, unsigned space) {
    if (!others) return access_in(access, untag(get(pointer), space));
    Instruction *here = nullptr, *elsewhere = nullptr, *next = &*GetInsertPoint();
    SplitBlockAndInsertIfThenElse(is_in(pointer, space), next, &here, &elsewhere);
    SetInsertPoint(here);
    Value *first = branch_by_space(access, pointer, 0, space);
    SetInsertPoint(elsewhere);
    Value *second = branch_by_space(access, pointer, others & (others - 1), countr_zero(others));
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
      return has_single_bit(spaces)
                 ? CreatePtrAdd(base, offset, "", cast<GEPOperator>(instruction).getNoWrapFlags())
                 : CreateAdd(base, offset);
    }
    case Instruction::Load:
    case Instruction::Store:
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg: {
      Value *result = rewrite_access(instruction);
      return result && is_flat(&instruction) ? from_bits(result, spaces) : result;
    }
    default:
      if (is_call_of(&instruction, intrinsic::is_local))
        return is_in(instruction.getOperand(0), local_space);
      if (is_call_of(&instruction, intrinsic::is_private))
        return is_in(instruction.getOperand(0), private_space);
      return nullptr;
    }
  }

  std::vector<Instruction *> original_;
  AllocaInst *frame_ = nullptr;
  DenseMap<const Value *, space_set> spaces_;
  DenseMap<const Value *, Value *> rewritten_;
};

} // namespace

Error assign_address_spaces(Function &kernel) {
  move_constants(kernel);
  return space_assigner(kernel).run();
}

} // namespace spoke::compiler::opencl
