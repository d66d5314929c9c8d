#include "driver/other_compiler.hpp"

#include <clang/Options/Options.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

using namespace llvm;
namespace options = clang::options;

namespace spoke::compiler {
namespace {

/// The file that `word` runs, behind any links. Empty if there is none.
std::string real_program(StringRef word) {
  const ErrorOr<std::string> found = sys::findProgramByName(word);
  SmallString<128> path;
  if (!found || sys::fs::real_path(*found, path) || !sys::fs::can_execute(path)) return "";
  return path.str().str();
}

bool names_gcc(StringRef path) {
  const StringRef name = sys::path::filename(path);
  return name.contains("g++") && !name.contains("clang");
}

/// These change what a program means or how it is laid out, so clang is left to refuse them.
constexpr StringRef binding_options[] = {
    "-fabi-",   "-fcall-saved-", "-fcall-used-",   "-fcontract",
    "-fgnu-tm", "-fopenacc",     "-fsso-struct",   "-fleading-underscore",
    "-fmodule", "-mabi",         "-mlong-double-", "-malign-"};

bool is_about_profiles(const opt::Arg &argument) {
  return argument.getSpelling().starts_with("-fprofile-") ||
         argument.getSpelling().starts_with("-fauto-profile") ||
         argument.getOption().matches(options::OPT_coverage) ||
         argument.getOption().matches(options::OPT_ftest_coverage);
}

/// Whether clang lacks the option, and it only tunes the other compiler's optimiser or messages.
bool is_unknown_tuning(const opt::Arg &argument) {
  const opt::Option &option = argument.getOption();
  const StringRef text = argument.getSpelling();
  if (!option.matches(options::OPT_UNKNOWN) && !option.hasFlag(options::Unsupported)) return false;
  return (text.starts_with("-f") || text.starts_with("-m") || text.starts_with("-g")) &&
         !text.starts_with("-fsycl") &&
         none_of(binding_options, [&](StringRef start) { return text.starts_with(start); });
}

} // namespace

other_command split_command(ArrayRef<std::string> words) {
  // A launcher may have options, as `cmake -E env` does, but none of a compiler's.
  const auto is_compilers = [](StringRef word) {
    return word.starts_with("-") || word.ends_with(".o");
  };
  std::size_t start = 0;
  if (words.size() > 2 && words[1] == "-E" && words[2] == "env")
    for (start = 3; start < words.size() && StringRef(words[start]).starts_with("--");) ++start;
  other_command parts{{}, words.drop_front(start).drop_until(is_compilers)};

  const ArrayRef<std::string> programs = words.drop_back(parts.arguments.size());
  parts.is_gcc = any_of(
      programs, [](StringRef word) { return names_gcc(word) || names_gcc(real_program(word)); });
  for (const auto &[index, word] : enumerate(programs)) {
    // It may have a compiler's name, as in /usr/lib/ccache.
    const std::string ccache = real_program(word);
    if (sys::path::filename(ccache) != "ccache") continue;
    parts.cache = programs.take_front(index);
    parts.cache.push_back(ccache);
    const auto is_setting = [](StringRef next) { return next.contains('='); };
    append_range(parts.cache, programs.drop_front(index + 1).take_while(is_setting));
    break;
  }
  return parts;
}

command adapt_to_clang(const opt::InputArgList &arguments, bool is_gcc) {
  command words{"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
                "-Qunused-arguments"};
  const std::vector<const opt::Arg *> all(arguments.begin(), arguments.end());
  for (std::size_t index = 0; index < all.size(); ++index) {
    const opt::Arg &argument = *all[index];
    // GCC's profiles, and the library that writes them, are not clang's.
    if (is_unknown_tuning(argument) || (is_gcc && is_about_profiles(argument))) continue;
    // A precompiled header is the other compiler's, so clang gets the header's text.
    if (argument.getOption().matches(options::OPT_include)) {
      words.insert(words.end(), {"-Xclang", "-include", "-Xclang", argument.getValue()});
    } else if (argument.getOption().matches(options::OPT_Xclang) &&
               argument.containsValue("-include-pch")) {
      ++index;
    } else {
      const unsigned end =
          index + 1 < all.size() ? all[index + 1]->getIndex() : arguments.getNumInputArgStrings();
      for (unsigned word = argument.getIndex(); word < end; ++word)
        words.emplace_back(arguments.getArgString(word));
    }
  }
  // The other linker cannot read LLVM's bitcode, and GCC's sanitizers lack this check.
  words.insert(words.end(), {"-fno-lto", "-fno-sanitize=function"});
  return words;
}

} // namespace spoke::compiler
