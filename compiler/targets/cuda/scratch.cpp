// Lays out the collectives' scratch memory: the common part, and then each one's own.
//
//   a = own_scratch(); ...; barrier;    ->    a = group_scratch() + offset; ...; barrier;
//   ...; release_scratch(a)                   ...
#include "support/scratch.hpp"
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {

std::uint64_t lay_out_scratch(Function &item, const image::kernel_facts &facts) {
  constexpr std::uint64_t largest_block = 1024, most_added = 2048;
  const std::uint64_t slots = largest_block / sub_group_width(facts) + 1;
  // No type is aligned to more than its size.
  const std::uint64_t each = alignTo(slots * facts.scratch_slot_bytes,
                                     std::clamp(bit_floor(facts.scratch_slot_bytes), 16U, 128U));
  const unsigned owners =
      separate_scratch(item, each ? most_added / each : 0, [&](unsigned index, CallInst &owner) {
        IRBuilder<> builder(&owner);
        Value *base = call_intrinsic(builder, intrinsic::group_scratch, builder.getPtrTy(),
                                     owner.getArgOperand(0));
        return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, (index + 1) * each);
      });
  return (owners + 1) * each;
}

} // namespace spoke::compiler::cuda
