// Control flow and arithmetic for a pack.
//
//   if (x > 0) y = x * s;    ->    m = mask & (X > 0); if (any(m)) Y = select(m, X * splat(s), Y);
//
// A structure or short vector of the scalar function becomes an aggregate with a vector for each
// of its members.
#include "targets/host/widener.hpp"

#include "support/loops.hpp"
#include "targets/host/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

bool is_scalar(const Type *type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

unsigned member_count(const Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

Type *member_type(Type *type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

Value *get_member(IRBuilder<> &builder, Value *whole, unsigned index) {
  return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, index)
                                        : builder.CreateExtractValue(whole, index);
}

Value *build(IRBuilder<> &builder, Type *type, function_ref<Value *(unsigned)> member) {
  Value *whole = PoisonValue::get(type);
  for (unsigned index = 0; index < member_count(type); ++index)
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, member(index), index)
                               : builder.CreateInsertValue(whole, member(index), index);
  return whole;
}

} // namespace

widener::widener(Function &scalar, Function &wide, const structure &flow, unsigned lanes,
                 ArrayRef<ICmpInst *> agreed)
    : scalar_(scalar), wide_(wide), flow_(flow), lanes_(lanes), starts_full_(!agreed.empty()),
      shapes_(flow, lanes, agreed), builder_(scalar.getContext()) {}

Type *widener::wide_type(Type *type) const {
  if (is_scalar(type)) return FixedVectorType::get(type, lanes_);
  if (!type->isStructTy())
    return ArrayType::get(wide_type(member_type(type, 0)), member_count(type));
  SmallVector<Type *> members;
  for (Type *member : type->subtypes()) members.push_back(wide_type(member));
  return StructType::get(type->getContext(), members);
}

Value *widener::first(Value *value) const {
  return isa<Instruction, Argument>(value) ? forms_.at(value).first : value;
}

Value *widener::is_linear(Value *value) {
  return shapes_.of(value).kind >= shape::likely ? forms_.at(value).is_linear : builder_.getTrue();
}

Value *widener::vector(Value *value) {
  const shape form = shapes_.of(value);
  return form.kind >= shape::likely ? forms_.at(value).vector : spread(first(value), form.stride);
}

Value *widener::splat(Value *scalar) {
  if (is_scalar(scalar->getType())) return builder_.CreateVectorSplat(lanes_, scalar);
  return build(builder_, wide_type(scalar->getType()),
               [&](unsigned index) { return splat(get_member(builder_, scalar, index)); });
}

Value *widener::spread(Value *first, std::int64_t stride) {
  if (stride == 0) return splat(first);
  const bool is_address = first->getType()->isPointerTy();
  SmallVector<Constant *> steps;
  for (std::uint64_t lane = 0; lane < lanes_; ++lane)
    steps.push_back(ConstantInt::get(is_address ? builder_.getInt64Ty() : first->getType(),
                                     lane * stride, true, /*ImplicitTrunc=*/true));
  return is_address ? builder_.CreatePtrAdd(first, ConstantVector::get(steps))
                    : builder_.CreateAdd(splat(first), ConstantVector::get(steps));
}

Value *widener::blend(Value *mask, Value *chosen, Value *other) {
  if (chosen->getType()->isVectorTy()) return builder_.CreateSelect(mask, chosen, other);
  return build(builder_, chosen->getType(), [&](unsigned index) {
    Value *member = get_member(builder_, chosen, index);
    return blend(mask, member, get_member(builder_, other, index));
  });
}

/// LLVM reads a lane that is not a constant through the stack, and would store the vector each
/// time.
Value *widener::spill(Value *wide) {
  Type *type = wide->getType();
  if (!type->isVectorTy() || !is_dense(type->getScalarType(), wide_.getDataLayout())) return wide;
  BasicBlock &entry = wide_.getEntryBlock();
  AllocaInst *memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  memory->setAlignment(Align(64));
  builder_.CreateAlignedStore(wide, memory, memory->getAlign());
  return memory;
}

