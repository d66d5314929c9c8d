// Writes device code for people to read.
#pragma once

#include <spoke/image.hpp>

#include <llvm/Support/Error.h>

namespace spoke::compiler {

/// Creates the folder if need be.
llvm::Error save_file(llvm::StringRef folder, const llvm::Twine &name, llvm::StringRef contents);

/// With the names of --save-device-code.
llvm::Error save_images(const image::container &container, llvm::StringRef folder);

} // namespace spoke::compiler
