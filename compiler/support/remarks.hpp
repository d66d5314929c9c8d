// What passes tell the user about a kernel, for -Rpass=spoke and -Rpass-missed=spoke. They are
// LLVM's own remarks, so spoke-opt shows them with -pass-remarks=spoke and its like.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler {

inline constexpr char remarks_name[] = "spoke";

enum class remark_kind : std::uint8_t { done, missed };

/// With no file, it is at the kernel itself.
struct remark {
  remark_kind kind = remark_kind::done;
  std::string text;
  std::string file = {};
  unsigned line = 0, column = 0;

  bool operator==(const remark &) const = default;
  /// For another process.
  std::string encode() const;
  static remark decode(llvm::StringRef bytes);
};

void remark_on(const llvm::Function &kernel, remark_kind kind, const llvm::Twine &text);
/// At the user's own line.
void remark_on(const llvm::Instruction &instruction, remark_kind kind, const llvm::Twine &text);

/// Says how much of a work-item's variables the optimiser could not put in registers.
void remark_on_private_memory(llvm::Function &kernel);

/// From now on, `take` gets the context's remarks.
void listen_to_remarks(llvm::LLVMContext &context, std::function<void(const remark &)> take);

} // namespace spoke::compiler
