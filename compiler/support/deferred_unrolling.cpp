#include "support/deferred_unrolling.hpp"

#include "support/ir.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef asked = "llvm.loop.unroll.", deferred = "spoke.unroll.";

/// A loop's properties with another start to their names; null if none has the old one.
MDNode *rename(const MDNode &properties, StringRef from, StringRef to) {
  LLVMContext &context = properties.getContext();
  SmallVector<Metadata *> renamed(properties.operands());
  bool has_any = false;
  for (Metadata *&each : drop_begin(renamed)) {
    const auto *property = dyn_cast_or_null<MDTuple>(each);
    const auto *label = property && property->getNumOperands()
                            ? dyn_cast_or_null<MDString>(property->getOperand(0))
                            : nullptr;
    StringRef name = label ? label->getString() : "";
    if (!name.consume_front(from)) continue;
    SmallVector<Metadata *> parts(property->operands());
    parts.front() = MDString::get(context, (to + name).str());
    each = MDNode::get(context, parts);
    has_any = true;
  }
  if (!has_any) return nullptr;
  MDNode *result = MDNode::getDistinct(context, renamed);
  result->replaceOperandWith(0, result);
  return result;
}

} // namespace

void defer_unrolling(Loop &loop) {
  assert(loop.getLoopID() && "only a loop that asks for it");
  if (MDNode *renamed = rename(*loop.getLoopID(), asked, deferred)) loop.setLoopID(renamed);
}

void unroll_deferred_loops(Function &function) {
  DenseMap<const MDNode *, MDNode *> restored; // the latches of one loop must agree
  bool has_any = false;
  for (BasicBlock &block : function) {
    const MDNode *properties = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    if (!properties) continue;
    MDNode *&renamed = restored[properties];
    if (!renamed) renamed = rename(*properties, deferred, asked);
    if (renamed) block.getTerminator()->setMetadata(LLVMContext::MD_loop, renamed);
    has_any |= renamed != nullptr;
  }
  if (has_any)
    run_passes(function, "loop(loop-unroll-full),sroa,early-cse<memssa>,"
                         "instcombine<no-verify-fixpoint>,simplifycfg,gvn,dse,adce");
}

} // namespace spoke::compiler
