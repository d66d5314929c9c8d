// Finds whether a kernel prints and whether it can fail, and gives it a print buffer for either.
// This comes after the kernel is simplified, since most checks in libraries are then gone.
//
//   call @__spoke_print_buffer()      ->    a load from the argument block
//   call @__spoke_failure_buffer()    ->    the same, or null if the kernel has no trap
#include "neutral/hidden_fields.hpp"
#include "neutral/neutral.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

void resolve(Function &kernel, image::kernel_facts &facts) {
  std::vector<CallInst *> uses = calls_of(kernel, intrinsic::print_buffer);
  // The facts may be those of another form of the kernel, and then hold for both.
  facts.prints |= !uses.empty();
  facts.can_fail |= !calls_of(kernel, "llvm.trap").empty();
  const std::vector<CallInst *> for_failures = calls_of(kernel, intrinsic::failure_buffer);
  if (facts.can_fail) {
    append_range(uses, for_failures);
  } else if (!for_failures.empty()) {
    for (CallInst *call : for_failures) replace(call, Constant::getNullValue(call->getType()));
    run_passes(kernel, "instsimplify,simplifycfg");
  }
  if (!facts.prints && !facts.can_fail) return;

  const std::uint32_t offset = place_hidden_field(facts, image::hidden_field::kind::print_buffer);
  describe_arguments(kernel, facts);
  // The optimiser has not seen these loads, nor those that targets add at each trap.
  kernel.removeParamAttr(0, Attribute::ReadNone);
  kernel.removeFnAttr(Attribute::Memory);
  for (CallInst *call : uses) {
    IRBuilder<> builder(call);
    Value *field =
        builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), kernel.getArg(0), offset);
    replace(call, builder.CreateAlignedLoad(call->getType(), field, Align(8)));
  }
}

} // namespace

void resolve_print_buffer(unit &code) {
  for (image::kernel_facts &facts : code.kernels)
    resolve(*code.ir.getFunction(facts.symbol), facts);
}

} // namespace spoke::compiler
