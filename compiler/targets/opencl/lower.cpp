// The OpenCL target. Each kernel gets images of its own, so that one which a driver cannot build
// does not harm its neighbours, and a program builds only those that it runs.
#include "support/deferred_unrolling.hpp"
#include "support/lost_powers.hpp"
#include "support/scratch.hpp"
#include "support/traps.hpp"
#include "support/wide_conversions.hpp"
#include "targets/opencl/passes.hpp"
#include "targets/targets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <spoke/opencl_abi.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

double size_when_inlined(Function &function, DenseMap<Function *, double> &known) {
  if (const auto found = known.find(&function); found != known.end()) return found->second;
  double size = function.getInstructionCount();
  for (CallInst *call : all<CallInst>(function))
    size += size_when_inlined(*call->getCalledFunction(), known);
  return known[&function] = size;
}

/// Address spaces are inferred within one function.
Error inline_all_calls(Module &module) {
  // Calls within calls multiply, and a driver would take many minutes over more.
  constexpr unsigned most_instructions = 500000;
  DenseMap<Function *, double> sizes;
  for (Function &function : module) {
    if (size_when_inlined(function, sizes) > most_instructions)
      return failure("it needs all its calls inlined, and would then have over " +
                     Twine(most_instructions) + " instructions");
    if (function.hasLocalLinkage()) force_inline(function);
  }
  return run_passes(module, "always-inline,globaldce");
}

void prepare(Function &kernel, const image::kernel_facts &facts) {
  const bool has_own_functions = kernel.hasFnAttribute(uses_own_functions);
  // A work-item that has failed can attend barriers, but no function of its work-group.
  if (!has_own_functions || !calls_of(kernel, "llvm.trap").empty())
    do_without(*kernel.getParent(), intrinsic::has_group_functions);
  if (facts.scratch_slot_bytes) run_passes(kernel, "instsimplify,simplifycfg");
  share_scratch(kernel);
  if (!has_own_functions || facts.required_sub_group_size)
    fold_calls(kernel, intrinsic::sub_group_width, std::max(facts.required_sub_group_size, 1U));
  if (may_fail_before_barrier(kernel)) kernel.addFnAttr(fails_before_barrier);
  count_traps_as_failures(kernel, facts);
}

/// What legalize_integers cannot do limb by limb. A division becomes a loop of subtractions.
void expand_wide_integers(Function &kernel) {
  expand_wide_conversions(kernel);
  for (BinaryOperator *operation : all<BinaryOperator>(kernel)) {
    if (!operation->isIntDivRem() || !operation->getType()->isIntegerTy() ||
        operation->getType()->getIntegerBitWidth() <= 64)
      continue;
    if (is_contained({Instruction::UDiv, Instruction::SDiv}, operation->getOpcode()))
      expandDivision(operation);
    else
      expandRemainder(operation);
  }
}

/// Drivers do not say truly how much private memory a kernel has.
void measure_private_memory(unit &code) {
  std::uint64_t bytes = 0;
  for (const AllocaInst *variable : all<AllocaInst>(code.kernel()))
    bytes += variable->getAllocationSize(code.ir.getDataLayout()).value_or(TypeSize::getZero());
  if (bytes) code.variants += "private-bytes=" + std::to_string(bytes) + " ";
}

