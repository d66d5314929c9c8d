// The host target: makes an object file of a kernel's variants.
#include "support/debugging.hpp"
#include "support/lost_powers.hpp"
#include "targets/host/passes.hpp"
#include "targets/targets.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Links a library, all of which is to be inlined.
Error link_inline(unit &code, StringRef name) {
  SmallPtrSet<Function *, 32> own;
  for (Function &function : code.ir)
    if (!function.isDeclaration()) own.insert(&function);
  SPOKE_TRY(link_device_library(code.ir, code.options.resource_folder, name));
  for (Function &function : code.ir)
    if (!function.isDeclaration() && !own.contains(&function)) {
      drop_host_attributes(function);
      force_inline(function);
    }
  return Error::success();
}

Error link_math(unit &code) { return link_inline(code, "host_math"); }
Error link_loops(unit &code) { return link_inline(code, code.library); }

/// LLVM 22's pass that splits copies after narrower stores aborts on a store whose size it does
/// not know. Only an option turns it off.
void keep_copies_whole() {
  if (cl::Option *option = cl::getRegisteredOptions().lookup("x86-disable-avoid-SFB"))
    static_cast<cl::opt<bool> *>(option)->setValue(true);
}

/// LLVM 22 moves the read of a jump table out of a loop, and so ahead of the test of its index.
void avoid_jump_tables(Function &function) { function.addFnAttr("no-jump-tables", "true"); }

/// C++ leaves `uint8_t(300.0F)` undefined, but programs count on its wrapping as it does outside a
/// kernel. Vector instructions would saturate.
void wrap_short_conversions(Function &function) {
  for (CastInst *conversion : all<CastInst>(function)) {
    Type *result = conversion->getType();
    if (!isa<FPToUIInst, FPToSIInst>(conversion) || result->getScalarSizeInBits() >= 32) continue;
    IRBuilder<> builder(conversion);
    Value *word = builder.CreateFPToSI(conversion->getOperand(0), result->getWithNewBitWidth(32));
    replace(conversion, builder.CreateTrunc(word, result));
  }
}

void ask_for_sanitizers(unit &code) {
  for (Function &function : code.ir) {
    if (function.isDeclaration()) continue;
    if (code.options.address_sanitizer) function.addFnAttr(Attribute::SanitizeAddress);
    if (code.options.thread_sanitizer) function.addFnAttr(Attribute::SanitizeThread);
  }
}

void finish_for_debugger(unit &code) {
  release_variables(code.ir);
  if (code.options.debug_info) expose_local_types(code.ir);
}

constexpr pass table[] = {{"host-link-math", on_unit<link_math>},
                          {"host-prepare", on_kernel<prepare>},
                          {"host-wrap-conversions", on_functions<wrap_short_conversions>},
                          {"host-mark-steps", on_unit<mark_steps>},
                          {"host-check-accesses", on_unit<check_accesses>},
                          {"host-announce-items", on_unit<announce_items>},
                          {"host-order-work", on_kernel<choose_order_of_work>},
                          {"host-copy-for-packs", on_kernel<copy_for_packs>},
                          {"host-copy-for-spanning-packs", on_kernel<copy_for_spanning_packs>},
                          {"host-narrow-scopes", on_functions<narrow_scopes>},
                          {"host-scalarize", on_functions<scalarize>},
                          {"host-rejoin-values", on_functions<rejoin_values>},
                          {"host-choose-width", on_unit<choose_width>},
                          {"host-interleave-arrays", on_functions<interleave_private_arrays>},
                          {"host-widen", on_functions<widen>},
                          {"host-defer-sums", on_functions<defer_sums>},
                          {"host-drop-atomics", on_functions<drop_needless_atomics>},
                          {"host-order-steps", on_functions<order_steps>},
                          {"host-split-at-barriers", on_functions<split_at_barriers>},
                          {"host-scalar-math", on_functions<call_scalar_math>},
                          {"host-variants", on_unit<make_variants>},
                          {"host-link-loops", on_unit<link_loops>},
                          {"host-ask-for-sanitizers", on_unit<ask_for_sanitizers>},
                          {"host-copy-for-sets", on_module<copy_for_instruction_sets>},
                          {"host-masked-accesses", on_functions<expand_masked_accesses>},
                          {"host-expand-permutes", on_functions<expand_permutes>},
                          {"host-bound-shifts", on_functions<bound_shift_counts>},
                          {"show-lost-powers", on_functions<show_lost_powers>},
                          {"host-avoid-jump-tables", on_functions<avoid_jump_tables>},
                          {"host-finish-for-debugger", on_unit<finish_for_debugger>},
                          {"host-address-sanitizer", on_module<run_address_sanitizer>}};