Value *widener::extract_lane(Value *wide, Value *lane, Type *type) {
  if (isa<AllocaInst>(wide))
    return builder_.CreateLoad(
        type, builder_.CreateGEP(type, wide, builder_.CreateZExt(lane, builder_.getInt64Ty())));
  if (is_scalar(type)) return builder_.CreateExtractElement(wide, lane);
  return build(builder_, type, [&](unsigned index) {
    return extract_lane(get_member(builder_, wide, index), lane, member_type(type, index));
  });
}

Value *widener::insert_lane(Value *wide, Value *scalar, Value *lane) {
  if (is_scalar(scalar->getType())) return builder_.CreateInsertElement(wide, scalar, lane);
  return build(builder_, wide->getType(), [&](unsigned index) {
    Value *member = get_member(builder_, wide, index);
    return insert_lane(member, get_member(builder_, scalar, index), lane);
  });
}

widener::values widener::choose_all(Value *condition, function_ref<values()> usual,
                                    function_ref<values()> other, odds of_other) {
  if (condition == builder_.getTrue()) return usual();
  LLVMContext &context = builder_.getContext();
  BasicBlock *ways[] = {BasicBlock::Create(context, "", &wide_),
                        BasicBlock::Create(context, "", &wide_)};
  BasicBlock *join = BasicBlock::Create(context, "", &wide_);
  builder_.CreateCondBr(builder_.CreateFreeze(condition), ways[0], ways[1],
                        of_other == odds::rare ? MDBuilder(context).createLikelyBranchWeights()
                                               : MDBuilder(context).createBranchWeights(4, 1));
  values results[2];
  for (const int way : {0, 1}) {
    builder_.SetInsertPoint(ways[way]);
    results[way] = way ? other() : usual();
    ways[way] = builder_.CreateBr(join)->getParent();
  }
  builder_.SetInsertPoint(join);
  values joined;
  for (const auto &[index, result] : enumerate(results[0])) {
    PHINode *phi = result ? builder_.CreatePHI(result->getType(), 2) : nullptr;
    for (const int way : {0, 1})
      if (phi) phi->addIncoming(results[way][index], ways[way]);
    joined.push_back(phi);
  }
  return joined;
}

Value *widener::choose(Value *condition, function_ref<Value *()> usual,
                       function_ref<Value *()> other, odds of_other) {
  return choose_all(
      condition, [&] { return values{usual()}; }, [&] { return values{other()}; }, of_other)[0];
}

BasicBlock *widener::run() {
  forms_[scalar_.getArg(0)].first = wide_.getArg(0);
  for (const BasicBlock *block : flow_.order)
    heads_[block] = BasicBlock::Create(builder_.getContext(), "", &wide_);
  loop_analyses analyses(scalar_);
  groups_ = find_access_groups(scalar_, shapes_, analyses.evolution);
  streams_ = find_streams(scalar_, shapes_, analyses.loops, lanes_);
  for (BasicBlock *block : flow_.order) {
    begin_block(*block, analyses.dominators);
    in_loop_ = analyses.loops.getLoopFor(block) != nullptr;
    for (Instruction &instruction : *block) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (!isa<PHINode>(instruction) && !instruction.isTerminator()) widen_instruction(instruction);
    }
    end_block(*block);
  }
  for (PHINode *phi : all<PHINode>(scalar_)) complete_phi(*phi);
  return heads_[&scalar_.getEntryBlock()];
}

