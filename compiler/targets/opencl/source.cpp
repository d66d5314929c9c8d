// Prints a kernel as OpenCL C 1.2: a variable for each value and a label for each block. Integers
// are unsigned, and pointers are to bytes.
#include "targets/gpu/passes.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

std::string space_of(const Value *pointer) {
  static constexpr const char *names[] = {"private", "global", "constant", "local"};
  return names[pointer->getType()->getPointerAddressSpace()];
}

const char *integer_type(unsigned bits) {
  static constexpr const char *names[] = {"bool", "", "", "uchar", "ushort", "uint", "ulong"};
  return names[Log2_32(bits)];
}

/// Empty for a type that has no name. A compare-and-swap's pair is kept in two variables.
std::string type_of(const Value *value) {
  const Type *type = value->getType();
  if (isa<AtomicCmpXchgInst>(value)) type = type->getStructElementType(0);
  if (type->isPointerTy()) return space_of(value) + " uchar *";
  if (type->isTargetExtTy()) return type->getTargetExtName().split('.').second.str();
  if (type->isVectorTy()) return isa<CallInst>(value) ? "uint4" : ""; // an image's channels
  if (!type->isIntegerTy())
    return type->isHalfTy()     ? "half"
           : type->isFloatTy()  ? "float"
           : type->isDoubleTy() ? "double"
                                : "";
  return integer_type(type->getIntegerBitWidth());
}

const char *operator_of(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::FAdd: return "+";
  case Instruction::Sub:
  case Instruction::FSub: return "-";
  case Instruction::Mul:
  case Instruction::FMul: return "*";
  case Instruction::URem:
  case Instruction::SRem: return "%";
  case Instruction::Shl: return "<<";
  case Instruction::LShr:
  case Instruction::AShr: return ">>";
  case Instruction::And: return "&";
  case Instruction::Or: return "|";
  case Instruction::Xor: return "^";
  default: assert(opcode != Instruction::FRem && "expand_operations calls fmod"); return "/";
  }
}

class printer {
public:
  explicit printer(Function &kernel)
      : kernel_(kernel), counters_(counters_in_tests(kernel)),
        short_indices_(short_signed_indices(kernel)), masked_(narrow_factors_of_ids(kernel)),
        paired_shifts_(shifts_beside_masks(kernel)) {
    masked_.set_union(counters_of_intricate_loops(kernel));
  }

  Expected<std::string> run(unsigned sub_group_size) {
    for (const GlobalVariable &table : kernel_.getParent()->globals()) print_table(table);
    if (sub_group_size > 1) out_ << "SUB_GROUPS_OF(" << sub_group_size << ") ";
    if (const MDNode *sizes = kernel_.getMetadata("reqd_work_group_size")) {
      out_ << "__attribute__((reqd_work_group_size(";
      interleaveComma(sizes->operands(), out_, [&](const MDOperand &size) {
        out_ << mdconst::extract<ConstantInt>(size)->getZExtValue();
      });
      out_ << "))) ";
    }
    out_ << "kernel void " << kernel_.getName() << '(';
    // The type of a local parameter sets its alignment.
    interleaveComma(kernel_.args(), out_, [&](const Argument &parameter) {
      out_ << (parameter.getType()->isPointerTy() ? space_of(&parameter) + " ulong16 *"
                                                  : type_of(&parameter) + " ")
           << name(&parameter);
    });
    out_ << ") {\n";
    for (const Instruction &instruction : instructions(kernel_))
      if (!declare(instruction)) return cannot_express(instruction);
    for (const BasicBlock &block : kernel_) {
      out_ << name(&block) << ":;\n";
      for (const Instruction &instruction : block)
        if (!print(instruction)) return cannot_express(instruction);
    }
    out_ << "}\n";
    return text_;
  }

private:
  std::string name(const Value *value) {
    if (isa<GlobalVariable>(value)) return (kernel_.getName() + "_" + value->getName()).str();
    return "v" + std::to_string(numbers_.try_emplace(value, numbers_.size()).first->second);
  }

