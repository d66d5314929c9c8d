// Which further parses a file needs. One parse serves all devices that agree on the macros which it
// tested, and a parse may find tests in text that the others skip.
#pragma once

#include "targets/targets.hpp"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace spoke::compiler {

inline constexpr llvm::StringRef device_macro = "__SYCL_DEVICE_ONLY__",
                                 architecture_macro = "__SYCL_CUDA_ARCH__";

/// The macros that a parse defines, with their values.
using device_macros = std::map<llvm::StringRef, unsigned>;
using macro_names = std::set<llvm::StringRef>;

bool is_for_cuda(const device_macros &macros);

/// For the start of a parse that defines any of the macros.
void watch_macro_tests(clang::Preprocessor &preprocessor);

/// Those of the devices' macros that the text read so far has tested. `defined` are the parse's.
macro_names tested_macros(clang::Preprocessor &preprocessor, const device_macros &defined = {});

/// For the end of a precompiled header, which otherwise forgets the macros that it only tests.
void remember_tested_macros(clang::Preprocessor &preprocessor);

struct planned_parse {
  device_macros macros; ///< none for the host's own parse
  macro_names tested;
  device_set devices = {};
};

struct text_reader {
  /// Parses the file, and gives what it tested.
  llvm::function_ref<macro_names(const device_macros &)> read;
  /// Whether two architectures have the same text, where that costs less than reading. May be null.
  llvm::function_ref<bool(const device_macros &, const device_macros &)> is_same = {};
};

/// The parses for the kinds of device, in the order in which they were read. Other targets are
/// among a parse's devices too where it happens to suit them.
std::vector<planned_parse> plan_parses(const macro_names &tested_by_host,
                                       llvm::ArrayRef<device_kind> kinds,
                                       const text_reader &reader);

} // namespace spoke::compiler
