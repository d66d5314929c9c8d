// PTX lets a store take the low bits of a wider register. Where a floating-point instruction wrote
// that register, ptxas 13.0 converts the value to an integer instead. A move hides the type.
//
//   st.b8 [%rd1], %r2;    ->    mov.b32 %r2, %r2;  st.b8 [%rd1], %r2;
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// By LLVM's names for registers; 0 for any other operand.
unsigned bits_of(StringRef operand) {
  return StringSwitch<unsigned>(operand.rtrim("0123456789"))
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

} // namespace

std::string guard_narrow_stores(StringRef ptx) {
  std::string text;
  raw_string_ostream stream(text);
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    const auto [operation, operands] = getToken(line);
    unsigned stored = 0;
    if (operation.starts_with("st.") &&
        to_integer(operation.rsplit('.').second.drop_front(), stored)) {
      SmallVector<StringRef> values;
      SplitString(operands.split(']').second, values, " \t,;{}");
      for (const StringRef value : values)
        if (bits_of(value) > stored)
          stream << "\tmov.b" << bits_of(value) << " \t" << value << ", " << value << ";\n";
    }
    stream << line << '\n';
  }
  return text;
}

} // namespace spoke::compiler::cuda
