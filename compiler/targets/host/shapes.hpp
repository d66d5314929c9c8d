// How each value of a kernel differs between the lanes of a pack.
#pragma once

#include "support/structure.hpp"

namespace spoke::compiler::host {

struct shape {
  enum kind_type : std::uint8_t {
    unknown, ///< not yet reached, or undefined
    linear,  ///< lane n has the first lane's value plus n * stride
    likely,  ///< linear unless it wraps within the pack, which is tested at run time
    varying
  } kind = unknown;
  std::int64_t stride = 0;

  bool is_uniform() const { return kind <= linear && stride == 0; }
  bool operator==(const shape &) const = default;
};

class shapes {
public:
  /// The `agreed` tests are taken to be uniform.
  shapes(const structure &flow, unsigned lanes, llvm::ArrayRef<llvm::ICmpInst *> agreed = {});

  shape of(const llvm::Value *value) const;
  /// Whether a varying value is likely to be linear, with a stride that is no constant.
  bool is_strided(const llvm::Value *value) const { return strided_.contains(value); }
  bool diverges(const construct &part) const {
    return !of(part.branch->getCondition()).is_uniform();
  }

  /// The construct whose lanes `phi` must blend, if they come to it by different ways or at
  /// different times.
  const construct *blends(const llvm::PHINode &phi) const;

  /// Whether it keeps a linear operand linear only as long as that does not wrap.
  static bool may_wrap(const llvm::Instruction &instruction);
  /// Whether a call gives the work-item's place along a pack.
  static bool counts_lanes(const llvm::Instruction &instruction);
  /// The distance between the lanes' copies of a variable.
  static std::uint64_t lane_bytes(const llvm::AllocaInst &variable);

private:
  shape compute(const llvm::Instruction &instruction) const;
  shape of_call(const llvm::CallInst &call) const;
  shape of_address(const llvm::GetElementPtrInst &address) const;
  shape of_arithmetic(const llvm::Instruction &instruction) const;
  shape of_wrapping(const llvm::Instruction &instruction) const;
  bool keeps_strides(const llvm::Instruction &instruction) const;
  void find_strided();

  const structure &flow_;
  unsigned lanes_;
  llvm::DenseMap<const llvm::Value *, shape> known_;
  llvm::DenseSet<const llvm::Value *> strided_;
};

/// Elements up to so far apart are read as one wider block.
inline constexpr std::int64_t widest_spacing = 4;

/// Whether it makes work-items wait for one another, or exchange values.
bool cooperates(const llvm::Instruction &instruction);

/// The reads with which loops may wait for another work-item, as for a lock.
std::vector<llvm::Instruction *> find_polls(llvm::Function &function);
/// Whether a function that was not inlined has such a loop. Lanes call it one after another.
bool calls_waiting_function(llvm::Function &form);
/// Whether lanes may leave such a loop at different times. Those that wait would then hold back the
/// one that they wait for.
bool lanes_may_deadlock(llvm::Function &function, llvm::ArrayRef<llvm::Instruction *> polls,
                        const structure &flow, const shapes &shapes);

/// Takes the extensions of indices to their sources, so that fewer can wrap.
void extend_indices_early(llvm::Function &function, const shapes &shapes);

/// The widest pack that is faster than none: 0 for a kernel whose loops do little but gather.
unsigned most_useful_lanes(llvm::Function &function, const shapes &shapes);

} // namespace spoke::compiler::host