void widener::begin_block(BasicBlock &block, const DominatorTree &dominators) {
  builder_.SetInsertPoint(heads_[&block]);
  Type *const bits_type = builder_.getIntNTy(lanes_);
  for (PHINode &phi : block.phis()) {
    const shape::kind_type kind = shapes_.of(&phi).kind;
    const bool is_strided = shapes_.is_strided(&phi);
    forms &made = forms_[&phi];
    if (kind != shape::varying || is_strided) made.first = builder_.CreatePHI(phi.getType(), 2);
    if (kind == shape::likely || is_strided)
      made.is_linear = builder_.CreatePHI(builder_.getInt1Ty(), 2);
    if (is_strided) made.stride = builder_.CreatePHI(stride_type(phi.getType()), 2);
    if (kind >= shape::likely)
      made.vector = builder_.CreatePHI(
          phi.getType()->isIntegerTy(1) ? bits_type : wide_type(phi.getType()), 2);
  }
  const auto construct_in = [&](const auto &table) {
    const auto found = table.find(&block);
    return found == table.end() ? nullptr : &flow_.constructs[found->second];
  };
  if (block.isEntryBlock() && starts_full_) {
    mask_ = splat(builder_.getTrue());
  } else if (block.isEntryBlock()) {
    Value *count = call_intrinsic(builder_, intrinsic::active_lanes, builder_.getInt32Ty());
    Value *beyond = builder_.CreateShl(builder_.getInt64(-1),
                                       builder_.CreateZExt(count, builder_.getInt64Ty()));
    mask_ = from_bits(builder_.CreateTrunc(builder_.CreateNot(beyond), bits_type));
  } else if (const construct *left = construct_in(flow_.left_at)) {
    mask_ = masks_[left->before];
  } else if (const construct *part = construct_in(flow_.entered_at);
             !part || !shapes_.diverges(*part)) {
    mask_ = masks_[dominators.getNode(&block)->getIDom()->getBlock()];
  } else if (part->is_loop) {
    PHINode *phi = builder_.CreatePHI(bits_type, 2);
    phi->addIncoming(mask_bits(masks_[part->before]), tails_[part->before]);
    mask_ = from_bits(phi);
  } else {
    mask_ = masks_[&block]; // the branch has set it
  }
  masks_[&block] = mask_;
  for (PHINode &phi : block.phis())
    if (Value *&wide = forms_[&phi].vector; wide && phi.getType()->isIntegerTy(1))
      wide = from_bits(wide);
}

void widener::end_block(BasicBlock &block) {
  tails_[&block] = builder_.GetInsertBlock();
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch) {
    builder_.CreateRetVoid();
  } else if (branch->isUnconditional()) {
    builder_.CreateBr(heads_[branch->getSuccessor(0)]);
  } else if (shapes_.of(branch->getCondition()).is_uniform()) {
    builder_
        .CreateCondBr(first(branch->getCondition()), heads_[branch->getSuccessor(0)],
                      heads_[branch->getSuccessor(1)])
        ->copyMetadata(*branch);
  } else {
    const auto left = flow_.left_at.find(branch->getSuccessor(1));
    const bool enters_if_true = left != flow_.left_at.end();
    const construct &part =
        flow_.constructs[enters_if_true ? left->second : flow_.left_at.at(branch->getSuccessor(0))];
    Value *condition = bits_of(branch->getCondition());
    Value *entering = builder_.CreateAnd(enters_if_true ? condition : builder_.CreateNot(condition),
                                         mask_bits(mask_));
    if (part.is_loop && isa<BitCastInst>(vector(branch->getCondition())))
      branch_on_leaving(block, entering);
    if (part.is_loop)
      cast<PHINode>(mask_bits(masks_[part.first]))->addIncoming(entering, tails_[&block]);
    else
      masks_[part.first] = from_bits(entering);
    builder_.CreateCondBr(builder_.CreateIsNotNull(entering), heads_[part.first],
                          heads_[part.after]);
  }
}

