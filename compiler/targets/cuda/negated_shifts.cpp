// ptxas 13.0 may fold a negation into the instruction that shifts right and adds, which then rounds
// the wrong way. It folds no complement.
//
//   neg.s32 %r2, %r1;           ->    not.b32 %r2, %r1;  add.s32 %r2, %r2, 1;
//   shr.s32 %r3, %r2, 3;              shr.s32 %r3, %r2, 3;
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

SmallVector<StringRef> words_of(StringRef line) {
  SmallVector<StringRef> words;
  SplitString(line, words, " \t,;");
  return words;
}

} // namespace

std::string guard_negated_shifts(StringRef ptx) {
  const auto lines = split(ptx.rtrim('\n'), '\n');
  StringSet<> shifted;
  for (const StringRef line : lines)
    if (const auto words = words_of(line); words.size() == 4 && words[0].starts_with("shr."))
      shifted.insert(words[2]);
  std::string text;
  raw_string_ostream stream(text);
  for (const StringRef line : lines)
    if (const auto words = words_of(line);
        words.size() == 3 && words[0] == "neg.s32" && shifted.contains(words[1]))
      stream << "\tnot.b32 \t" << words[1] << ", " << words[2] << ";\n\tadd.s32 \t" << words[1]
             << ", " << words[1] << ", 1;\n";
    else
      stream << line << '\n';
  return text;
}

} // namespace spoke::compiler::cuda
