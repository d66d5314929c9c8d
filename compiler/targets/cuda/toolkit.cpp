// What the CUDA toolkit adds where one is installed: a math library, and cubins.
#include "targets/cuda/passes.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool wants_none(const lowering_options &options) {
  return StringRef(options.cuda_path).equals_insensitive("none");
}

/// The first toolkit's `file`, or nothing.
std::string find_in_toolkits(const lowering_options &options, StringRef file) {
  std::vector<std::string> toolkits{options.cuda_path};
  if (options.cuda_path.empty())
    toolkits = {sys::Process::GetEnv("CUDA_PATH").value_or(""),
                sys::Process::GetEnv("CUDA_HOME").value_or(""), "/usr/local/cuda", "/usr/lib/cuda"};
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
  const TimeTraceScope timed("Spoke ptxas");
  const std::string ptxas = find_ptxas(options);
  if (ptxas.empty()) return "";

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
  const bool succeeded =
      sys::ExecuteAndWait(ptxas, command, std::nullopt, {std::nullopt, log, log}) == 0;
  const auto result = MemoryBuffer::getFile(succeeded ? output : log);
  if (!result) return errorCodeToError(result.getError());
  const StringRef text = (*result)->getBuffer();
  if (succeeded) return text.str();

  // A toolkit that is older or newer than the architecture is no fault.
  if (!text.contains("gpu-name") && !text.contains("Unsupported .version"))
    options.warn("there is no cubin for " + name +
                 ", so the driver will compile its PTX: " + text.trim().str());
  return "";
}

} // namespace spoke::compiler::cuda
