#include "pipeline/save.hpp"

#include "support/ir.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace spoke::compiler {

Error save_file(StringRef folder, const Twine &name, StringRef contents) {
  if (const std::error_code error = sys::fs::create_directories(folder))
    return failure("cannot create '" + folder + "': " + error.message());
  return writeToOutput((folder + "/" + name).str(), [&](raw_ostream &file) {
    file << contents;
    return Error::success();
  });
}

Error save_images(const image::container &container, StringRef folder) {
  for (const image::device_image &image : container.images) {
    if (image.code.empty()) continue;
    const StringRef ending = image.format == "spirv"      ? "spv"
                             : image.format == "opencl-c" ? "cl"
                                                          : StringRef(image.format);
    // An OpenCL image holds one kernel, and its target has the words for the drivers that it suits.
    std::string part = image.target;
    if (ending == "spv" || ending == "cl") {
      part = container.kernels[image.entries.front().kernel].symbol;
      for (const StringRef word : split(image.target, ' '))
        if (!word.empty()) part += "." + word.str();
    }
    SPOKE_TRY(save_file(folder, sys::path::stem(container.source) + "." + part + "." + ending,
                        image.code));
  }
  return Error::success();
}

} // namespace spoke::compiler
