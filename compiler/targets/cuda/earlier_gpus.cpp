// Most kernels need only instructions that every GPU has. Their PTX for one architecture then
// serves the earlier ones too, which saves a run of the code generator for each.
//
//   .version 7.8 .target sm_90 ... griddepcontrol.wait;    ->    .version 6.3 .target sm_50 ...
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// In PTX 6.3 for sm_50, these combine as they do for sm_90, but for `cvta.param`.
constexpr StringRef common_words =
    "abs add and bar bfe bfi bra brev clz copysign cos cvt cvta div ex2 fma ld lg2 mad max min mov "
    "mul neg not or popc prmt rcp rem ret rsqrt selp setp shf shfl shl shr sin sqrt st sub vote "
    "xor "
    "b8 b16 b32 b64 s8 s16 s32 s64 u8 u16 u32 u64 f32 f64 pred v2 v4 global local param shared to "
    "rn rz rm rp rni rzi rmi rpi ftz sat approx full wide lo hi l r wrap uni warp sync idx bfly "
    "ballot eq ne lt le gt ge equ neu ltu leu gtu geu num nan";

bool is_common(StringRef operation) {
  static const StringSet<> known(from_range, split(common_words, ' '));
  // Every GPU converts halves, though not every one computes with them.
  if (operation == "cvt.f32.f16" || operation == "cvt.rn.f16.f32") return true;
  return !operation.starts_with("cvta.param") && !operation.starts_with("cvta.to.param") &&
         all_of(split(operation, '.'), [](StringRef word) { return known.contains(word); });
}

} // namespace

std::optional<std::string> for_earlier_gpu(StringRef ptx, const architecture &target,
                                           unsigned ptx_version) {
  std::string text;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    auto [word, rest] = getToken(line, " \t;{}");
    if (word.starts_with("@")) word = getToken(rest, " \t;").first;
    if (word == ".version") {
      text += formatv(".version {0}.{1}\n", ptx_version / 10, ptx_version % 10);
    } else if (word == ".target") {
      text += ".target " + target.name() + "\n";
    } else if (word != "griddepcontrol.wait") {
      const bool is_instruction = !word.empty() && isAlpha(word.front());
      // Later versions say more in line tables, and in the addresses that a table holds.
      if ((is_instruction && !is_common(word)) || word == ".loc" || line.contains("generic("))
        return std::nullopt;
      text += (line + "\n").str();
    }
  }
  return text;
}

} // namespace spoke::compiler::cuda
