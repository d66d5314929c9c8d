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
// scope cannot trace to such a variable is the same for the whole group. A private_memory
// within a shared variable gets a private twin, to which its accesses go.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Inlines the calls and those within them, but no function into itself: the checks report
/// recursion. Gives the calls that were not wanted, and adds the callees' variables to the list.
std::vector<CallBase *> flatten(ArrayRef<CallBase *> roots, function_ref<bool(Function &)> wanted,
                                std::vector<AllocaInst *> &variables) {
  std::vector<std::pair<CallBase *, SmallVector<Function *>>> pending;
  for (CallBase *call : roots) pending.push_back({call, {call->getFunction()}});
  std::vector<CallBase *> unwanted;
  while (!pending.empty()) {
    auto [call, path] = std::move(pending.back());
    pending.pop_back();
    Function *callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || is_contained(path, callee)) continue;
    if (!wanted(*callee)) {
      unwanted.push_back(call);
      continue;
    }
    InlineFunctionInfo inlined;
    InlineFunction(*call, inlined, false, nullptr, /*InsertLifetime=*/false);
    append_range(variables, inlined.StaticAllocas);
    path.push_back(callee);
    for (CallBase *inner : inlined.InlinedCallSites) pending.emplace_back(inner, path);
  }
  return unwanted;
}

bool calls(Function &function, intrinsic callee) { return !calls_of(function, callee).empty(); }

/// The variables of work-group scope are held in memory by a call that takes their address.
void pin(AllocaInst &variable) {
  IRBuilder<> builder(variable.getNextNode());
  call_intrinsic(builder, intrinsic::group_variable, builder.getVoidTy(), &variable);
}

void inline_into_item_scope(ArrayRef<CallBase *> roots) {
  std::vector<AllocaInst *> variables;
  flatten(roots, [](Function &) { return true; }, variables);
}

void inline_into_group_scope(ArrayRef<CallBase *> roots) {
  std::vector<AllocaInst *> variables;
  inline_into_item_scope(flatten(
      roots, [](Function &callee) { return !calls(callee, intrinsic::work_item_scope); },
      variables));
  for (AllocaInst *variable : variables) pin(*variable);
}

class scope_lowering {
public:
  explicit scope_lowering(Function &kernel) : kernel_(kernel) {}

  void run() {
    for (AllocaInst *variable : all<AllocaInst>(kernel_)) pin(*variable);
    inline_into_group_scope(all<CallBase>(kernel_));
    // What one variable held, once it is in registers, shows the uses of the next.
    for (bool has_changed = true; has_changed;) {
      const std::vector<CallBase *> earlier = all<CallBase>(kernel_);
      SmallVector<WeakVH> indirect(
          make_filter_range(earlier, std::mem_fn(&CallBase::isIndirectCall)));
      run_passes(kernel_, "sroa,early-cse,instsimplify");
      find_item_scope();
      has_changed = inline_found_callees(indirect) || release_private_variables();
    }

    add_private_twins();
    for (CallInst *mark : calls_of(kernel_, intrinsic::group_variable)) {
      auto *variable = cast<AllocaInst>(mark->getArgOperand(0));
      mark->eraseFromParent();
      share(*variable);
    }
    for (CallInst *mark : calls_of(kernel_, intrinsic::work_group_scope)) mark->eraseFromParent();
    find_item_scope();
    for (Instruction *instruction : all(kernel_))
      if (!in_item_scope_.contains(instruction) && !own_writes_.contains(instruction) &&
          has_shared_effect(*instruction))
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

  /// Inlines those of the calls through pointers that have become direct. False if none has.
  bool inline_found_callees(ArrayRef<WeakVH> indirect) {
    // A function may call itself through a pointer, which the checks then refuse.
    constexpr unsigned deepest = 32;
    std::vector<CallBase *> of_items, of_group;
    for (const WeakVH &handle : indirect)
      if (auto *call = cast_or_null<CallBase>(handle); call && call->getCalledFunction())
        (in_item_scope_.contains(call) ? of_items : of_group).push_back(call);
    if ((of_items.empty() && of_group.empty()) || ++pointer_depth_ > deepest) return false;
    inline_into_item_scope(of_items);
    inline_into_group_scope(of_group);
    return true;
  }

  /// False if there was none.
  bool release_private_variables() {
    bool has_released = false;
    for (CallInst *mark : calls_of(kernel_, intrinsic::group_variable)) {
      if (!can_be_private(*cast<AllocaInst>(mark->getArgOperand(0)))) continue;
      mark->eraseFromParent();
      has_released = true;
    }
    return has_released;
  }

  /// The variables that are still pinned are to be shared. Where one holds a private_memory, the
  /// twin takes over that part's value once it is constructed.
  void add_private_twins() {
    SetVector<AllocaInst *> shared;
    for (CallInst *mark : calls_of(kernel_, intrinsic::group_variable))
      shared.insert(cast<AllocaInst>(mark->getArgOperand(0)));
    SmallPtrSet<const Value *, 4> holders;
    const std::vector<CallInst *> constructions = calls_of(kernel_, intrinsic::private_variable),
                                  accesses = calls_of(kernel_, intrinsic::private_copy);
    for (CallInst *mark : concat<CallInst *const>(constructions, accesses))
      holders.insert_range(objects_of(mark->getArgOperand(0)));
    // One that is constructed at an address from memory may lie in any.
    const bool all_may_hold = any_of(constructions, [](CallInst *mark) {
      return !all_of(objects_of(mark->getArgOperand(0)), IsaPred<AllocaInst>);
    });
    for (AllocaInst *variable : shared)
      if (variable->isStaticAlloca() && (all_may_hold || holders.contains(variable)))
        twins_.emplace_back(variable, IRBuilder<>(variable).Insert(variable->clone()));

    for (CallInst *access : accesses) replace(access, address_in_twin(*access));
    for (CallInst *mark : constructions) {
      Value *address = mark->getArgOperand(0), *own = address_in_twin(*mark);
      if (own != address)
        own_writes_.insert(IRBuilder<>(mark).CreateMemMove(own, Align(1), address, Align(1),
                                                           mark->getArgOperand(1)));
      mark->eraseFromParent();
    }
  }

  /// For the mark's first argument, which stays as it is if it points into no shared variable.
  Value *address_in_twin(CallInst &mark) {
    Value *const address = mark.getArgOperand(0), *result = address;
    const SmallVector<const Value *> objects = objects_of(address);
    IRBuilder<> builder(&mark);
    for (const auto &[variable, twin] : twins_) {
      if (all_of(objects, IsaPred<AllocaInst>) && !is_contained(objects, variable)) continue;
      Value *offset = builder.CreatePtrDiff(builder.getInt8Ty(), address, variable);
      Value *size = builder.getInt64(*variable->getAllocationSize(kernel_.getDataLayout()));
      result = builder.CreateSelect(builder.CreateICmpULT(offset, size),
                                    builder.CreatePtrAdd(twin, offset), result);
    }
    return result;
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
           is_call_of(user, intrinsic::group_variable) ||
           is_call_of(user, intrinsic::private_variable) ||
           is_call_of(user, intrinsic::private_copy);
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
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall()) return true;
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
  SmallPtrSet<const Instruction *, 32> in_item_scope_, own_writes_;
  SmallVector<std::pair<AllocaInst *, Instruction *>> twins_;
  unsigned pointer_depth_ = 0;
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
  for (Function *kernel : hierarchical_kernels(module)) scope_lowering(*kernel).run();
}

} // namespace spoke::compiler
