// Writes the function for a pack from the function for one work-item.
//
// The new function has the same blocks. Where lanes disagree at a branch, it is taken if any lane
// wants it, under a mask of those that do; so no block ever runs with an empty mask.
#pragma once

#include "targets/host/shapes.hpp"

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

  /// A value of the scalar function in the new one. Its shape says which members are set.
  struct forms {
    Value *first = nullptr;     ///< of the first lane, active or not; unless varying
    Value *is_linear = nullptr; ///< of a likely shape
    Value *vector = nullptr;    ///< of a likely or varying shape
  };

  /// The lanes' elements, as every `spacing`th one from `start`.
  struct block {
    Value *start;
    Value *holds; ///< whether they do lie so
    unsigned spacing;
  };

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
  Value *mask_bits(Value *mask);
  /// Branches on a uniform condition, and joins the results, which may be null.
  Value *choose(Value *condition, llvm::function_ref<Value *()> usual,
                llvm::function_ref<Value *()> rare);

  void begin_block(llvm::BasicBlock &block, const llvm::DominatorTree &dominators);
  void end_block(llvm::BasicBlock &block);
  void complete_phi(llvm::PHINode &phi);
  void widen_instruction(llvm::Instruction &instruction);
  llvm::Instruction *copy(llvm::Instruction &instruction, llvm::function_ref<Value *(Value *)> map);
  Value *for_first_lane(llvm::Instruction &instruction, std::int64_t lane = 0);
  Value *for_all_lanes(llvm::Instruction &instruction);
  Value *compare_addresses(llvm::ICmpInst &test);
  Value *call_for_all_lanes(llvm::CallInst &call);
  Value *lane_by_lane(llvm::Instruction &instruction);

  // interior.cpp
  Value *lanes_agree(llvm::ICmpInst &test);

  // division_widening.cpp
  Value *divide(llvm::BinaryOperator &division);
  forms divide_neighbours(llvm::BinaryOperator &division);

  // memory_widening.cpp
  /// Whether a vector of the type lies in memory as an array of it does.
  bool is_dense(llvm::Type *type) const;
  bool is_plain_access(llvm::Instruction &access) const;
  Value *load(llvm::LoadInst &access);
  Value *store(llvm::StoreInst &access);
  Value *update(llvm::AtomicRMWInst &access);
  std::optional<unsigned> spacing(llvm::Instruction &access) const;
  std::optional<block> find_block(llvm::Instruction &access);
  std::optional<block> guess_block(llvm::Instruction &access);
  void fetch_ahead(llvm::LoadInst &access, Value *start);
  Value *space_out(Value *vector, unsigned spacing);

  llvm::Function &scalar_, &wide_;
  const structure &flow_;
  const unsigned lanes_;
  const bool is_full_;
  const shapes shapes_;
  llvm::IRBuilder<> builder_;
  Value *mask_ = nullptr; ///< of the block that is being written
  bool in_loop_ = false;  ///< whether that block is in one of the kernel's own loops
  llvm::DenseMap<const Value *, forms> forms_;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> heads_, tails_;
  llvm::DenseMap<const llvm::BasicBlock *, Value *> masks_;
};

} // namespace spoke::compiler::host
