// The compiler's side of the workers.
#include "pipeline/jobs.hpp"

#include "support/ir.hpp"
#include "support/strings.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TimeProfiler.h>

#include <csignal>
#include <cstring>
#include <future>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// One that workers inherit.
class memory_file {
public:
  memory_file() : descriptor_(memfd_create("spoke", 0)) {}
  memory_file(const memory_file &) = delete;
  ~memory_file() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  /// Up to `most` bytes from its start.
  Expected<std::string> read(std::uint64_t most = UINT64_MAX) const {
    sys::fs::file_status status;
    SPOKE_TRY(errorCodeToError(sys::fs::status(descriptor_, status)));
    auto contents = MemoryBuffer::getOpenFileSlice(descriptor_, "a worker's file",
                                                   std::min(status.getSize(), most), 0, true);
    if (!contents) return errorCodeToError(contents.getError());
    return (*contents)->getBuffer().str();
  }

private:
  int descriptor_;
};

class job_runner {
public:
  job_runner(ArrayRef<job> jobs, const lowering_options &options)
      : jobs_(jobs), options_(options), warnings_(jobs.size()) {}

  Error run(const job_limit &limit) {
    SPOKE_TRY(write_jobs());
    std::vector<std::future<std::string>> failures;
    const auto add_worker = [&] {
      JobSlot slot = limit.server ? limit.server->tryAcquire() : JobSlot();
      if (limit.server && !slot.isValid() && !failures.empty()) return false;
      failures.push_back(std::async(std::launch::async, [&, slot = std::move(slot)]() mutable {
        std::string failure = toString(keep_a_worker_busy());
        if (slot.isValid()) limit.server->release(std::move(slot));
        return failure;
      }));
      return true;
    };
    // A worker takes time to start, which a short file would not win back. Slots also come free
    // late, when the rest of the build is done.
    constexpr std::chrono::milliseconds patience(50);
    add_worker();
    while (failures.size() < limit.most &&
           failures.front().wait_for(patience) == std::future_status::timeout)
      for (std::size_t more = std::min(jobs_left(), limit.most - failures.size());
           more > 0 && add_worker();)
        --more;

    for (std::future<std::string> &each : failures)
      if (const std::string text = each.get(); !text.empty()) return failure(text);
    for (const std::vector<std::string> &own : warnings_) for_each(own, options_.warn);
    return Error::success();
  }

private:
  Error write_jobs() {
    if (list_.descriptor() < 0) return errorCodeToError(errnoAsErrorCode());
    raw_fd_ostream stream(list_.descriptor(), /*shouldClose=*/false);
    stream.write_zeros(sizeof(std::uint32_t));
    for (const job &each : jobs_)
      write_strings(stream, {each.for_target->name, image::encode({"", {each.result->facts}, {}}),
                             each.bitcode});
    stream.flush();
    const scope_exit handled([&] { stream.clear_error(); });
    return errorCodeToError(stream.error());
  }

  std::size_t jobs_left() const {
    const std::string count = expectedToOptional(list_.read(sizeof(std::uint32_t))).value_or("");
    if (count.empty()) return 0;
    return jobs_.size() -
           std::min<std::size_t>(support::endian::read32le(count.data()), jobs_.size());
  }

  /// Starts another after each crash.
  Error keep_a_worker_busy() {
    const std::string program = options_.resource_folder + "/worker";
    while (jobs_left() > 0) {
      const memory_file report, log;
      std::vector<std::string> command{program};
      for (const memory_file *file : {&std::as_const(list_), &report, &log})
        command.push_back(std::to_string(file->descriptor()));
      append_range(command, options_.as_settings());
      std::string problem;
      const int status = sys::ExecuteAndWait(program, to_vector_of<StringRef>(command),
                                             std::nullopt, {}, 0, 0, &problem);
      std::string reported, logged;
      SPOKE_TRY(report.read().moveInto(reported));
      kernel_code *unfinished = read_report(reported);
      if (status == 0) continue;

      constexpr std::uint64_t longest_reason = 400;
      SPOKE_TRY(log.read(longest_reason).moveInto(logged));
      const std::string reason = logged.empty() ? problem : StringRef(logged).trim().str();
      if (!unfinished) return failure(Twine("cannot run '") + program + "': " + reason);
      // Whoever ended it, such as a system that is out of memory, found no fault in the kernel.
      if (is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, signal_named(problem)))
        return failure("the compilation of " + unfinished->facts.display_name +
                       " was stopped: " + problem);
      unfinished->error = "the code generator failed: " + reason;
    }
    return Error::success();
  }

  /// ExecuteAndWait tells the signal only by its text.
  static int signal_named(StringRef text) {
    for (int signal = 1; signal < SIGRTMIN; ++signal)
      if (text == strsignal(signal)) return signal;
    return 0;
  }

  /// Gives the result of a job that started and did not end, if there is one.
  kernel_code *read_report(StringRef report) {
    DataExtractor data(report, /*IsLittleEndian=*/true, 8);
    std::size_t number = 0;
    kernel_code *current = nullptr;
    DataExtractor::Cursor at(0);
    while (!data.eof(at)) {
      const StringRef word = read_string(data, at), text = read_string(data, at);
      if (!at) break; // the worker ended in the middle of it
      if (word == report_word::start) {
        number = std::stoul(text.str());
        current = jobs_[number].result;
        continue;
      }
      assert(current && "a report is of the job that has started");
      if (word == report_word::image) {
        std::string_view bytes = text;
        current->images.push_back(std::move(image::decode(bytes).images.front()));
        current->images.back().entries.front().kernel = current->kernel;
      } else if (word == report_word::warning) {
        warnings_[number].emplace_back(text);
      } else if (word == report_word::remark) {
        current->remarks.push_back(remark::decode(text));
      } else {
        std::exchange(current, nullptr)->error = text;
      }
    }
    consumeError(at.takeError());
    return current;
  }

  ArrayRef<job> jobs_;
  const lowering_options &options_;
  memory_file list_;
  std::vector<std::vector<std::string>> warnings_; ///< by job, so that their order is fixed
};

} // namespace

Error run_jobs(ArrayRef<job> jobs, const lowering_options &options) {
  const TimeTraceScope timed("Spoke jobs");
  Expected<job_limit> limit = find_job_limit();
  if (!limit) return limit.takeError();
  return job_runner(jobs, options).run(*limit);
}

} // namespace spoke::compiler
