// Gives the entry points the reciprocals of their divisors, behind the launch's geometry.
#include "support/reciprocals.hpp"
#include "targets/cuda/passes.hpp"

#include <spoke/cuda_abi.hpp>

using namespace llvm;

namespace spoke::compiler::cuda {

void pass_reciprocals(unit &code) {
  std::vector<divisor> passed;
  for (Function &entry : code.ir) {
    if (entry.getCallingConv() != CallingConv::PTX_Kernel) continue;
    multiply_by_reciprocals(entry, [&](IRBuilderBase &builder, const divisor &by) -> Value * {
      const std::size_t place = find(passed, by) - passed.begin();
      if (place == cuda_abi::most_divisors) return nullptr;
      if (place == passed.size()) passed.push_back(by);
      Type *const byte = builder.getInt8Ty();
      entry.addParamAttr(
          1, Attribute::getWithByValType(entry.getContext(),
                                         ArrayType::get(byte, sizeof(cuda_abi::launch_facts))));
      const std::uint64_t offset =
          offsetof(cuda_abi::launch_facts, reciprocals) + place * sizeof(std::uint64_t);
      return builder.CreateAlignedLoad(
          builder.getInt64Ty(), builder.CreateConstInBoundsGEP1_64(byte, entry.getArg(1), offset),
          Align(alignof(std::uint64_t)));
    });
  }
  for (const divisor &each : passed) code.variants += " " + each.word();
}

} // namespace spoke::compiler::cuda
