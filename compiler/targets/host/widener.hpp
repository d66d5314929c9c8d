// Writes the function for a pack from the function for one work-item.
//
// The new function has the same blocks. Where lanes disagree at a branch, it is taken if any lane
// wants it, under a mask of those that do; so no block ever runs with an empty mask.
#pragma once

#include "targets/host/access_plans.hpp"

namespace spoke::compiler::host {

class widener {
public:
  /// With `agreed` tests, the body is for full packs whose lanes all pass or all fail each of them.
  widener(llvm::Function &scalar, llvm::Function &wide, const structure &flow, unsigned lanes,
          llvm::ArrayRef<llvm::ICmpInst *> agreed = {});
  /// Adds a body to the function, and gives its first block.
  llvm::BasicBlock *run();
  /// To a function that has a body, adds one for the packs that lie at no edge, if the kernel tests
  /// for edges.
  void add_interior();

private:
  using Value = llvm::Value;

  using values = llvm::SmallVector<Value *, widest_spacing>;

  /// A value of the scalar function in the new one. Its shape says which members are set.
  struct forms {
    Value *first = nullptr;     ///< of the first lane, active or not; unless varying, or if strided
    Value *is_linear = nullptr; ///< of a likely or strided value
    Value *stride = nullptr;    ///< of a strided value
    Value *vector = nullptr;    ///< of a likely or varying shape
  };

  /// The lanes' elements, as lying `stride` bytes apart from `start`.
  struct block {
    Value *start;
    Value *holds; ///< whether they do lie so
    Value *stride;
    bool is_guess = false; ///< so that it may well never hold
  };

  enum class odds : std::uint8_t { rare, lower };

  // widening.cpp
  llvm::Type *wide_type(llvm::Type *type) const;
  Value *first(Value *value) const;
  Value *is_linear(Value *value);
  Value *vector(Value *value);
  Value *splat(Value *scalar);
  Value *spread(Value *first, std::int64_t stride);
  Value *blend(Value *mask, Value *chosen, Value *other);
  Value *spill(Value *wide);
  Value *extract_lane(Value *wide, Value *lane, llvm::Type *type);
  Value *insert_lane(Value *wide, Value *scalar, Value *lane);
  /// Branches on a uniform condition, and joins the results, which may be null.
  Value *choose(Value *condition, llvm::function_ref<Value *()> usual,
                llvm::function_ref<Value *()> other, odds of_other = odds::rare);
  values choose_all(Value *condition, llvm::function_ref<values()> usual,
                    llvm::function_ref<values()> other, odds of_other);

  void begin_block(llvm::BasicBlock &block, const llvm::DominatorTree &dominators);
  void end_block(llvm::BasicBlock &block);
  void branch_on_leaving(llvm::BasicBlock &latch, Value *staying);
  Value *keep_last_rounds(const construct &loop, llvm::Type *type,
                          llvm::function_ref<Value *(Value *earlier)> keep);
  void complete_phi(llvm::PHINode &phi);
  void widen_instruction(llvm::Instruction &instruction);
  llvm::Instruction *copy(llvm::Instruction &instruction, llvm::function_ref<Value *(Value *)> map);
  Value *for_first_lane(llvm::Instruction &instruction, std::int64_t lane = 0);
  Value *for_all_lanes(llvm::Instruction &instruction);
  Value *compare_addresses(llvm::ICmpInst &test);
  Value *call_for_all_lanes(llvm::CallInst &call);

  // lane_loops.cpp
  /// What each lane is to work out by itself for `instruction`, which is the last.
  llvm::SmallVector<llvm::Instruction *> steps_of_lanes(llvm::Instruction &instruction) const;
  Value *lane_by_lane(llvm::Instruction &instruction);
  /// A loop over the lanes of `bits`, or over all if that is null. It has a result if it has a
  /// type.
  Value *for_each_lane(Value *bits, llvm::Type *result_type,
                       llvm::function_ref<Value *(Value *lane)> write);

  // masks.cpp. Bits are never poison.
  Value *from_bits(Value *bits);
  Value *mask_bits(Value *mask);
  /// Of a truth value of the scalar function.
  Value *bits_of(Value *condition);
  Value *blend_bits(Value *mask, Value *chosen, Value *other);
  /// Whether all lanes are on.
  Value *is_full();
  Value *both(Value *one, Value *other);
  // These two give null for what is better done in vectors.
  Value *combine_bits(llvm::Instruction &logic);
  Value *compare_places(llvm::ICmpInst &test);

  // strides.cpp
  llvm::Type *stride_type(llvm::Type *type);
  Value *stride(Value *value);
  /// Whether the last lane's result is one that the extension can give.
  Value *stays_in_range(llvm::CastInst &extension, Value *start, Value *step);
  forms follow_stride(llvm::Instruction &instruction);

  // interior.cpp
  Value *lanes_agree(llvm::ICmpInst &test);
  /// At least so many do, from this one on, if this one does.
  Value *packs_that_agree(llvm::ICmpInst &test);

  // division_widening.cpp
  Value *divide(llvm::BinaryOperator &division);
  forms divide_neighbours(llvm::BinaryOperator &division);

  // memory_widening.cpp
  std::optional<block> find_block(llvm::Instruction &access);
  std::optional<block> guess_block(llvm::Instruction &access);
  bool is_seldom(llvm::Instruction &access, const std::optional<block> &found) const;
  Value *load(llvm::LoadInst &access);
  Value *read(llvm::LoadInst &access, const std::optional<block> &found,
              llvm::function_ref<Value *()> addresses);
  Value *read_block(llvm::LoadInst &access, Value *start, Value *step);
  values read_structures(const access_group &group, Value *start);
  void store(llvm::StoreInst &access);
  void write(llvm::StoreInst &access);
  void write_block(llvm::StoreInst &access, Value *values, const block &found);
  void write_over(llvm::StoreInst &access, Value *values, Value *start);
  bool may_stream(llvm::StoreInst &access);
  Value *is_streaming(llvm::StoreInst &access, Value *start);
  Value *stream(llvm::StoreInst &access, Value *values, Value *start);

  // prefetches.cpp
  Value *step_to_next_group(Value *value, unsigned &budget);
  void fetch_ahead(llvm::Instruction &access, Value *start, std::uint64_t bytes);

  // atomic_widening.cpp
  Value *update(llvm::AtomicRMWInst &access);
  Value *add_in_order(llvm::AtomicRMWInst &access, Value *operands);

  llvm::Function &scalar_, &wide_;
  const structure &flow_;
  const unsigned lanes_;
  const bool starts_full_;
  const shapes shapes_;
  access_groups groups_;
  streams streams_;
  llvm::IRBuilder<> builder_;
  Value *mask_ = nullptr; ///< of the block that is being written
  bool in_loop_ = false;  ///< whether that block is in one of the kernel's own loops
  unsigned fetched_blocks_ = 0;
  llvm::DenseMap<const Value *, forms> forms_;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> heads_, tails_;
  /// For some latches, a block before the tail that runs only in a round after which lanes leave.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> leavings_;
  llvm::DenseMap<const llvm::BasicBlock *, Value *> masks_;
};

} // namespace spoke::compiler::host
