#include "support/ir.hpp"

#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef prefix = "__spoke_";

constexpr intrinsic_row rows[] = {
#define SPOKE_INTRINSIC_ROW(name, targets, about, shared_by, does)                                 \
  {intrinsic::name,                                                                                \
   "__spoke_" #name,                                                                               \
   static_cast<target_set>(targets),                                                               \
   intrinsic_row::subject::about,                                                                  \
   intrinsic_row::uniformity::shared_by,                                                           \
   intrinsic_row::effect::does},
#include "support/intrinsics.def"
};

const Function *callee_of(const Value *value) {
  const auto *call = dyn_cast<CallBase>(value);
  return call ? call->getCalledFunction() : nullptr;
}

} // namespace

StringRef intrinsic_row::name() const { return symbol.drop_front(prefix.size()); }

const intrinsic_row &row_of(intrinsic id) { return rows[to_underlying(id)]; }

const intrinsic_row *intrinsic_of(const Function &function) {
  static const StringMap<const intrinsic_row *> by_symbol = [] {
    StringMap<const intrinsic_row *> table;
    for (const intrinsic_row &row : rows) table[row.symbol] = &row;
    return table;
  }();
  return function.getName().starts_with(prefix) ? by_symbol.lookup(function.getName()) : nullptr;
}

const intrinsic_row *intrinsic_called(const Value *value) {
  const Function *callee = callee_of(value);
  return callee ? intrinsic_of(*callee) : nullptr;
}

bool is_call_of(const Value *value, intrinsic id) {
  return callee_name(value) == row_of(id).symbol;
}

CallInst *call_intrinsic(IRBuilderBase &builder, intrinsic id, Type *result,
                         ArrayRef<Value *> arguments) {
  const intrinsic_row &row = row_of(id);
  if (row.does == intrinsic_row::effect::none)
    return call_pure(builder, row.symbol, result, arguments);
  CallInst *call = call_named(builder, row.symbol, result, arguments);
  // A call stays convergent only if its callee is.
  if (row.is_convergent()) call->getCalledFunction()->setConvergent();
  return call;
}

std::string math_function::symbol() const {
  return (prefix + name + (is_float ? "_f32" : "_f64")).str();
}

bool math_function::has_native_form() const {
  return is_float &&
         is_contained(
             {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "rsqrt", "sin", "tan"}, name);
}

std::optional<math_function> math_function_of(const Function &function) {
  StringRef name = function.getName().split('.').first; // a vector's length follows the dot
  if (!name.consume_front(prefix)) return std::nullopt;
  const bool is_float = name.consume_back("_f32");
  if (!is_float && !name.consume_back("_f64")) return std::nullopt;
  return math_function{name, is_float};
}

std::optional<math_function> math_function_called(const Value *value) {
  const Function *callee = callee_of(value);
  return callee ? math_function_of(*callee) : std::nullopt;
}

} // namespace spoke::compiler
