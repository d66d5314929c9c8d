// What passes share to keep kernels fit for a debugger.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class AllocaInst;
class DILocation;
class Module;
} // namespace llvm

namespace spoke::compiler {

/// Whether it is neither SYCL's nor the standard library's. Line tables have no scopes to tell by.
bool is_users_file(llvm::StringRef file);

/// The innermost of the inlined calls at `position` that is on a line of the user's, or null.
const llvm::DILocation *users_position(const llvm::DILocation *position);

/// gdb reads no type within a function that has no code, as the one around a kernel's lambda has
/// none here. This moves such types out.
void expose_local_types(llvm::Module &module);

/// Holds a variable in memory, where a debugger finds it, until release_variables.
void keep_in_memory(llvm::AllocaInst &variable);
void release_variables(llvm::Module &module);
inline constexpr llvm::StringRef keeping_call = "spoke.keep";

} // namespace spoke::compiler
