// Runs LLVM's optimiser.
#include "support/support.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetMachine.h>

namespace spoke::compiler {

namespace {

template <typename Unit>
llvm::Error run_on(Unit &unit, const llvm::Triple &triple, llvm::StringRef pipeline,
                   llvm::TargetMachine *machine, const pipeline_tuning &tuning) {
  const llvm::TimeTraceScope timed("Spoke passes", pipeline);
  llvm::PipelineTuningOptions options;
  options.LoopUnrolling = tuning.unroll_loops;
  options.LoopVectorization = options.LoopInterleaving = tuning.vectorize_loops;
  options.SLPVectorization = tuning.vectorize_slp;
  options.CallGraphProfile = false;

  llvm::TargetLibraryInfoImpl library(triple);
  if (!machine || triple.isGPU()) library.disableAllFunctions();

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine, options);
  functions.registerPass([&] { return llvm::TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::PassManager<Unit> passes;
  if (auto error = builder.parsePassPipeline(passes, pipeline)) return error;
  if constexpr (std::is_same_v<Unit, llvm::Module>)
    passes.run(unit, modules);
  else
    passes.run(unit, functions);
  return llvm::Error::success();
}

} // namespace

llvm::Error run_passes(llvm::Module &module, llvm::StringRef pipeline, llvm::TargetMachine *machine,
                       const pipeline_tuning &tuning) {
  return run_on(module, module.getTargetTriple(), pipeline, machine, tuning);
}

void run_passes(llvm::Function &function, llvm::StringRef pipeline) {
  llvm::cantFail(run_on(function, function.getParent()->getTargetTriple(), pipeline, nullptr, {}));
}

} // namespace spoke::compiler