/// Lanes that compare their place with a bound leave within a round or two of each other, so a
/// branch costs less than a blend in every round.
void widener::branch_on_leaving(BasicBlock &latch, Value *staying) {
  LLVMContext &context = builder_.getContext();
  BasicBlock *const leaving = leavings_[&latch] = BasicBlock::Create(context, "", &wide_);
  BasicBlock *const tail = tails_[&latch] = BasicBlock::Create(context, "", &wide_);
  builder_.CreateCondBr(builder_.CreateICmpEQ(staying, mask_bits(mask_)), tail, leaving,
                        MDBuilder(context).createLikelyBranchWeights());
  BranchInst::Create(tail, leaving);
  builder_.SetInsertPoint(tail);
}

/// Each lane gets the value of its own last round.
Value *widener::keep_last_rounds(const construct &loop, Type *type,
                                 function_ref<Value *(Value *earlier)> keep) {
  BasicBlock *const tail = tails_[loop.last], *const leaving = leavings_.lookup(loop.last);
  PHINode *earlier = PHINode::Create(type, 2, "", heads_[loop.first]->begin());
  if (leaving) builder_.SetInsertPoint(leaving->getTerminator());
  Value *kept = keep(earlier);
  if (leaving) {
    PHINode *joined = PHINode::Create(type, 2, "", tail->begin());
    joined->addIncoming(earlier, leaving->getSinglePredecessor());
    joined->addIncoming(kept, leaving);
    kept = joined;
  }
  // Bits are never poison.
  earlier->addIncoming(type->isIntegerTy() ? Constant::getNullValue(type) : PoisonValue::get(type),
                       tails_[loop.before]);
  earlier->addIncoming(kept, tail);
  return kept;
}

void widener::complete_phi(PHINode &phi) {
  const forms made = forms_[&phi];
  const construct *part = shapes_.blends(phi);
  for (BasicBlock *source : phi.blocks()) {
    Value *value = phi.getIncomingValueForBlock(source);
    BasicBlock *tail = tails_[source];
    builder_.SetInsertPoint(tail->getTerminator());
    if (made.first) cast<PHINode>(made.first)->addIncoming(first(value), tail);
    if (made.is_linear) cast<PHINode>(made.is_linear)->addIncoming(is_linear(value), tail);
    if (made.stride) cast<PHINode>(made.stride)->addIncoming(stride(value), tail);
    if (!made.vector) continue;
    const bool is_bits = phi.getType()->isIntegerTy(1);
    const auto widened = [&](Value *each) { return is_bits ? bits_of(each) : vector(each); };
    const auto keep_others = [&](Value *own, Value *others) {
      return is_bits ? blend_bits(masks_[part->first], own, others)
                     : blend(masks_[part->first], own, others);
    };
    auto *const joined = cast<PHINode>(is_bits ? mask_bits(made.vector) : made.vector);
    Value *wide = nullptr;
    if (part && part->is_loop) {
      wide = keep_last_rounds(*part, joined->getType(),
                              [&](Value *earlier) { return keep_others(widened(value), earlier); });
    } else {
      wide = widened(value);
      if (part && source == part->last)
        wide = keep_others(wide, widened(phi.getIncomingValueForBlock(part->before)));
    }
    joined->addIncoming(wide, tail);
  }
}

void widener::widen_instruction(Instruction &instruction) {
  const shape form = shapes_.of(&instruction);
  if (instruction.isLifetimeStartOrEnd() ||
      is_call_of(&instruction, intrinsic::sub_group_barrier) ||
      is_call_of(&instruction, intrinsic::keep_step) ||
      (isa<AssumeInst>(instruction) && !form.is_uniform()))
    return;
  if (form.kind == shape::likely && instruction.isIntDivRem()) {
    const forms made = divide_neighbours(cast<BinaryOperator>(instruction));
    forms_[&instruction] = made;
    return;
  }
  forms made;
  if (shapes_.is_strided(&instruction)) made = follow_stride(instruction);
  if (form.kind != shape::varying) made.first = for_first_lane(instruction);
  if (form.kind == shape::likely) {
    made.is_linear = builder_.getTrue();
    for (Value *operand : instruction.operands())
      made.is_linear = both(is_linear(operand), made.is_linear);
    if (isa<SExtInst, ZExtInst>(instruction)) {
      made.is_linear = both(made.is_linear, stays_in_range(cast<CastInst>(instruction), made.first,
                                                           stride(&instruction)));
    } else if (shapes::may_wrap(instruction)) {
      const std::int64_t last = lanes_ - 1;
      Value *span = builder_.CreateSub(for_first_lane(instruction, last), made.first);
      made.is_linear =
          both(made.is_linear,
               builder_.CreateICmpEQ(
                   span, ConstantInt::get(span->getType(), last * form.stride, true, true)));
    }
  }
  if (form.kind >= shape::likely) made.vector = for_all_lanes(instruction);
  forms_[&instruction] = made;
}