/// The second round is for the calls through pointers that the first makes direct.
constexpr StringRef inline_loops =
    "always-inline,globaldce,function(sroa,instsimplify,simplifycfg,sroa,instsimplify,simplifycfg),"
    "always-inline,globaldce,function(sroa)";

} // namespace

ArrayRef<pass> passes() { return table; }

StringRef lacks(const image::kernel_facts &facts) {
  return is_contained({0U, 8U, 16U, 32U}, facts.required_sub_group_size)
             ? ""
             : "the host has sub-groups of 8, 16 and 32 work-items";
}

Error lower(unit &code, image_sink add) {
  const lowering_options &options = code.options;
  const bool optimises = options.optimization_level > 0;
  auto machine = create_target_machine(
      options.host_triple, "", "", optimises ? CodeGenOptLevel::Default : CodeGenOptLevel::None);
  if (!machine) return machine.takeError();
  code.machine = machine->get();
  const auto run = [&](ArrayRef<StringRef> steps) { return run_steps(code, table, steps); };

  SPOKE_TRY(run({"host-link-math", "host-prepare", "host-wrap-conversions", "host-mark-steps"}));
  if (options.kernel_sanitizer) SPOKE_TRY(run({"host-check-accesses"}));
  const bool is_for_speed = optimises && !options.address_sanitizer && !options.thread_sanitizer &&
                            !options.kernel_sanitizer;
  if (code.facts().kind == image::kernel_kind::single_task)
    remark_on(code.kernel(), remark_kind::missed, "not widened: a single task has one work-item");
  else if (!is_for_speed)
    remark_on(code.kernel(), remark_kind::missed,
              Twine("not widened: it is built for ") + (optimises ? "a sanitizer" : "a debugger"));
  if (is_for_speed)
    SPOKE_TRY(run({"host-order-work", "host-copy-for-packs", "host-copy-for-spanning-packs"}));
  SPOKE_TRY(run({optimises ? "thinlto-pre-link<O2>" : "always-inline,globaldce",
                 "host-narrow-scopes", "host-scalarize", "host-rejoin-values", "host-choose-width",
                 "host-interleave-arrays", "host-widen"}));
  remark_on_private_memory(code.kernel());
  if (is_for_speed) SPOKE_TRY(run({"host-defer-sums"}));
  SPOKE_TRY(run({"host-order-steps", "host-drop-atomics", "host-split-at-barriers"}));
  if (options.kernel_sanitizer) SPOKE_TRY(run({"host-announce-items"}));
  SPOKE_TRY(run({"host-scalar-math", "host-variants", "host-link-loops", inline_loops,
                 "host-ask-for-sanitizers"}));
  code.tuning = {.vectorize_loops = true, .vectorize_slp = true};
  if (optimises)
    SPOKE_TRY(
        run({"default<O2>", "host-copy-for-sets", "host-masked-accesses", "host-expand-permutes"}));
  SPOKE_TRY(run({"host-bound-shifts", "show-lost-powers", "host-avoid-jump-tables",
                 "host-finish-for-debugger"}));
  if (options.address_sanitizer) SPOKE_TRY(run({"host-address-sanitizer"}));
  if (options.thread_sanitizer) SPOKE_TRY(run({"tsan-module,function(tsan)"}));

  keep_copies_whole();
  Expected<std::string> object = emit_code(code.ir, **machine, CodeGenFileType::ObjectFile);
  if (!object) return object.takeError();
  add(code.as_image("host", options.host_triple, std::move(*object)));
  return Error::success();
}

} // namespace spoke::compiler::host
