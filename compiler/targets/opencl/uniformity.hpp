// What differs among the work-items that a CPU's driver runs in one vector.
#pragma once

#include "support/cost_model.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/PatternMatch.h>

namespace spoke::compiler::opencl {

/// The driver vectorises along the first axis, so only its id counts.
inline bool is_source_of_differences(const llvm::Value *value) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (!instruction) return false;
  if (is_work_item_id(value))
    return llvm::PatternMatch::match(instruction->getOperand(0), llvm::PatternMatch::m_Zero());
  return llvm::isa<llvm::AllocaInst>(value) || instruction->isAtomic() ||
         callee_name(value).contains("sub_group") || callee_name(value).contains("group_scan");
}

class vector_of_items {
  struct model final : llvm::TargetTransformInfoImplBase {
    explicit model(const llvm::DataLayout &layout) : TargetTransformInfoImplBase(layout) {}

    bool hasBranchDivergence(const llvm::Function *) const override { return true; }
    llvm::InstructionUniformity getInstructionUniformity(const llvm::Value *value) const override {
      return is_source_of_differences(value) ? llvm::InstructionUniformity::NeverUniform
                                             : llvm::InstructionUniformity::Default;
    }
  };
  llvm::FunctionAnalysisManager analyses_ = analyses_with<model, llvm::CycleAnalysis>();

public:
  explicit vector_of_items(llvm::Function &kernel)
      : uniformity(llvm::UniformityInfoAnalysis().run(kernel, analyses_)),
        dominators(analyses_.getResult<llvm::DominatorTreeAnalysis>(kernel)) {}

  llvm::UniformityInfo uniformity;
  const llvm::DominatorTree &dominators;
};

} // namespace spoke::compiler::opencl
