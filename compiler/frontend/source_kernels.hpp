// What the syntax tree says of a file's kernels, kept as plain data since clang frees the tree
// before it runs LLVM's passes.
//
// The tree and the IR meet through section names: the plugin gives each entry point and each
// reference a numbered section, and finds them by it in the module.
#pragma once

#include "neutral/neutral.hpp"

#include <llvm/IR/GlobalObject.h>

#include <set>

namespace spoke::compiler {

inline constexpr llvm::StringRef entry_section = "spoke.entry.", reference_section = "spoke.ref.";

/// The number of a global's section of either kind, if it has one.
inline std::optional<std::size_t> section_number(const llvm::GlobalObject &global,
                                                 llvm::StringRef kind) {
  llvm::StringRef section = global.getSection();
  std::size_t number = 0;
  if (!section.consume_front(kind) || section.getAsInteger(10, number)) return std::nullopt;
  return number;
}

/// A scalar, union or array in a function object, at any depth.
struct captured_value {
  std::string path; ///< the names of the captures and members that lead to it
  std::string type;
  std::uint32_t offset = 0, bytes = 0;
};

struct found_kernel {
  image::kernel_facts facts;
  std::vector<captured_value> captures;
  source_place place;
  bool has_public_name = false; ///< whether another file could ask for it by name
};

/// A call's line and column, the last part of its file's path, and its callee's symbol.
using call_site = std::tuple<unsigned, unsigned, std::string, std::string>;

struct source_kernels {
  std::vector<found_kernel> kernels;   ///< by the number of their entry section
  std::vector<std::string> references; ///< kernel names, by the number of their reference section
  std::set<call_site> fusable_operators;
};

} // namespace spoke::compiler
