#include "frontend/parse_plan.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace spoke::compiler {
namespace {

std::string reminder_of(StringRef macro) { return ("__spoke_tests" + macro).str(); }

device_macros macros_of(device_kind kind) {
  device_macros macros{{device_macro, 1}};
  for (const target &row : all_targets())
    if (row.id == kind.target) macros[row.macro] = 1;
  if (kind.target == cuda_target) macros[architecture_macro] = 10 * kind.sm;
  return macros;
}

bool is_tested(Preprocessor &preprocessor, StringRef macro, bool is_defined) {
  const IdentifierTable &seen = preprocessor.getIdentifierTable();
  if (!is_defined)
    return seen.find(macro) != seen.end() || preprocessor.isMacroDefined(reminder_of(macro));
  // Some headers undefine such a macro for a while.
  const MacroDirective *latest =
      preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(macro));
  return !latest || latest->getPrevious() || latest->getMacroInfo()->isUsed();
}

/// Clang marks a macro as used wherever it is tested, except in these two.
struct test_marker : PPCallbacks {
  void Elifdef(SourceLocation, const Token &, const MacroDefinition &macro) override {
    if (macro) macro.getMacroInfo()->setIsUsed(true);
  }
  void Elifndef(SourceLocation where, const Token &name, const MacroDefinition &macro) override {
    Elifdef(where, name, macro);
  }
};

bool suits(const planned_parse &done, const device_macros &macros) {
  const auto value_in = [](const device_macros &values, StringRef name) {
    return values.contains(name) ? std::optional(values.at(name)) : std::nullopt;
  };
  return llvm::all_of(done.tested, [&](StringRef name) {
    return value_in(done.macros, name) == value_in(macros, name);
  });
}

} // namespace

bool is_for_cuda(const device_macros &macros) { return macros.contains(architecture_macro); }

void watch_macro_tests(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<test_marker>());
}

macro_names tested_macros(Preprocessor &preprocessor, const device_macros &defined) {
  macro_names tested;
  for (const target &row : all_targets())
    for (const auto &[name, value] : macros_of({row.id}))
      if (is_tested(preprocessor, name, defined.contains(name))) tested.insert(name);
  return tested;
}

void remember_tested_macros(Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const SourceLocation end = sources.getLocForEndOfFile(sources.getMainFileID());
  for (const StringRef macro : tested_macros(preprocessor))
    preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(reminder_of(macro)),
                                         preprocessor.AllocateMacroInfo(end));
}

std::vector<planned_parse> plan_parses(const macro_names &tested_by_host,
                                       ArrayRef<device_kind> kinds, const text_reader &reader) {
  const planned_parse for_host{{}, tested_by_host};
  std::vector<planned_parse> parses;
  const auto find_earlier = [&](const device_macros &macros) -> std::optional<std::size_t> {
    const auto found = llvm::find_if(parses, [&](const auto &each) { return suits(each, macros); });
    return found == parses.end() ? std::nullopt : std::optional(found - parses.begin());
  };
  std::vector<device_set> sets = sort_devices(kinds, [&](device_kind kind) {
    const device_macros macros = macros_of(kind);
    if (const std::optional<std::size_t> earlier = find_earlier(macros)) return earlier;
    if (suits(for_host, macros))
      parses.push_back(for_host);
    else if (kind.target != cuda_target || parses.empty() || !reader.is_same ||
             !reader.is_same(parses.back().macros, macros))
      parses.push_back({macros, reader.read(macros)});
    return std::optional(parses.size() - 1);
  });

  for (const target &row : all_targets())
    if (llvm::none_of(kinds, [&](device_kind kind) { return kind.target == row.id; }))
      if (const std::optional<std::size_t> earlier = find_earlier(macros_of({row.id})))
        sets[*earlier].targets |= row.id;
  for (auto &&[parse, devices] : llvm::zip_equal(parses, sets)) parse.devices = devices;
  return parses;
}

} // namespace spoke::compiler
