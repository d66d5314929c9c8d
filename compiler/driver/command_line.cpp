#include "driver/command_line.hpp"

#include "driver/other_compiler.hpp"
#include "support/support.hpp"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

using namespace llvm;
namespace options = clang::options;

namespace spoke::compiler {
namespace {

bool is_header(StringRef file, StringRef language) {
  if (!language.empty() && language != "none") return language.contains("header");
  static constexpr StringRef endings[] = {".h", ".hh", ".hpp", ".hxx", ".H"};
  return is_contained(endings, sys::path::extension(file));
}

bool has_other_action(const opt::InputArgList &parsed) {
  return parsed.hasArg(options::OPT_Action_Group, options::OPT_M, options::OPT_MM, options::OPT_r,
                       options::OPT__analyze, options::OPT_emit_ast, options::OPT_emit_static_lib);
}

/// conda's clang has no plugin with which GNU ld could optimise.
bool needs_lld(const opt::InputArgList &parsed) {
  return parsed.hasFlag(options::OPT_flto_EQ, options::OPT_fno_lto, false) &&
         !parsed.hasArg(options::OPT_fuse_ld_EQ, options::OPT_ld_path_EQ) &&
         !sys::fs::exists(llvm_prefix() + "/lib/LLVMgold.so") &&
         sys::fs::can_execute(llvm_prefix() + "/bin/ld.lld");
}

bool links(const opt::InputArgList &parsed) {
  if (has_other_action(parsed)) return false;
  StringRef language;
  for (const opt::Arg *argument : parsed) {
    if (argument->getOption().matches(options::OPT_x)) language = argument->getValue();
    if (argument->getOption().matches(options::OPT_INPUT) &&
        !is_header(argument->getValue(), language))
      return true;
  }
  return false;
}

std::string linked_file(const opt::InputArgList &parsed) {
  if (!links(parsed) || parsed.hasArg(options::OPT__HASH_HASH_HASH)) return "";
  return parsed.getLastArgValue(options::OPT_o, "a.out").str();
}

/// What the preprocessor writes, where clang runs it as a step of its own.
std::optional<StringRef> preprocessor_output(const opt::InputArgList &parsed) {
  if (parsed.hasArg(options::OPT_M, options::OPT_MM)) return "nothing";
  if (parsed.hasArg(options::OPT_E)) return parsed.hasArg(options::OPT_dM) ? "macros" : "text";
  if (parsed.hasArg(options::OPT_save_temps_EQ, options::OPT_no_integrated_cpp)) return "text";
  return std::nullopt;
}

void add_each_after(command &work, StringRef option, ArrayRef<std::string> words) {
  for (const std::string &word : words) work.insert(work.end(), {option.str(), word});
}

/// The plugin needs the clang that goes with the LLVM which it will load.
Expected<std::string> find_clang() {
  const std::string named =
      StringRef(sys::Process::GetEnv("SPOKE_CLANG").value_or("")).trim().str();
  if (!named.empty()) {
    const ErrorOr<std::string> found = sys::findProgramByName(named);
    if (found && sys::fs::can_execute(*found)) return *found;
    return failure("SPOKE_CLANG is '" + named + "', which is no program");
  }
  for (const std::string &path : {llvm_prefix() + "/bin/clang++-22", std::string(SPOKE_CLANG)})
    if (sys::fs::can_execute(path)) return path;
  if (const ErrorOr<std::string> found = sys::findProgramByName("clang++-22")) return *found;
  return failure("there is no clang++-22 beside LLVM's library or on the PATH; install clang 22, "
                 "or name it in SPOKE_CLANG");
}

Expected<job> plan_clang(sorted_options sorted, StringRef prefix) {
  bool lacks_value = false;
  const auto words = map_to_vector(sorted.for_clang, [](const auto &word) { return word.c_str(); });
  const opt::InputArgList parsed = parse_as_clang(words, &lacks_value);
  Expected<std::string> clang = find_clang();
  if (!clang) return clang.takeError();
  command work{*clang};
  // clang says which option lacks its value, unless one of ours follows and is taken for it.
  if (lacks_value) {
    append_range(work, sorted.for_clang);
    return job{work};
  }

  const std::string lib = (prefix + "/lib").str();
  sorted.for_plugin["resources"] = lib + "/spoke";
  if (!parsed.hasArg(options::OPT_O_Group)) sorted.for_plugin["level-is-open"] = "true";
  work.insert(work.end(), {"--start-no-unused-arguments", "-D__SPOKE__",
                           "-DSYCL_LANGUAGE_VERSION=202012L", "-D__SYCL_SINGLE_SOURCE__",
                           "-D__SYCL_UNNAMED_LAMBDA__", "-fplugin=" + lib + "/spoke/frontend.so"});
  for (const StringRef definition : split(SPOKE_DEFINITIONS, ','))
    if (!definition.empty()) work.push_back(("-D" + definition).str());
  // Naming a standard folder would move it ahead of the C++ library's, and break #include_next.
  if (prefix != "/usr") work.insert(work.end(), {"-isystem", (prefix + "/include").str()});
  if (sorted.uses_math_library) work.insert(work.end(), {"-isystem", lib + "/spoke/mkl"});
  // Of all the steps of a command, -Xpreprocessor reaches only the one that preprocesses.
  if (const std::optional<StringRef> output = preprocessor_output(parsed))
    add_each_after(work, "-Xpreprocessor",
                   {"-plugin", "spoke_preprocess", "-plugin-arg-spoke_preprocess", output->str()});
  for (const auto &[key, value] : sorted.for_plugin)
    work.push_back((Twine("-fplugin-arg-spoke-") + key + "=" + value).str());
  if (links(parsed) && !getenv("CLANG_CRASH_DIAGNOSTICS_DIR")) {
    // What clang keeps for a report of its crash must outlast the link's own temporary folder.
    SmallString<128> shared;
    sys::path::system_temp_directory(/*erasedOnReboot=*/true, shared);
    work.push_back(("-fcrash-diagnostics-dir=" + shared).str());
  }
  work.emplace_back("--end-no-unused-arguments");
  append_range(work, sorted.for_clang);
  // conda's clang is configured with options for the linker, and so would link a header.
  if (!links(parsed) && parsed.hasArg(options::OPT_INPUT) && !has_other_action(parsed))
    work.emplace_back("-c");
  if (links(parsed)) {
    if (needs_lld(parsed)) work.emplace_back("-fuse-ld=lld");
    append_range(work, sorted.for_linker);
    work.push_back("-L" + lib); // for -lsycl
  }
  // -Xlinker, since -Wl would split a path at its commas.
  if (links(parsed))
    add_each_after(work, "-Xlinker",
                   {"--push-state", "--as-needed",
                    lib + "/libspoke" + (SPOKE_STATIC_RUNTIME ? ".a" : ".so"),
                    lib + "/libspoke_recompile.a", "-lmvec", "--pop-state", "-rpath", lib});
  return job{work, linked_file(parsed), sorted.to_print};
}

/// `given` is a command of another compiler, perhaps behind a launcher such as ccache. Only a
/// source that add_sycl_to_target has marked becomes ours. `own` are the options before --launch.
Expected<job> plan_launch(command own, ArrayRef<std::string> given, StringRef self) {
  const other_command other = split_command(given);
  if (other.arguments.size() == given.size())
    return failure("--launch needs a compiler's command behind it");
  const auto words = map_to_vector(other.arguments, [](const auto &word) { return word.c_str(); });
  bool lacks_value = false;
  const opt::InputArgList parsed = parse_as_clang(words, &lacks_value);
  if (lacks_value) return job{given.vec()};
  if (!is_contained(other.arguments, "-DSPOKE_SYCL_SOURCE"))
    return job{given.vec(), linked_file(parsed)};

  append_range(own, adapt_to_clang(parsed, other.is_gcc));
  if (other.cache.empty()) return plan_job(own, self);

  // The cache goes by the command, so that names the architectures, whatever chose them.
  Expected<sorted_options> sorted = take_own_options(own);
  if (!sorted) return sorted.takeError();
  command work = other.cache;
  work.push_back(self.str());
  append_range(work, own);
  work.insert(work.end(), {"--cuda-arch=none", "--cuda-arch=" + sorted->for_plugin["cuda-archs"]});
  return job{work};
}

} // namespace

Expected<job> plan_job(ArrayRef<std::string> arguments, StringRef self) {
  Expected<sorted_options> sorted = take_own_options(arguments);
  if (!sorted) return sorted.takeError();
  if (sorted->only_prints) return job{{}, "", sorted->to_print};
  if (const std::optional<command> &launched = sorted->launched)
    return plan_launch(arguments.drop_back(launched->size() + 1).vec(), *launched, self);
  return plan_clang(std::move(*sorted), sys::path::parent_path(sys::path::parent_path(self)));
}

} // namespace spoke::compiler
