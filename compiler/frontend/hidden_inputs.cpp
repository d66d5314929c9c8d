// ccache has three ways to a hit. It may hash the preprocessed text, which can tell it anything. In
// its direct and depend modes it runs no compiler, and only looks at the files that the text or the
// dependencies named last time; it gives those modes up if one of them is no regular file, and
// version 4.14 then caches nothing.
#include "frontend/hidden_inputs.hpp"

#include "targets/cuda/passes.hpp"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef no_regular_file = "/dev/null";

std::vector<std::string> compilers_files(clang::CompilerInstance &clang) {
  std::vector<std::string> files;
  std::error_code error;
  for (sys::fs::directory_iterator file(setting(clang, "resources"), error), end;
       !error && file != end; file.increment(error))
    if (sys::fs::is_regular_file(file->path())) files.push_back(file->path());
  sort(files);

  lowering_options options;
  options.cuda_path = setting(clang, "cuda-path");
  if (setting(clang, "targets").contains("cuda"))
    if (auto toolkit = expectedToOptional(cuda::find_libdevice(options));
        toolkit && !toolkit->empty())
      files.push_back(*toolkit);
  return files;
}

} // namespace

StringRef setting(clang::CompilerInstance &clang, StringRef key) {
  for (const StringRef argument : clang.getFrontendOpts().PluginArgs["spoke"])
    if (argument.split('=').first == key) return argument.split('=').second;
  return "";
}

void depend_on_hidden_inputs(clang::CompilerInstance &clang) {
  if (clang.getDependencyCollectors().empty()) return;
  // ccache sets this for the compiler that it runs. It must see the files even with -MMD.
  const bool is_cached = sys::Process::GetEnv("CCACHE_DISABLE").has_value();
  std::vector<std::string> files = compilers_files(clang);
  if (is_cached && (!setting(clang, "archs-may-change").empty() || !setting(clang, "save").empty()))
    files.emplace_back(no_regular_file);
  for (const auto &collector : clang.getDependencyCollectors())
    for (const std::string &file : files)
      collector->maybeAddDependency(file, false, /*IsSystem=*/!is_cached, false, false);
}

std::string describe_hidden_inputs(clang::CompilerInstance &clang) {
  std::vector<std::string> files = compilers_files(clang);
  std::string facts = clang::getClangFullVersion();
  for (const std::string &path : files)
    if (const auto file = MemoryBuffer::getFile(path))
      facts += utohexstr(xxh3_64bits((*file)->getBuffer()));
  if (setting(clang, "targets").contains("cuda")) facts += setting(clang, "cuda-archs");

  std::string lines;
  raw_string_ostream stream(lines);
  stream << "/* spoke++ " << utohexstr(xxh3_64bits(facts)) << " */\n";
  // A cache would not write the saved code. ccache 4.7 stands aside for text with this directive.
  if (!setting(clang, "save").empty()) stream << "/* .inc" << "bin \"--save-device-code\" */\n";
  if (!clang.getPreprocessorOutputOpts().ShowLineMarkers) return lines;

  // Even the default architectures last only until somebody sets SPOKE_CUDA_ARCHS.
  if (!setting(clang, "archs-may-change").empty() || !setting(clang, "save").empty())
    files.emplace_back(no_regular_file);
  for (const std::string &path : files) (stream << "# 1 \"").write_escaped(path) << "\"\n";
  return lines;
}

} // namespace spoke::compiler
