// Decides whether a kernel runs in packs, and has the widener write its bodies.
#include "support/remarks.hpp"
#include "targets/host/budget.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Fails, with the reason, if it is to stay scalar.
Expected<Function *> write_wide(Function &scalar, unsigned lanes) {
  constexpr StringRef too_long = "it is too long, and would take too much time to compile",
                      waits = "a work-item may wait for another, as at a lock";
  if (weight_of(scalar) > heaviest_widened) return failure(too_long);
  if (calls_waiting_function(scalar)) return failure(waits);
  const std::vector<Instruction *> polls = find_polls(scalar);
  const std::optional<structure> flow = make_structured(scalar);
  if (!flow) return failure("its control flow cannot be put under masks");
  const shapes found(*flow, lanes);
  if (lanes_may_deadlock(scalar, polls, *flow, found)) return failure(waits);
  if (lanes > most_useful_lanes(scalar, found))
    return failure("its loops mostly gather and scatter, which is faster one work-item at a time");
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
    return failure(too_long);
  }
  if (weight_of(*wide) <= heaviest_copied && !scalar.hasFnAttribute(spans_rows))
    widener(scalar, *wide, *flow, lanes).add_interior();
  wide->takeName(&scalar);
  return wide;
}

void remark_on_packs(Function &wide) {
  remark_on(wide, remark_kind::done,
            "widened to " + Twine(lanes_of(wide)) + " work-items" +
                (wide.hasFnAttribute(for_wide_registers) ? " with AVX-512" : ""));
  for (const IntrinsicInst *access : all<IntrinsicInst>(wide)) {
    const bool is_gather = access->getIntrinsicID() == Intrinsic::masked_gather;
    if ((!is_gather && access->getIntrinsicID() != Intrinsic::masked_scatter) ||
        access->hasMetadata(seldom_access))
      continue;
    remark_on(*access, remark_kind::missed,
              Twine(is_gather ? "a gather" : "a scatter") +
                  ": neighbouring work-items are not known to touch neighbouring elements");
  }
}

} // namespace

void scalarize(Function &form) {
  if (lanes_of(form) > 1) run_passes(form, "scalarizer<load-store>,instsimplify,adce");
}

void widen(Function &form) {
  if (lanes_of(form) == 1) return;
  const bool is_usual = !form.hasFnAttribute(spans_rows);
  Expected<Function *> wide = write_wide(form, lanes_of(form));
  if (wide) {
    run_passes(**wide, "early-cse,adce,instcombine<no-verify-fixpoint>,simplifycfg");
    if (is_usual) remark_on_packs(**wide);
  } else if (const std::string reason = toString(wide.takeError()); is_usual) {
    remark_on(form, remark_kind::missed, "not widened: " + reason);
  }
  form.eraseFromParent();
}

} // namespace spoke::compiler::host
