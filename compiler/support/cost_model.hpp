// LLVM's analyses, for a step that runs one of its passes with a cost model of our own.
#pragma once

#include "support/ir.hpp"

#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/IR/PassInstrumentation.h>

namespace spoke::compiler {

/// A manager of dominators and `Analyses`, in which `CostModel` stands for the target.
template <typename CostModel, typename... Analyses> llvm::FunctionAnalysisManager analyses_with() {
  llvm::FunctionAnalysisManager manager;
  manager.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  manager.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  (manager.registerPass([] { return Analyses(); }), ...);
  manager.registerPass([] {
    return llvm::TargetIRAnalysis([](const llvm::Function &function) {
      return llvm::TargetTransformInfo(std::make_unique<const CostModel>(function.getDataLayout()));
    });
  });
  return manager;
}

} // namespace spoke::compiler
