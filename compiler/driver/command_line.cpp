#include "driver/command_line.hpp"

#include "cuda/architectures.hpp"
#include "support/support.hpp"

#include <clang/Options/Options.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>

#include <map>

using namespace llvm;
namespace options = clang::options;

namespace spoke::compiler {
namespace {

/// What the front-end plugin is told; see frontend/settings.hpp.
using plugin_settings = std::map<std::string, std::string>;

/// Takes our own names and the triples that DPC++ commands have.
Expected<std::string> parse_targets(StringRef text) {
  SmallVector<StringRef> words, targets;
  SplitString(text, words, ",; \t");
  for (const StringRef word : words) {
    const std::string lower = word.lower();
    const StringRef target = StringSwitch<StringRef>(lower)
                                 .Cases({"cuda", "pi_cuda"}, "cuda")
                                 .StartsWith("nvptx64", "cuda")
                                 .StartsWith("nvidia_gpu_", "cuda")
                                 .Cases({"opencl", "pi_opencl"}, "opencl")
                                 .StartsWith("spir", "opencl")
                                 .Cases({"host", "pi_host", "native_cpu"}, "host")
                                 .Case("all", "cuda,opencl,host")
                                 .Default("");
    if (target.empty())
      return failure("-fsycl-targets names '" + word + "'; the targets are cuda, opencl and host");
    targets.push_back(target);
  }
  if (targets.empty())
    return failure("-fsycl-targets names no target; the targets are cuda, opencl and host");
  return join(targets, ",");
}

/// Whether `argument` is ours. clang does not see those.
Expected<bool> take_own_option(StringRef argument, plugin_settings &settings) {
  static constexpr StringRef without_effect[] = {"-fsycl", "-fsycl-unnamed-lambda"};
  if (is_contained(without_effect, argument) || argument.starts_with("-fsycl-device-code-split"))
    return true;
  const auto [name, value] = argument.split('=');
  const StringRef key = StringSwitch<StringRef>(name)
                            .Case("-fsycl-targets", "targets")
                            .Case("--save-device-code", "save")
                            .Case("--cuda-arch", "cuda-archs")
                            .Case("--cuda-path", "cuda-path")
                            .Default("");
  if (key.empty()) return false;
  if (value.trim().empty()) return failure(name + " needs a value, as in " + name + "=VALUE");
  std::string &setting = settings[key.str()] = value;
  if (key == "targets")
    if (Error error = parse_targets(value).moveInto(setting)) return error;
  if (key == "cuda-archs")
    if (Error error = cuda::parse_architectures(value).takeError()) return error;
  return true;
}

bool is_header(StringRef file, StringRef language) {
  if (!language.empty() && language != "none") return language.contains("header");
  static constexpr StringRef endings[] = {".h", ".hh", ".hpp", ".hxx", ".H"};
  return is_contained(endings, sys::path::extension(file));
}

bool links(const opt::InputArgList &parsed) {
  if (parsed.hasArg(options::OPT_c, options::OPT_S, options::OPT_E, options::OPT_M, options::OPT_MM,
                    options::OPT_fsyntax_only, options::OPT__precompile, options::OPT_r))
    return false;
  StringRef language;
  for (const opt::Arg *argument : parsed) {
    if (argument->getOption().matches(options::OPT_x)) language = argument->getValue();
    if (argument->getOption().matches(options::OPT_INPUT) &&
        !is_header(argument->getValue(), language))
      return true;
  }
  return false;
}

void add_runtime(std::vector<std::string> &command, const std::string &lib) {
  // -Xlinker, since -Wl would split a path at its commas.
  const auto to_linker = [&](std::initializer_list<std::string> words) {
    for (const std::string &word : words) command.insert(command.end(), {"-Xlinker", word});
  };
  to_linker({"--push-state", "--as-needed",
             lib + "/libspoke" + (SPOKE_STATIC_RUNTIME ? ".a" : ".so"), "-lmvec", "--pop-state",
             "-rpath", lib});
}

} // namespace

Expected<std::vector<std::string>> clang_arguments(ArrayRef<const char *> arguments,
                                                   StringRef prefix) {
  plugin_settings settings{{"targets", "cuda,opencl,host"},
                           {"cuda-archs", SPOKE_DEFAULT_CUDA_ARCHS}};
  std::vector<const char *> passed;
  for (const char *argument : arguments) {
    Expected<bool> is_own = take_own_option(argument, settings);
    if (!is_own) return is_own.takeError();
    if (!*is_own) passed.push_back(argument);
  }
  unsigned missing_index = 0, missing_count = 0;
  const opt::InputArgList parsed = clang::getDriverOptTable().ParseArgs(
      passed, missing_index, missing_count, opt::Visibility(options::ClangOption));
  // clang says which option lacks its value, unless one of ours follows and is taken for it.
  if (missing_count) return std::vector<std::string>(passed.begin(), passed.end());

  const std::string lib = (prefix + "/lib").str();
  settings["resources"] = lib + "/spoke";
  if (parsed.hasArg(options::OPT_ffp_contract, options::OPT_ffp_model_EQ))
    settings["contraction"] = "chosen";

  std::vector<std::string> command{"--start-no-unused-arguments", "-D__SPOKE__",
                                   "-DSYCL_LANGUAGE_VERSION=202012L",
                                   "-fplugin=" + lib + "/spoke/frontend.so"};
  // Naming a standard folder would move it ahead of the C++ library's, and break #include_next.
  if (prefix != "/usr") command.insert(command.end(), {"-isystem", (prefix + "/include").str()});
  for (const auto &[key, value] : settings)
    command.push_back((Twine("-fplugin-arg-spoke-") + key + "=" + value).str());
  command.emplace_back("--end-no-unused-arguments");
  command.insert(command.end(), passed.begin(), passed.end());
  if (links(parsed)) add_runtime(command, lib);
  return command;
}

} // namespace spoke::compiler
