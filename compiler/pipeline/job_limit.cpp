// A build tool that runs several compilers has already filled the processors. We then take more
// only where its jobserver gives us a slot.
#include "pipeline/jobs.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// make names its pipe to every command, but leaves it open only for some. Its numbers may then be
/// those of our own files, and LLVM's client would use them, or warn.
bool has_jobserver() {
  const std::string flags = sys::Process::GetEnv("MAKEFLAGS").value_or("");
  StringRef place = StringRef(flags).rsplit("--jobserver-auth=").second.split(' ').first;
  sys::fs::file_status status;
  if (place.consume_front("fifo:"))
    return !sys::fs::status(place, status) && status.type() == sys::fs::file_type::fifo_file;
  return all_of(std::array{place.split(',').first, place.split(',').second}, [&](StringRef end) {
    int descriptor = -1;
    return to_integer(end, descriptor, 10) && !sys::fs::status(descriptor, status) &&
           status.type() == sys::fs::file_type::fifo_file;
  });
}

/// Ninja leaves no mark in the environment, so we look at the processes above us.
bool is_under_build_tool() {
  if (sys::Process::GetEnv("MAKELEVEL")) return true;
  for (std::string process = "self"; process != "0";) {
    // As in "12 (name) S 11 ...", where 11 is the parent.
    const auto status = MemoryBuffer::getFileAsStream("/proc/" + process + "/stat");
    if (!status) return false;
    const auto [name, rest] = (*status)->getBuffer().split('(').second.rsplit(')');
    if (name.starts_with("ninja") || name == "samu") return true;
    process = getToken(getToken(rest).second).first;
  }
  return false;
}

} // namespace

Expected<job_limit> find_job_limit() {
  const std::string setting = sys::Process::GetEnv("SPOKE_COMPILE_JOBS").value_or("");
  if (const StringRef text = StringRef(setting).trim(); !text.empty()) {
    job_limit limit;
    if (!to_integer(text, limit.most, 10) || limit.most == 0)
      return failure("SPOKE_COMPILE_JOBS is '" + setting + "'; it must be a number from 1 up");
    return limit;
  }
  const unsigned processors = hardware_concurrency().compute_thread_count();
  if (JobserverClient *server = has_jobserver() ? JobserverClient::getInstance() : nullptr)
    return job_limit{processors, server};
  return job_limit{is_under_build_tool() ? 1 : processors};
}

} // namespace spoke::compiler
