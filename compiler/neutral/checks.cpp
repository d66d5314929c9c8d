// Finds what a kernel does that no device can. It runs after inlining, so a call through a pointer
// whose target is known, or a throw that cannot be reached, is no fault.
#include "neutral/neutral.hpp"
#include "support/debugging.hpp"
#include "support/ir.hpp"
#include "support/ptx.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

std::string quoted(const GlobalValue &value) { return "'" + demangle(value.getName()) + "'"; }

std::string check_call(CallInst &call) {
  if (is_ptx(call)) return "";
  if (call.isInlineAsm())
    return "a kernel cannot use inline assembly, other than PTX under #ifdef __NVPTX__";
  Function *callee = call.getCalledFunction();
  if (!callee)
    return "a kernel cannot call a virtual function, or one through a pointer that is not from a "
           "constant table";
  const StringRef name = callee->getName();
  if (callee->isTargetIntrinsic())
    return "a kernel cannot use the processor's own built-in '" + name.str() + "'";
  if (callee->isVarArg() && !callee->isIntrinsic())
    return "a kernel cannot call the variadic function " + quoted(*callee) +
           (name.contains("printf") ? "; use sycl::ext::oneapi::experimental::printf" : "");
  if (!callee->isDeclaration()) {
    const bool calls_back = is_contained(reached_functions(*callee), call.getFunction());
    return calls_back ? "a kernel cannot call " + quoted(*callee) + " recursively" : "";
  }
  if (is_call_of(&call, intrinsic::specialization_constant))
    return "a kernel must name a specialization constant directly";
  if (is_call_of(&call, intrinsic::device_global))
    return "a kernel must itself take the address of a device_global that it uses";
  if (is_call_of(&call, intrinsic::local_variable))
    return "a kernel must itself take the address of a work_group_static that it uses";
  if (callee->isIntrinsic() || intrinsic_of(*callee) || math_function_of(*callee) ||
      name == keeping_call)
    return "";
  if (name.starts_with("__cxa_guard"))
    return "a kernel cannot use a static variable that is initialised at run time";
  if (name.starts_with("__cxa_") && (name.contains("exception") || name.contains("throw")))
    return "a kernel cannot throw an exception";
  if (name == "__dynamic_cast") return "a kernel cannot use dynamic_cast";
  if (name.starts_with("_Zn") || name.starts_with("_Zd") || name == "malloc" || name == "free")
    return "a kernel cannot allocate or free memory";
  if (callee->hasFnAttribute(external_attribute))
    return "no file of the program defines " + quoted(*callee) + " as SYCL_EXTERNAL";
  return "a kernel cannot call " + quoted(*callee) +
         ", which this source file does not define; if another file does, declare it SYCL_EXTERNAL";
}

std::string check_constant(const Constant &constant, SmallPtrSetImpl<const Constant *> &seen) {
  if (isa<ConstantData>(constant) || !seen.insert(&constant).second) return "";
  if (isa<Function>(constant))
    return "a kernel cannot use the address of the function " + quoted(cast<Function>(constant));
  if (const auto *variable = dyn_cast<GlobalVariable>(&constant)) {
    if (variable->getName().starts_with("_ZTI") || variable->getName().starts_with("_ZTV"))
      return "a kernel cannot use virtual functions or run-time type information";
    if (!variable->isConstant())
      return "a kernel cannot use " + quoted(*variable) +
             ", a global or static variable that is not a compile-time constant; capture a copy";
    if (variable->isDeclaration())
      return "a kernel cannot use " + quoted(*variable) +
             ", which this source file does not define";
  }
  for (const Value *operand : constant.operands())
    if (std::string fault = check_constant(*cast<Constant>(operand), seen); !fault.empty())
      return fault;
  return "";
}

std::string check_instruction(Instruction &instruction, SmallPtrSetImpl<const Constant *> &seen) {
  auto *call = dyn_cast<CallInst>(&instruction);
  if (call)
    if (std::string fault = check_call(*call); !fault.empty()) return fault;
  if (auto *variable = dyn_cast<AllocaInst>(&instruction);
      variable && !isa<ConstantInt>(variable->getArraySize()))
    return "a kernel cannot have an array of variable length";
  if (isa<IndirectBrInst, CallBrInst>(instruction)) return "a kernel cannot use a computed goto";
  for (Value *operand : call ? call->args() : instruction.operands()) {
    if (operand->getType()->isX86_FP80Ty() || operand->getType()->isFP128Ty())
      return "a kernel cannot compute with long double";
    if (auto *constant = dyn_cast<Constant>(operand))
      if (std::string fault = check_constant(*constant, seen); !fault.empty()) return fault;
  }
  return "";
}

/// `functions` are those that the kernel reaches, each after one of its callers.
std::vector<source_place> call_chain(const Instruction &instruction,
                                     ArrayRef<Function *> functions) {
  std::vector<source_place> chain;
  for (const DILocation *place = instruction.getDebugLoc(); place; place = place->getInlinedAt()) {
    SmallString<128> file = place->getFilename();
    sys::path::make_absolute(place->getDirectory(), file);
    if (place->getLine())
      chain.push_back({file.str().str(), place->getLine(), place->getColumn(),
                       place->getScope()->getSubprogram()->getName().str()});
  }
  for (Function *caller :
       functions.take_until([&](Function *each) { return each == instruction.getFunction(); }))
    if (const auto calls = calls_of(*caller, instruction.getFunction()->getName());
        !calls.empty()) {
      append_range(chain, call_chain(*calls.front(), functions));
      break;
    }
  return chain;
}

std::string external_callee(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() && callee->hasFnAttribute(external_attribute)
             ? callee->getName().str()
             : "";
}

} // namespace

std::vector<violation> check_kernels(const unit &code) {
  // One mistake, such as a std::string, often breaks many rules.
  constexpr unsigned most_for_a_kernel = 3;
  std::vector<violation> violations;
  for (const auto &[index, facts] : enumerate(code.kernels)) {
    StringSet<> reported;
    SmallPtrSet<const Constant *, 16> seen;
    const std::vector<Function *> functions = reached_functions(*code.ir.getFunction(facts.symbol));
    for (Function *function : functions)
      for (Instruction &instruction : instructions(function)) {
        const std::string fault = check_instruction(instruction, seen),
                          callee = external_callee(instruction);
        if (!fault.empty() && (reported.size() < most_for_a_kernel || !callee.empty()) &&
            reported.insert(fault).second)
          violations.push_back({fault, index, call_chain(instruction, functions), callee});
      }
  }
  return violations;
}

} // namespace spoke::compiler
