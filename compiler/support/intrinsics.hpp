// The table of intrinsics. Passes name one by its enumerator, and never by its symbol.
#pragma once

#include "support/devices.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace spoke::compiler {

enum class intrinsic : std::uint8_t {
#define SPOKE_INTRINSIC_ROW(name, ...) name,
#include "support/intrinsics.def"
};

struct intrinsic_row {
  enum class subject : std::uint8_t {
    position,  ///< an id or a range, on the axis that its argument names
    sub_group, ///< depends on which work-items form a sub-group
    hint,      ///< a target that lacks it does without; its result, if any, is its argument
    other,
    // Each of these has a question. A target that lacks them answers false, which keeps the headers
    // from the rest.
    special_unit,
    group_function,
    image_unit
  };
  /// The largest group whose work-items all get one result from equal arguments.
  enum class uniformity : std::uint8_t { item, sub_group, work_group, launch };
  enum class effect : std::uint8_t {
    none,
    memory,    ///< may read and write any memory
    convergent ///< that too, and no pass may change which work-items make the call together
  };

  intrinsic id;
  llvm::StringRef symbol;
  target_set targets;
  subject about;
  uniformity shared_by;
  effect does;

  /// Without the prefix that all have.
  llvm::StringRef name() const;
  bool is_convergent() const { return does == effect::convergent; }
  bool is_optional() const { return about > subject::other; }
};

const intrinsic_row &row_of(intrinsic id);

/// Null for any other function.
const intrinsic_row *intrinsic_of(const llvm::Function &function);
/// Null unless `value` is a call of one.
const intrinsic_row *intrinsic_called(const llvm::Value *value);

bool is_call_of(const llvm::Value *value, intrinsic id);

/// Declares it, with the attributes of its row, if need be.
llvm::CallInst *call_intrinsic(llvm::IRBuilderBase &builder, intrinsic id, llvm::Type *result,
                               llvm::ArrayRef<llvm::Value *> arguments = {});

/// A row of spoke/math.def for one type, or for a vector of that.
struct math_function {
  llvm::StringRef name; ///< such as "exp" or "native_exp"
  bool is_float = false;

  std::string symbol() const;
  /// Whether fast math may call "native_" and its name, which every device has.
  bool has_native_form() const;
};

std::optional<math_function> math_function_of(const llvm::Function &function);
std::optional<math_function> math_function_called(const llvm::Value *value);

} // namespace spoke::compiler
