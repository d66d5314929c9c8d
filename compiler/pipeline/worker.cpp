// The worker: takes jobs until none is left. pipeline/jobs.hpp says how it is run.
#include "pipeline/jobs.hpp"
#include "support/ir.hpp"
#include "support/strings.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <atomic>
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

using namespace llvm;
using namespace spoke;
using namespace spoke::compiler;

namespace {

struct listed_job {
  StringRef target, facts, bitcode;
};

std::vector<listed_job> read_jobs(StringRef bytes) {
  DataExtractor data(bytes, /*IsLittleEndian=*/true, 8);
  DataExtractor::Cursor at(sizeof(std::uint32_t));
  std::vector<listed_job> jobs;
  while (at && !data.eof(at))
    jobs.push_back({read_string(data, at), read_string(data, at), read_string(data, at)});
  cantFail(at.takeError());
  return jobs;
}

Error run(const listed_job &listed, const lowering_options &options, image_sink add,
          function_ref<void(const remark &)> tell) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  if (options.remarks) listen_to_remarks(context, tell);
  auto module = parseBitcodeFile(MemoryBufferRef(listed.bitcode, "a kernel"), context);
  if (!module) return module.takeError();
  const target &row = *find_target(listed.target);
  SPOKE_TRY(drop_foreign_intrinsics(**module, row));
  std::string_view facts = listed.facts;
  unit kernel{**module, options, image::decode(facts).kernels, row.library};
  return row.lower(kernel, add);
}

} // namespace

int main(int count, char **values) {
  const ExitOnError check("worker: ");
  if (count < 4) check(failure("this program is a part of spoke++, which runs it"));
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sys::Process::PreventCoreFiles();
  const int list = std::stoi(values[1]);
  raw_fd_ostream stream(std::stoi(values[2]), /*shouldClose=*/false);
  dup2(std::stoi(values[3]), STDERR_FILENO);
  const auto report = [&](StringRef word, StringRef text) {
    write_strings(stream, {word, text});
    stream.flush();
  };

  lowering_options options;
  for (const StringRef setting : ArrayRef(values + 4, values + count))
    if (!options.set(setting)) check(failure("unknown setting '" + setting + "'"));
  options.warn = [&](const std::string &text) { report(report_word::warning, text); };

  sys::fs::file_status status;
  std::error_code error = sys::fs::status(list, status);
  check(errorCodeToError(error));
  const sys::fs::mapped_file_region shared(list, sys::fs::mapped_file_region::readwrite,
                                           status.getSize(), 0, error);
  check(errorCodeToError(error));
  const std::vector<listed_job> jobs = read_jobs({shared.data(), shared.size()});
  const std::atomic_ref taken(*reinterpret_cast<std::uint32_t *>(shared.data()));
  const auto add = [&](const image::device_image &made) {
    report(report_word::image, image::encode({"", {made.entries.front().facts}, {made}}));
  };
  const auto tell = [&](const remark &said) { report(report_word::remark, said.encode()); };
  for (std::uint32_t number = taken++; number < jobs.size(); number = taken++) {
    report(report_word::start, std::to_string(number));
    report(report_word::end, toString(run(jobs[number], options, add, tell)));
  }
  // LLVM's static destructors take longer than a short job.
  std::_Exit(0);
}