constexpr pass table[] = {{"unroll-deferred", on_functions<unroll_deferred_loops>},
                          {"opencl-inline", on_module<inline_all_calls>},
                          {"opencl-prepare", on_kernel<prepare>},
                          {"opencl-restricted", on_functions<use_restricted_pointers>},
                          {"opencl-own-functions", on_unit<call_own_functions>},
                          {"opencl-choose-images", on_kernel<choose_images>},
                          {"opencl-skip-extra-items", on_kernel<skip_extra_items>},
                          {"opencl-entry-point", on_unit<make_entry_point>},
                          {"opencl-drop-poison", on_functions<drop_poison>},
                          {"opencl-attend-barriers", on_unit<attend_barriers>},
                          {"opencl-gather-tables", on_unit<gather_tables>},
                          {"opencl-split-aggregates", on_functions<split_aggregates>},
                          {"opencl-expand-wide-integers", on_functions<expand_wide_integers>},
                          {"opencl-expand-atomics", on_functions<expand_atomics>},
                          {"opencl-expand-operations", on_functions<expand_operations>},
                          {"opencl-legalize-integers", on_functions<legalize_integers>},
                          {"opencl-address-spaces", on_functions<assign_address_spaces>},
                          {"opencl-legalize-booleans", on_functions<legalize_booleans>},
                          {"opencl-drop-hints", on_functions<drop_hints>},
                          {"show-lost-powers", on_functions<show_lost_powers>},
                          {"opencl-settled-loops", on_functions<end_settled_loops>},
                          {"opencl-divergent-joins", on_functions<show_divergent_joins>},
                          {"opencl-whole-loops", on_kernel<keep_loops_whole>},
                          {"opencl-pin-loads", on_functions<pin_loads>},
                          {"opencl-wrapping-steps", on_functions<hide_wrapping_steps>},
                          {"opencl-measure-private", on_unit<measure_private_memory>},
                          {"opencl-spirv-indices", on_unit<widen_indices>},
                          {"opencl-spirv-walks", on_functions<count_walking_pointers>},
                          {"opencl-spirv-offsets", on_functions<put_ids_last>},
                          {"opencl-spirv-guards", on_functions<split_mixed_guards>},
                          {"opencl-spirv-own-functions", on_kernel<spell_own_functions_for_spirv>},
                          {"opencl-spirv-atomics", on_functions<spell_atomics_for_spirv>},
                          {"opencl-spirv-fills", on_functions<hide_private_fills>},
                          {"opencl-spirv-negations", on_functions<hide_negations>},
                          {"opencl-spirv-factors", on_functions<hide_narrow_factors>},
                          {"opencl-spirv-counts", on_functions<hide_loop_counts>},
                          {"opencl-spirv-extensions", on_functions<fold_extensions_for_spirv>},
                          {"opencl-spirv-shifts", on_functions<pin_paired_shifts>},
                          {"opencl-spirv-pins", on_functions<spell_pins_for_spirv>}};

Error reduce(unit &code) {
  return run_steps(code, table,
                   {"opencl-own-functions",
                    "opencl-entry-point",
                    "opencl-drop-poison",
                    "opencl-attend-barriers",
                    "opencl-split-aggregates",
                    "opencl-gather-tables",
                    "opencl-expand-wide-integers",
                    "opencl-expand-atomics",
                    "opencl-expand-operations",
                    "opencl-split-aggregates",
                    "opencl-legalize-integers",
                    "opencl-address-spaces",
                    "function(early-cse,dce)",
                    "opencl-drop-poison",
                    "show-lost-powers",
                    "opencl-settled-loops",
                    "opencl-divergent-joins",
                    "opencl-legalize-booleans",
                    "opencl-drop-hints",
                    "opencl-whole-loops",
                    "opencl-pin-loads",
                    "opencl-wrapping-steps",
                    "globaldce,strip-dead-prototypes",
                    "opencl-measure-private"});
}

/// Adds its kernel to the source of an image, and its words to the image's.
Error add_variant(variant &added, const unit &plain, image::device_image &image) {
  unit code{*added.ir, plain.options, plain.kernels};
  SPOKE_TRY(reduce(code));
  if (StringRef(code.variants).contains("table-bytes=")) return Error::success();
  Function &kernel = code.kernel();
  kernel.setName(code.facts().symbol + "_" + added.name);
  Expected<std::string> source = write_source(kernel, code.facts().required_sub_group_size);
  if (!source) return source.takeError();
  image.code += "#ifdef SPOKE_VARIANTS\n" + *source + "#endif\n";
  image.entries.front().variants += ("| " + added.name + added.needs + " " + code.variants).str();
  return Error::success();
}

/// The kernel for one kind of device: "cpu", "gpu", or empty for either.
struct form {
  StringRef device;
  std::unique_ptr<Module> ir;
  unit code;

  form(StringRef its_device, const unit &original)
      : device(its_device), ir(CloneModule(original.ir)),
        code{*ir, original.options, original.kernels} {
    fold_calls(*ir, intrinsic::items_share_thread, device == "cpu");
  }

  /// The image's target, as spoke/opencl_abi.hpp has it. The source of a kernel that requires a
  /// size of sub-group needs no more than that size.
  std::string target(bool is_spirv) {
    Function &kernel = code.kernel();
    SmallVector<StringRef> words{device};
    const auto need = [&](StringRef word, bool holds) {
      if (holds) words.push_back(word);
    };
    const auto adds = [&](unsigned bits) {
      return any_of(instructions(kernel), [&](const Instruction &each) {
        return is_real_sum(&each) && each.getType()->getScalarSizeInBits() == bits;
      });
    };
    if (kernel.hasFnAttribute(uses_own_functions)) {
      const bool requires_size = code.facts().required_sub_group_size;
      need(opencl_abi::own_sub_groups, !requires_size);
      need(opencl_abi::float_adds, adds(32));
      need(opencl_abi::double_adds, adds(64));
      // These come last, so that the source's words begin the SPIR-V's, as its other form's must.
      need(opencl_abi::own_sub_groups, is_spirv && requires_size);
      need(opencl_abi::spirv_sub_groups, is_spirv);
      need(opencl_abi::group_functions, is_spirv && any_of(all(kernel), is_group_function));
    }
    need(opencl_abi::images, takes_images(kernel));
    return StringRef(llvm::join(words, " ")).ltrim().str();
  }
};