Instruction *widener::copy(Instruction &instruction, function_ref<Value *(Value *)> map) {
  Instruction *made = instruction.clone();
  for (Use &operand : made->operands()) operand = map(operand);
  return builder_.Insert(made);
}

Value *widener::for_first_lane(Instruction &instruction, std::int64_t lane) {
  if (is_call_of(&instruction, intrinsic::lane_id) ||
      is_call_of(&instruction, intrinsic::lane_in_pack))
    return Constant::getNullValue(instruction.getType());
  if (is_call_of(&instruction, intrinsic::ballot)) {
    Value *votes = builder_.CreateAnd(bits_of(instruction.getOperand(0)), mask_bits(mask_));
    return builder_.CreateZExt(votes, instruction.getType());
  }
  if (is_call_of(&instruction, intrinsic::shuffle)) {
    Value *source = builder_.CreateAnd(first(instruction.getOperand(1)), lanes_ - 1);
    return builder_.CreateExtractElement(builder_.CreateFreeze(vector(instruction.getOperand(0))),
                                         source);
  }
  if (auto *variable = dyn_cast<AllocaInst>(&instruction);
      variable && !shapes_.of(variable).is_uniform()) {
    AllocaInst *copies = builder_.CreateAlloca(
        ArrayType::get(builder_.getInt8Ty(), shapes::lane_bytes(*variable) * lanes_));
    copies->setAlignment(variable->getAlign());
    return copies;
  }
  // The first lane may be off, and then no promise about its values holds.
  const bool is_uniform =
      all_of(instruction.operands(), [&](Value *each) { return shapes_.of(each).is_uniform(); });
  if (!is_uniform && instruction.getOpcode() == Instruction::Or)
    return builder_.CreateAdd(first(instruction.getOperand(0)), first(instruction.getOperand(1)));
  Instruction *made = copy(instruction, [&](Value *operand) {
    const std::uint64_t step = lane * shapes_.of(operand).stride;
    return step ? builder_.CreateAdd(first(operand),
                                     ConstantInt::get(operand->getType(), step, true, true))
                : first(operand);
  });
  if (!is_uniform) made->dropPoisonGeneratingFlags();
  return made;
}

