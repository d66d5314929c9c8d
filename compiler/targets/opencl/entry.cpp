// Makes a work-item an OpenCL kernel.
//
//   void item(ptr args) { load args + 8 }    ->    kernel void item(ulong w8) { w8 }
#include "support/reciprocals.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/PatternMatch.h>
#include <spoke/opencl_abi.hpp>

#include <map>
#include <set>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

using opencl_abi::word_bytes;

/// The loads from the argument block with their offsets, if it has no other use.
bool find_loads(Value &address, std::uint64_t offset,
                std::vector<std::pair<LoadInst *, std::uint64_t>> &loads) {
  return all_of(address.users(), [&](User *user) {
    if (auto *load = dyn_cast<LoadInst>(user)) {
      loads.emplace_back(load, offset);
      return load->getType()->isSingleValueType();
    }
    auto *step = dyn_cast<GetElementPtrInst>(user);
    APInt distance(64, 0);
    return step && step->accumulateConstantOffset(step->getDataLayout(), distance) &&
           find_loads(*step, offset + distance.getSExtValue(), loads);
  });
}

/// `int i = local_id` leaves shifts that hide from a driver's vectoriser that neighbours are
/// adjacent.
void drop_narrowing_of_local_ids(Function &item) {
  using namespace PatternMatch;
  for (Instruction *instruction : all(item)) {
    Value *id = nullptr;
    if (match(instruction, m_AShr(m_Shl(m_Value(id), m_SpecificInt(32)), m_SpecificInt(32))) &&
        is_call_of(id, intrinsic::local_id))
      replace(instruction, id);
  }
}

class entry_builder {
public:
  explicit entry_builder(unit &code)
      : item_(code.kernel()), facts_(code.facts()),
        has_barriers_(!calls_of(item_, intrinsic::work_group_barrier).empty()),
        is_fast_math_(code.options.fast_math), builder_(item_.getContext()) {}

  void run(std::string &names) {
    drop_narrowing_of_local_ids(item_);
    pass_reciprocals();
    pass_images();
    pass_arguments();
    for (CallInst *call : all<CallInst>(item_)) answer(*call);

    SmallVector<Type *> types;
    for (const auto &[name, stand_in] : parameters_) types.push_back(stand_in->getType());
    Function *kernel = Function::Create(FunctionType::get(builder_.getVoidTy(), types, false),
                                        GlobalValue::ExternalLinkage, "", item_.getParent());
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    kernel->setConvergent();
    for (const StringRef name : {fails_before_barrier, uses_own_functions, adds_reals})
      if (item_.hasFnAttribute(name)) kernel->addFnAttr(name);
    require_work_group_size(*kernel);
    kernel->takeName(&item_);
    kernel->splice(kernel->begin(), &item_);
    for (const auto &[parameter, argument] : zip(parameters_, kernel->args())) {
      names += parameter.first + " ";
      parameter.second->replaceAllUsesWith(&argument);
    }
    item_.getArg(0)->replaceAllUsesWith(PoisonValue::get(builder_.getPtrTy()));
    item_.eraseFromParent();
  }

private:
  /// A driver that does not know it may compile the kernel for smaller groups.
  void require_work_group_size(Function &kernel) {
    if (facts_.kind != image::kernel_kind::nd_range || !facts_.required_work_group_size[0]) return;
    SmallVector<Metadata *> sizes;
    for (const std::uint32_t size : facts_.required_work_group_size)
      sizes.push_back(ConstantAsMetadata::get(builder_.getInt32(std::max(size, 1U))));
    kernel.setMetadata("reqd_work_group_size", MDNode::get(kernel.getContext(), sizes));
  }

  Value *parameter(const Twine &name, Type *type) {
    std::unique_ptr<Argument> &stand_in = parameters_[name.str()];
    if (!stand_in) stand_in = std::make_unique<Argument>(type);
    return stand_in.get();
  }

  Value *flat_parameter(const Twine &name, address_space space) {
    return builder_.CreateAddrSpaceCast(parameter(name, builder_.getPtrTy(space)),
                                        builder_.getPtrTy());
  }

  void pass_images() {
    for (CallInst *call : all<CallInst>(item_)) {
      if (!is_image_call(call)) continue;
      Value *handle = call->getArgOperand(0);
      replace(call, call_image_function(*call, [&](const Twine &name, Type *type) {
                return parameter(name, type);
              }));
      RecursivelyDeleteTriviallyDeadInstructions(handle);
    }
  }

  void pass_reciprocals() {
    std::set<divisor> passed;
    multiply_by_reciprocals(item_, [&](IRBuilderBase &at, const divisor &by) -> Value * {
      if (!passed.contains(by) && passed.size() == opencl_abi::most_divisors) return nullptr;
      passed.insert(by);
      return parameter(by.word(), at.getInt64Ty());
    });
  }

