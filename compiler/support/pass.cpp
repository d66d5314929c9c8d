#include "support/pass.hpp"

#include "support/ir.hpp"

#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace spoke::compiler {

image::kernel_facts &unit::facts() {
  assert(kernels.size() == 1 && "a target's job is one kernel");
  return kernels.front();
}

Function &unit::kernel() {
  Function *function = ir.getFunction(facts().symbol);
  assert(function && "an earlier pass has replaced the kernel");
  return *function;
}

image::device_image unit::as_image(StringRef format, StringRef target, std::string code) {
  return {format.str(), target.str(), {{0, variants, "", facts()}}, std::move(code)};
}

Error for_each_definition(unit &code, Error (*rewrite)(Function &)) {
  std::vector<Function *> functions;
  for (Function &function : code.ir)
    if (!function.isDeclaration()) functions.push_back(&function);
  for (Function *function : functions) SPOKE_TRY(rewrite(*function));
  return Error::success();
}

Error run_steps(unit &code, ArrayRef<pass> passes, ArrayRef<StringRef> steps) {
  for (const StringRef step : steps) {
    if (const pass *row = find_if(passes, [&](const pass &each) { return each.name == step; });
        row != passes.end()) {
      const TimeTraceScope timed("Spoke pass", step);
      SPOKE_TRY(row->run(code));
    } else {
      SPOKE_TRY(run_passes(code.ir, step, code.machine, code.tuning));
    }
#ifndef NDEBUG
    if (Error error = verify(code.ir))
      return failure("after " + step + ": " + toString(std::move(error)));
#endif
  }
  return Error::success();
}

} // namespace spoke::compiler
