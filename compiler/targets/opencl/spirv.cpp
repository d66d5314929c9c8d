// Runs LLVM's SPIR-V backend. It ends its process on what it cannot translate, so it gets one of
// its own, and a kernel that it refuses loses this form alone.
#include "targets/opencl/passes.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetMachine.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

[[noreturn]] void write_and_exit(Module &module, TargetMachine &machine, int output) {
  // clang's handlers would delete its output files, and print a report of a crash.
  sys::unregisterHandlers();
  dup2(output, STDERR_FILENO);
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *reason, bool) {
    errs() << reason;
    _exit(1);
  });
  Expected<std::string> code = emit_code(module, machine, CodeGenFileType::ObjectFile);
  const bool has_code = static_cast<bool>(code);
  errs() << (has_code ? *code : toString(code.takeError()));
  _exit(!has_code);
}

} // namespace

Expected<std::string> write_spirv(Module &module) {
  const TimeTraceScope timed("Spoke SPIR-V");
  auto machine =
      create_target_machine("spirv64v1.2-unknown-unknown", "", "", CodeGenOptLevel::None);
  if (!machine) return machine.takeError();
  retarget(module, **machine);
  int ends[2] = {};
  if (pipe(ends) != 0) return errorCodeToError(errnoAsErrorCode());
  const pid_t child = fork();
  if (child == 0) write_and_exit(module, **machine, ends[1]);
  close(ends[1]);
  SmallString<0> output;
  Error unread = sys::fs::readNativeFileToEOF(ends[0], output);
  close(ends[0]);
  int status = 1;
  if (child > 0) waitpid(child, &status, 0);
  if (unread) return unread;
  if (status != 0 || !output.starts_with("\x03\x02\x23\x07"))
    return failure("LLVM's SPIR-V backend failed: " + output.str().take_front(300));
  return std::string(output);
}

} // namespace spoke::compiler::opencl
