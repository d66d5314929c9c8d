#include "driver/children.hpp"

#include "support/support.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

std::atomic<int> interruption;    ///< the signal that has come, or 0
std::atomic<pid_t> running_child; ///< or 0

void pass_on(int signal) {
  interruption = signal;
  if (const pid_t child = running_child) kill(child, signal);
}

void catch_interruptions() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue; // as under nohup
    action.sa_handler = pass_on;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

/// A compiler that is ended by a signal leaves its linker running, which then becomes our child.
void end_orphans() {
  do {
    std::ifstream list("/proc/self/task/" + std::to_string(getpid()) + "/children");
    for (pid_t orphan = 0; list >> orphan;) kill(orphan, SIGKILL);
  } while (wait(nullptr) > 0);
}

/// The kernel limits the length of a command, so the options of a long one go in a file.
Error move_options_to_file(command &work, const std::string &path) {
  const auto first = std::find_if(work.begin() + 1, work.end(),
                                  [](StringRef word) { return word.starts_with("-"); });
  std::string text;
  raw_string_ostream stream(text);
  for (const std::string &argument : make_range(first, work.end())) {
    sys::printArg(stream, argument, true);
    stream << '\n';
  }
  if (!(std::ofstream(path) << text << std::flush)) return failure("cannot write '" + path + "'");
  work.erase(first, work.end());
  work.push_back("@" + path);
  return Error::success();
}

Expected<int> work_in_folder(function_ref<Expected<int>(const scratch_folder &)> work) {
  SmallString<128> shared;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, shared);
  const scratch_folder temporary(shared + "/spoke");
  if (temporary.error())
    return failure("cannot create a folder in '" + shared + "': " + temporary.error().message());
  setenv("TMPDIR", temporary.path().c_str(), /*replace=*/true);
  return work(temporary);
}

} // namespace

scratch_folder::scratch_folder(const Twine &start) : path_((start + "-XXXXXX").str()) {
  if (!mkdtemp(path_.data())) error_ = errnoAsErrorCode();
}

scratch_folder::~scratch_folder() {
  if (!error_) error_ = sys::fs::remove_directories(path_);
}

Expected<int> supervise(function_ref<Expected<int>(const scratch_folder &)> work) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  catch_interruptions();
  Expected<int> status = work_in_folder(work);
  if (const int signal = interruption) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  return status;
}

Expected<int> run_child(command work, const scratch_folder &temporary) {
  const ErrorOr<std::string> program = sys::findProgramByName(work.front());
  if (!program) return failure("cannot find the program '" + work.front() + "'");
  if (!sys::commandLineFitsWithinSystemLimits(*program, to_vector_of<StringRef>(work)))
    if (Error error = move_options_to_file(work, temporary.path() + "/options.rsp")) return error;

  std::string problem;
  const sys::ProcessInfo child =
      sys::ExecuteNoWait(*program, to_vector_of<StringRef>(work), std::nullopt, {}, 0, &problem);
  if (!child.Pid) return failure("cannot run '" + *program + "': " + problem);
  running_child = child.Pid;
  if (const int signal = interruption) kill(child.Pid, signal);
  const int status = sys::Wait(child, std::nullopt, &problem).ReturnCode;
  running_child = 0;

  if (interruption || status < 0) {
    end_orphans();
    return failure("'" + *program + "' did not finish: " + problem);
  }
  return status;
}

} // namespace spoke::compiler
