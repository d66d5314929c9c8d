#include "support/traps.hpp"

#include <spoke/print_buffer.hpp>

using namespace llvm;

namespace spoke::compiler {

Value *failure_count(IRBuilderBase &builder, const image::kernel_facts &facts) {
  const auto buffer = find_if(facts.hidden_fields, [](const image::hidden_field &field) {
    return field.what == image::hidden_field::kind::print_buffer;
  });
  assert(facts.can_fail && buffer != facts.hidden_fields.end());
  Value *arguments = builder.GetInsertBlock()->getParent()->getArg(0);
  Value *header = builder.CreateLoad(
      builder.getPtrTy(), builder.CreatePtrAdd(arguments, builder.getInt64(buffer->offset)));
  return builder.CreatePtrAdd(header, builder.getInt64(offsetof(print::header, failed_assertions)));
}

void count_traps_as_failures(Function &kernel, const image::kernel_facts &facts) {
  if (!facts.can_fail) return;
  return_at_traps(kernel, [&](IRBuilderBase &builder) {
    builder.CreateAtomicRMW(AtomicRMWInst::UMax, failure_count(builder, facts), builder.getInt32(1),
                            Align(4), AtomicOrdering::Monotonic,
                            kernel.getContext().getOrInsertSyncScopeID("device"));
  });
}

} // namespace spoke::compiler
