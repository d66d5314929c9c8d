// Finds, loads and links device libraries.
#include "support/ir.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <dlfcn.h>

namespace spoke::compiler {

llvm::Expected<std::unique_ptr<llvm::Module>> load_bitcode(const llvm::Twine &path,
                                                           llvm::LLVMContext &context) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) return failure("cannot read '" + path + "': " + file.getError().message());
  auto module = llvm::getOwningLazyBitcodeModule(std::move(*file), context);
  if (!module) return failure("cannot read '" + path + "': " + toString(module.takeError()));
  return module;
}

llvm::Error link_needed(llvm::Module &module, std::unique_ptr<llvm::Module> library) {
  if (auto error = library->materializeMetadata()) return error;
  if (llvm::NamedMDNode *flags = library->getModuleFlagsMetadata()) flags->clearOperands();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());

  const auto make_internal = [](llvm::Module &linked, const llvm::StringSet<> &added) {
    for (const auto &name : added) {
      llvm::GlobalValue *value = linked.getNamedValue(name.getKey());
      if (!value || value->isDeclaration() || value->hasAppendingLinkage()) continue;
      value->setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(value)) object->setComdat(nullptr);
    }
  };
  const std::string name = library->getModuleIdentifier();
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded,
                                make_internal))
    return failure("cannot link the device library '" + name + "'");
  allow_unset_values(module);
  return llvm::Error::success();
}

llvm::Error link_device_library(llvm::Module &module, llvm::StringRef resource_folder,
                                llvm::StringRef name) {
  auto library = load_bitcode(resource_folder + "/" + name + ".bc", module.getContext());
  if (!library) return library.takeError();
  return link_needed(module, std::move(*library));
}

std::string llvm_prefix() {
  Dl_info library{};
  if (!dladdr(reinterpret_cast<void *>(&llvm::getOwningLazyBitcodeModule), &library)) return "";
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(library.dli_fname)).str();
}

} // namespace spoke::compiler
