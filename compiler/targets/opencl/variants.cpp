// A GPU's driver knows no more of a launch than nvcc does. So the source for GPUs also holds
// kernels that take a usual launch for granted, or run four items in a thread, as CUDA's variants
// do. spoke/opencl_abi.hpp lays down how the plugin chooses.
#include "support/loops.hpp"
#include "targets/gpu/passes.hpp"
#include "targets/opencl/pointers.hpp"

#include <spoke/gpu_abi.hpp>
#include <spoke/opencl_abi.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// A test that asks for a size is then a short branch.
void ask_positions_first(Function &item) {
  for (CallInst *call : all<CallInst>(item))
    if (const intrinsic_row *row = intrinsic_called(call);
        row && row->about == intrinsic_row::subject::position && call != &item.front().front())
      call->moveBefore(item.front().begin());
  run_passes(item, "early-cse,simplifycfg");
}

/// The addresses of a thread's items then differ by constants, and need no registers of their own.
void assume_folded_width(Function &item, const image::kernel_facts &facts) {
  for (CallInst *call : calls_of(item, intrinsic::local_size))
    if (literal_argument(*call, 0) == 0)
      replace(call, ConstantInt::get(call->getType(), opencl_abi::folded_width(facts.dimensions)));
}

/// Ids then cost a GPU one instruction, and an index one multiplication.
void assume_narrow_ids(Function &item, std::optional<unsigned> coarse_axis) {
  for (CallInst *call : all<CallInst>(item)) {
    IRBuilder<> builder(call);
    const auto ask = [&](intrinsic question) {
      return builder.CreateTrunc(
          call_pure(builder, row_of(question).symbol, call->getType(), call->getArgOperand(0)),
          builder.getInt32Ty());
    };
    const auto answer = [&](Value *narrow) {
      replace(call, builder.CreateZExt(narrow, call->getType(), "", true));
    };
    if (is_call_of(call, intrinsic::global_offset)) {
      answer(builder.getInt32(0));
    } else if (is_call_of(call, intrinsic::global_size)) {
      answer(ask(intrinsic::global_size));
    } else if (is_call_of(call, intrinsic::global_id)) {
      Value *group = ask(intrinsic::group_id);
      Value *first = builder.CreateMul(group, ask(intrinsic::local_size), "", true, true);
      if (literal_argument(*call, 0) == coarse_axis)
        first = builder.CreateMul(first, builder.getInt32(gpu_abi::coarse_items), "", true, true);
      answer(builder.CreateAdd(first, ask(intrinsic::local_id), "", true, true));
    }
  }
}

void optimise(Function &item) {
  for (CallInst *start : calls_of(item, intrinsic::local_memory))
    start->addRetAttr(Attribute::getWithAlignment(item.getContext(), most_alignment));
  run_passes(item, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
                   "loop-mssa(licm,loop-rotate,licm),loop-simplify,lcssa");
  gpu::look_ahead_in_loops(item);
  gpu::ask_for_unrolling(item);
  run_passes(item, "loop-unroll<O3;upperbound>,early-cse,instcombine<no-verify-fixpoint>,"
                   "infer-alignment,scalarize-masked-mem-intrin,simplifycfg");
  gpu::narrow_indices(item);
}

/// A driver unrolls no loop whose rounds it cannot count.
bool has_loops_to_unroll(Function &item) {
  loop_analyses analyses(item);
  return any_of(analyses.loops.getLoopsInPreorder(), [&](const Loop *loop) {
    return loop->isInnermost() && !analyses.evolution.getSmallConstantTripCount(loop) &&
           none_of(instructions_of(*loop), gpu::must_stay_rolled);
  });
}

} // namespace

std::vector<variant> make_variants(unit &code) {
  constexpr unsigned longest = 400;
  const image::kernel_facts &facts = code.facts();
  if (code.kernel().getInstructionCount() > longest || facts.can_fail ||
      facts.kind == image::kernel_kind::single_task || any_of(all(code.kernel()), is_image_call))
    return {};

  const std::unique_ptr<Module> draft = CloneModule(code.ir);
  Function &item = *draft->getFunction(facts.symbol);
  ask_positions_first(item);
  gpu::flatten_short_branches(item);
  gpu::assume_aligned_arrays(item, facts);
  std::string needs = " narrow" + gpu::assume_narrow_arguments(item);

  std::vector<variant> variants;
  const auto add = [&](StringRef name, Function &body, std::optional<unsigned> axis = {}) {
    ValueToValueMapTy copies;
    variant &made = variants.emplace_back(name, needs, CloneModule(*draft, copies));
    auto *kernel = cast<Function>(copies[&body]), *unfolded = cast<Function>(copies[&item]);
    if (kernel != unfolded) {
      kernel->takeName(unfolded);
      kernel->setLinkage(unfolded->getLinkage());
      unfolded->eraseFromParent();
    }
    if (axis) made.needs += " folded@" + std::to_string(*axis);
    skip_extra_items(*kernel, facts);
    if (facts.kind != image::kernel_kind::range) axis.reset();
    assume_narrow_ids(*kernel, axis);
    if (axis == 0) assume_folded_width(*kernel, facts);
    optimise(*kernel);
  };

  // Each assumes all that those before it do.
  const std::string rows = gpu::assume_aligned_rows(item, facts);
  needs += rows;
  if (!rows.empty() || gpu::divides_ids(item) || has_loops_to_unroll(item)) add("usual", item);
  const std::string square = gpu::assume_square_tiles(item, facts);
  needs += square;
  if (!square.empty()) add("square", item);
  // A block must have the size that its kernel requires.
  if (!gpu::may_share_threads(item, facts) || facts.required_work_group_size[0]) return variants;
  gpu::folded_item folded = gpu::fold_straight(item, facts);
  if (!folded.function) folded = gpu::fold(item, facts);
  if (folded.function) add("folded", *folded.function, folded.axis);
  return variants;
}

} // namespace spoke::compiler::opencl
