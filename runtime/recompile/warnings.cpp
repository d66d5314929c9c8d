// Has the linker name the object files that Spoke 0.1 compiled, and stops a process that loads both
// runtimes for one program.
#include <runtime/recompile/advice.hpp>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

// The GNU linkers print such a section's text with each object file that uses the symbol.
asm(""
#define SPOKE_RETIRED(name)                                                                        \
  ".pushsection .gnu.warning." name "\n.string \"" SPOKE_RECOMPILE_ADVICE "\"\n.popsection\n"
#include <runtime/recompile/symbols.def>
);

namespace {

/// Old and new code in one scope share the headers' inline functions, and so each other's objects.
/// Libraries that are each opened with RTLD_LOCAL do not see one another, and may differ.
[[gnu::constructor]] void refuse_two_runtimes() {
  if (!dlsym(RTLD_DEFAULT, "spoke_register_object")) return;
  std::fputs("Spoke: this process also loads libspoke.so.0, since " SPOKE_RECOMPILE_ADVICE "\n",
             stderr);
  std::_Exit(EXIT_FAILURE);
}

} // namespace
