// Images are textures where they are sampled, and surfaces otherwise. These are inline PTX, since
// LLVM's back end insists on tracing the handles of its own instructions to a parameter.
//
//   __spoke_sample_texel(image, 2, x, y, z, 'f')    ->    tex.2d.v4.f32.f32 [image, {x, y}]
//   __spoke_read_texel(image, 2, x, y, z, bytes)    ->    switch (bytes) { suld.b.2d.v4.b8 ... }
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// One instruction, whose operands are numbered as they are added.
class instruction_writer {
public:
  /// `results` is the constraint of each, as a letter.
  instruction_writer(IRBuilder<> &builder, CallInst &call, StringRef results)
      : builder_(builder), call_(call), count_(results.size()) {
    for (const char letter : results) constraints_.push_back({'=', letter});
  }

  std::string results() const { return braced(0, count_); }

  std::string add(ArrayRef<Value *> values, char letter) {
    const unsigned first = constraints_.size();
    append_range(operands_, values);
    constraints_.resize(first + values.size(), std::string(1, letter));
    return braced(first, values.size());
  }

  /// Three coordinates are written as four.
  std::string add_place(Value *x, char letter) {
    SmallVector<Value *> place{x, call_.getArgOperand(3)};
    if (axes() == 3) place.append(2, call_.getArgOperand(4));
    const unsigned image = constraints_.size();
    add(builder_.CreatePtrToInt(call_.getArgOperand(0), builder_.getInt64Ty()), 'l');
    return "[$" + std::to_string(image) + ", " + add(place, letter) + "]";
  }

  unsigned axes() const { return literal_argument(call_, 1); }

  /// Gives the channels, if there are results, which are of the type `part`.
  Value *write(const Twine &text, Type *part, MemoryEffects effects) {
    SmallVector<Type *> types;
    for (const Value *operand : operands_) types.push_back(operand->getType());
    Type *result = count_ == 0   ? builder_.getVoidTy()
                   : count_ == 1 ? part
                                 : StructType::get(part, part, part, part);
    CallInst *made =
        builder_.CreateCall(InlineAsm::get(FunctionType::get(result, types, false), text.str(),
                                           join(constraints_, ","), count_ == 0),
                            operands_);
    made->setMemoryEffects(effects);
    made->setDoesNotThrow();
    made->addFnAttr(Attribute::WillReturn);
    if (count_ == 0) return nullptr;
    Value *channels = Constant::getNullValue(call_.getType());
    for (unsigned index = 0; index < count_; ++index) {
      Value *one = count_ == 1 ? made : builder_.CreateExtractValue(made, index);
      channels = builder_.CreateInsertElement(
          channels, builder_.CreateZExtOrBitCast(one, builder_.getInt32Ty()), index);
    }
    return channels;
  }

private:
  static std::string braced(unsigned first, unsigned count) {
    SmallVector<std::string> names;
    for (unsigned index = first; index < first + count; ++index)
      names.push_back("$" + std::to_string(index));
    return "{" + join(names, ", ") + "}";
  }

  IRBuilder<> &builder_;
  CallInst &call_;
  unsigned count_;
  SmallVector<std::string> constraints_;
  SmallVector<Value *> operands_;
};

void sample(CallInst &call) {
  const auto letter = static_cast<char>(literal_argument(call, 5));
  IRBuilder<> builder(&call);
  instruction_writer tex(builder, call, letter == 'f' ? "ffff" : "rrrr");
  const std::string place = tex.add_place(call.getArgOperand(2), 'f');
  replace(&call,
          tex.write("tex." + Twine(tex.axes()) + "d.v4." + Twine(letter == 'i' ? 's' : letter) +
                        "32.f32 " + tex.results() + ", " + place + ";",
                    letter == 'f' ? builder.getFloatTy() : builder.getInt32Ty(),
                    MemoryEffects::none()));
}

/// A surface counts its first axis in bytes, and has channels of 8 bits in registers of 16.
Value *access(IRBuilder<> &builder, CallInst &call, unsigned bytes) {
  const bool reads = is_call_of(&call, intrinsic::read_texel);
  const unsigned channels = bytes < 4 ? 1 : 4, bits = 8 * bytes / channels;
  const char letter = bits == 32 ? 'r' : 'h';
  Type *part = builder.getIntNTy(std::max(bits, 16U));
  instruction_writer surface(builder, call, std::string(reads ? channels : 0, letter));
  const std::string form =
      (".b." + Twine(surface.axes()) + (channels == 4 ? "d.v4.b" : "d.b") + Twine(bits) + ".zero ")
          .str();
  const std::string place =
      surface.add_place(builder.CreateMul(call.getArgOperand(2), builder.getInt32(bytes)), 'r');
  if (reads)
    return surface.write("suld" + form + surface.results() + ", " + place + ";", part,
                         MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  SmallVector<Value *> parts;
  for (unsigned index = 0; index < channels; ++index)
    parts.push_back(
        builder.CreateTrunc(builder.CreateExtractElement(call.getArgOperand(6), index), part));
  const std::string texel = surface.add(parts, letter);
  return surface.write("sust" + form + place + ", " + texel + ";", part,
                       MemoryEffects::inaccessibleMemOnly());
}

void access_by_size(CallInst &call) {
  BasicBlock *before = call.getParent(), *after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode *result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 5);
  builder.SetInsertPoint(before);
  SwitchInst *choice = builder.CreateSwitch(call.getArgOperand(5), after);
  for (const unsigned bytes : {1, 2, 4, 8, 16}) {
    BasicBlock *way = BasicBlock::Create(call.getContext(), "", after->getParent(), after);
    if (bytes == 16)
      choice->setDefaultDest(way);
    else
      choice->addCase(builder.getInt32(bytes), way);
    builder.SetInsertPoint(way);
    if (Value *texel = access(builder, call, bytes)) result->addIncoming(texel, way);
    builder.CreateBr(after);
  }
  replace(&call, result);
}

} // namespace

void use_textures(Module &module) {
  for (CallInst *call : calls_of(module, intrinsic::sample_texel)) sample(*call);
  for (const intrinsic id : {intrinsic::read_texel, intrinsic::write_texel})
    for (CallInst *call : calls_of(module, id)) access_by_size(*call);
}

} // namespace spoke::compiler::cuda
