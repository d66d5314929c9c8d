// Resolves the intrinsics that no target sees.
//
//   %p = call @__spoke_in_scope(%q, 2); atomicrmw add %p  ->  atomicrmw add %q, of work-group scope
//   call @__spoke_static_local(64, 4)                     ->  __spoke_local_memory() + offset
//   call @__spoke_root_state()                            ->  a load from the argument block
#include "neutral/hidden_fields.hpp"
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

using hidden_kind = image::hidden_field::kind;

SyncScope::ID scope_of(Value *scope) {
  static constexpr const char *names[] = {"singlethread", "subgroup", "workgroup", "device"};
  const auto *known = dyn_cast<ConstantInt>(scope);
  if (!known || known->uge(std::size(names))) return SyncScope::System;
  return scope->getContext().getOrInsertSyncScopeID(names[known->getZExtValue()]);
}

void resolve_scopes(Module &module) {
  for (CallInst *call : calls_of(module, intrinsic::in_scope)) {
    for (User *user : call->users())
      if (auto *atomic = cast<Instruction>(user); atomic->isAtomic())
        setAtomicSyncScopeID(atomic, scope_of(call->getArgOperand(1)));
    replace(call, call->getArgOperand(0));
  }
  for (CallInst *call : calls_of(module, intrinsic::fence)) {
    const auto *known = dyn_cast<ConstantInt>(call->getArgOperand(0));
    const uint64_t order = known ? known->getZExtValue() : __ATOMIC_SEQ_CST;
    if (order != __ATOMIC_RELAXED)
      IRBuilder<>(call).CreateFence(order <= __ATOMIC_ACQUIRE   ? AtomicOrdering::Acquire
                                    : order == __ATOMIC_RELEASE ? AtomicOrdering::Release
                                    : order == __ATOMIC_ACQ_REL
                                        ? AtomicOrdering::AcquireRelease
                                        : AtomicOrdering::SequentiallyConsistent,
                                    scope_of(call->getArgOperand(1)));
    call->eraseFromParent();
  }
}

/// The hidden field of 8 bytes whose value the intrinsic gives.
std::optional<hidden_kind> word_for(intrinsic id) {
  switch (id) {
  case intrinsic::root_state: return hidden_kind::root_state;
  case intrinsic::dynamic_local_offset: return hidden_kind::dynamic_local_offset;
  case intrinsic::architecture: return hidden_kind::architecture;
  default: return std::nullopt;
  }
}

class kernel_resolver {
public:
  kernel_resolver(Function &kernel, image::kernel_facts &facts, std::vector<std::string> &variables)
      : kernel_(kernel), facts_(facts), variables_(variables) {}

  void run() {
    // The facts may be those of another form of the kernel, whose layout this one then shares.
    facts_.argument_bytes = std::max(facts_.argument_bytes, facts_.object_bytes);
    const std::uint32_t earlier_local_bytes = std::exchange(facts_.static_local_bytes, 0);
    for (CallInst *call : all<CallInst>(kernel_)) resolve(*call);
    facts_.static_local_bytes = std::max(facts_.static_local_bytes, earlier_local_bytes);
    describe_arguments(kernel_, facts_);
  }

private:
  void resolve(CallInst &call) {
    IRBuilder<> builder(&call);
    const intrinsic_row *row = intrinsic_called(&call);
    if (!row) return;
    const auto load_word = [&](Value *field) {
      return builder.CreateAlignedLoad(call.getType(), field, Align(8));
    };
    if (row->id == intrinsic::static_local) {
      replace(&call, place_in_local_memory(builder, literal_argument(call, 0),
                                           Align(literal_argument(call, 1))));
    } else if (row->id == intrinsic::local_variable) {
      // The checks report a variable that is not known here.
      if (const Value *variable = call.getArgOperand(0); isa<GlobalVariable>(variable))
        replace(&call, place_variable(*variable, literal_argument(call, 1)));
    } else if (row->id == intrinsic::group_scratch || row->id == intrinsic::own_scratch) {
      facts_.scratch_slot_bytes =
          std::max<uint64_t>(facts_.scratch_slot_bytes, literal_argument(call, 0));
    } else if (row->id == intrinsic::copy_by_each) {
      const Align alignment(literal_argument(call, 3));
      builder.CreateMemCpy(call.getArgOperand(0), alignment, call.getArgOperand(1), alignment,
                           call.getArgOperand(2));
      call.eraseFromParent();
    } else if (row->id == intrinsic::requires_aspect) {
      facts_.aspects.push_back(literal_argument(call, 0));
      call.eraseFromParent();
    } else if (const std::optional<hidden_kind> kind = word_for(row->id)) {
      replace(&call, load_word(hidden_field(builder, *kind, 0, 8, 8)));
    } else if (row->id == intrinsic::device_global ||
               row->id == intrinsic::specialization_constant) {
      auto *variable = dyn_cast<GlobalVariable>(call.getArgOperand(0));
      if (!variable) return;
      const std::uint32_t index = index_of(*variable), bytes = literal_argument(call, 1);
      if (row->id == intrinsic::device_global)
        replace(&call, load_word(hidden_field(builder, hidden_kind::device_global, index, bytes,
                                              variable->getAlign().valueOrOne().value())));
      else
        replace(&call, hidden_field(builder, hidden_kind::specialization_constant, index, bytes,
                                    variable->getAlign().valueOrOne().value()));
    }
  }

  /// What needs more alignment than local memory has gets room to move up.
  Value *place_in_local_memory(IRBuilder<> &builder, uint64_t bytes, Align alignment) {
    const Align given = std::min(alignment, Align(128));
    const uint64_t offset = alignTo(facts_.static_local_bytes, given);
    facts_.static_local_bytes = offset + bytes + (alignment.value() - given.value());
    Value *base = call_intrinsic(builder, intrinsic::local_memory, builder.getPtrTy());
    Value *place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
    return alignment > given ? align_up(builder, place, alignment) : place;
  }

  Value *place_variable(const Value &variable, uint64_t bytes) {
    IRBuilder<> builder(&*kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *&place = local_variables_[&variable];
    if (!place)
      place = place_in_local_memory(builder, bytes,
                                    variable.getPointerAlignment(kernel_.getDataLayout()));
    return place;
  }

  std::uint32_t index_of(const GlobalVariable &variable) {
    if (!is_contained(variables_, variable.getName())) variables_.emplace_back(variable.getName());
    return find(variables_, variable.getName()) - variables_.begin();
  }

  /// The field's address.
  Value *hidden_field(IRBuilder<> &builder, hidden_kind what, std::uint32_t variable,
                      std::uint32_t bytes, std::uint32_t alignment) {
    return builder.CreateConstInBoundsGEP1_32(
        builder.getInt8Ty(), kernel_.getArg(0),
        place_hidden_field(facts_, what, variable, bytes, alignment));
  }

  Function &kernel_;
  image::kernel_facts &facts_;
  std::vector<std::string> &variables_;
  DenseMap<const Value *, Value *> local_variables_;
};

} // namespace

void resolve_intrinsics(unit &code) {
  resolve_scopes(code.ir);
  for (image::kernel_facts &facts : code.kernels)
    kernel_resolver(*code.ir.getFunction(facts.symbol), facts, code.variables).run();
}

} // namespace spoke::compiler
