// A local accessor's strides are arguments, where CUDA's shared arrays have constants. Variants of
// a kernel assume what is likely of them, and the plugin checks that at each launch.
//
//   tile[y * stride + x]    ->    tile[y * (stride & -16) + x]    or    tile[y * 64 + x]
#include "targets/gpu/passes.hpp"

#include <spoke/gpu_abi.hpp>
#include <sycl/detail/argument_slots.hpp>

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using sycl::detail::local_slot;

namespace spoke::compiler::gpu {
namespace {

constexpr std::uint64_t longest_side = 1024;

std::vector<std::uint64_t> offsets_of(const image::kernel_facts &facts, std::size_t member) {
  std::vector<std::uint64_t> offsets;
  for (const image::field &field : facts.fields)
    if (field.what == image::field::kind::local_accessor) offsets.push_back(field.offset + member);
  return offsets;
}

std::vector<LoadInst *> reads_of(Function &item, std::uint64_t offset) {
  std::vector<LoadInst *> loads = all<LoadInst>(item);
  erase_if(loads, [&](LoadInst *load) {
    return offset_in_arguments(load) != offset || !load->getType()->isIntegerTy();
  });
  return loads;
}

/// False if the item never reads the value.
bool assume_aligned(Function &item, std::uint64_t offset) {
  const std::vector<LoadInst *> loads = reads_of(item, offset);
  for (LoadInst *load : loads) {
    Value *aligned =
        IRBuilder<>(load->getNextNode())
            .CreateAnd(load, ConstantInt::getSigned(load->getType(), -int{gpu_abi::alignment}));
    load->replaceUsesWithIf(aligned, [&](Use &use) { return use.getUser() != aligned; });
  }
  return !loads.empty();
}

/// How many values an index takes, if it is the last of an unrolled loop or counts to a
/// constant.
std::uint64_t count_of(const Value &index) {
  using namespace PatternMatch;
  if (const auto *last = dyn_cast<ConstantInt>(&index)) return last->getLimitedValue() + 1;
  if (const auto *widened = dyn_cast<CastInst>(&index)) return count_of(*widened->getOperand(0));
  if (isa<PHINode>(index))
    for (const User *user : index.users())
      if (std::uint64_t end = 0; match(user, m_ICmp(m_Specific(&index), m_ConstantInt(end))))
        return end;
  return 0;
}

/// What the kernel is seen to read of a row, in bytes.
struct row_reads {
  std::uint64_t element = 0, extent = 0;
};

row_reads reads_from(const Value &place, unsigned depth = 4) {
  row_reads found;
  for (const User *user : place.users()) {
    row_reads here;
    if (const auto *load = dyn_cast<LoadInst>(user)) {
      here.element = here.extent = load->getDataLayout().getTypeStoreSize(load->getType());
    } else if (const auto *step = dyn_cast<GetElementPtrInst>(user); step && depth > 0) {
      here = reads_from(*step, depth - 1);
      const std::uint64_t columns = std::max<std::uint64_t>(count_of(*step->getOperand(1)), 1);
      if (step->getNumIndices() != 1 || columns > longest_side * longest_side)
        here.extent = 0;
      else if (here.extent)
        here.extent +=
            (columns - 1) * step->getDataLayout().getTypeAllocSize(step->getSourceElementType());
    }
    found = {found.element ? found.element : here.element, std::max(found.extent, here.extent)};
  }
  return found;
}

/// What the kernel shows of an array's rows.
struct row_hints {
  std::uint64_t if_square = 0; ///< their stride, from a walk down a column; 0 without such a walk
  std::uint64_t least_bytes = 0;

  void add_uses_of(Value &stride) {
    constexpr std::uint64_t fewest_rows = 8;
    for (const Use &use : stride.uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<ZExtInst>(user) || user->getOpcode() == Instruction::And) add_uses_of(*user);
      if (user->getOpcode() != Instruction::Mul) continue;
      const row_reads reads = reads_from(*user);
      least_bytes = std::max(least_bytes, reads.extent);
      if (const std::uint64_t rows = count_of(*user->getOperand(!use.getOperandNo()));
          rows >= fewest_rows && rows <= longest_side)
        if_square = std::max(if_square, rows * reads.element);
    }
  }

  std::uint64_t likely_stride() const { return if_square ? std::max(if_square, least_bytes) : 0; }
};

} // namespace

void assume_aligned_arrays(Function &item, const image::kernel_facts &facts) {
  for (const std::uint64_t offset : offsets_of(facts, offsetof(local_slot, offset)))
    assume_aligned(item, offset);
}

/// A thread then reads several neighbours in one instruction.
std::string assume_aligned_rows(Function &item, const image::kernel_facts &facts) {
  std::string words;
  for (const std::size_t member :
       {offsetof(local_slot, row_bytes), offsetof(local_slot, slice_bytes)})
    for (const std::uint64_t offset : offsets_of(facts, member))
      if (assume_aligned(item, offset)) words += " rows@" + std::to_string(offset);
  return words;
}

/// The address of each row then needs no register of its own.
std::string assume_square_tiles(Function &item, const image::kernel_facts &facts) {
  std::string words;
  for (const std::uint64_t offset : offsets_of(facts, offsetof(local_slot, row_bytes))) {
    const std::vector<LoadInst *> loads = reads_of(item, offset);
    row_hints hints;
    for (LoadInst *load : loads) hints.add_uses_of(*load);
    const std::uint64_t stride = hints.likely_stride();
    if (!stride || !all_of(loads, [](LoadInst *load) { return load->getType()->isIntegerTy(32); }))
      continue;
    for (LoadInst *load : loads) replace(load, ConstantInt::get(load->getType(), stride));
    words += " square@" + std::to_string(offset) + "=" + std::to_string(stride);
  }
  return words;
}

} // namespace spoke::compiler::gpu