  std::string text(const Value *value) {
    if (const auto *real = dyn_cast<ConstantFP>(value)) {
      const APInt bits = real->getValue().bitcastToAPInt();
      return formatv("as_{0}({1})", type_of(value),
                     text(ConstantInt::get(value->getContext(), bits)));
    }
    if (const auto *number = dyn_cast<ConstantInt>(value))
      return formatv("({0}){1}UL", type_of(value), number->getZExtValue());
    if (isa<ConstantData>(value)) return "(" + type_of(value) + ")0";
    if (const auto *folded = dyn_cast<ConstantExpr>(value)) {
      const std::unique_ptr<Instruction, ValueDeleter> unfolded(folded->getAsInstruction());
      return "(" + expression(*unfolded) + ")";
    }
    if (isa<AllocaInst>(value)) return formatv("(({0})&{1})", type_of(value), name(value));
    if (value->getType()->isPointerTy() && isa<Argument, GlobalVariable>(value))
      return formatv("(({0}){1})", type_of(value), name(value));
    return name(value);
  }

  std::string signed_text(const Value *value) {
    assert(!value->getType()->isIntegerTy(1) && "legalize_booleans has run");
    return "(" + type_of(value).substr(1) + ")" + text(value);
  }

  std::string masked_text(const Use &use) {
    return masked_.contains(&use) ? formatv("MASKED({0}, {1})", type_of(use), text(use))
                                  : text(use);
  }

  /// From the optimiser of NVIDIA's driver.
  static std::string hidden(const Value *value, const std::string &its_text) {
    return (value->getType()->isIntegerTy(64) ? "hidden_ulong(" : "hidden_uint(") + its_text + ")";
  }

  void print_table(const GlobalVariable &table) {
    const std::uint64_t size = table.getValueType()->getArrayNumElements();
    const auto *bytes = dyn_cast<ConstantDataArray>(table.getInitializer());
    out_ << formatv("constant uchar {0}[{1}] __attribute__((aligned({2}))) = ", name(&table), size,
                    table.getAlign().valueOrOne().value())
         << '{';
    for (std::uint64_t at = 0; at < (bytes ? size : 1); ++at)
      out_ << (bytes ? bytes->getElementAsInteger(at) : 0) << (at % 32 == 31 ? ",\n" : ",");
    out_ << "};\n";
  }

