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
Constant *marker_of(Module &host, StringRef function) {
  auto *marker = host.getOrInsertGlobal("SYCL_EXTERNAL " + demangle(function),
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

/// `records` are one of kernels, and those of the functions that the same devices have.
Expected<extracted_kernels> link_parts(ArrayRef<const link_record *> records, LLVMContext &context,
                                       std::string &source) {
  extracted_kernels linked;
  auto functions = std::make_unique<Module>("SYCL_EXTERNAL", context);
  for (const link_record *record : records) {
    auto part = read_part(*record, context);
    if (!part) return part.takeError();
    if (record->object_symbol.empty()) {
      // Files that were compiled with different options may disagree on them.
      if (NamedMDNode *flags = (*part)->getModuleFlagsMetadata()) flags->eraseFromParent();
      if (Linker::linkModules(*functions, std::move(*part)))
        return failure("cannot link the SYCL_EXTERNAL functions");
      continue;
    }
    linked.ir = std::move(*part);
    std::string_view bytes = record->container;
    try {
      image::container facts = image::decode(bytes);
      linked.facts = std::move(facts.kernels);
      source = std::move(facts.source);
    } catch (const image::format_error &error) {
      return failure(error.what());
    }
  }
  if (!linked.ir) return failure("the program has changed while it was being linked");
  SPOKE_TRY(link_needed(*linked.ir, std::move(functions)));
  for (GlobalVariable &variable : linked.ir->globals())
    if (!variable.isDeclaration()) variable.setLinkage(GlobalValue::InternalLinkage);
  return linked;
}

} // namespace

Error export_functions(Module &host, parsed_file device, StringRef file_id) {
  std::vector<const Function *> exported;
  for (const Function &function : device.ir)
    if (function.hasFnAttribute(external_attribute) && !function.isDeclaration() &&
        !function.hasLocalLinkage())
      exported.push_back(&function);
  if (exported.empty()) return Error::success();

  const std::unique_ptr<Module> part = copy_reached(device.ir, exported);
  for (const Function *function : exported) {
    part->getFunction(function->getName())->setLinkage(GlobalValue::WeakODRLinkage);
    auto *marker = cast<GlobalVariable>(marker_of(host, function->getName()));
    marker->setInitializer(Constant::getNullValue(marker->getValueType()));
    marker->setLinkage(GlobalValue::WeakAnyLinkage);
  }
  SPOKE_TRY(run_passes(*part, "globaldce"));
  add_record(host, *part, {{}, {}, {}, {}, device.devices}, file_id);
  return Error::success();
}

Error defer_kernels(Module &host, std::vector<extracted_kernels> parts, const settings &chosen,
                    device_code &code) {
  SetVector<Constant *> needed;
  for (const violation &call : std::exchange(code.violations, {}))
    needed.insert(marker_of(host, call.external_callee));
  Constant *list = ConstantStruct::getAnon(needed.getArrayRef());
  appendToUsed(host, new GlobalVariable(host, list->getType(), true, GlobalValue::InternalLinkage,
                                        list, "__spoke_needed"));

  code.variables.clear();
  code.object_symbol = "__spoke_object." + chosen.file_id;
  for (extracted_kernels &part : parts) {
    SPOKE_TRY(run_passes(*part.ir, "globaldce"));
    code.container.kernels = std::move(part.facts);
    add_record(
        host, *part.ir,
        {code.object_symbol, options_for(chosen), image::encode(code.container), {}, part.devices},
        chosen.file_id);
  }
  code.container.fault =
      "the kernels of " + code.container.source +
      " call SYCL_EXTERNAL functions of other files, so the program must be linked by spoke++. "
      "With CMake, pass the executable or shared library to add_sycl_to_target";
  return Error::success();
}

Expected<device_code> compile_deferred(Module &host, const settings &chosen) {
  Expected<std::vector<link_record>> records = read_link_records(chosen.linked_file);
  if (!records) return records.takeError();

  // Devices share their code where every file gave them the same text.
  std::vector<std::vector<const link_record *>> choices;
  const std::vector<device_set> sets =
      sort_devices(kinds_of(chosen.targets, chosen.lowering.cuda_archs), [&](device_kind kind) {
        std::vector<const link_record *> own;
        for (const link_record &record : *records)
          if (record.devices.contains(kind) &&
              (record.object_symbol.empty() || record.object_symbol == chosen.linked_object))
            own.push_back(&record);
        if (!is_contained(choices, own)) choices.push_back(own);
        return std::optional<std::size_t>(find(choices, own) - choices.begin());
      });

  device_code code;
  code.object_symbol = chosen.linked_object;
  std::vector<extracted_kernels> parts(sets.size());
  for (auto &&[part, own, devices] : zip(parts, choices, sets)) {
    SPOKE_TRY(link_parts(own, host.getContext(), code.container.source).moveInto(part));
    part.devices = devices;
  }
  SPOKE_TRY(compile_extracted(std::move(parts), chosen, code));
  for (const std::string &name : code.variables)
    host.getOrInsertGlobal(name, Type::getInt8Ty(host.getContext()));
  return code;
}

} // namespace spoke::compiler
