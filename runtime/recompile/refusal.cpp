// The one member of libspoke_recompile.a. An old object's reference pulls it in, and any linker
// then stops at a missing symbol whose name is the advice. Being hidden, that is an error in a
// shared library too.
#include <runtime/recompile/advice.hpp>

#define SPOKE_ADVICE_SYMBOL "\"" SPOKE_RECOMPILE_ADVICE "\""

asm(".pushsection .data\n"
#define SPOKE_RETIRED(name) ".weak " name "\n" name ":\n"
#include <runtime/recompile/symbols.def>
    // A section of its own, or the linker would blame one of the functions above.
    ".quad .Lspoke_advice\n"
    ".section .data.spoke_recompile, \"aw\"\n"
    ".Lspoke_advice:\n"
    ".hidden " SPOKE_ADVICE_SYMBOL "\n"
    ".quad " SPOKE_ADVICE_SYMBOL "\n"
    ".popsection\n");
