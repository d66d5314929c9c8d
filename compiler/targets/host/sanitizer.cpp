// -fsanitize=spoke: makes the calls of spoke/sanitizer_abi.hpp. The plugin does the checking.
//
//   store x, p    ->    q = access(p, 4, writes, place); store x, q
//   barrier       ->    arrive(work_group); barrier; leave(work_group)
#include "support/debugging.hpp"
#include "targets/host/passes.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Path.h>
#include <spoke/sanitizer_abi.hpp>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

namespace abi = sanitizer_abi;

/// `entry` is an offset in sanitizer_abi::calls.
CallInst *call_plugin(IRBuilderBase &builder, std::size_t entry, Type *result,
                      ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Type *const pointer = builder.getPtrTy();
  Value *calls = builder.CreateLoad(pointer, module.getNamedGlobal(sanitizer_link_symbol));
  SmallVector<Type *> types;
  for (const Value *each : arguments) types.push_back(each->getType());
  CallInst *call = builder.CreateCall(
      FunctionType::get(result, types, false),
      builder.CreateLoad(pointer, builder.CreatePtrAdd(calls, builder.getInt64(entry))), arguments);
  call->setDoesNotThrow();
  return call;
}

unsigned order_bits(AtomicOrdering order) {
  return (isAcquireOrStronger(order) ? abi::acquires : 0U) |
         (isReleaseOrStronger(order) ? abi::releases : 0U);
}

/// Whether the value only goes back where it came from, with some of its bits changed.
bool sets_bit_field(const LoadInst &load) {
  using namespace PatternMatch;
  const auto clears_bits = [](const User *user) {
    return match(user, m_And(m_Value(), m_Constant()));
  };
  if (!all_of(load.users(), clears_bits)) return false;
  SmallSetVector<const User *, 8> users(load.user_begin(), load.user_end());
  for (std::size_t next = 0; next < users.size(); ++next) {
    const auto *step = cast<Instruction>(users[next]);
    if (step->isBitwiseLogicOp() || isa<PHINode, SelectInst>(step))
      users.insert_range(step->users());
    else if (!isa<StoreInst>(step) || step->getOperand(1) != load.getPointerOperand())
      return false;
  }
  return true;
}

/// What the shared passes found out about a function's memory no longer holds.
void forget_effects(Function &function, bool is_kernel) {
  function.removeFnAttr(Attribute::Memory);
  if (is_kernel) return;
  AttributeMask promises;
  for (const auto kind : {Attribute::Captures, Attribute::ReadNone, Attribute::ReadOnly,
                          Attribute::WriteOnly, Attribute::Initializes})
    promises.addAttribute(kind);
  for (Argument &parameter : function.args()) parameter.removeAttrs(promises);
}

class instrumenter {
public:
  explicit instrumenter(unit &code)
      : module_(code.ir), kernel_(code.kernel()), dimensions_(code.facts().dimensions) {}

