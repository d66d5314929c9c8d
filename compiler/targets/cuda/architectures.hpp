// NVIDIA's architectures, and the one parser for the ways in which users choose among them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace spoke::compiler::cuda {

struct architecture {
  unsigned sm = 0;          ///< ten times the compute capability
  char suffix = 0;          ///< 'a' for one GPU alone, 'f' for its family, or 0
  unsigned ptx_version = 0; ///< the lowest that knows it, times ten

  /// Such as "sm_90a".
  std::string name() const;
  bool operator==(const architecture &) const = default;
};

/// In ascending order.
llvm::ArrayRef<architecture> known_architectures();

/// The latest architecture whose PTX a GPU of this `sm` runs, or null for one that is too old.
const architecture *architecture_for_gpu(unsigned sm);

struct architecture_choice {
  bool all = false;                 ///< PTX for every GPU from sm_50 on
  std::vector<architecture> listed; ///< ascending, without repeats

  bool empty() const { return !all && listed.empty(); }
};

/// Reads `all`, `auto`, `native`, `none` or a list. `auto` asks the driver for this machine's GPUs.
llvm::Expected<architecture_choice> parse_architectures(llvm::StringRef text);

} // namespace spoke::compiler::cuda