  void pass_arguments() {
    const DataLayout &layout = item_.getDataLayout();
    std::vector<std::pair<LoadInst *, std::uint64_t>> loads;
    if (!find_loads(*item_.getArg(0), 0, loads) ||
        facts_.argument_bytes > opencl_abi::most_words * word_bytes) {
      builder_.SetInsertPoint(item_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      return item_.getArg(0)->replaceAllUsesWith(flat_parameter("block", global_space));
    }
    for (const auto &[load, offset] : loads) {
      builder_.SetInsertPoint(load);
      const std::uint64_t bytes = layout.getTypeStoreSize(load->getType()),
                          first = alignDown(offset, word_bytes);
      Type *joined_type = builder_.getIntNTy((alignTo(offset + bytes, word_bytes) - first) * 8);
      Value *joined = nullptr;
      for (std::uint64_t word = first; word < offset + bytes; word += word_bytes) {
        Value *part =
            builder_.CreateZExt(parameter("w" + Twine(word), builder_.getInt64Ty()), joined_type);
        joined =
            joined ? builder_.CreateOr(joined, builder_.CreateShl(part, (word - first) * 8)) : part;
      }
      if (offset != first) joined = builder_.CreateLShr(joined, (offset - first) * 8);
      Value *bits = builder_.CreateTrunc(
          joined, builder_.getIntNTy(layout.getTypeSizeInBits(load->getType())));
      replace(load, load->getType()->isPointerTy()
                        ? builder_.CreateAddrSpaceCast(
                              builder_.CreateIntToPtr(bits, builder_.getPtrTy(global_space)),
                              load->getType())
                        : builder_.CreateBitCast(bits, load->getType()));
    }
  }

  /// Intel's driver joins a query in a loop and one behind it with a phi, whose value then seems to
  /// differ among work-items. So they stand at the start, unless barriers would have to keep them.
  Value *query(StringRef name, Value *axis) {
    const IRBuilderBase::InsertPointGuard place(builder_);
    if (isa<Constant>(axis) && !(has_barriers_ && name == "get_local_id"))
      builder_.SetInsertPoint(item_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return call_builtin(builder_, name, builder_.getInt64Ty(), axis);
  }

  /// After a barrier, PoCL 7 may give a group's first work-item another's global id.
  Value *global_id(Value *axis) {
    if (!has_barriers_) return query("get_global_id", axis);
    Value *group = query("get_group_id", axis);
    Value *first = builder_.CreateMul(group, query("get_local_size", axis));
    return builder_.CreateAdd(first, query("get_local_id", axis));
  }

  /// With `ids`, the work-item's place in its group; without, the group's size.
  Value *flatten(bool ids) {
    Value *result = builder_.getInt64(ids ? 0 : 1);
    for (unsigned axis = 3; axis-- > 0;) {
      result = builder_.CreateMul(result, query("get_local_size", builder_.getInt32(axis)));
      if (ids) result = builder_.CreateAdd(result, query("get_local_id", builder_.getInt32(axis)));
    }
    return builder_.CreateTrunc(result, builder_.getInt32Ty());
  }

  /// Null for one that a later pass answers.
  Value *answer_to(const intrinsic_row &row, CallInst &call) {
    switch (row.id) {
    case intrinsic::global_id: return global_id(call.getArgOperand(0));
    case intrinsic::local_id:
    case intrinsic::local_size:
    case intrinsic::group_id: return query("get_" + row.name().str(), call.getArgOperand(0));
    case intrinsic::group_count: return query("get_num_groups", call.getArgOperand(0));
    case intrinsic::global_size:
      return parameter("size" + Twine(literal_argument(call, 0)), call.getType());
    case intrinsic::global_offset:
      return parameter("offset" + Twine(literal_argument(call, 0)), call.getType());
    case intrinsic::local_memory: return flat_parameter("local", local_space);
    case intrinsic::group_scratch: return flat_parameter("scratch", local_space);
    case intrinsic::work_group_barrier: return call_work_group_barrier(builder_);
    case intrinsic::sub_group_id: return flatten(true);
    case intrinsic::sub_group_count: return flatten(false);
    case intrinsic::sub_group_size:
    case intrinsic::sub_group_width: return builder_.getInt32(1);
    case intrinsic::lane_id:
    case intrinsic::sub_group_barrier: return builder_.getInt32(0);
    case intrinsic::shuffle:
    case intrinsic::ballot: return builder_.CreateZExt(call.getArgOperand(0), call.getType());
    default: return nullptr;
    }
  }

  std::string name_of(const math_function &math) const {
    return (is_fast_math_ && math.has_native_form() ? "native_" : "") + math.name.str();
  }

  void answer(CallInst &call) {
    builder_.SetInsertPoint(&call);
    if (const std::optional<math_function> math = math_function_called(&call))
      replace(&call, call_builtin(builder_, name_of(*math), call.getType(),
                                  SmallVector<Value *>(call.args())));
    else if (const intrinsic_row *row = intrinsic_called(&call))
      if (Value *result = answer_to(*row, call)) replace(&call, result);
  }

  Function &item_;
  const image::kernel_facts &facts_;
  bool has_barriers_, is_fast_math_;
  IRBuilder<> builder_;
  std::map<std::string, std::unique_ptr<Argument>> parameters_;
};

} // namespace

void skip_extra_items(Function &item, const image::kernel_facts &facts) {
  if (facts.kind != image::kernel_kind::range) return;
  IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (unsigned axis = 0; axis < facts.dimensions; ++axis) {
    const auto ask = [&](intrinsic query) {
      return call_intrinsic(builder, query, builder.getInt64Ty(), builder.getInt32(axis));
    };
    Value *id = ask(intrinsic::global_id);
    Instruction *next = &*builder.GetInsertPoint();
    ReplaceInstWithInst(SplitBlockAndInsertIfThen(
                            builder.CreateICmpUGE(id, ask(intrinsic::global_size)), next, true),
                        ReturnInst::Create(item.getContext()));
    builder.SetInsertPoint(next);
  }
}

void make_entry_point(unit &code) { entry_builder(code).run(code.variants); }

} // namespace spoke::compiler::opencl
