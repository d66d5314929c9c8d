// spoke++: runs clang with Spoke's headers, front-end plugin and runtime.
#include "driver/command_line.hpp"
#include "support/link_records.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdio>
#include <list>
#include <unistd.h>

using namespace llvm;
using namespace spoke::compiler;

namespace {

constexpr StringRef usage =
    R"(spoke++ compiles and links SYCL 2020 programs. It takes clang's options, and:

  -fsycl                    Accepted, and not needed.
  -fsycl-targets=LIST       Any of cuda, opencl and host. The default is all of them.
  --cuda-arch=LIST          NVIDIA architectures, such as 80,90a; or all, native or none.
  --print-cuda-archs        Prints the architectures that would be built, and ends.
  --cuda-path=FOLDER        The CUDA toolkit whose libdevice and ptxas to use, or none.
  --save-device-code=FOLDER Writes the device code that is embedded.
  --launch COMMAND...       Stands in front of another compiler, as add_sycl_to_target has it.

clang's options follow.

)";

/// A file that lasts as long as `removers`.
Expected<std::string> temporary_file(StringRef ending, std::list<FileRemover> &removers) {
  SmallString<128> path;
  if (const std::error_code error = sys::fs::createTemporaryFile("spoke", ending, path))
    return failure("cannot create a temporary file: " + error.message());
  removers.emplace_back(path);
  return path.str().str();
}

/// Gives the exit status.
Expected<int> run(command work) {
  const ErrorOr<std::string> program = sys::findProgramByName(work.front());
  if (!program) return failure("cannot find the program '" + work.front() + "'");

  // The kernel limits the length of a command, so a long one goes in a file.
  std::list<FileRemover> removers;
  if (!sys::commandLineFitsWithinSystemLimits(*program, to_vector_of<StringRef>(work))) {
    Expected<std::string> file = temporary_file("rsp", removers);
    if (!file) return file.takeError();
    const auto first = std::find_if(work.begin() + 1, work.end(),
                                    [](StringRef word) { return word.starts_with("-"); });
    if (Error error = writeToOutput(*file, [&](raw_ostream &stream) {
          for (const std::string &argument : make_range(first, work.end())) {
            sys::printArg(stream, argument, true);
            stream << '\n';
          }
          return Error::success();
        }))
      return error;
    work.erase(first, work.end());
    work.push_back("@" + *file);
  }

  std::string problem;
  const int status = sys::ExecuteAndWait(*program, to_vector_of<StringRef>(work), std::nullopt, {},
                                         0, 0, &problem);
  if (status < 0) return failure("'" + *program + "' did not finish: " + problem);
  return status;
}

/// Compiles the kernels that call SYCL_EXTERNAL functions of other files, and links again with
/// them.
Expected<int> finish_link(job link, StringRef prefix) {
  Expected<std::vector<link_record>> records = read_link_records(link.linked_file);
  if (!records) return records.takeError();
  std::list<FileRemover> removers;
  StringSet<> done{""};
  command objects;
  for (link_record &record : *records) {
    if (!done.insert(record.object_symbol).second) continue;
    Expected<std::string> object = temporary_file("o", removers);
    if (!object) return object.takeError();
    record.options.insert(record.options.end(),
                          {"-fplugin-arg-spoke-linked-file=" + link.linked_file,
                           "-fplugin-arg-spoke-linked-object=" + record.object_symbol, "-fPIC",
                           "-c", "-xc++", "/dev/null", "-o", *object});
    Expected<job> compile = plan_job(record.options, prefix);
    if (!compile) return compile.takeError();
    if (Expected<int> status = run(compile->work); !status || *status != 0) return status;
    objects.push_back(*object);
  }
  if (objects.empty()) return 0;

  // The first link has given any warnings.
  link.work.insert(link.work.end(), {"-w", "-xnone"});
  append_range(link.work, objects);
  link.work.emplace_back("-lmvec");
  link.work.emplace_back("-lm");
  return run(link.work);
}

Expected<int> perform(const job &planned, StringRef prefix) {
  if (planned.linked_file.empty()) {
    // Signals then reach the compiler itself. This returns only if it cannot be done.
    auto words = map_to_vector(
        planned.work, [](const std::string &word) { return const_cast<char *>(word.c_str()); });
    words.push_back(nullptr);
    execvp(words.front(), words.data());
  }
  if (Expected<int> status = run(planned.work); !status || *status != 0) return status;
  Expected<int> status = finish_link(planned, prefix);
  // A build tool must not take the first link's output for finished.
  if (!status || *status != 0) std::remove(planned.linked_file.c_str());
  return status;
}

} // namespace

int main(int count, char **values) {
  const ExitOnError check("spoke++: error: ");
  BumpPtrAllocator storage;
  SmallVector<const char *> expanded(values + 1, values + count);
  check(cl::ExpansionContext(storage, cl::TokenizeGNUCommandLine).expandResponseFiles(expanded));
  const command arguments(expanded.begin(), expanded.end());

  const std::string self = sys::fs::getMainExecutable(values[0], nullptr);
  const StringRef prefix = sys::path::parent_path(sys::path::parent_path(self));
  const job planned = check(plan_job(arguments, prefix));
  if (is_contained(arguments, "--version")) outs() << "Spoke " SPOKE_VERSION ", on ";
  if (is_contained(arguments, "--help")) outs() << usage;
  outs() << planned.answer;
  outs().flush();
  return planned.work.empty() ? 0 : check(perform(planned, prefix));
}
