// Runs LLVM's optimiser.
#include "support/guarded_divisions.hpp"
#include "support/masked_loads.hpp"
#include "support/support.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Instrumentation/AddressSanitizer.h>

namespace spoke::compiler {

namespace {

constexpr llvm::StringRef address_sanitizer = "asan-in-one-object";

bool parse_address_sanitizer(llvm::StringRef name, llvm::ModulePassManager &passes,
                             llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
  if (name != address_sanitizer) return false;
  passes.addPass(llvm::AddressSanitizerPass({.UseAfterScope = true}, /*UseGlobalGC=*/false,
                                            /*UseOdrIndicator=*/false));
  return true;
}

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

  llvm::PassInstrumentationCallbacks callbacks;
  guard_masked_loads(callbacks);
  llvm::TimeProfilingPassesHandler timer;
  timer.registerCallbacks(callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine, options, std::nullopt, &callbacks);
  builder.registerPipelineParsingCallback(parse_address_sanitizer);
  keep_guarded_divisions_scalar(builder);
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

void run_address_sanitizer(llvm::Module &module) {
  llvm::cantFail(run_passes(module, address_sanitizer));
}

} // namespace spoke::compiler
