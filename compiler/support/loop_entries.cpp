#include "support/loop_entries.hpp"

#include "support/support.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CycleInfo.h>

using namespace llvm;

namespace spoke::compiler {

void give_loops_one_entry(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  const auto has_several_entries = [](const Cycle *outermost) {
    return !all_of(depth_first(outermost), std::mem_fn(&Cycle::isReducible));
  };
  if (any_of(cycles.toplevel_cycles(), has_several_entries))
    run_passes(function, "lower-switch,break-crit-edges,fix-irreducible");
}

} // namespace spoke::compiler
