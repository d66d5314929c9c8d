// What the CUDA toolkit adds where one is installed: a math library, and cubins.
#include "support/remarks.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool wants_none(const lowering_options &options) {
  return StringRef(options.cuda_path).equals_insensitive("none");
}

/// The first toolkit's `file`, or nothing. conda puts the toolkit's parts beside LLVM.
std::string find_in_toolkits(const lowering_options &options, StringRef file) {
  std::vector<std::string> toolkits{options.cuda_path};
  if (options.cuda_path.empty())
    toolkits = {sys::Process::GetEnv("CUDA_PATH").value_or(""),
                sys::Process::GetEnv("CUDA_HOME").value_or(""), "/usr/local/cuda", "/usr/lib/cuda",
                llvm_prefix()};
  for (const std::string &toolkit : toolkits)
    if (!toolkit.empty() && sys::fs::exists(toolkit + file)) return (toolkit + file).str();
  return "";
}

std::string find_ptxas(const lowering_options &options) {
  if (wants_none(options)) return "";
  if (std::string own = find_in_toolkits(options, "/bin/ptxas"); !own.empty()) return own;
  const ErrorOr<std::string> on_path = sys::findProgramByName("ptxas");
  return on_path ? *on_path : "";
}

/// Both are empty if there is no ptxas, and the cubin if it failed.
struct ptxas_run {
  std::string cubin, log;
};

Expected<ptxas_run> run_ptxas(StringRef ptx, const architecture &target,
                              const lowering_options &options, bool is_verbose = false) {
  const TimeTraceScope timed("Spoke ptxas");
  const std::string ptxas = find_ptxas(options);
  if (ptxas.empty()) return ptxas_run();

  SmallString<128> input, output, log;
  std::array<FileRemover, 3> removers;
  for (const auto &[path, remover] : zip(std::array{&input, &output, &log}, removers)) {
    SPOKE_TRY(errorCodeToError(sys::fs::createTemporaryFile("spoke", "", *path)));
    remover.setFile(*path);
  }
  SPOKE_TRY(writeToOutput(input, [&](raw_ostream &file) {
    file << ptx;
    return Error::success();
  }));

  const std::string name = target.name();
  SmallVector<StringRef> command{ptxas, "--gpu-name", name, input, "--output-file", output};
  if (options.debug_info) command.push_back("--generate-line-info");
  if (is_verbose) command.push_back("--verbose");
  const bool succeeded =
      sys::ExecuteAndWait(ptxas, command, std::nullopt, {std::nullopt, log, log}) == 0;
  const auto read = [](StringRef path, std::string &bytes) {
    const auto file = MemoryBuffer::getFile(path);
    if (file) bytes = (*file)->getBuffer();
    return errorCodeToError(file.getError());
  };
  ptxas_run run;
  SPOKE_TRY(read(log, run.log));
  if (succeeded) SPOKE_TRY(read(output, run.cubin));
  return run;
}

} // namespace

Expected<std::string> find_libdevice(const lowering_options &options) {
  constexpr StringRef file = "/nvvm/libdevice/libdevice.10.bc";
  if (wants_none(options)) return "";
  std::string found = find_in_toolkits(options, file);
  if (found.empty() && !options.cuda_path.empty())
    return failure("--cuda-path names no CUDA toolkit: there is no '" + options.cuda_path + file +
                   "'");
  return found;
}

Expected<std::string> assemble(StringRef ptx, const architecture &target,
                               const lowering_options &options) {
  ptxas_run run;
  SPOKE_TRY(run_ptxas(ptx, target, options).moveInto(run));
  // A toolkit that is older or newer than the architecture is no fault.
  const StringRef log = run.log;
  if (run.cubin.empty() && !log.empty() && !log.contains("gpu-name") &&
      !log.contains("Unsupported .version"))
    options.warn("there is no cubin for " + target.name() +
                 ", so the driver will compile its PTX: " + log.trim().str());
  return std::move(run.cubin);
}

Error remark_on_registers(unit &code, StringRef ptx, const architecture &target) {
  ptxas_run run;
  SPOKE_TRY(run_ptxas(ptx, target, code.options, /*is_verbose=*/true).moveInto(run));
  const Regex entry("Compiling entry function '([^']*)'"), registers("Used ([0-9]+) registers"),
      spills("([0-9]+) bytes spill stores");
  std::string subject;
  for (const StringRef line : split(run.log, '\n')) {
    SmallVector<StringRef, 2> found;
    if (entry.match(line, &found)) {
      const StringRef variant = found[1].substr(code.facts().symbol.size() + 1);
      subject = " on " + target.name() + (variant.empty() ? "" : ", as variant " + variant.str());
    } else if (registers.match(line, &found)) {
      remark_on(code.kernel(), remark_kind::done, found[1] + " registers" + subject);
    } else if (spills.match(line, &found) && found[1] != "0") {
      remark_on(code.kernel(), remark_kind::missed, found[1] + " bytes spilled" + subject);
    }
  }
  return Error::success();
}

} // namespace spoke::compiler::cuda
