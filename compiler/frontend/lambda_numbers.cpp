#include "frontend/lambda_numbers.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace spoke::compiler {
namespace {

constexpr StringRef mark_start = "/*spoke:";

/// Of where the token is written, and of each step by which macros brought it here.
std::uint64_t hash_of(const SourceManager &sources, SourceLocation place,
                      llvm::DenseMap<SourceLocation, std::uint64_t> &known) {
  if (const auto found = known.find(place); found != known.end()) return found->second;
  std::array<std::uint64_t, 2> parts{};
  if (place.isMacroID()) {
    parts = {hash_of(sources, sources.getImmediateSpellingLoc(place), known),
             hash_of(sources, sources.getImmediateExpansionRange(place).getBegin(), known)};
  } else if (!sources.isWrittenInScratchSpace(place) &&
             !sources.isWrittenInCommandLineFile(place)) {
    // What ## makes, or an option defines, lies wherever there was room.
    if (const PresumedLoc position = sources.getPresumedLoc(place); position.isValid())
      parts = {position.getLine(), position.getColumn()};
  }
  return known[place] = llvm::xxh3_64bits(
             ArrayRef(reinterpret_cast<const std::uint8_t *>(parts.data()), sizeof parts));
}

} // namespace

unsigned number_of_lambda(const SourceManager &sources, SourceLocation bracket) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(bracket);
  StringRef rest = sources.getBufferData(file).substr(offset + 1);
  if (unsigned stated = 0; rest.consume_front(mark_start) && !rest.consumeInteger(10, stated))
    return std::max(stated, 1U);

  llvm::DenseMap<SourceLocation, std::uint64_t> known;
  constexpr unsigned limit = 1U << 30;
  return static_cast<unsigned>(hash_of(sources, bracket, known) % limit) + 1;
}

std::string lambda_mark(const SourceManager &sources, SourceLocation bracket) {
  return (mark_start + Twine(number_of_lambda(sources, bracket)) + "*/").str();
}

} // namespace spoke::compiler
