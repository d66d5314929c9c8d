// An image is no value in OpenCL, but a parameter that each call must name. So a call whose image
// is chosen at run time becomes one for each accessor of the kernel.
//
//   read(c ? a : b)    ->    image == a ? read(a) : read(b)
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

void branch_by_image(CallInst &call, ArrayRef<std::uint32_t> offsets) {
  IRBuilder<> builder(&call);
  Value *image = builder.CreateAlignedLoad(
      builder.getPtrTy(),
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), call.getFunction()->getArg(0),
                                         offsets.front()),
      Align(8));
  if (offsets.size() == 1) return call.setArgOperand(0, image);
  Instruction *here = nullptr, *elsewhere = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpEQ(call.getArgOperand(0), image), &call, &here,
                                &elsewhere);
  auto *first = cast<CallInst>(call.clone()), *rest = cast<CallInst>(call.clone());
  first->insertBefore(here->getIterator());
  first->setArgOperand(0, image);
  rest->insertBefore(elsewhere->getIterator());
  PHINode *result = nullptr;
  if (!call.getType()->isVoidTy()) {
    result = PHINode::Create(call.getType(), 2, "", call.getParent()->begin());
    result->addIncoming(first, first->getParent());
    result->addIncoming(rest, rest->getParent());
  }
  replace(&call, result);
  branch_by_image(*rest, offsets.drop_front());
}

} // namespace

bool is_image_call(const Value *value) {
  const intrinsic_row *row = intrinsic_called(value);
  return row && row->about == intrinsic_row::subject::image_unit;
}

bool takes_images(const Function &kernel) {
  return any_of(kernel.args(),
                [](const Argument &each) { return each.getType()->isTargetExtTy(); });
}

Error choose_images(Function &item, const image::kernel_facts &facts) {
  SmallVector<std::uint32_t> offsets;
  for (const image::field &each : facts.fields)
    if (each.what == image::field::kind::accessor) offsets.push_back(each.offset);
  for (CallInst *call : all<CallInst>(item)) {
    if (!is_image_call(call) || offset_in_arguments(call->getArgOperand(0))) continue;
    if (offsets.empty()) return failure("it uses an image whose accessor it does not capture");
    branch_by_image(*call, offsets);
  }
  return Error::success();
}

Value *call_image_function(CallInst &call, function_ref<Value *(const Twine &, Type *)> parameter) {
  IRBuilder<> builder(&call);
  const bool is_flat = literal_argument(call, 1) == 2,
             writes = is_call_of(&call, intrinsic::write_texel);
  const std::string shape = is_flat ? "plane" : "volume",
                    offset = std::to_string(*offset_in_arguments(call.getArgOperand(0)));
  // The printer writes what follows the dot. The prefix gives the type a size.
  const auto named = [&](const Twine &type) {
    return TargetExtType::get(call.getContext(), ("spirv." + type).str());
  };
  SmallVector<Value *> arguments{parameter(
      (writes ? "written-" : "read-") + shape + offset,
      named(Twine(writes ? "write_only" : "read_only") + (is_flat ? " image2d_t" : " image3d_t")))};
  std::string name = (writes ? "spoke_write_" : "spoke_read_") + shape;
  if (is_call_of(&call, intrinsic::sample_texel)) {
    arguments.push_back(parameter("sampler" + offset, named("sampler_t")));
    name = "spoke_sample_" + shape + '_' + static_cast<char>(literal_argument(call, 5));
  }
  for (const unsigned axis : {0, 1, 2}) arguments.push_back(call.getArgOperand(2 + axis));
  for (std::uint64_t channel = 0; writes && channel < 4; ++channel)
    arguments.push_back(builder.CreateExtractElement(call.getArgOperand(6), channel));
  return call_builtin(builder, name, call.getType(), arguments);
}

} // namespace spoke::compiler::opencl
