// spoke++: runs clang with Spoke's headers, front-end plugin and runtime.
#include "driver/command_line.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstring>
#include <unistd.h>

using namespace llvm;

namespace {

constexpr StringRef usage =
    R"(spoke++ compiles and links SYCL 2020 programs. It takes clang's options, and:

  -fsycl                    Accepted, and not needed.
  -fsycl-targets=LIST       Any of cuda, opencl and host. The default is all of them.
  --cuda-arch=LIST          NVIDIA architectures, such as 80,90a; or all, native or none.
  --cuda-path=FOLDER        The CUDA toolkit whose libdevice kernels are to use.
  --save-device-code=FOLDER Writes the device code that is embedded.

clang's options follow.

)";

/// The kernel limits the length of a command, so a long one goes to clang in a file.
Error run_with_response_file(ArrayRef<std::string> arguments, int &status) {
  Expected<sys::fs::TempFile> file = [] {
    SmallString<128> pattern;
    sys::path::system_temp_directory(true, pattern);
    return sys::fs::TempFile::create(pattern + "/spoke-%%%%%%%%.rsp");
  }();
  if (!file) return file.takeError();
  {
    raw_fd_ostream stream(file->FD, false);
    for (const std::string &argument : arguments) {
      sys::printArg(stream, argument, true);
      stream << '\n';
    }
  }
  status = sys::ExecuteAndWait(SPOKE_CLANG, {SPOKE_CLANG, "@" + file->TmpName});
  return file->discard();
}

} // namespace

int main(int count, char **values) {
  const ExitOnError check("spoke++: error: ");
  BumpPtrAllocator storage;
  SmallVector<const char *> arguments(values + 1, values + count);
  check(cl::ExpansionContext(storage, cl::TokenizeGNUCommandLine).expandResponseFiles(arguments));
  if (is_contained(arguments, StringRef("--version"))) outs() << "Spoke " SPOKE_VERSION ", on ";
  if (is_contained(arguments, StringRef("--help"))) outs() << usage;
  outs().flush();

  const std::string self = sys::fs::getMainExecutable(values[0], nullptr);
  const std::vector<std::string> command = check(spoke::compiler::clang_arguments(
      arguments, sys::path::parent_path(sys::path::parent_path(self))));

  std::vector<const char *> words{SPOKE_CLANG};
  for (const std::string &word : command) words.push_back(word.c_str());
  words.push_back(nullptr);
  execv(SPOKE_CLANG, const_cast<char *const *>(words.data()));
  if (errno != E2BIG) {
    errs() << "spoke++: error: cannot run " SPOKE_CLANG ": " << std::strerror(errno) << '\n';
    return 1;
  }
  int status = 1;
  check(run_with_response_file(command, status));
  return status;
}