Value *widener::for_all_lanes(Instruction &instruction) {
  if (auto *call = dyn_cast<CallInst>(&instruction)) return call_for_all_lanes(*call);
  if (auto *atomic = dyn_cast<AtomicRMWInst>(&instruction)) return update(*atomic);
  if (is_widenable_access(instruction)) {
    if (auto *access = dyn_cast<LoadInst>(&instruction)) return load(*access);
    store(cast<StoreInst>(instruction));
    return nullptr;
  }

  if (Value *bits = combine_bits(instruction)) return bits;
  if (auto *test = dyn_cast<ICmpInst>(&instruction))
    if (Value *bits = compare_places(*test)) return bits;

  const auto operand = [&](unsigned index) { return vector(instruction.getOperand(index)); };
  if (auto *get = dyn_cast<ExtractValueInst>(&instruction))
    return builder_.CreateExtractValue(operand(0), get->getIndices());
  if (auto *set = dyn_cast<InsertValueInst>(&instruction))
    return builder_.CreateInsertValue(operand(0), operand(1), set->getIndices());
  if (isa<ExtractElementInst, InsertElementInst>(instruction))
    if (auto *index = dyn_cast<ConstantInt>(std::prev(instruction.op_end()));
        index && !index->uge(member_count(instruction.getOperand(0)->getType())))
      return isa<ExtractElementInst>(instruction)
                 ? builder_.CreateExtractValue(operand(0), index->getZExtValue())
                 : builder_.CreateInsertValue(operand(0), operand(1), index->getZExtValue());
  if (isa<SelectInst>(instruction) && is_scalar(instruction.getOperand(0)->getType()))
    return blend(operand(0), operand(1), operand(2));

  if (instruction.mayReadOrWriteMemory() || !is_scalar(instruction.getType()) ||
      !all_of(instruction.operands(), [](Value *value) { return is_scalar(value->getType()); }))
    return lane_by_lane(instruction);
  if (instruction.isIntDivRem()) return divide(cast<BinaryOperator>(instruction));
  if (auto *test = dyn_cast<ICmpInst>(&instruction);
      test && test->getOperand(0)->getType()->isPointerTy())
    return compare_addresses(*test);
  const bool is_address = isa<GetElementPtrInst>(instruction);
  Instruction *made = instruction.clone();
  for (Use &use : made->operands())
    use = is_address && shapes_.of(use).is_uniform() ? first(use) : vector(use);
  made->mutateType(wide_type(instruction.getType()));
  return builder_.Insert(made);
}

/// LLVM 22's instcombine rewrites a comparison of vectors of addresses so that their scalar base
/// gets a vector's type, which even the verifier misses. A fence hides one side, and costs nothing.
Value *widener::compare_addresses(ICmpInst &test) {
  Type *integers = wide_type(builder_.getInt64Ty()), *reals = wide_type(builder_.getDoubleTy());
  Value *left = builder_.CreatePtrToInt(vector(test.getOperand(0)), integers);
  Value *right = builder_.CreatePtrToInt(vector(test.getOperand(1)), integers);
  if (!isa<Constant>(right))
    right = builder_.CreateBitCast(
        builder_.CreateArithmeticFence(builder_.CreateBitCast(right, reals), reals), integers);
  return builder_.CreateICmp(test.getPredicate(), left, right);
}

Value *widener::call_for_all_lanes(CallInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::prefetch) return nullptr;
  if (is_call_of(&call, intrinsic::shuffle)) {
    Value *values = builder_.CreateFreeze(vector(call.getArgOperand(0)));
    // A lane that is off may name any source.
    Value *sources = builder_.CreateFreeze(vector(call.getArgOperand(1)));
    return permute(builder_, values, builder_.CreateAnd(sources, lanes_ - 1));
  }
  SmallVector<Value *> arguments;
  if (math_function_called(&call)) {
    // Math libraries are slow on odd values, which a lane that is off may hold.
    for (Value *argument : call.args())
      arguments.push_back(
          blend(mask_, vector(argument), splat(ConstantFP::get(call.getType(), 0.5))));
    return call_pure(builder_, callee_name(&call) + "." + Twine(lanes_), wide_type(call.getType()),
                     arguments);
  }
  if (!isTriviallyVectorizable(id) || !is_scalar(call.getType())) return lane_by_lane(call);
  for (const Use &argument : call.args()) {
    const bool stays_scalar =
        isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr);
    if (!is_scalar(argument->getType()) || (stays_scalar && !shapes_.of(argument).is_uniform()))
      return lane_by_lane(call);
    arguments.push_back(stays_scalar ? first(argument) : vector(argument));
  }
  CallInst *made = builder_.CreateIntrinsic(wide_type(call.getType()), id, arguments);
  made->copyIRFlags(&call);
  return made;
}

} // namespace spoke::compiler::host
