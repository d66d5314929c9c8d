#include "support/traps.hpp"

#include <spoke/print_buffer.hpp>

using namespace llvm;

namespace spoke::compiler {

void count_traps_as_failures(Function &kernel, const image::kernel_facts &facts) {
  const auto buffer = find_if(facts.hidden_fields, [](const image::hidden_field &field) {
    return field.what == image::hidden_field::kind::print_buffer;
  });
  if (buffer == facts.hidden_fields.end()) return;
  return_at_traps(kernel, [&](IRBuilderBase &builder) {
    Value *header = builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreatePtrAdd(kernel.getArg(0), builder.getInt64(buffer->offset)));
    Value *count =
        builder.CreatePtrAdd(header, builder.getInt64(offsetof(print::header, failed_assertions)));
    builder.CreateAtomicRMW(AtomicRMWInst::UMax, count, builder.getInt32(1), Align(4),
                            AtomicOrdering::Monotonic,
                            kernel.getContext().getOrInsertSyncScopeID("device"));
  });
}

} // namespace spoke::compiler
