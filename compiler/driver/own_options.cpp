#include "driver/own_options.hpp"

#include "support/support.hpp"
#include "targets/cuda/architectures.hpp"
#include "targets/targets.hpp"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;
using namespace llvm::opt;

namespace spoke::compiler {
namespace {

enum option_id : std::uint16_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "options.inc"
#undef OPTION
};

struct own_table : GenericOptTable {
  own_table() : GenericOptTable(OptionStrTable, OptionPrefixesTable, rows) {}
};

const Visibility clangs_options(clang::options::ClangOption);

std::string list_targets(StringRef separator, StringRef last_separator) {
  const auto names = map_range(drop_end(all_targets()), [](const target &row) { return row.name; });
  return (join(names, separator) + last_separator + all_targets().back().name).str();
}

/// `word` is in lower case, and may be spelled as for SYCL_BE.
bool is_named_by(const target &row, StringRef word) {
  return word == row.name || word == ("pi_" + row.name).str() ||
         any_of(row.aliases, [&](StringRef alias) {
           return alias.consume_back("*") ? word.starts_with(alias) : word == alias;
         });
}

/// DPC++ takes several options in one argument.
command words_of(StringRef text) {
  BumpPtrAllocator storage;
  StringSaver saver(storage);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// Whether kernels may do without an option that is meant for them alone.
bool only_tunes(StringRef option) {
  static constexpr StringRef starts[] = {"-O",
                                         "-g",
                                         "-W",
                                         "-w",
                                         "-R",
                                         "-ffast-math",
                                         "-funroll",
                                         "-fno-unroll",
                                         "-finline",
                                         "-fno-inline",
                                         "-fno-math-errno",
                                         "-ffp-contract=fast",
                                         "-ffp-contract=on",
                                         "-fp-model=fast",
                                         "-funsafe-math-optimizations",
                                         "-fapprox-func"};
  return any_of(starts, [&](StringRef start) { return option.starts_with(start); });
}

class option_reader {
public:
  Expected<sorted_options> read(ArrayRef<std::string> arguments) {
    if (Error error = sort(arguments)) return error;
    if (sorted_.launched) return std::move(sorted_);
    if (Error error = check_precision()) return error;
    if (Error error = prepare_sanitizer()) return error;
    if (Error error = choose_architectures()) return error;
    if (sorted_.only_prints) sorted_.to_print += sorted_.for_plugin["cuda-archs"] + "\n";
    return std::move(sorted_);
  }

private:
  Error sort(ArrayRef<std::string> arguments) {
    const auto words = map_to_vector(arguments, [](const auto &word) { return word.c_str(); });
    const InputArgList list(words.begin(), words.end());
    for (unsigned next = 0; next < words.size();) {
      const unsigned first = next;
      if (arguments[first].empty()) {
        ++next;
        continue;
      }
      const std::unique_ptr<Arg> own = table_.ParseOneArg(list, next);
      if (!own) return failure(arguments[first] + " needs a value");
      if (!own->getOption().matches(OPT_INPUT) && !own->getOption().matches(OPT_UNKNOWN)) {
        if (Error error = take(*own)) return error;
        continue;
      }
      if (is_option(arguments[first] + "=", OPT_spoke_group)) return lacks_value(arguments[first]);
      // clang's table knows how many of the next words are this option's values.
      next = first;
      clang::getDriverOptTable().ParseOneArg(list, next, clangs_options);
      append_range(sorted_.for_clang, arguments.take_front(next).drop_front(first));
    }
    return Error::success();
  }

  static Error lacks_value(StringRef name) {
    return failure(name + " needs a value, as in " + name + "=VALUE");
  }

  bool is_option(const std::string &word, option_id id) const {
    unsigned missing_index = 0, missing_count = 0;
    return table_.ParseArgs({word.c_str()}, missing_index, missing_count).hasArg(id);
  }

  Error take(const Arg &option) {
    switch (option.getOption().getID()) {
    case OPT_targets: return set_targets(option.getValue());
    case OPT_cuda_arch: return add_architectures(option.getValue());
    case OPT_target_backend:
    case OPT_named_target_backend: return take_backend_options(option.getValues().back());
    case OPT_target_frontend:
    case OPT_named_target_frontend: return take_frontend_options(option);
    case OPT_host_options: return sort(words_of(option.getValue()));
    case OPT_sub_group_size: return set_sub_group_size(option.getValue());
    case OPT_flush_subnormals: sorted_.for_plugin["flush-subnormals"] = "true"; break;
    case OPT_keep_subnormals: sorted_.for_plugin.erase("flush-subnormals"); break;
    case OPT_precise_sqrt:
    case OPT_precise_division: needs_precision_ = option.getSpelling(); break;
    case OPT_fp_model: return set_fp_model(option.getValue());
    case OPT_openmp: sorted_.for_clang.emplace_back("-fopenmp"); break;
    case OPT_openmp_simd: sorted_.for_clang.emplace_back("-fopenmp-simd"); break;
    case OPT_this_processor: sorted_.for_clang.emplace_back("-march=native"); break;
    case OPT_math_library: use_math_library(); break;
    case OPT_sanitize: choose_sanitizers(option, true); break;
    case OPT_no_sanitize: choose_sanitizers(option, false); break;
    case OPT_cuda_path: return pass_to_plugin("cuda-path", option);
    case OPT_save_device_code: return pass_to_plugin("save", option);
    case OPT_print_cuda_archs: sorted_.only_prints = true; break;
    case OPT_launch:
      sorted_.launched.emplace(option.getValues().begin(), option.getValues().end());
      break;
    case OPT_help: {
      raw_string_ostream text(sorted_.to_print);
      table_.printHelp(text, "spoke++ [options] file...",
                       "Compiles and links SYCL 2020 programs. It also takes clang's options.",
                       /*ShowHidden=*/false, /*ShowAllAliases=*/true);
      sorted_.for_clang.emplace_back("--help");
      break;
    }
    case OPT_version:
      sorted_.to_print += "Spoke " SPOKE_VERSION ", on ";
      sorted_.for_clang.emplace_back("--version");
      break;
    default:
      if (option.getOption().matches(OPT_refused_group))
        return failure("Spoke has no " + option.getSpelling() + ". " +
                       table_.getOptionHelpText(option.getOption().getID()));
      assert(option.getOption().matches(OPT_ignored_group) && "an option has no case");
    }
    return Error::success();
  }

  Error pass_to_plugin(const char *key, const Arg &option) {
    if (StringRef(option.getValue()).trim().empty())
      return lacks_value(option.getSpelling().drop_back());
    sorted_.for_plugin[key] = option.getValue();
    return Error::success();
  }

  Error take_backend_options(StringRef text) {
    for (const std::string &word : words_of(text))
      if (is_option(word, OPT_cuda_arch))
        if (Error error = add_architectures(StringRef(word).split('=').second)) return error;
    return Error::success();
  }

  Error take_frontend_options(const Arg &option) {
    bool is_for_llvm = false;
    for (const std::string &word : words_of(option.getValues().back())) {
      if (std::exchange(is_for_llvm, word == "-mllvm") || is_for_llvm || only_tunes(word)) continue;
      if (!is_option(word, OPT_ignored_group) && !is_option(word, OPT_flush_subnormals) &&
          !is_option(word, OPT_precise_sqrt) && !is_option(word, OPT_precise_division))
        return failure("'" + word + "' cannot apply to kernels alone, which are compiled with " +
                       "the host's code; pass it without " + option.getSpelling().rtrim('='));
      if (Error error = sort(word)) return error;
    }
    return Error::success();
  }

  Error set_sub_group_size(StringRef text) {
    unsigned size = 0;
    if (text != "auto" && text != "automatic" && text != "primary" &&
        (!to_integer(text, size, 10) || !isPowerOf2_32(size)))
      return failure("-fsycl-default-sub-group-size is '" + text +
                     "'; it must be a power of two, automatic or primary");
    sorted_.for_plugin["sub-group-size"] = std::to_string(size);
    return Error::success();
  }

  Error set_fp_model(StringRef model) {
    const StringRef for_clang = StringSwitch<StringRef>(model.lower())
                                    .Cases({"precise", "source"}, "-ffp-model=precise")
                                    .Case("consistent", "-ffp-model=precise -ffp-contract=off")
                                    .Case("strict", "-ffp-model=strict")
                                    .Cases({"fast", "fast=1"}, "-ffp-model=fast")
                                    .Case("fast=2", "-ffp-model=aggressive")
                                    .Default("");
    if (for_clang.empty())
      return failure("-fp-model is '" + model +
                     "'; it must be precise, source, consistent, strict or fast");
    // icpx does not mind which other options it overrides.
    sorted_.for_clang.emplace_back("-Wno-overriding-option");
    append_range(sorted_.for_clang, words_of(for_clang));
    return Error::success();
  }

  /// Kernels share their arithmetic with the host's code, so they cannot be more precise than it.
  Error check_precision() const {
    if (needs_precision_.empty()) return Error::success();
    StringRef fast;
    for (const StringRef word : sorted_.for_clang)
      if (is_contained({"-ffast-math", "-Ofast", "-funsafe-math-optimizations", "-ffp-model=fast",
                        "-ffp-model=aggressive"},
                       word))
        fast = word;
      else if (is_contained({"-fno-fast-math", "-ffp-model=precise", "-ffp-model=strict"}, word))
        fast = "";
    if (fast.empty()) return Error::success();
    return failure(needs_precision_ + " cannot hold beside " + fast + "; drop one of them");
  }

  /// The others in the list are clang's.
  void choose_sanitizers(const Arg &option, bool is_on) {
    SmallVector<StringRef> others;
    for (const StringRef name : option.getValues()) {
      const bool is_own = name.trim().equals_insensitive("spoke");
      if (is_own || (name == "all" && !is_on)) checks_kernels_ = is_on;
      if (!is_own) others.push_back(name);
    }
    if (!others.empty())
      sorted_.for_clang.push_back(option.getSpelling().str() + join(others, ","));
  }

  /// Only the host checks, so by default a program must not run anywhere else and seem clean.
  Error prepare_sanitizer() {
    if (!checks_kernels_) return Error::success();
    std::string &targets = sorted_.for_plugin["targets"];
    if (!names_targets_) targets = "host";
    if (!is_contained(split(targets, ','), "host"))
      return failure("-fsanitize=spoke checks kernels on the host; add host to -fsycl-targets");
    sorted_.for_plugin["kernel-sanitizer"] = "true";
    append_range(sorted_.for_clang, command{"--start-no-unused-arguments", "-D__SPOKE_SANITIZE__",
                                            "--end-no-unused-arguments"});
    return Error::success();
  }

  void use_math_library() {
    sorted_.uses_math_library = true;
    if (const std::optional<std::string> root = sys::Process::GetEnv("MKLROOT");
        root && !root->empty()) {
      append_range(sorted_.for_clang, command{"--start-no-unused-arguments", "-isystem",
                                              *root + "/include", "--end-no-unused-arguments"});
      append_range(sorted_.for_linker, command{"-L" + *root + "/lib", "-Xlinker", "-rpath",
                                               "-Xlinker", *root + "/lib"});
    }
    sorted_.for_linker.emplace_back("-lonemath");
  }

  /// Lists add up, and an empty one or `none` drops those before it.
  Error add_architectures(StringRef text) {
    Expected<cuda::architecture_choice> choice = cuda::parse_architectures(text);
    if (!choice) return choice.takeError();
    if (choice->empty() || !architectures_) {
      architectures_.emplace();
      archs_may_change_ = false;
    }
    if (text.contains_insensitive("native") || text.contains_insensitive("auto"))
      archs_may_change_ = true;
    if (choice->all) architectures_->emplace_back("all");
    for (const cuda::architecture &each : choice->listed) architectures_->push_back(each.name());
    return Error::success();
  }

  Error choose_architectures() {
    if (!architectures_) {
      const std::optional<std::string> setting = sys::Process::GetEnv("SPOKE_CUDA_ARCHS");
      if (Error error = add_architectures(setting.value_or(SPOKE_DEFAULT_CUDA_ARCHS)))
        return failure(
            (setting ? "in SPOKE_CUDA_ARCHS: " : "in this installation's SYCL_CUDA_ARCHS: ") +
            toString(std::move(error)));
      archs_may_change_ = true;
    }
    if (archs_may_change_ && StringRef(sorted_.for_plugin["targets"]).contains("cuda"))
      sorted_.for_plugin["archs-may-change"] = "true";
    // Once more, which sorts them and drops repeats.
    const std::string joined = join(*std::exchange(architectures_, std::nullopt), ",");
    cantFail(add_architectures(joined));
    sorted_.for_plugin["cuda-archs"] =
        architectures_->empty() ? "none" : join(*architectures_, ",");
    return Error::success();
  }

  /// Takes our own names and the triples that DPC++ commands have.
  Error set_targets(StringRef text) {
    SmallVector<StringRef> words;
    SplitString(text, words, ",; \t");
    const std::string choices = "; the targets are " + list_targets(", ", " and ");
    if (words.empty()) return failure("-fsycl-targets names no target" + choices);
    std::vector<std::string> targets;
    for (const StringRef word : words) {
      const std::size_t earlier = targets.size();
      for (const target &row : all_targets())
        if (is_named_by(row, word.lower()) || word.equals_insensitive("all"))
          targets.emplace_back(row.name);
      if (targets.size() == earlier)
        return failure("-fsycl-targets names '" + word + "'" + choices);
      if (word.starts_with_insensitive("nvidia_gpu_"))
        if (Error error = add_architectures(word)) return error;
    }
    sorted_.for_plugin["targets"] = join(targets, ",");
    names_targets_ = true;
    return Error::success();
  }

  own_table table_;
  sorted_options sorted_{{{"targets", list_targets(",", ",")}}, {}, {}, {}, {}};
  std::string needs_precision_; ///< the option that asks for it
  std::optional<std::vector<std::string>> architectures_;
  bool archs_may_change_ = false; ///< unless the command alone decides them
  bool names_targets_ = false, checks_kernels_ = false;
};

} // namespace

Expected<sorted_options> take_own_options(ArrayRef<std::string> arguments) {
  return option_reader().read(arguments);
}

InputArgList parse_as_clang(ArrayRef<const char *> words, bool *lacks_value) {
  unsigned missing_index = 0, missing_count = 0;
  InputArgList parsed =
      clang::getDriverOptTable().ParseArgs(words, missing_index, missing_count, clangs_options);
  if (lacks_value) *lacks_value = missing_count != 0;
  return parsed;
}

} // namespace spoke::compiler
