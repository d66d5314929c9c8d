#include "driver/own_options.hpp"

#include "support/support.hpp"
#include "targets/cuda/architectures.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Process.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

bool names_architectures(StringRef argument) {
  return is_contained({"--cuda-arch", "--cuda-gpu-arch", "--offload-arch"},
                      argument.split('=').first);
}

bool has_no_effect(StringRef argument) {
  return is_contained({"-fsycl", "-fsycl-unnamed-lambda", "-fsycl-rdc"}, argument) ||
         argument.starts_with("-fsycl-device-code-split");
}

class option_reader {
public:
  Expected<sorted_options> read(ArrayRef<std::string> arguments) {
    while (!arguments.empty()) {
      const std::string &argument = arguments.consume_front();
      // DPC++ has this before an architecture.
      const bool is_prefix = StringRef(argument).starts_with("-Xsycl-target-backend") &&
                             !arguments.empty() && names_architectures(arguments.front());
      if (is_prefix || has_no_effect(argument)) continue;
      if (Error error = take(argument)) return error;
    }
    if (Error error = choose_architectures()) return error;
    return std::move(sorted_);
  }

private:
  Error take(const std::string &argument) {
    const auto [name, value] = StringRef(argument).split('=');
    const StringRef key = StringSwitch<StringRef>(name)
                              .Case("-fsycl-targets", "targets")
                              .Case("--save-device-code", "save")
                              .Case("--cuda-path", "cuda-path")
                              .Default("");
    if (names_architectures(argument) && name != argument) return add_architectures(value);
    if (key.empty() && !names_architectures(argument)) {
      sorted_.for_clang.push_back(argument.c_str());
      return Error::success();
    }
    if (value.trim().empty()) return failure(name + " needs a value, as in " + name + "=VALUE");
    if (key == "targets") return set_targets(value);
    sorted_.for_plugin[key.str()] = value;
    return Error::success();
  }

  /// Lists add up, and an empty one or `none` drops those before it.
  Error add_architectures(StringRef text) {
    Expected<cuda::architecture_choice> choice = cuda::parse_architectures(text);
    if (!choice) return choice.takeError();
    if (choice->empty() || !architectures_) architectures_.emplace();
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
    }
    // Once more, which sorts them and drops repeats.
    const std::string joined = join(*std::exchange(architectures_, std::nullopt), ",");
    cantFail(add_architectures(joined));
    sorted_.for_plugin["cuda-archs"] =
        architectures_->empty() ? "none" : join(*architectures_, ",");
    return Error::success();
  }

  /// Takes our own names and the triples that DPC++ commands have.
  Error set_targets(StringRef text) {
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
        return failure("-fsycl-targets names '" + word +
                       "'; the targets are cuda, opencl and host");
      if (word.starts_with_insensitive("nvidia_gpu_"))
        if (Error error = add_architectures(word)) return error;
      targets.push_back(target);
    }
    if (targets.empty())
      return failure("-fsycl-targets names no target; the targets are cuda, opencl and host");
    sorted_.for_plugin["targets"] = join(targets, ",");
    return Error::success();
  }

  sorted_options sorted_{{{"targets", "cuda,opencl,host"}}, {}};
  std::optional<std::vector<std::string>> architectures_;
};

} // namespace

Expected<sorted_options> take_own_options(ArrayRef<std::string> arguments) {
  return option_reader().read(arguments);
}

} // namespace spoke::compiler
