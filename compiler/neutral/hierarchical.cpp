// Gives hierarchical kernels their meaning. Every work-item runs the code of work-group scope, so
// all agree on its control flow, but only the first has its effects.
//
//   int total = 0;                             total is in local memory
//   g.parallel_for_work_item(f);          ->   barrier; if (first) total = 0; barrier
//   out[g[0]] = total;                         barrier; f(item); barrier
//                                              barrier; if (first) out[g[0]] = total; barrier
//
// A variable of work-group scope stays private only if we see every use of it, and none changes it
// in work-item scope. Each work-item then computes its own copy. So an address that work-group
// scope cannot trace to such a variable is the same for the whole group.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Inlines every call, but not into itself: the checks report recursion.
void flatten(Function &function, function_ref<bool(Function &)> wanted) {
  std::vector<std::pair<CallBase *, SmallVector<Function *>>> pending;
  for (CallInst *call : all<CallInst>(function)) pending.push_back({call, {&function}});
  while (!pending.empty()) {
    auto [call, path] = std::move(pending.back());
    pending.pop_back();
    Function *callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || is_contained(path, callee) || !wanted(*callee))
      continue;
    InlineFunctionInfo inlined;
    InlineFunction(*call, inlined, false, nullptr, /*InsertLifetime=*/false);
    path.push_back(callee);
    for (CallBase *inner : inlined.InlinedCallSites) pending.emplace_back(inner, path);
  }
}

bool calls(Function &function, intrinsic callee) { return !calls_of(function, callee).empty(); }

/// The variables of work-group scope are held in memory by a call that takes their address.
void pin_group_variables(Function &kernel) {
  flatten(kernel, [](Function &callee) { return !calls(callee, intrinsic::work_item_scope); });
  for (AllocaInst *variable : all<AllocaInst>(kernel)) {
    IRBuilder<> builder(variable->getNextNode());
    call_intrinsic(builder, intrinsic::group_variable, builder.getVoidTy(), variable);
  }
  flatten(kernel, [](Function &) { return true; });
}

