// Sixteen lanes hide the most latency, but each value of theirs takes two to four of AVX2's sixteen
// registers. A kernel that holds many values at once then does little but spill them, and is faster
// with eight. AVX-512 has four times the room, and keeps the sixteen in a form of its own.
//
// A recurrence along each item's own row gains only from eight, with either.
#include "targets/host/budget.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// The most bits that a lane has in vectors at any point.
std::uint64_t most_live_bits(Function &function, const structure &flow, const shapes &shapes) {
  const LoopInfo loops{DominatorTree(function)};
  DenseMap<const Instruction *, unsigned> places;
  for (const BasicBlock *block : flow.order)
    for (const Instruction &each : *block) places.try_emplace(&each, places.size());

  std::vector<std::int64_t> changes(places.size() + 1);
  for (const auto &[value, place] : places) {
    if (shapes.of(value).kind != shape::varying || shapes.is_strided(value) ||
        !value->getType()->isSized())
      continue;
    unsigned end = place;
    for (const Use &use : value->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      if (const auto *phi = dyn_cast<PHINode>(user))
        user = phi->getIncomingBlock(use)->getTerminator();
      // A value from outside a loop lives through all of it.
      for (const Loop *loop = loops.getLoopFor(user->getParent()); loop && !loop->contains(value);
           loop = loop->getParentLoop())
        if (const BasicBlock *latch = loop->getLoopLatch()) user = latch->getTerminator();
      end = std::max(end, places.lookup(user));
    }
    const std::int64_t bits = function.getDataLayout().getTypeSizeInBits(value->getType());
    changes[place] += bits, changes[end] -= bits;
  }
  std::int64_t live = 0, most = 0;
  for (const std::int64_t change : changes) most = std::max(most, live += change);
  return most;
}

void choose_for(Function &form, const image::kernel_facts &facts) {
  constexpr unsigned narrow = 8, register_bits = 256, most_registers = 64;
  const unsigned lanes = lanes_of(form);
  if (lanes <= narrow || facts.required_sub_group_size || form.hasFnAttribute(shows_width) ||
      form.hasFnAttribute(runs_in_step) || asks_about_sub_groups(form) ||
      weight_of(form) > heaviest_widened)
    return;
  Function *trial = copy_of(form);
  if (const std::optional<structure> flow = make_structured(*trial)) {
    const shapes found(*flow, lanes);
    if (const unsigned useful = most_useful_lanes(*trial, found); useful && useful < lanes) {
      form.addFnAttr(lanes_attribute, std::to_string(useful));
    } else if (most_live_bits(*trial, *flow, found) * lanes / register_bits > most_registers) {
      if (weight_of(form) <= heaviest_for_each_width) copy_of(form)->addFnAttr(for_wide_registers);
      form.addFnAttr(lanes_attribute, std::to_string(narrow));
    }
  }
  trial->eraseFromParent();
}

} // namespace

void choose_width(unit &code) {
  if (Function *form = code.ir.getFunction(code.facts().symbol + ".packs"))
    choose_for(*form, code.facts());
}

} // namespace spoke::compiler::host
