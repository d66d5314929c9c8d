// What is decided about a kernel's accesses of memory by looking at several of them.
#pragma once

#include "targets/host/shapes.hpp"

namespace llvm {
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace spoke::compiler::host {

/// Whether a vector of the type lies in memory as an array of it does.
bool is_dense(llvm::Type *type, const llvm::DataLayout &layout);
/// Whether it is a plain load or store of such a type.
bool is_widenable_access(const llvm::Instruction &access);
std::int64_t bytes_of(const llvm::Instruction &access);

/// Whether it reaches only memory that no other thread does, and that has room around any block.
bool has_thread_to_itself(const llvm::Instruction &access);

/// Loads, or stores, of the members of a small structure, which a pack makes as one.
struct access_group {
  /// By their place in the structure. Only loads may leave gaps, though none at the start.
  llvm::SmallVector<llvm::Instruction *, widest_spacing> members;
  llvm::Instruction *leader; ///< the first load, or the last store
};
/// By each member.
using access_groups = llvm::DenseMap<const llvm::Instruction *, access_group>;

access_groups find_access_groups(llvm::Function &function, const shapes &shapes,
                                 llvm::ScalarEvolution &evolution);

inline constexpr std::int64_t line_bytes = 64;

/// The stores that may as well pass the cache by, in a launch that outgrows it.
struct streams {
  llvm::SmallPtrSet<const llvm::Instruction *, 4> stores;
  std::uint64_t item_bytes = 0; ///< that each work-item is sure to bring into the cache
};

streams find_streams(llvm::Function &function, const shapes &shapes, const llvm::LoopInfo &loops,
                     unsigned lanes);

} // namespace spoke::compiler::host
