// ptxas 13.0 may fold a negation into the instruction that shifts right and adds, which then rounds
// the wrong way. It folds no complement.
//
//   neg.s32 %r2, %r1;           ->    not.b32 %r2, %r1;  add.s32 %r2, %r2, 1;
//   shr.s32 %r3, %r2, 3;              shr.s32 %r3, %r2, 3;
//
// It also takes the negation or the magnitude of -32768 for 32768, which 16 bits cannot hold.
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

SmallVector<StringRef> words_of(StringRef line) {
  SmallVector<StringRef> words;
  SplitString(line, words, " \t,;");
  return words;
}

} // namespace

std::string guard_negations(StringRef ptx) {
  const auto lines = split(ptx.rtrim('\n'), '\n');
  StringSet<> shifted;
  for (const StringRef line : lines)
    if (const auto words = words_of(line); words.size() == 4 && words[0].starts_with("shr."))
      shifted.insert(words[2]);
  std::string text;
  raw_string_ostream stream(text);
  for (const StringRef line : lines) {
    const auto words = words_of(line);
    const StringRef operation = words.size() == 3 ? words[0] : "";
    if (operation == "neg.s16" || (operation == "neg.s32" && shifted.contains(words[1])))
      stream << formatv("\tnot.b{0} \t{1}, {2};\n\tadd.s{0} \t{1}, {1}, 1;\n",
                        operation.take_back(2), words[1], words[2]);
    else if (operation == "abs.s16")
      stream << "\t{ .reg .b32 wide; cvt.s32.s16 wide, " << words[2]
             << "; abs.s32 wide, wide; cvt.u16.u32 " << words[1] << ", wide; }\n";
    else
      stream << line << '\n';
  }
  return text;
}

} // namespace spoke::compiler::cuda
