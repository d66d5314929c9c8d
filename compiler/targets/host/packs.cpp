// Decides whether a kernel runs in packs, and has the widener write its bodies.
#include "targets/host/budget.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Null if it is to stay scalar.
Function *write_wide(Function &scalar, unsigned lanes) {
  if (weight_of(scalar) > heaviest_widened || calls_waiting_function(scalar)) return nullptr;
  const std::vector<Instruction *> polls = find_polls(scalar);
  const std::optional<structure> flow = make_structured(scalar);
  if (!flow) return nullptr;
  const shapes found(*flow, lanes);
  if (lanes_may_deadlock(scalar, polls, *flow, found) || !gains_from_packs(scalar, found))
    return nullptr;
  extend_indices_early(scalar, found);

  Function *wide =
      Function::Create(scalar.getFunctionType(), scalar.getLinkage(), "", scalar.getParent());
  wide->copyAttributesFrom(&scalar);
  wide->copyMetadata(&scalar, 0);
  if (asks_about_sub_groups(scalar)) wide->addFnAttr(uses_sub_groups);
  widener(scalar, *wide, *flow, lanes).run();
  run_passes(*wide, "adce");
  if (weight_of(*wide) > heaviest_widened) {
    wide->eraseFromParent();
    return nullptr;
  }
  if (weight_of(*wide) <= heaviest_copied && !scalar.hasFnAttribute(spans_rows))
    widener(scalar, *wide, *flow, lanes).add_interior();
  wide->takeName(&scalar);
  return wide;
}

} // namespace

void scalarize(Function &form) {
  if (lanes_of(form) > 1) run_passes(form, "scalarizer<load-store>,instsimplify,adce");
}

void widen(Function &form) {
  if (lanes_of(form) == 1) return;
  Function *wide = write_wide(form, lanes_of(form));
  form.eraseFromParent();
  if (wide) run_passes(*wide, "early-cse,adce,instcombine<no-verify-fixpoint>,simplifycfg");
}

} // namespace spoke::compiler::host
