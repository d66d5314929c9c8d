// From the IR that clang makes for the host to device code that is fit for any target.
#pragma once

#include "support/pass.hpp"

#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace spoke::compiler {

/// Bytes of the host's function object, and where the device's layout has them.
struct moved_bytes {
  std::uint32_t from = 0, to = 0, bytes = 0;
};

/// A kernel as the front end found it.
struct kernel_source {
  image::kernel_facts facts;
  std::string entry; ///< the symbol of its `void(const Body *)`
  /// When device code lays the function object out in its own way: how to make one from the host's.
  bool is_rearranged = false;
  std::vector<moved_bytes> moves;
  std::uint32_t device_bytes = 0, device_alignment = 1;
};

struct source_place {
  std::string file;
  unsigned line = 0, column = 0;
  std::string function = {};
};

/// Something that a kernel does and a device cannot.
struct violation {
  std::string message;
  std::size_t kernel = 0;
  std::vector<source_place> call_chain; ///< the innermost first
  /// The SYCL_EXTERNAL function of another file, when a call of one is all that is wrong.
  std::string external_callee = {};
};

/// Marks a function that is SYCL_EXTERNAL.
inline constexpr llvm::StringRef external_attribute = "spoke-external";

/// Gives functions the attributes that stand for SYCL_EXTERNAL and [[sycl::device_has]].
void read_annotations(llvm::Module &module);

/// Copies what the kernels reach, and gives each an external function named by its symbol. `source`
/// is clang's output before any pass has run.
std::unique_ptr<llvm::Module> extract_kernels(const llvm::Module &source,
                                              llvm::ArrayRef<kernel_source> kernels);

/// Makes of what extract_kernels gave the code that targets/targets.hpp describes, and completes
/// the facts. With any violation, the code is of no use. With `keeps_variables`, the user's
/// variables stay in memory and the statements in their order, as a debugger needs.
llvm::Expected<std::vector<violation>> make_neutral(unit &code, bool keeps_variables);

llvm::ArrayRef<pass> neutral_passes();

// The passes, in order.

/// Makes kernels need the aspects that the functions which they call declare.
void require_declared_aspects(llvm::Module &module);
/// Takes the device's side of every choice, and drops exceptions and the host's instrumentation.
void adapt_to_device(llvm::Module &module);
/// Gives arithmetic the one floating-point environment that devices have.
void drop_strict_math(llvm::Function &function);
void rewrite_vector_builtins(llvm::Function &function);
void bound_library_recursion(llvm::Module &module);
/// Turns what the standard library throws into traps, and LLVM's math into calls of libm.
void prepare_library_calls(llvm::Module &module);
/// A work_group_static in a block is one variable however often its function is inlined.
void make_group_variables_static(llvm::Function &function);
/// Gives hierarchical kernels their meaning.
void lower_hierarchical_kernels(llvm::Module &module);
void choose_inlining(llvm::Module &module);
// These two say whether they changed anything, which inlining may then take further.
bool resolve_call_tables(llvm::Module &module);
bool fold_long_logarithms(llvm::Module &module);
void name_chosen_variables(llvm::Module &module);
/// Resolves the intrinsics that no target sees, and adds what they ask for to the facts.
void resolve_intrinsics(unit &code);
/// Marks the loops whose rounds, written out, need less memory or fewer divisions.
void ask_for_full_unrolling(llvm::Function &function);
void make_tables_of_fixed_arrays(llvm::Function &function);
/// Resolves the two that give the print buffer, and finds whether each kernel prints or can fail.
void resolve_print_buffer(unit &code);
std::vector<violation> check_kernels(const unit &code);
/// Finds the aspects that each kernel uses, and what it does through its pointers.
void find_facts(unit &code);

std::vector<llvm::Function *> hierarchical_kernels(llvm::Module &module);

} // namespace spoke::compiler
