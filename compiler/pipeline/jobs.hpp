// A job is one kernel for one target. Jobs run in worker processes, so that they can run side by
// side, and one that crashes loses only its own images.
#pragma once

#include "targets/targets.hpp"

#include <llvm/Support/Jobserver.h>

namespace spoke::compiler {

struct job {
  const target *for_target = nullptr;
  std::string bitcode;
  kernel_code *result = nullptr; ///< comes with the kernel's index and facts
};

/// Fails only when no worker can be run.
llvm::Error run_jobs(llvm::ArrayRef<job> jobs, const lowering_options &options);

/// How many workers may run at once, within the limit of the build tool that runs us.
struct job_limit {
  unsigned most = 1;
  llvm::JobserverClient *server = nullptr; ///< when set, each worker also needs one of its slots
};

llvm::Expected<job_limit> find_job_limit();

// The compiler and its workers share files in memory, which nothing can leave behind. They hold
// strings, as support/strings.hpp writes them.
//
//   worker JOBS REPORT LOG KEY=VALUE...      three descriptors, and the lowering options
//
// JOBS starts with a 32-bit count of the jobs that are taken. Then each job has its target's name,
// a container with its kernel's facts, and its bitcode. REPORT has pairs of a report_word and its
// text, and LOG is the worker's standard error.
namespace report_word {
inline constexpr llvm::StringRef start = "start", ///< a job's number
    image = "image",                              ///< a container with one
    warning = "warning",
                                 remark = "remark", ///< as remark::encode gives it
    end = "end";                                    ///< the job's error, or nothing
} // namespace report_word

} // namespace spoke::compiler
