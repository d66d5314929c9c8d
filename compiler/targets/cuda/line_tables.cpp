// Leaves only the positions that NVIDIA's tools show, which cost the code nothing.
//
//   store ..., !dbg (accessor.hpp:40, inlined at main.cpp:12)    ->    store ..., !dbg main.cpp:12
#include "support/debugging.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace spoke::compiler::cuda {

void keep_users_lines(Module &module) {
  std::vector<std::pair<Instruction *, const DILocation *>> places;
  for (Instruction *instruction : all(module)) {
    const DILocation *place = instruction->getDebugLoc();
    while (place && !is_users_file(place->getFilename())) place = place->getInlinedAt();
    places.emplace_back(instruction, place);
  }
  StripDebugInfo(module);

  DIBuilder builder(module);
  DIFile *const source = builder.createFile(module.getSourceFileName(), "");
  // Any other kind would put `debug` in the PTX's target, which turns its optimisation off.
  builder.createCompileUnit(dwarf::DW_LANG_C_plus_plus_14, source, "Spoke", true, "", 0, "",
                            DICompileUnit::DebugDirectivesOnly);
  for (const auto &[instruction, place] : places) {
    Function &function = *instruction->getFunction();
    if (!function.getSubprogram())
      function.setSubprogram(
          builder.createFunction(source, function.getName(), "", source, 0,
                                 builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                                 DINode::FlagZero, DISubprogram::SPFlagDefinition));
    DILocalScope *scope = function.getSubprogram();
    if (place)
      scope = builder.createLexicalBlockFile(
          scope, builder.createFile(place->getFilename(), place->getDirectory()));
    instruction->setDebugLoc(DILocation::get(module.getContext(), place ? place->getLine() : 0,
                                             place ? place->getColumn() : 0, scope));
  }
  builder.finalize();
}

} // namespace spoke::compiler::cuda
