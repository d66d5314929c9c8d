// Small edits of IR that passes share, and the LLVM headers that every pass needs.
#pragma once

#include "support/intrinsics.hpp"
#include "support/support.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <vector>

/// Passes on the failure of an expression of type llvm::Error.
#define SPOKE_TRY(...)                                                                             \
  if (llvm::Error spoke_error = (__VA_ARGS__)) return spoke_error

namespace spoke::compiler {

/// A copy of the list, so that the caller may edit the function.
template <typename Kind = llvm::Instruction> std::vector<Kind *> all(llvm::Function &function) {
  std::vector<Kind *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  return found;
}

template <typename Kind = llvm::Instruction> std::vector<Kind *> all(llvm::Module &module) {
  std::vector<Kind *> found;
  for (llvm::Function &function : module) llvm::append_range(found, all<Kind>(function));
  return found;
}

/// The name of the function that `value` calls directly, or nothing.
llvm::StringRef callee_name(const llvm::Value *value);

std::vector<llvm::CallInst *> calls_of(llvm::Module &module, llvm::StringRef callee);
std::vector<llvm::CallInst *> calls_of(llvm::Function &caller, llvm::StringRef callee);
template <typename Scope> std::vector<llvm::CallInst *> calls_of(Scope &scope, intrinsic callee) {
  return calls_of(scope, row_of(callee).symbol);
}

/// `kernel` and every defined function that it calls, at any depth.
std::vector<llvm::Function *> reached_functions(llvm::Function &kernel);

/// All that an address may point into, however long the way to each.
llvm::SmallVector<const llvm::Value *> objects_of(const llvm::Value *address);

/// A load or a store that is neither atomic nor volatile.
bool is_plain_access(const llvm::Instruction &instruction);

/// If `value` is loaded from a known place in its function's first parameter, which is a kernel's
/// argument block, the offset of that.
std::optional<std::uint64_t> offset_in_arguments(const llvm::Value *value);

/// Erases `instruction`, whose users get `value`.
void replace(llvm::Instruction *instruction, llvm::Value *value);

/// Erases the instructions that have no use and no effect.
void erase_unused(llvm::Function &function);

/// Gives the calls of an integer or boolean intrinsic a constant result.
template <typename Scope> void fold_calls(Scope &scope, intrinsic callee, uint64_t result) {
  for (llvm::CallInst *call : calls_of(scope, callee))
    replace(call, llvm::ConstantInt::get(call->getType(), result));
}

/// Calls `name`, declaring it from the arguments' types if need be.
llvm::CallInst *call_named(llvm::IRBuilderBase &builder, const llvm::Twine &name,
                           llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments = {});

/// The same, for a function whose result depends on its arguments alone.
llvm::CallInst *call_pure(llvm::IRBuilderBase &builder, const llvm::Twine &name, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> arguments = {});

/// No pass may copy it into a branch.
void call_barrier(llvm::IRBuilderBase &builder);

/// An argument that the headers pass as a literal.
uint64_t literal_argument(const llvm::CallBase &call, unsigned index);

/// Adds a copy of the function to its module.
llvm::Function *copy_of(llvm::Function &function);

/// A module of its own with what the functions reach, all of it internal. Variables that may change
/// are only declared.
std::unique_ptr<llvm::Module> copy_reached(const llvm::Module &source,
                                           llvm::ArrayRef<const llvm::Function *> roots);

/// Moves the body of `function` to a new one with more parameters, and erases it. It has no
/// callers.
llvm::Function *append_parameters(llvm::Function &function, llvm::ArrayRef<llvm::Type *> added);

/// The address, raised to a multiple of `alignment`.
llvm::Value *align_up(llvm::IRBuilderBase &builder, llvm::Value *address, llvm::Align alignment);

/// Drops what ties a function to the processor and the options of the host's own code.
void drop_host_attributes(llvm::Function &function);

/// GPU code sets a variable in one work-item, and has all pass it to a broadcast. If that were
/// undefined, as it is in C++, the optimiser would conclude that all of them had set it.
void allow_unset_values(llvm::Module &module);

/// Makes a function inline wherever the "always-inline" pass finds it called.
void force_inline(llvm::Function &function);

/// Gives a function that wraps `model` a debug record of its own, and the builder a position in it.
/// Without one, what is inlined there would lose its positions.
void describe_like(llvm::Function &wrapper, const llvm::Function &model,
                   llvm::IRBuilderBase &builder);

/// Makes each llvm.trap return from the function, after what `record` writes.
void return_at_traps(llvm::Function &function,
                     llvm::function_ref<void(llvm::IRBuilderBase &)> record);

/// Answers no to a question such as has_special_units, and drops the code that a yes would run.
void do_without(llvm::Module &module, intrinsic question);
/// Answers yes, and drops the code that a no would run.
void do_with(llvm::Module &module, intrinsic question);

/// A private, constant, zero-terminated string.
llvm::Constant *constant_text(llvm::Module &module, llvm::StringRef text);

/// "singlethread", "subgroup", "workgroup", "device", or empty for the system's.
llvm::StringRef scope_name(const llvm::Instruction &atomic);

/// Whether an atomic operation orders nothing outside its work-group.
bool is_within_work_group(const llvm::Instruction &atomic);

} // namespace spoke::compiler