  bool declare(const Instruction &instruction) {
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      out_ << formatv("  struct {{ ulong words[{1}]; } {0} __attribute__((aligned({2})));\n",
                      name(variable),
                      variable->getAllocationSize(variable->getDataLayout())->getFixedValue() / 8,
                      variable->getAlign().value());
    } else if (!instruction.getType()->isVoidTy()) {
      if (type_of(&instruction).empty()) return false;
      out_ << formatv("  {0} {1};\n", type_of(&instruction), name(&instruction));
      if (isa<PHINode>(instruction))
        out_ << formatv("  {0} {1}_next;\n", type_of(&instruction), name(&instruction));
      if (isa<AtomicCmpXchgInst>(instruction))
        out_ << formatv("  bool {0}_swapped;\n", name(&instruction));
    }
    return true;
  }

  std::string jump(const BasicBlock *from, const BasicBlock *to) {
    std::string moves;
    for (const PHINode &phi : to->phis())
      moves += name(&phi) + "_next = " + text(phi.getIncomingValueForBlock(from)) + "; ";
    return "{ " + moves + "goto " + name(to) + "; }";
  }

  bool print(const Instruction &instruction) {
    if (isa<AllocaInst>(instruction)) return true;
    if (const auto *branch = dyn_cast<BranchInst>(&instruction)) {
      out_ << "  ";
      if (branch->isConditional())
        out_ << "if (" << text(branch->getCondition()) << ") "
             << jump(branch->getParent(), branch->getSuccessor(0)) << " else ";
      out_ << jump(branch->getParent(), branch->getSuccessor(branch->getNumSuccessors() - 1))
           << '\n';
      return true;
    }
    if (const auto *fused = dyn_cast<IntrinsicInst>(&instruction);
        fused && fused->getIntrinsicID() == Intrinsic::fmuladd) {
      out_ << formatv("  MULTIPLY_ADD({0}, {1}, {2}, {3});\n", name(fused),
                      text(fused->getOperand(0)), text(fused->getOperand(1)),
                      text(fused->getOperand(2)));
      return true;
    }
    // NVIDIA's driver has the assembler's faults that cuda/negations.cpp describes.
    if (const Value *negated = nullptr; match(&instruction, m_Neg(m_Value(negated)))) {
      if (negated->getType()->isIntegerTy(32)) {
        out_ << formatv("  NEGATE({0}, {1});\n", name(&instruction),
                        instruction.hasNoSignedWrap() ? signed_text(negated) : text(negated));
        return true;
      }
      if (negated->getType()->isIntegerTy(16)) {
        out_ << "  { uint wide; NEGATE(wide, (uint)" << text(negated) << "); " << name(&instruction)
             << " = (ushort)wide; }\n";
        return true;
      }
    }
    const std::string computed = expression(instruction);
    out_ << "  " << (instruction.getType()->isVoidTy() ? "" : name(&instruction) + " = ")
         << computed << ";\n";
    if (short_indices_.contains(&instruction))
      out_ << "  " << name(&instruction) << " = " << hidden(&instruction, name(&instruction))
           << ";\n";
    if (paired_shifts_.contains(&instruction))
      out_ << formatv("  {0} = PINNED({0}, ({1})LASTING_ONES);\n", name(&instruction),
                      type_of(&instruction));
    if (isa<AtomicCmpXchgInst>(instruction))
      out_ << formatv("  {0}_swapped = {0} == {1};\n", name(&instruction),
                      text(instruction.getOperand(1)));
    return !computed.empty();
  }

  /// A GPU's driver joins neighbouring accesses into one if it knows the first to be so aligned.
  std::string place_of(const Instruction &access) {
    const Value *address = getLoadStorePointerOperand(&access);
    std::string type = "any_" + type_of(isa<LoadInst>(access) ? &access : access.getOperand(0));
    const std::uint64_t alignment = std::min(getLoadStoreAlignment(&access), Align(16)).value();
    if (is_contained({global_space, local_space}, getLoadStoreAddressSpace(&access)) &&
        alignment > access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)) &&
        is_contained({"any_uint", "any_float", "any_ulong", "any_double"}, type))
      type += "_at" + std::to_string(alignment);
    return formatv("({0}{1} {2} *){3}", access.isVolatile() ? "volatile " : "", space_of(address),
                   type, text(address));
  }

  std::string arithmetic(const Instruction &operation) {
    const Value *a = operation.getOperand(0), *b = operation.getOperand(1);
    const unsigned opcode = operation.getOpcode(),
                   bits = operation.getType()->getScalarSizeInBits();
    // Signed arithmetic tells the driver that an index does not wrap.
    const bool cannot_wrap =
        isa<OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap() && bits >= 32;
    if (const auto *by = dyn_cast<ConstantInt>(b);
        by && cannot_wrap && opcode == Instruction::Shl && by->getZExtValue() < 31)
      return formatv("{0} * {1}", signed_text(a), 1 << by->getZExtValue());
    const std::string right = masked_text(operation.getOperandUse(1));
    if (is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode) ||
        (cannot_wrap && opcode != Instruction::Shl))
      return formatv("{0} {1} ({2}){3}", signed_text(a), operator_of(opcode), type_of(b).substr(1),
                     right);
    const bool is_narrow = operation.getType()->isIntegerTy() && bits < 32;
    return formatv("{0}{1} {2} {3}", is_narrow ? "(uint)" : "", text(a), operator_of(opcode),
                   right);
  }

  std::string comparison(const CmpInst &test) {
    const auto side = [&](unsigned index) -> std::string {
      const Use &value = test.getOperandUse(index);
      const std::string number = masked_text(value),
                        cast = "(" + type_of(value).substr(test.isSigned()) + ")";
      if (counters_.contains(&value)) return cast + hidden(value, number);
      return test.isSigned() ? cast + number : number;
    };
    // A floating-point predicate has a bit for each outcome; an unordered one is another's
    // negation.
    const bool is_negated = test.isFPPredicate() && test.getPredicate() & CmpInst::FCMP_UNO;
    const CmpInst::Predicate predicate =
        is_negated ? test.getInversePredicate() : test.getPredicate();
    static constexpr const char *real_forms[] = {"0",
                                                 "{0} == {1}",
                                                 "{0} > {1}",
                                                 "{0} >= {1}",
                                                 "{0} < {1}",
                                                 "{0} <= {1}",
                                                 "({0} < {1}) | ({0} > {1})",
                                                 "({0} == {0}) & ({1} == {1})"};
    static constexpr const char *integer_forms[] = {"==", "!=", ">",  ">=", "<",
                                                    "<=", ">",  ">=", "<",  "<="};
    if (test.isIntPredicate())
      return side(0) + " " + integer_forms[predicate - CmpInst::ICMP_EQ] + " " + side(1);
    return (is_negated ? "!(" : "(") +
           formatv(false, real_forms[predicate], side(0), side(1)).str() + ")";
  }

  std::string conversion(const CastInst &cast) {
    const Value *source = cast.getOperand(0);
    const std::string type = type_of(&cast);
    switch (cast.getOpcode()) {
    case Instruction::BitCast: return "as_" + type + "(" + text(source) + ")";
    case Instruction::SExt:
    case Instruction::SIToFP: return "(" + type + ")" + signed_text(source);
    case Instruction::FPToSI: return "(" + type.substr(1) + ")" + text(source);
    default: return "(" + type + ")" + text(source);
    }
  }

  std::string atomic(const Instruction &operation) {
    const bool is_local = is_within_work_group(operation);
    if (const auto *fence = dyn_cast<FenceInst>(&operation))
      return formatv("{0}_FENCE({1})", is_local ? "GROUP" : "DEVICE",
                     fence->getOrdering() == AtomicOrdering::SequentiallyConsistent
                         ? "STRONGEST"
                         : "memory_order_acq_rel");
    const bool is_store = isa<StoreInst>(operation);
    std::string type = type_of(is_store ? operation.getOperand(0) : &operation);
    const char *scope = is_local ? "memory_scope_work_group" : "memory_scope_device";
    if (is_real_sum(&operation))
      return formatv("ADD_REAL({0}, {1}, {2}, {3}, {4})", space_of(operation.getOperand(0)), type,
                     text(operation.getOperand(0)), text(operation.getOperand(1)), scope);
    if (type != "uint" && type != "ulong") return "";
    const char *prefix = type == "uint" ? "atomic_" : "atom_";
    const auto *update = dyn_cast<AtomicRMWInst>(&operation);
    StringRef action = update ? AtomicRMWInst::getOperationName(update->getOperation()) : "";
    if (action == "min" || action == "max") type.erase(0, 1);
    action.consume_front("u");
    const Value *address = operation.getOperand(is_store);
    const std::string atom = formatv("ATOM({0}, {1}, {2})", space_of(address), type, text(address));
    const auto operand = [&](unsigned index) {
      return "(" + type + ")" + text(operation.getOperand(index));
    };
    if (isa<LoadInst>(operation)) return formatv("LOAD({0}, {1})", atom, scope);
    if (is_store) return formatv("STORE({0}, {1}, {2})", atom, operand(0), scope);
    if (!update)
      return formatv("SWAP({0}, {1}cmpxchg, {2}, {3}, {4}, {5})", name(&operation), prefix, atom,
                     operand(1), operand(2), scope);
    return formatv("UPDATE(atomic_{0}_explicit, {1}{2}, {3}, {4}, {5})",
                   action == "xchg" ? "exchange" : "fetch_" + action.str(), prefix, action, atom,
                   operand(1), scope);
  }

  std::string call(const CallInst &site) {
    std::vector<std::string> arguments;
    for (const Value *argument : site.args()) arguments.push_back(text(argument));
    if (site.getIntrinsicID() == Intrinsic::umin) return "PINNED(" + join(arguments, ", ") + ")";
    StringRef callee = callee_name(&site);
    unsigned length = 0;
    if (!callee.consume_front("_Z") || callee.consumeInteger(10, length)) return "";
    if (callee == "rsqrtf" && gpu::is_never_subnormal(site.getArgOperand(0)))
      return "normal_rsqrt(" + arguments.front() + ")";
    const std::string whole = callee.take_front(length).str() + "(" + join(arguments, ", ") + ")";
    return is_group_function(&site) ? "IN_GROUP(" + whole + ")" : whole;
  }

  /// Empty when there is no rule.
  std::string expression(const Instruction &instruction) {
    const auto operand = [&](unsigned index) { return text(instruction.getOperand(index)); };
    if (instruction.isAtomic()) return atomic(instruction);
    if (is_hidden_zero(instruction)) return "HIDDEN_ZERO(" + operand(0) + ")";
    if (match(&instruction, m_Neg(m_Value())) && !instruction.hasNoSignedWrap())
      return "ZERO - " + operand(1); // see negations.cpp
    if (instruction.isBinaryOp()) return arithmetic(instruction);
    if (const auto *test = dyn_cast<CmpInst>(&instruction)) return comparison(*test);
    if (const auto *cast = dyn_cast<CastInst>(&instruction)) return conversion(*cast);
    switch (instruction.getOpcode()) {
    case Instruction::PHI: return name(&instruction) + "_next";
    case Instruction::Ret:
    case Instruction::Unreachable: return "return";
    case Instruction::FNeg: // see negations.cpp
      return formatv("MINUS({0}, {1}, {2})", type_of(&instruction),
                     integer_type(instruction.getType()->getScalarSizeInBits()), operand(0));
    case Instruction::Select: return operand(0) + " ? " + operand(1) + " : " + operand(2);
    case Instruction::GetElementPtr:
      return operand(0) + " + " + signed_text(instruction.getOperand(1));
    case Instruction::Load: return "*" + place_of(instruction);
    case Instruction::Store: return "*" + place_of(instruction) + " = " + operand(0);
    case Instruction::ExtractValue:
      return operand(0) + (cast<ExtractValueInst>(instruction).getIndices()[0] ? "_swapped" : "");
    case Instruction::ExtractElement:
      if (const auto *channel = dyn_cast<ConstantInt>(instruction.getOperand(1)))
        return operand(0) + ".s" + std::to_string(channel->getZExtValue());
      return "";
    case Instruction::Call: return call(cast<CallInst>(instruction));
    default: return "";
    }
  }

  Function &kernel_;
  DenseSet<const Use *> counters_;
  DenseSet<const Instruction *> short_indices_;
  SetVector<Use *> masked_; ///< for Intel's CPU runtime alone
  SetVector<Instruction *> paired_shifts_;
  std::string text_;
  raw_string_ostream out_{text_};
  DenseMap<const Value *, std::size_t> numbers_;
};

} // namespace

Expected<std::string> write_source(Function &kernel, unsigned sub_group_size) {
  return printer(kernel).run(sub_group_size);
}

} // namespace spoke::compiler::opencl