/// One for any driver, and one for those with sub-groups of their own, where each may be of use.
void add_forms(std::vector<form> &forms, StringRef device, unit &code) {
  const image::kernel_facts &facts = code.facts();
  const bool needs_own = facts.required_sub_group_size > 1;
  if (!needs_own) forms.emplace_back(device, code);
  if (!needs_own &&
      (facts.required_sub_group_size || facts.named_sub_group_size == image::size_name::primary ||
       !gains_from_own_functions(code.kernel())))
    return;
  Function &kernel = forms.emplace_back(device, code).code.kernel();
  kernel.addFnAttr(uses_own_functions);
  if (needs_own) return;
  kernel.addFnAttr(adds_reals);
  run_passes(kernel, "instsimplify,simplifycfg,adce");
  if (!gains_from_own_functions(kernel)) forms.pop_back();
}

} // namespace

ArrayRef<pass> passes() { return table; }

StringRef lacks(const image::kernel_facts &) { return ""; }

Error lower(unit &code, image_sink add) {
  StripDebugInfo(code.ir);
  if (NamedMDNode *flags = code.ir.getModuleFlagsMetadata()) flags->eraseFromParent();
  SPOKE_TRY(run_steps(code, table, {"opencl-inline", "unroll-deferred"}));
  std::vector<form> forms;
  if (!calls_of(code.ir, intrinsic::items_share_thread).empty()) add_forms(forms, "cpu", code);
  add_forms(forms, forms.empty() ? "" : "gpu", code);

  const unsigned sub_group_size = code.facts().required_sub_group_size;
  for (form &each : forms) {
    SPOKE_TRY(run_steps(each.code, table,
                        {"opencl-prepare", "function(sroa,sccp,instsimplify,simplifycfg,adce)",
                         "opencl-restricted"}));
    // A GPU takes the last form that its driver can.
    std::vector<variant> variants;
    if (&each == &forms.back()) variants = make_variants(each.code);
    SPOKE_TRY(run_steps(each.code, table, {"opencl-choose-images", "opencl-skip-extra-items"}));
    SPOKE_TRY(reduce(each.code));
    Expected<std::string> source = write_source(each.code.kernel(), sub_group_size);
    if (!source) return source.takeError();
    image::device_image image = each.code.as_image("opencl-c", each.target(false),
                                                   prologue_for(each.code.kernel()) + *source);
    // The plain kernel gives the results of one that cannot be written.
    for (variant &added : variants) consumeError(add_variant(added, each.code, image));
    add(image);
  }
  // This comes last, since LLVM's backend ends its process on what it cannot translate, and writes
  // invalid SPIR-V for some of what the printer refuses.
  for (form &each : forms) {
    // Before 1.4, SPIR-V cannot say whether an image's integers have signs.
    if (takes_images(each.code.kernel())) continue;
    SPOKE_TRY(
        run_steps(each.code, table,
                  {"opencl-spirv-indices", "opencl-spirv-walks", "opencl-spirv-fills",
                   "function(load-store-vectorizer)", "opencl-spirv-offsets",
                   "opencl-spirv-own-functions", "opencl-spirv-atomics", "opencl-spirv-negations",
                   "opencl-spirv-factors", "opencl-spirv-counts", "opencl-spirv-guards",
                   "opencl-spirv-extensions", "opencl-spirv-shifts", "opencl-spirv-pins"}));
    Expected<std::string> spirv = write_spirv(each.code.kernel());
    if (!spirv) return spirv.takeError();
    add(each.code.as_image("spirv", each.target(true), std::move(*spirv)));
  }
  return Error::success();
}

Expected<target_code> join(ArrayRef<kernel_code> kernels, const lowering_options &) {
  target_code code;
  for (const kernel_code &kernel : kernels) {
    append_range(code.images, kernel.images);
    if (kernel.error.empty()) continue;
    code.images.push_back(
        {kernel.images.empty() ? "opencl-c" : "spirv", "", {kernel.as_missing()}, ""});
  }
  return code;
}

} // namespace spoke::compiler::opencl
