// What a user is told of code that Spoke 0.1 compiled, which would misread this runtime's objects.
//
// No symbol of that release is one of this runtime's (see SPOKE_API), so such code cannot link to
// it. The files in this folder only give the reason.
#pragma once

#define SPOKE_RECOMPILE_ADVICE                                                                     \
  "an object file or library was built with Spoke 0.1: recompile it with this version of Spoke"
