// Lists of strings as bytes, for what one process leaves for another: each string stands behind its
// 32-bit length.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/EndianStream.h>

namespace spoke::compiler {

inline void write_strings(llvm::raw_ostream &stream, llvm::ArrayRef<llvm::StringRef> strings) {
  for (const llvm::StringRef text : strings) {
    llvm::support::endian::write<std::uint32_t>(stream, text.size(), llvm::endianness::little);
    stream << text;
  }
}

inline llvm::StringRef read_string(llvm::DataExtractor &data, llvm::DataExtractor::Cursor &at) {
  return data.getBytes(at, data.getU32(at));
}

} // namespace spoke::compiler
