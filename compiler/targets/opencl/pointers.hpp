// A pointer as an integer: a place in its address space, plus that space's tag.
//
// A global place is the address and has no tag, so the host's pointers are valid ones. A private or
// constant place is an offset in one array that holds all such objects. A place may be negative, as
// the sign-extended addresses of Intel's GPUs are.
#pragma once

#include "targets/opencl/passes.hpp"

namespace spoke::compiler::opencl {

inline constexpr unsigned tag_shift = 60;

constexpr std::uint64_t tag_of(unsigned space) {
  return std::uint64_t{space ^ global_space} << tag_shift;
}

/// `ptr (ptr addrspace(N) tables, i64 tagged offset, i1 whether tables hold addresses)` stands for
/// a constant's address between gather_tables and assign_address_spaces.
inline constexpr llvm::StringRef table_address = "spoke.table_address";

/// Variables and accesses claim no more. Intel's runtime gives local memory only this, and refuses
/// private variables that ask for much. No access is wider, so only an address that is read as an
/// integer could tell, and those show the full alignment.
inline constexpr llvm::Align most_alignment = llvm::Align::Constant<16>();

} // namespace spoke::compiler::opencl
