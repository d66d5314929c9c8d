// Writes the structures of spoke/object.hpp into a host module.
#include "frontend/compile.hpp"

#include "support/ir.hpp"

#include <spoke/object.hpp>

#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Users' constructors and destructors have priorities from 101 up.
constexpr int registration_priority = 100;

GlobalVariable *add_variable(Module &module, Constant *value, bool is_constant, const Twine &name) {
  auto *variable = new GlobalVariable(module, value->getType(), is_constant,
                                      GlobalValue::InternalLinkage, value, name);
  GlobalValue::SanitizerMetadata unchecked;
  unchecked.NoAddress = unchecked.NoHWAddress = true;
  variable->setSanitizerMetadata(unchecked);
  return variable;
}

Function *add_caller(Module &module, StringRef callee, Constant *object) {
  LLVMContext &context = module.getContext();
  Function *function =
      Function::createWithDefaultAttr(FunctionType::get(Type::getVoidTy(context), false),
                                      GlobalValue::InternalLinkage, 0, "_" + callee, &module);
  IRBuilder<> builder(BasicBlock::Create(context, "", function));
  call_named(builder, callee, builder.getVoidTy(), object);
  builder.CreateRetVoid();
  return function;
}

Expected<Constant *> add_variable_table(Module &host, const device_code &code,
                                        ArrayRef<parsed_file> devices) {
  SmallVector<Constant *> addresses;
  for (const std::string &name : code.variables) {
    GlobalVariable *variable = host.getNamedGlobal(name);
    if (!variable) {
      // Only text for devices uses it, so clang left it out of the host's code.
      const GlobalVariable *twin = find_if(devices, [&](const parsed_file &each) {
                                     return each.ir.getNamedGlobal(name);
                                   })->ir.getNamedGlobal(name);
      auto *value =
          const_cast<Constant *>(twin->hasInitializer() ? twin->getInitializer() : nullptr);
      if (value && value->needsRelocation())
        return failure("the variable '" + name +
                       "' must also be used outside __SYCL_DEVICE_ONLY__");
      variable = new GlobalVariable(host, twin->getValueType(), twin->isConstant(),
                                    twin->getLinkage(), value, name);
      variable->copyAttributesFrom(twin);
    }
    addresses.push_back(variable);
  }
  auto *type = ArrayType::get(PointerType::getUnqual(host.getContext()), addresses.size());
  return add_variable(host, ConstantArray::get(type, addresses), true, "__spoke_variables");
}

Constant *add_host_code(Module &host, const device_code &code) {
  host.appendModuleInlineAsm(code.assembly);
  GlobalVariable *table =
      host.getOrInsertGlobal(code.table_symbol, Type::getInt8Ty(host.getContext()));
  table->setVisibility(GlobalValue::HiddenVisibility);
  return table;
}

void fill_references(Module &host, const source_kernels &found, Constant *object) {
  for (GlobalVariable &variable : host.globals()) {
    const std::optional<std::size_t> number = section_number(variable, reference_section);
    if (!number) continue;
    auto *type = cast<StructType>(variable.getValueType());
    variable.setInitializer(ConstantStruct::get(type,
                                                constant_text(host, found.references[*number]),
                                                object, Constant::getNullValue(object->getType())));
    variable.setSection("");
    variable.setConstant(false); // clang takes a section that it does not know for read-only
    variable.setComdat(nullptr);
    variable.setVisibility(GlobalValue::DefaultVisibility);
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace

GlobalVariable *add_bytes(Module &host, StringRef bytes, StringRef section, unsigned alignment) {
  GlobalVariable *variable = add_variable(
      host, ConstantDataArray::getString(host.getContext(), bytes, false), true, "__" + section);
  variable->setSection(section);
  variable->setAlignment(Align(alignment));
  return variable;
}

Expected<GlobalVariable *> add_object(Module &host, const device_code &code,
                                      ArrayRef<parsed_file> devices) {
  IRBuilder<> types(host.getContext());
  Constant *const null = ConstantPointerNull::get(types.getPtrTy());
  const bool is_stand_in = !code.container.fault.empty();
  const std::string bytes = image::encode(code.container);
  // A stand-in stays in the program when it is replaced, so tools must not find it.
  GlobalVariable *container =
      add_bytes(host, bytes, is_stand_in ? "" : image::section_name, image::container_alignment);

  Expected<Constant *> variables = add_variable_table(host, code, devices);
  if (!variables) return variables.takeError();
  Constant *host_code = code.assembly.empty() ? null : add_host_code(host, code);
  GlobalVariable *object = add_variable(
      host,
      ConstantStruct::getAnon({types.getInt64(sizeof(spoke_object)), container,
                               types.getInt64(bytes.size()), host_code, *variables, null}),
      false, "__spoke_object");
  if (!code.object_symbol.empty()) {
    object->setName(code.object_symbol);
    object->setLinkage(is_stand_in ? GlobalValue::WeakAnyLinkage : GlobalValue::ExternalLinkage);
    object->setVisibility(GlobalValue::HiddenVisibility);
  }
  return object;
}

Error embed(Module &host, const source_kernels &found, const device_code *code,
            ArrayRef<parsed_file> devices) {
  Constant *object = ConstantPointerNull::get(PointerType::getUnqual(host.getContext()));
  if (code) {
    SPOKE_TRY(add_object(host, *code, devices).moveInto(object));
    appendToGlobalCtors(host, add_caller(host, "spoke_add_object", object), registration_priority);
    appendToGlobalDtors(host, add_caller(host, "spoke_remove_object", object),
                        registration_priority);
  }
  fill_references(host, found, object);
  if (!code) return Error::success();
  removeFromUsedLists(host, [](Constant *used) {
    const auto *function = dyn_cast<Function>(used);
    return function && function->getSection().starts_with(entry_section);
  });
  return run_passes(host, "globaldce");
}

void adapt_to_host(Module &host) {
  if (Function *question = host.getFunction(row_of(intrinsic::on_device).symbol)) {
    for (User *user : make_early_inc_range(question->users()))
      if (auto *invoke = dyn_cast<InvokeInst>(user)) changeToCall(invoke);
    fold_calls(host, intrinsic::on_device, false);
  }
  for (Function &function : host) {
    if (!function.isDeclaration() || !(intrinsic_of(function) || math_function_of(function)))
      continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    function.setSubprogram(nullptr);
    function.setAttributes(function.getAttributes().removeFnAttributes(host.getContext()));
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user))
        call->setAttributes(call->getAttributes().removeFnAttributes(host.getContext()));
    IRBuilder<> builder(BasicBlock::Create(host.getContext(), "", &function));
    call_named(builder, "spoke_called_outside_kernel", builder.getVoidTy(),
               constant_text(host, function.getName()));
    builder.CreateUnreachable();
  }
}

} // namespace spoke::compiler
