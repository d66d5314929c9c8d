#include "frontend/lambda_numbers.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace spoke::compiler {
namespace {

constexpr StringRef mark_start = "/*spoke:";

/// Adds where the token is written, and where each macro that brought it is used.
void add_positions(const SourceManager &sources, SourceLocation place, std::string &positions) {
  if (place.isMacroID()) {
    add_positions(sources, sources.getSpellingLoc(place), positions);
    add_positions(sources, sources.getImmediateExpansionRange(place).getBegin(), positions);
    return;
  }
  // What ## makes, or an option defines, lies wherever there was room.
  if (sources.isWrittenInScratchSpace(place) || sources.isWrittenInCommandLineFile(place)) return;
  if (const PresumedLoc position = sources.getPresumedLoc(place); position.isValid())
    positions += (Twine(position.getLine()) + ":" + Twine(position.getColumn()) + ",").str();
}

} // namespace

unsigned number_of_lambda(const SourceManager &sources, SourceLocation bracket) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(bracket);
  StringRef rest = sources.getBufferData(file).substr(offset + 1);
  if (unsigned stated = 0; rest.consume_front(mark_start) && !rest.consumeInteger(10, stated))
    return std::max(stated, 1U);

  std::string positions;
  add_positions(sources, bracket, positions);
  constexpr unsigned limit = 1U << 30;
  return static_cast<unsigned>(llvm::xxh3_64bits(positions) % limit) + 1;
}

std::string lambda_mark(const SourceManager &sources, SourceLocation bracket) {
  return (mark_start + Twine(number_of_lambda(sources, bracket)) + "*/").str();
}

} // namespace spoke::compiler
