// SYCL_EXTERNAL. A file that defines such functions keeps their IR in its object. A file whose
// kernels call one of another file keeps the kernels' IR, and leaves its spoke_object to the link
// step, which compiles the two together.
#include "frontend/compile.hpp"
#include "support/ir.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// A symbol that only a file with the function's device code defines. It draws that file out of an
/// archive, and reads well in the linker's error.
Constant *marker_of(Module &host, const Function &function) {
  auto *marker = host.getOrInsertGlobal("SYCL_EXTERNAL " + demangle(function.getName()),
                                        Type::getInt8Ty(host.getContext()));
  marker->setVisibility(GlobalValue::HiddenVisibility);
  return marker;
}

/// The linked code names the host's specialization constants and device_globals from another
/// object, so each variable gets a symbol that means the same in all of them.
void publish_variables(Module &part, Module &host, StringRef file_id) {
  for (GlobalVariable &variable : part.globals()) {
    GlobalVariable *own = host.getNamedGlobal(variable.getName());
    if (!own || own->isDeclarationForLinker() || own->hasPrivateLinkage() ||
        own->hasAppendingLinkage() || own->isThreadLocal())
      continue;
    if (own->hasLocalLinkage()) {
      variable.setName(own->getName() + ".spoke." + file_id);
      if (!host.getNamedAlias(variable.getName()))
        GlobalAlias::create(GlobalValue::WeakAnyLinkage, variable.getName(), own)
            ->setVisibility(GlobalValue::HiddenVisibility);
    } else {
      appendToCompilerUsed(host, own);
    }
    if (!variable.isDeclaration()) variable.setLinkage(GlobalValue::WeakODRLinkage);
  }
}

void add_record(Module &host, Module &part, link_record record, StringRef file_id) {
  publish_variables(part, host, file_id);
  raw_string_ostream stream(record.bitcode);
  WriteBitcodeToFile(part, stream);
  GlobalVariable *bytes = add_bytes(host, encode(record), link_section, link_record_alignment);
  appendToUsed(host, bytes);
}

Expected<std::unique_ptr<Module>> read_part(const link_record &record, LLVMContext &context) {
  return parseBitcodeFile(MemoryBufferRef(record.bitcode, link_section), context);
}

} // namespace

Error export_functions(Module &host, const Module &device, StringRef file_id) {
  std::vector<const Function *> exported;
  for (const Function &function : device)
    if (function.hasFnAttribute(external_attribute) && !function.isDeclaration() &&
        !function.hasLocalLinkage())
      exported.push_back(&function);
  if (exported.empty()) return Error::success();

  const std::unique_ptr<Module> part = copy_reached(device, exported);
  for (const Function *function : exported) {
    part->getFunction(function->getName())->setLinkage(GlobalValue::WeakODRLinkage);
    auto *marker = cast<GlobalVariable>(marker_of(host, *function));
    marker->setInitializer(Constant::getNullValue(marker->getValueType()));
    marker->setLinkage(GlobalValue::WeakAnyLinkage);
  }
  SPOKE_TRY(run_passes(*part, "globaldce"));
  add_record(host, *part, {}, file_id);
  return Error::success();
}

Error defer_kernels(Module &host, const Module &device, ArrayRef<kernel_source> kernels,
                    const settings &chosen, device_code &code) {
  const std::unique_ptr<Module> part = extract_kernels(device, kernels);
  SPOKE_TRY(run_passes(*part, "globaldce"));

  SetVector<Constant *> needed;
  for (const violation &call : std::exchange(code.violations, {}))
    needed.insert(marker_of(host, *device.getFunction(call.external_callee)));
  Constant *list = ConstantStruct::getAnon(needed.getArrayRef());
  appendToUsed(host, new GlobalVariable(host, list->getType(), true, GlobalValue::InternalLinkage,
                                        list, "__spoke_needed"));

  for (const kernel_source &kernel : kernels) code.container.kernels.push_back(kernel.facts);
  code.object_symbol = "__spoke_object." + chosen.file_id;
  add_record(host, *part,
             {code.object_symbol, options_for(chosen), image::encode(code.container), {}},
             chosen.file_id);
  code.container.fault =
      "the kernels of " + code.container.source +
      " call SYCL_EXTERNAL functions of other files, so the program must be linked by spoke++. "
      "With CMake, pass the executable or shared library to add_sycl_to_target";
  return Error::success();
}

Expected<device_code> compile_deferred(Module &host, const settings &chosen) {
  Expected<std::vector<link_record>> records = read_link_records(chosen.linked_file);
  if (!records) return records.takeError();
  const auto own = find_if(*records, [&](const link_record &each) {
    return each.object_symbol == chosen.linked_object;
  });
  if (own == records->end())
    return failure("'" + chosen.linked_file + "' has changed while it was being linked");

  auto kernels = read_part(*own, host.getContext());
  if (!kernels) return kernels.takeError();
  auto functions = std::make_unique<Module>("SYCL_EXTERNAL", host.getContext());
  for (const link_record &record : *records) {
    if (!record.object_symbol.empty()) continue;
    auto part = read_part(record, host.getContext());
    if (!part) return part.takeError();
    // Files that were compiled with different options may disagree on them.
    if (NamedMDNode *flags = (*part)->getModuleFlagsMetadata()) flags->eraseFromParent();
    if (Linker::linkModules(*functions, std::move(*part)))
      return failure("cannot link the SYCL_EXTERNAL functions");
  }
  SPOKE_TRY(link_needed(**kernels, std::move(functions)));
  for (GlobalVariable &variable : (*kernels)->globals())
    if (!variable.isDeclaration()) variable.setLinkage(GlobalValue::InternalLinkage);

  device_code code;
  std::string_view facts = own->container;
  try {
    code.container = image::decode(facts);
  } catch (const image::format_error &error) {
    return failure(error.what());
  }
  code.object_symbol = own->object_symbol;
  SPOKE_TRY(compile_extracted(std::move(*kernels), std::exchange(code.container.kernels, {}),
                              chosen, code));
  for (const std::string &name : code.variables)
    host.getOrInsertGlobal(name, Type::getInt8Ty(host.getContext()));
  return code;
}

} // namespace spoke::compiler
