// Chooses the math library: NVIDIA's libdevice where a toolkit is present, and libclc where not.
//
//   @__spoke_pow_f32    ->    @__nv_powf   or   @_Z3powff
//   @__spoke_sin_f64(x), @__spoke_cos_f64(x)    ->    @__nv_sincos(x)
//   @__nvvm_reflect("__CUDA_PREC_SQRT")    ->    1
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/FileSystem.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// The row of spoke/math.def that an undefined function is, or nothing.
StringRef row_of(const Function &function) {
  const std::optional<math_function> row = math_function_of(function);
  return row && function.isDeclaration() ? row->name : StringRef();
}

void redirect(Function &function, const Twine &name) {
  function.replaceAllUsesWith(function.getParent()
                                  ->getOrInsertFunction(name.str(), function.getFunctionType())
                                  .getCallee());
  function.eraseFromParent();
}

bool calls_math(const Module &module) {
  return any_of(module, [](const Function &function) { return !row_of(function).empty(); });
}

void use_native_forms(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (const StringRef row = row_of(function);
        function.getReturnType()->isFloatTy() &&
        (row == "pow" || math_function{row, true}.has_native_form()))
      redirect(function, math_function{("native_" + row).str(), true}.symbol());
}

void call_sincos(CallInst &sine, CallInst &cosine) {
  IRBuilder<> builder(&*sine.getFunction()->getEntryBlock().begin());
  Type *type = sine.getType();
  Value *const places[] = {builder.CreateAlloca(type), builder.CreateAlloca(type)};
  builder.SetInsertPoint(sine.comesBefore(&cosine) ? &sine : &cosine);
  call_named(builder, type->isFloatTy() ? "__nv_sincosf" : "__nv_sincos", builder.getVoidTy(),
             {sine.getArgOperand(0), places[0], places[1]});
  Value *const results[] = {builder.CreateLoad(type, places[0]),
                            builder.CreateLoad(type, places[1])};
  replace(&sine, results[0]);
  replace(&cosine, results[1]);
}

/// Most of the work of each is to reduce the angle, which libdevice then does once.
void pair_sines_with_cosines(Function &function) {
  MapVector<std::pair<BasicBlock *, Value *>, std::pair<CallInst *, CallInst *>> by_angle;
  for (CallInst *call : all<CallInst>(function))
    if (const auto math = math_function_called(call);
        math && (math->name == "sin" || math->name == "cos")) {
      auto &[sine, cosine] = by_angle[{call->getParent(), call->getArgOperand(0)}];
      (math->name == "sin" ? sine : cosine) = call;
    }
  for (const auto &[sine, cosine] : make_second_range(by_angle))
    if (sine && cosine) call_sincos(*sine, *cosine);
}

Error link_library(Module &module, StringRef path, bool is_libdevice) {
  for (Function &function : make_early_inc_range(module)) {
    StringRef row = row_of(function);
    if (row.empty() || row.starts_with("native_")) continue;
    // The form in which library/math.cpp calls a function that it improves on.
    row.consume_front("libclc_");
    const bool is_float = function.getReturnType()->isFloatTy();
    if (is_libdevice)
      redirect(function, "__nv_" + row + (is_float ? "f" : ""));
    else
      redirect(function, "_Z" + Twine(row.size()) + row +
                             std::string(function.arg_size(), is_float ? 'f' : 'd'));
  }
  auto library = load_bitcode(path, module.getContext());
  if (!library) return library.takeError();
  return link_needed(module, std::move(*library));
}

/// libdevice asks how precise to be, and LLVM would answer 0, for approximate roots. Questions
/// about the architecture are left to LLVM: from sm_50 on, each answer's code suits every GPU.
void choose_precision(Module &module, const lowering_options &options) {
  const bool is_fast = options.fast_math;
  for (CallInst *call : calls_of(module, "__nvvm_reflect")) {
    StringRef question;
    getConstantStringInfo(call->getArgOperand(0), question);
    if (question == "__CUDA_FTZ")
      replace(call, ConstantInt::get(call->getType(), is_fast || options.flush_subnormals));
    else if (question.starts_with("__CUDA_PREC_"))
      replace(call, ConstantInt::get(call->getType(), !is_fast));
  }
}

} // namespace

Error link_math(Module &module, const lowering_options &options) {
  Expected<std::string> libdevice = find_libdevice(options);
  if (!libdevice) return libdevice.takeError();
  if (options.fast_math) use_native_forms(module);
  if (!libdevice->empty() && calls_math(module)) {
    for (Function &function : module) pair_sines_with_cosines(function);
    SPOKE_TRY(link_library(module, *libdevice, true));
  }
  choose_precision(module, options);
  // Ours and libclc call each other.
  while (calls_math(module)) {
    SPOKE_TRY(link_device_library(module, options.resource_folder, "cuda_math"));
    if (!calls_math(module)) break;
    const std::string libclc = options.resource_folder + "/libclc.bc";
    if (!sys::fs::exists(libclc))
      return failure("its math needs libdevice, since this Spoke was built without libclc; name a "
                     "CUDA toolkit with --cuda-path, or install conda-forge's cuda-nvvm-tools");
    SPOKE_TRY(link_library(module, libclc, false));
    SPOKE_TRY(link_device_library(module, options.resource_folder, "cuda_math"));
  }
  return Error::success();
}

} // namespace spoke::compiler::cuda
