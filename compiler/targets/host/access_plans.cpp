#include "targets/host/access_plans.hpp"

#include "targets/host/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>

#include <map>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

class group_finder {
public:
  group_finder(const shapes &shapes, ScalarEvolution &evolution)
      : shapes_(shapes), evolution_(evolution) {}

  access_groups run(Function &function) {
    for (Instruction &access : instructions(function))
      if (const std::int64_t spacing = spacing_of(access); spacing > 1 && !found_.contains(&access))
        add_group(access, spacing);
    return std::move(found_);
  }

private:
  /// In elements; 0 unless it is a small whole number of them.
  std::int64_t spacing_of(const Instruction &access) const {
    if (!is_widenable_access(access)) return 0;
    const shape form = shapes_.of(getLoadStorePointerOperand(&access));
    const std::int64_t bytes = bytes_of(access);
    return form.stride % bytes == 0 && form.stride <= widest_spacing * bytes ? form.stride / bytes
                                                                             : 0;
  }

  /// In elements, if both are members of one structure.
  std::optional<std::int64_t> distance(Instruction &from, Instruction &to, std::int64_t spacing) {
    if (spacing_of(to) != spacing || bytes_of(to) != bytes_of(from)) return std::nullopt;
    const std::optional<APInt> bytes =
        evolution_.computeConstantDifference(evolution_.getSCEV(getLoadStorePointerOperand(&to)),
                                             evolution_.getSCEV(getLoadStorePointerOperand(&from)));
    if (!bytes || bytes->abs().uge(spacing * bytes_of(from)) || bytes->srem(bytes_of(from)))
      return std::nullopt;
    return bytes->getSExtValue() / bytes_of(from);
  }

  /// Later loads move up to `first`, and stores down to the last of them.
  void add_group(Instruction &first, std::int64_t spacing) {
    constexpr unsigned farthest = 200;
    const bool writes = isa<StoreInst>(first);
    std::map<std::int64_t, Instruction *> members{{0, &first}};
    Instruction *last = &first, *next = first.getNextNode();
    for (unsigned steps = 0; next && steps < farthest && std::ssize(members) < spacing;
         ++steps, next = next->getNextNode()) {
      if (!next->mayReadOrWriteMemory()) continue;
      const std::optional<std::int64_t> place = distance(first, *next, spacing);
      const bool is_free = place && !members.contains(*place) &&
                           *place - members.begin()->first < spacing &&
                           members.rbegin()->first - *place < spacing;
      if (is_free && next->getOpcode() == first.getOpcode() && !found_.contains(next))
        members[*place] = last = next;
      else if (next->mayWriteToMemory() || (writes && !is_free))
        break;
    }
    if (writes && std::ssize(members) < spacing) return;

    access_group group{{}, writes ? last : &first};
    group.members.resize(spacing);
    for (const auto &[place, member] : members)
      group.members[place - members.begin()->first] = member;
    for (const auto &[place, member] : members) found_[member] = group;
  }

  const shapes &shapes_;
  ScalarEvolution &evolution_;
  access_groups found_;
};

} // namespace

bool is_dense(Type *type, const DataLayout &layout) {
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
         layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type);
}

bool is_widenable_access(const Instruction &access) {
  return is_plain_access(access) && is_dense(getLoadStoreType(&access), access.getDataLayout());
}

std::int64_t bytes_of(const Instruction &access) {
  return access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
}

bool has_thread_to_itself(const Instruction &access) {
  const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
  const auto *variable = dyn_cast<AllocaInst>(object);
  return bytes_of(access) <= 8 &&
         (is_groups_memory(object) || (variable && variable->hasMetadata(pack_variable)));
}

access_groups find_access_groups(Function &function, const shapes &shapes,
                                 ScalarEvolution &evolution) {
  return group_finder(shapes, evolution).run(function);
}

streams find_streams(Function &function, const shapes &shapes, const LoopInfo &loops,
                     unsigned lanes) {
  constexpr unsigned most_streams = 4; // a core has few buffers in which to gather their lines
  MapVector<std::uint64_t, SmallVector<const Instruction *>> by_argument;
  for (const Instruction &access : instructions(function)) {
    if (!access.mayReadOrWriteMemory() || access.isLifetimeStartOrEnd() || isa<AssumeInst>(access))
      continue;
    // Streaming stores are not ordered with others, so nothing may publish them.
    if (!is_plain_access(access)) return {};
    const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
    if (const std::optional<std::uint64_t> argument = offset_in_arguments(object))
      by_argument[*argument].push_back(&access);
    else if (!isa<AllocaInst, Argument, Constant>(object))
      return {};
  }

  streams found;
  for (const auto &[argument, accesses] : by_argument) {
    const Instruction &access = *accesses.front();
    if (shapes.of(getLoadStorePointerOperand(&access)).stride != bytes_of(access) ||
        loops.getLoopFor(access.getParent()))
      continue;
    found.item_bytes += bytes_of(access);
    if (isa<StoreInst>(access) && accesses.size() == 1 &&
        bytes_of(access) * lanes >= line_bytes / 2 && found.stores.size() < most_streams)
      found.stores.insert(&access);
  }
  return found;
}

} // namespace spoke::compiler::host
