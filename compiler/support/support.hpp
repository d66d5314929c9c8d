// The LLVM chores that every target has, so that LLVM's heaviest headers are compiled once.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/CodeGen.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace llvm {
class Function;
class LLVMContext;
class MachineModuleInfo;
class Module;
class TargetMachine;
} // namespace llvm

namespace spoke::compiler {

inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

/// Reads a bitcode file lazily: a function's body is read only when it is linked or materialised.
llvm::Expected<std::unique_ptr<llvm::Module>> load_bitcode(const llvm::Twine &path,
                                                           llvm::LLVMContext &context);

/// Links in what `module` needs of `library`, and makes that internal. The library takes on the
/// module's triple and data layout, and loses its module flags.
llvm::Error link_needed(llvm::Module &module, std::unique_ptr<llvm::Module> library);

/// Does both for the device library `name`, which is RESOURCE_FOLDER/NAME.bc.
llvm::Error link_device_library(llvm::Module &module, llvm::StringRef resource_folder,
                                llvm::StringRef name);

/// A machine for position-independent code. `features` is as in "+avx2,+fma" or "+ptx70".
/// Multiplies and adds are fused only where their instructions allow it.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
create_target_machine(llvm::StringRef triple, llvm::StringRef cpu, llvm::StringRef features,
                      llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Aggressive);

/// Gives the module the machine's triple and data layout.
void retarget(llvm::Module &module, const llvm::TargetMachine &machine);

/// What the `default<On>` pipelines do to loops and straight-line code.
struct pipeline_tuning {
  bool unroll_loops = true;
  bool vectorize_loops = false; ///< and interleave them; loop metadata can still force it
  bool vectorize_slp = false;
};

/// Runs passes named as for `opt -passes=`, such as "default<O3>" or "function(sroa,instcombine)".
/// `machine` gives the cost model and the target's own passes. With none, or with one that is not a
/// CPU, no C library is assumed, so passes make no calls of one.
llvm::Error run_passes(llvm::Module &module, llvm::StringRef pipeline,
                       llvm::TargetMachine *machine = nullptr, const pipeline_tuning &tuning = {});

/// Runs function passes that need no machine on one function.
void run_passes(llvm::Function &function, llvm::StringRef pipeline);

/// Instruments the functions that ask for it. Variables are registered by the module's own
/// constructor, so that its object file needs no section groups.
void run_address_sanitizer(llvm::Module &module);

/// Verifies the module and generates code, which changes it. An error that the backend reports
/// through the context is returned; one that it treats as fatal still ends the process.
llvm::Expected<std::string>
emit_code(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
          llvm::function_ref<void(llvm::MachineModuleInfo &)> prepare = {});

/// Fails with the verifier's text when the module is malformed.
llvm::Error verify(const llvm::Module &module);

/// The folder above that of the LLVM library which this process has loaded.
std::string llvm_prefix();

} // namespace spoke::compiler
