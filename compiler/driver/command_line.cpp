#include "driver/command_line.hpp"

#include "driver/own_options.hpp"
#include "support/support.hpp"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>

using namespace llvm;
namespace options = clang::options;

namespace spoke::compiler {
namespace {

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

void add_runtime(command &work, const std::string &lib) {
  // -Xlinker, since -Wl would split a path at its commas.
  const auto to_linker = [&](std::initializer_list<std::string> words) {
    for (const std::string &word : words) work.insert(work.end(), {"-Xlinker", word});
  };
  to_linker({"--push-state", "--as-needed",
             lib + "/libspoke" + (SPOKE_STATIC_RUNTIME ? ".a" : ".so"),
             lib + "/libspoke_recompile.a", "-lmvec", "--pop-state", "-rpath", lib});
}

opt::InputArgList parse(ArrayRef<const char *> arguments, unsigned &missing_count) {
  unsigned missing_index = 0;
  return clang::getDriverOptTable().ParseArgs(arguments, missing_index, missing_count,
                                              opt::Visibility(options::ClangOption));
}

std::string linked_file(const opt::InputArgList &parsed) {
  if (!links(parsed) || parsed.hasArg(options::OPT__HASH_HASH_HASH)) return "";
  return parsed.getLastArgValue(options::OPT_o, "a.out").str();
}

Expected<job> plan_clang(ArrayRef<std::string> arguments, StringRef prefix) {
  Expected<sorted_options> sorted = take_own_options(arguments);
  if (!sorted) return sorted.takeError();
  auto &[settings, passed] = *sorted;
  if (is_contained(arguments, "--print-cuda-archs"))
    return job{{}, "", settings["cuda-archs"] + "\n"};

  unsigned missing_count = 0;
  const opt::InputArgList parsed = parse(passed, missing_count);
  command work{SPOKE_CLANG};
  // clang says which option lacks its value, unless one of ours follows and is taken for it.
  if (missing_count) {
    append_range(work, passed);
    return job{work, "", ""};
  }

  const std::string lib = (prefix + "/lib").str();
  settings["resources"] = lib + "/spoke";
  if (parsed.hasArg(options::OPT_ffp_contract, options::OPT_ffp_model_EQ))
    settings["contraction"] = "chosen";

  work.insert(work.end(),
              {"--start-no-unused-arguments", "-D__SPOKE__", "-DSYCL_LANGUAGE_VERSION=202012L",
               "-fplugin=" + lib + "/spoke/frontend.so"});
  for (const StringRef definition : split(SPOKE_DEFINITIONS, ','))
    if (!definition.empty()) work.push_back(("-D" + definition).str());
  // Naming a standard folder would move it ahead of the C++ library's, and break #include_next.
  if (prefix != "/usr") work.insert(work.end(), {"-isystem", (prefix + "/include").str()});
  for (const auto &[key, value] : settings)
    work.push_back((Twine("-fplugin-arg-spoke-") + key + "=" + value).str());
  work.emplace_back("--end-no-unused-arguments");
  append_range(work, passed);
  if (links(parsed)) add_runtime(work, lib);
  return job{work, linked_file(parsed), ""};
}

/// `given` is a command of another compiler, perhaps behind a launcher such as ccache. Only a
/// source that add_sycl_to_target has marked becomes ours.
Expected<job> plan_launch(command own, ArrayRef<std::string> given, StringRef prefix) {
  const ArrayRef<std::string> arguments = given.drop_until(
      [](StringRef word) { return word.starts_with("-") || word.ends_with(".o"); });
  if (arguments.size() == given.size())
    return failure("--launch needs a compiler's command behind it");
  if (!is_contained(arguments, "-DSPOKE_SYCL_SOURCE")) {
    const auto words =
        map_to_vector(arguments, [](const std::string &word) { return word.c_str(); });
    unsigned missing_count = 0;
    return job{given.vec(), linked_file(parse(words, missing_count)), ""};
  }

  // The options are meant for the other compiler, and its linker cannot read LLVM's bitcode.
  own.insert(own.end(), {"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
                         "-Qunused-arguments"});
  append_range(own, arguments);
  own.emplace_back("-fno-lto");
  return plan_clang(own, prefix);
}

} // namespace

Expected<job> plan_job(ArrayRef<std::string> arguments, StringRef prefix) {
  const ArrayRef<std::string> own =
      arguments.take_until([](StringRef word) { return word == "--launch"; });
  if (own.size() == arguments.size()) return plan_clang(arguments, prefix);
  return plan_launch(own.vec(), arguments.drop_front(own.size() + 1), prefix);
}

} // namespace spoke::compiler
