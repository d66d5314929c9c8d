// Gives hierarchical kernels their meaning. Every work-item runs the code of work-group scope, so
// all agree on its control flow, but only the first has its effects.
//
//   int total = 0;                             total is in local memory
//   g.parallel_for_work_item(f);          ->   barrier; if (first) total = 0; barrier
//   out[g[0]] = total;                         barrier; f(item); barrier
//                                              barrier; if (first) out[g[0]] = total; barrier
//
// A variable that work-item scope only reads stays private: each work-item computes its own copy.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef group_scope = "__spoke_work_group_scope",
                    item_scope = "__spoke_work_item_scope",
                    item_scope_end = "__spoke_work_item_scope_end",
                    private_variable = "__spoke_private_variable",
                    group_variable = "__spoke_group_variable";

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

bool calls(Function &function, StringRef callee) { return !calls_of(function, callee).empty(); }

bool is_closure(const AllocaInst &variable) {
  const auto *type = dyn_cast<StructType>(variable.getAllocatedType());
  return type && type->hasName() && type->getName().starts_with("class.anon");
}

/// The variables of work-group scope are held in memory by a call that takes their address.
void pin_group_variables(Function &kernel) {
  flatten(kernel, [](Function &callee) {
    return !calls(callee, item_scope) &&
           any_of(reached_functions(callee), [](Function *f) { return calls(*f, item_scope); });
  });
  for (AllocaInst *variable : all<AllocaInst>(kernel)) {
    if (is_closure(*variable) || variable->getAllocatedType()->isPointerTy()) continue;
    IRBuilder<> builder(variable->getNextNode());
    call_named(builder, group_variable, builder.getVoidTy(), variable);
  }
  flatten(kernel, [](Function &) { return true; });
}

class scope_lowering {
public:
  explicit scope_lowering(Function &kernel) : kernel_(kernel) { find_item_scope(); }

  void run() {
    for (CallInst *mark : calls_of(kernel_, private_variable)) {
      private_.insert(getUnderlyingObject(mark->getArgOperand(0)));
      mark->eraseFromParent();
    }
    for (CallInst *pin : calls_of(kernel_, group_variable)) {
      auto *variable = cast<AllocaInst>(pin->getArgOperand(0));
      pin->eraseFromParent();
      if (!private_.contains(variable) && may_change_in_item_scope(variable)) share(*variable);
    }
    for (Instruction *instruction : all(kernel_))
      if (!in_item_scope_.contains(instruction) && has_shared_effect(*instruction))
        run_once(*instruction);
    for (const StringRef name : {item_scope, item_scope_end})
      for (CallInst *mark : calls_of(kernel_, name)) {
        IRBuilder<> builder(mark);
        call_barrier(builder);
        mark->eraseFromParent();
      }
    for (CallInst *mark : calls_of(kernel_, group_scope)) mark->eraseFromParent();
  }

private:
  void find_item_scope() {
    DenseMap<BasicBlock *, bool> starts_inside;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel_)) {
      bool inside = starts_inside.lookup(block);
      for (Instruction &instruction : *block) {
        if (callee_name(&instruction) == item_scope) inside = true;
        if (inside) in_item_scope_.insert(&instruction);
        if (callee_name(&instruction) == item_scope_end) inside = false;
      }
      for (BasicBlock *next : successors(block)) starts_inside.try_emplace(next, inside);
    }
  }

  bool may_change_in_item_scope(Value *address) const {
    return any_of(address->uses(), [&](Use &use) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst>(user)) return may_change_in_item_scope(user);
      const bool is_copy = isa<MemTransferInst>(user) && use.getOperandNo() == 1;
      if (isa<LoadInst>(user) || is_copy || user->isLifetimeStartOrEnd()) return false;
      const bool is_written =
          isa<MemIntrinsic>(user) || (isa<StoreInst>(user) && use.getOperandNo());
      return !is_written || in_item_scope_.contains(user);
    });
  }

  Value *allocate_local(uint64_t bytes, Align alignment) {
    IRBuilder<> builder(&*kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return call_named(builder, "__spoke_static_local", builder.getPtrTy(),
                      {builder.getInt64(bytes), builder.getInt64(alignment.value())});
  }

  void share(AllocaInst &variable) {
    for (User *user : make_early_inc_range(variable.users()))
      if (auto *mark = cast<Instruction>(user); mark->isLifetimeStartOrEnd()) {
        in_item_scope_.erase(mark);
        mark->eraseFromParent();
      }
    replace(&variable, allocate_local(*variable.getAllocationSize(kernel_.getDataLayout()),
                                      variable.getAlign()));
  }

  static bool has_shared_effect(Instruction &instruction) {
    Value *target = nullptr;
    if (auto *store = dyn_cast<StoreInst>(&instruction)) target = store->getPointerOperand();
    if (isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      target = instruction.getOperand(0);
    if (!target) return instruction.isAtomic() && isa<LoadInst>(instruction);
    SmallVector<const Value *> objects;
    getUnderlyingObjects(target, objects, nullptr, /*MaxLookup=*/0);
    return !all_of(objects, IsaPred<AllocaInst>);
  }

  void run_once(Instruction &effect) {
    IRBuilder<> builder(&effect);
    call_barrier(builder);
    Value *any_id = builder.getInt64(0);
    for (const int axis : {0, 1, 2})
      any_id = builder.CreateOr(any_id, call_pure(builder, "__spoke_local_id", builder.getInt64Ty(),
                                                  builder.getInt32(axis)));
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
  SmallPtrSet<const Value *, 4> private_;
};

} // namespace

std::vector<Function *> hierarchical_kernels(Module &module) {
  std::vector<Function *> kernels;
  if (!module.getFunction(group_scope)) return kernels;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage() &&
        any_of(reached_functions(function), [](Function *f) { return calls(*f, group_scope); }))
      kernels.push_back(&function);
  return kernels;
}

Error lower_hierarchical_kernels(Module &module) {
  const std::vector<Function *> kernels = hierarchical_kernels(module);
  if (kernels.empty()) return Error::success();
  for (Function *kernel : kernels) pin_group_variables(*kernel);
  SPOKE_TRY(run_passes(module, "globaldce,function(sroa,early-cse,sroa,instsimplify,simplifycfg)"));
  for (Function *kernel : kernels) scope_lowering(*kernel).run();
  return Error::success();
}

} // namespace spoke::compiler