  void run() {
    PointerType *const pointer = PointerType::getUnqual(module_.getContext());
    IntegerType *const word = Type::getInt32Ty(module_.getContext());
    StructType *const type = StructType::get(pointer, pointer, word);
    auto *link = new GlobalVariable(module_, type, false, GlobalValue::ExternalLinkage, nullptr,
                                    sanitizer_link_symbol);
    link->setDSOLocal(true);
    for (Function *function : reached_functions(kernel_)) {
      forget_effects(*function, function == &kernel_);
      for (Instruction *each : all(*function)) instrument(*each);
    }
    Constant *list = ConstantArray::get(ArrayType::get(pointer, places_.size()), places_);
    link->setInitializer(ConstantStruct::get(
        type, Constant::getNullValue(pointer),
        new GlobalVariable(module_, list->getType(), true, GlobalValue::PrivateLinkage, list),
        ConstantInt::get(word, dimensions_)));
  }

private:
  void instrument(Instruction &step) {
    IRBuilder<> builder(&step);
    const auto size_of = [&](const Value *value) {
      return builder.getInt64(module_.getDataLayout().getTypeStoreSize(value->getType()));
    };
    if (auto *load = dyn_cast<LoadInst>(&step)) {
      check(step, 0, size_of(load),
            abi::reads | order_bits(load->getOrdering()) |
                (sets_bit_field(*load) ? abi::keeps_bits : 0U));
    } else if (auto *store = dyn_cast<StoreInst>(&step)) {
      check(step, 1, size_of(store->getValueOperand()),
            abi::writes | order_bits(store->getOrdering()));
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&step)) {
      // The optimiser makes no store of an exchange whose result is dropped.
      const bool reads = update->getOperation() != AtomicRMWInst::Xchg || !update->use_empty();
      check(step, 0, size_of(update),
            (reads ? abi::reads : 0U) | abi::writes | order_bits(update->getOrdering()));
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&step)) {
      check(step, 0, size_of(exchange->getNewValOperand()),
            abi::reads | abi::writes | order_bits(exchange->getMergedOrdering()));
    } else if (auto *block = dyn_cast<MemIntrinsic>(&step)) {
      Value *bytes = builder.CreateZExt(block->getLength(), builder.getInt64Ty());
      if (isa<MemTransferInst>(block)) check(step, 1, bytes, abi::reads);
      check(step, 0, bytes, abi::writes);
    } else if (auto *fence = dyn_cast<FenceInst>(&step)) {
      call_plugin(builder, offsetof(abi::calls, fence), builder.getVoidTy(),
                  builder.getInt32(order_bits(fence->getOrdering())));
    } else if (is_call_of(&step, intrinsic::check_index)) {
      call_plugin(builder, offsetof(abi::calls, index), builder.getVoidTy(),
                  SmallVector<Value *>(cast<CallInst>(step).args()));
      step.eraseFromParent();
    } else if (is_call_of(&step, intrinsic::work_group_barrier)) {
      surround(step, abi::work_group);
    } else if (is_call_of(&step, intrinsic::sub_group_barrier) ||
               is_call_of(&step, intrinsic::shuffle) || is_call_of(&step, intrinsic::ballot)) {
      surround(step, abi::sub_group);
    }
  }

  static void surround(Instruction &meeting, abi::meeting kind) {
    IRBuilder<> builder(&meeting);
    call_plugin(builder, offsetof(abi::calls, arrive), builder.getVoidTy(), builder.getInt32(kind));
    builder.SetInsertPoint(meeting.getNextNode());
    call_plugin(builder, offsetof(abi::calls, leave), builder.getVoidTy(), builder.getInt32(kind));
  }

  /// The plugin sorts out those whose memory shows only as they run.
  bool may_be_shared(const Value *address) const {
    return any_of(objects_of(address), [&](const Value *object) {
      return !isa<AllocaInst, Constant>(object) && object != kernel_.getArg(0) &&
             (!is_groups_memory(object) || is_call_of(object, intrinsic::local_memory));
    });
  }

  void check(Instruction &access, unsigned operand, Value *bytes, unsigned how) {
    Value *address = access.getOperand(operand);
    if (!may_be_shared(address)) return;
    if (access.isAtomic())
      how |= abi::is_atomic | (is_within_work_group(access) ? abi::within_group : 0U);
    if (access.isVolatile()) how |= abi::is_volatile;
    IRBuilder<> builder(&access);
    access.setOperand(
        operand,
        call_plugin(builder, offsetof(abi::calls, access), address->getType(),
                    {address, bytes, builder.getInt32(how), builder.getInt32(place_of(access))}));
  }

  unsigned place_of(const Instruction &access) {
    const DILocation *position = users_position(access.getDebugLoc());
    if (!position) position = access.getDebugLoc();
    SmallString<128> text("an unknown line");
    if (position) {
      text = position->getFilename();
      // Clang cuts off what a path has in common with its working folder.
      if (position->getDirectory() !=
          position->getScope()->getSubprogram()->getUnit()->getDirectory())
        sys::path::make_absolute(position->getDirectory(), text);
      text += ":" + std::to_string(position->getLine());
    }
    const auto [known, is_new] = indices_.try_emplace(text, places_.size());
    if (is_new) places_.push_back(constant_text(module_, text));
    return known->second;
  }

  Module &module_;
  Function &kernel_;
  const unsigned dimensions_;
  std::vector<Constant *> places_;
  StringMap<unsigned> indices_;
};

} // namespace

void check_accesses(unit &code) { instrumenter(code).run(); }

void announce_items(unit &code) {
  IRBuilder<> builder(&*code.kernel().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<Value *> id;
  for (const int axis : {0, 1, 2})
    id.push_back(call_intrinsic(builder, intrinsic::global_id, builder.getInt64Ty(),
                                builder.getInt32(axis)));
  call_plugin(builder, offsetof(abi::calls, resume), builder.getVoidTy(), id);
}

} // namespace spoke::compiler::host
