// Runs LLVM's optimiser.
#include "support/support.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace spoke::compiler {

llvm::Error run_passes(llvm::Module &module, llvm::StringRef pipeline, llvm::TargetMachine *machine,
                       const pipeline_tuning &tuning) {
  llvm::PipelineTuningOptions options;
  options.LoopUnrolling = tuning.unroll_loops;
  options.LoopVectorization = options.LoopInterleaving = tuning.vectorize_loops;
  options.SLPVectorization = tuning.vectorize_slp;
  options.CallGraphProfile = false;

  const llvm::Triple &triple = module.getTargetTriple();
  llvm::TargetLibraryInfoImpl library(triple, tuning.libmvec ? llvm::VectorLibrary::LIBMVEC
                                                             : llvm::VectorLibrary::NoLibrary);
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

  llvm::ModulePassManager passes;
  if (auto error = builder.parsePassPipeline(passes, pipeline)) return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

} // namespace spoke::compiler