SmallVector<const Value *> objects_of(const Value *address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

class scope_lowering {
public:
  explicit scope_lowering(Function &kernel) : kernel_(kernel) {}

  void run() {
    // What one variable held, once it is in registers, shows the uses of the next.
    do {
      run_passes(kernel_, "sroa,early-cse,instsimplify");
      find_item_scope();
    } while (release_private_variables());

    for (CallInst *pin : calls_of(kernel_, intrinsic::group_variable)) {
      auto *variable = cast<AllocaInst>(pin->getArgOperand(0));
      pin->eraseFromParent();
      share(*variable);
    }
    for (const intrinsic id : {intrinsic::private_variable, intrinsic::work_group_scope})
      for (CallInst *mark : calls_of(kernel_, id)) mark->eraseFromParent();
    find_item_scope();
    for (Instruction *instruction : all(kernel_))
      if (!in_item_scope_.contains(instruction) && has_shared_effect(*instruction))
        run_once(*instruction);
    for (const intrinsic id : {intrinsic::work_item_scope, intrinsic::work_item_scope_end})
      for (CallInst *mark : calls_of(kernel_, id)) {
        IRBuilder<> builder(mark);
        call_barrier(builder);
        mark->eraseFromParent();
      }
  }

private:
  void find_item_scope() {
    in_item_scope_.clear();
    DenseMap<BasicBlock *, bool> starts_inside;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel_)) {
      bool inside = starts_inside.lookup(block);
      for (Instruction &instruction : *block) {
        if (is_call_of(&instruction, intrinsic::work_item_scope)) inside = true;
        if (inside) in_item_scope_.insert(&instruction);
        if (is_call_of(&instruction, intrinsic::work_item_scope_end)) inside = false;
      }
      for (BasicBlock *next : successors(block)) starts_inside.try_emplace(next, inside);
    }
  }

  /// False if there was none.
  bool release_private_variables() {
    SmallPtrSet<const Value *, 4> declared_private;
    for (CallInst *mark : calls_of(kernel_, intrinsic::private_variable))
      declared_private.insert_range(objects_of(mark->getArgOperand(0)));
    bool has_released = false;
    for (CallInst *pin : calls_of(kernel_, intrinsic::group_variable)) {
      auto *variable = cast<AllocaInst>(pin->getArgOperand(0));
      if (!declared_private.contains(variable) && !can_be_private(*variable)) continue;
      pin->eraseFromParent();
      has_released = true;
    }
    return has_released;
  }

  bool can_be_private(AllocaInst &variable) const {
    SmallSetVector<Instruction *, 16> addresses;
    addresses.insert(&variable);
    for (std::size_t next = 0; next < addresses.size(); ++next)
      for (const Use &use : addresses[next]->uses()) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
          addresses.insert(user);
        else if (!only_reads(use) && (!only_writes(use) || in_item_scope_.contains(user) ||
                                      objects_of(use).size() != 1))
          return false;
      }
    return true;
  }

  static bool only_reads(const Use &address) {
    const auto *user = cast<Instruction>(address.getUser());
    return (isa<LoadInst>(user) && !user->isAtomic()) || isa<ICmpInst>(user) ||
           user->isLifetimeStartOrEnd() ||
           (isa<MemTransferInst>(user) && address.getOperandNo() == 1) ||
           is_call_of(user, intrinsic::group_variable);
  }

  static bool only_writes(const Use &address) {
    return isa<MemIntrinsic>(address.getUser()) ||
           (isa<StoreInst>(address.getUser()) && address.getOperandNo() == 1);
  }

  Value *allocate_local(uint64_t bytes, Align alignment) {
    IRBuilder<> builder(&*kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return call_intrinsic(builder, intrinsic::static_local, builder.getPtrTy(),
                          {builder.getInt64(bytes), builder.getInt64(alignment.value())});
  }

  void share(AllocaInst &variable) {
    // The checks refuse an array of variable length.
    if (!variable.isStaticAlloca()) return;
    for (User *user : make_early_inc_range(variable.users()))
      if (auto *mark = cast<Instruction>(user); mark->isLifetimeStartOrEnd())
        mark->eraseFromParent();
    replace(&variable, allocate_local(*variable.getAllocationSize(kernel_.getDataLayout()),
                                      variable.getAlign()));
  }

  static bool has_shared_effect(Instruction &instruction) {
    Value *target = nullptr;
    if (auto *store = dyn_cast<StoreInst>(&instruction)) target = store->getPointerOperand();
    if (isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      target = instruction.getOperand(0);
    // Work-items that each read what another group changes might disagree.
    if (!target)
      return isa<LoadInst>(instruction) && (instruction.isAtomic() || instruction.isVolatile()) &&
             !all_of(objects_of(instruction.getOperand(0)), IsaPred<AllocaInst>);
    return !all_of(objects_of(target), IsaPred<AllocaInst>);
  }

  void run_once(Instruction &effect) {
    IRBuilder<> builder(&effect);
    call_barrier(builder);
    Value *any_id = builder.getInt64(0);
    for (const int axis : {0, 1, 2})
      any_id =
          builder.CreateOr(any_id, call_intrinsic(builder, intrinsic::local_id,
                                                  builder.getInt64Ty(), builder.getInt32(axis)));
    Instruction *once = SplitBlockAndInsertIfThen(builder.CreateIsNull(any_id), &effect, false);
    builder.SetInsertPoint(effect.getNextNode());
    call_barrier(builder);
    effect.moveBefore(once->getIterator());
    if (effect.use_empty()) return;
    Type *type = effect.getType();
    const DataLayout &layout = kernel_.getDataLayout();
    Value *slot = allocate_local(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
    effect.replaceAllUsesWith(builder.CreateLoad(type, slot));
    IRBuilder<>(once).CreateStore(&effect, slot);
  }

  Function &kernel_;
  SmallPtrSet<const Instruction *, 32> in_item_scope_;
};

} // namespace

std::vector<Function *> hierarchical_kernels(Module &module) {
  std::vector<Function *> kernels;
  if (calls_of(module, intrinsic::work_group_scope).empty()) return kernels;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage() &&
        any_of(reached_functions(function),
               [](Function *each) { return calls(*each, intrinsic::work_group_scope); }))
      kernels.push_back(&function);
  return kernels;
}

void lower_hierarchical_kernels(Module &module) {
  for (Function *kernel : hierarchical_kernels(module)) {
    pin_group_variables(*kernel);
    scope_lowering(*kernel).run();
  }
}

} // namespace spoke::compiler
