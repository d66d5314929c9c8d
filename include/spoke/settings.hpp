// The variables of the environment that the runtime and the plugins read, and how they are read.
// Spaces and line ends around a value do not count, and an empty variable is an unset one.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace spoke::settings {

struct variable {
  const char *name;
  const char *allowed; ///< ends the sentence "it must be ..."
};

// clang-format off
inline constexpr variable
    backend           {"SYCL_BE",                 "PI_CUDA, PI_OPENCL or PI_HOST (or cuda, opencl or host)"},
    device_selector   {"ONEAPI_DEVICE_SELECTOR",  "a list such as cuda:0, *:cpu, 'cuda:0,1;host:*' or '!opencl:*'"},
    plugin_trace      {"SYCL_PI_TRACE",           "0 (off), 1 (discovery) or 2 (every plugin call)"},
    plugin_path       {"SPOKE_PLUGIN_PATH",       "a folder"},
    check             {"SPOKE_CHECK",             "1 or 0"},
    profile           {"SPOKE_PROFILE",           "1, 0, or the name of a file that ends in .json"},
    trace_file        {"SPOKE_TRACE",             "a file that can be written"},
    graph_file        {"SPOKE_GRAPH",             "a file that can be written"},
    cuda_bind_context {"SPOKE_CUDA_BIND_CONTEXT", "1 or 0"},
    cuda_coarsen      {"SPOKE_CUDA_COARSEN",      "1 or 0"},
    cuda_warps_only   {"SPOKE_CUDA_WARPS_ONLY",   "1 or 0"},
    opencl_image      {"SPOKE_OPENCL_IMAGE",      "spirv or source"},
    opencl_coarsen    {"SPOKE_OPENCL_COARSEN",    "1 or 0"},
    opencl_claim_usm  {"SPOKE_OPENCL_CLAIM_USM",  "1 or 0"},
    host_threads      {"SPOKE_HOST_THREADS",      "a number"},
    host_cache        {"SPOKE_HOST_CACHE_MB",     "a number"},
    host_isa          {"SPOKE_HOST_ISA",          "avx512, avx2 or baseline"};

/// These are other software's, so no value of theirs is refused.
inline constexpr variable
    home              {"HOME",                             "anything"},
    cache_home        {"XDG_CACHE_HOME",                   "anything"},
    compute_sanitizer {"NV_SANITIZER_INJECTION_PORT_BASE", "anything"},
    openmp_bindings[] {{"OMP_PROC_BIND",                   "anything"},
                       {"OMP_PLACES",                      "anything"},
                       {"GOMP_CPU_AFFINITY",               "anything"},
                       {"KMP_AFFINITY",                    "anything"}};
// clang-format on

/// Empty if it is unset. Its case is kept.
inline std::string text(const variable &which) {
  constexpr char spaces[] = " \t\n\v\f\r";
  const char *given = std::getenv(which.name);
  std::string value = given ? given : "";
  value.erase(value.find_last_not_of(spaces) + 1);
  return value.erase(0, value.find_first_not_of(spaces));
}

/// What every reader throws. Code that parses `text` further throws it too.
struct invalid : std::runtime_error {
  /// `detail` follows what is allowed.
  explicit invalid(const variable &which, const std::string &detail = "")
      : runtime_error(std::string(which.name) + " is '" + text(which) + "'; it must be " +
                      which.allowed + detail) {}
};

/// The meaning of one of the words, which are in lower case. The value may be in any case, and may
/// have hyphens within it, as SPIR-V and AVX-512 do.
template <typename T>
std::optional<T> choice(const variable &which,
                        std::initializer_list<std::pair<std::string_view, T>> words) {
  std::string value = text(which);
  if (value.empty()) return std::nullopt;
  value.erase(std::remove(value.begin() + 1, value.end(), '-'), value.end());
  // Not std::tolower, since a Turkish locale has another small letter for I.
  for (char &letter : value)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  for (const auto &[word, meaning] : words)
    if (word == value) return meaning;
  throw invalid(which);
}

inline std::optional<bool> is_on(const variable &which) {
  // clang-format off
  return choice<bool>(which, {{"1", true},  {"on", true},   {"true", true},   {"yes", true},
                              {"0", false}, {"off", false}, {"false", false}, {"no", false}});
  // clang-format on
}

/// A whole decimal number.
inline std::optional<std::int64_t> number(const variable &which, std::int64_t least,
                                          std::int64_t most) {
  const std::string value = text(which);
  if (value.empty()) return std::nullopt;
  std::int64_t result = 0;
  const char *const end = value.data() + value.size();
  const auto [stop, failure] = std::from_chars(value.data(), end, result);
  if (failure != std::errc() || stop != end || result < least || result > most)
    throw invalid(which, " from " + std::to_string(least) + " to " + std::to_string(most));
  return result;
}

} // namespace spoke::settings
