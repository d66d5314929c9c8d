// The shared passes run once for a file. Then each kernel is a job for each target, and each target
// joins what its jobs made.
#include "pipeline/pipeline.hpp"

#include "pipeline/jobs.hpp"
#include "pipeline/save.hpp"
#include "support/ir.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Each kernel takes a copy of the compile unit along, and needs none of the whole file's lists.
void trim_compile_units(Module &module) {
  for (DICompileUnit *file : module.debug_compile_units()) {
    file->replaceEnumTypes(nullptr);
    file->replaceRetainedTypes(nullptr);
    file->replaceImportedEntities(nullptr);
    file->replaceMacros(nullptr);
  }
}

std::string bitcode_of(const Module &all_kernels, StringRef symbol) {
  const std::unique_ptr<Module> own = copy_reached(all_kernels, all_kernels.getFunction(symbol));
  own->getFunction(symbol)->setLinkage(GlobalValue::ExternalLinkage);
  std::string bytes;
  raw_string_ostream stream(bytes);
  WriteBitcodeToFile(*own, stream);
  return bytes;
}

/// What targets get, for spoke-opt.
Error save_job_input(StringRef symbol, StringRef bitcode) {
  const std::optional<std::string> folder = sys::Process::GetEnv("SPOKE_SAVE_JOBS");
  return folder ? save_file(*folder, symbol + ".bc", bitcode) : Error::success();
}

/// With -g and -O0 the host runs a form of the kernels that keeps their variables. The facts of
/// `code` take on its layout of arguments. Null if there is to be no such form.
Expected<std::unique_ptr<Module>> make_form_for_debugger(unit &code,
                                                         const pipeline_options &chosen) {
  if (!chosen.lowering.debug_info || chosen.lowering.optimization_level > 0 ||
      none_of(chosen.targets, [](const target *each) { return each->id == host_target; }))
    return nullptr;
  std::unique_ptr<Module> module = CloneModule(code.ir);
  unit kept{*module, code.options, code.kernels};
  Expected<std::vector<violation>> violations = make_neutral(kept, true);
  if (!violations) return violations.takeError();
  // A kernel may be legal only once it is optimised, as with a call through a constant pointer.
  if (!violations->empty()) return nullptr;
  code.kernels = std::move(kept.kernels);
  code.variables = std::move(kept.variables);
  return module;
}

/// For each target, what it made of each kernel.
using result_table = std::vector<std::vector<kernel_code>>;

Expected<result_table> lower_kernels(const unit &neutral, const Module *for_debugger,
                                     ArrayRef<const target *> targets) {
  result_table results(targets.size(), std::vector<kernel_code>(neutral.kernels.size()));
  std::vector<job> jobs;
  for (const auto &[index, facts] : enumerate(neutral.kernels)) {
    const std::string bitcode = bitcode_of(neutral.ir, facts.symbol);
    SPOKE_TRY(save_job_input(facts.symbol, bitcode));
    // The host's jobs are the longest, and so start first.
    for (auto &&[row, own] : reverse(zip(targets, results))) {
      own[index] = {.kernel = static_cast<std::uint32_t>(index),
                    .facts = facts,
                    .error = row->lacks(facts).str()};
      if (!own[index].error.empty()) continue;
      const bool is_for_debugger = for_debugger && row->id == host_target;
      jobs.push_back(
          {row, is_for_debugger ? bitcode_of(*for_debugger, facts.symbol) : bitcode, &own[index]});
    }
  }
  SPOKE_TRY(run_jobs(jobs, neutral.options));
  return results;
}

/// A program may hold kernels for several kinds of device and choose among them, so a target that
/// only lacks a feature is worth no word while another has the kernel.
void judge_losses(const result_table &results, ArrayRef<const target *> targets,
                  device_code &code) {
  for (const auto &[index, facts] : enumerate(code.container.kernels)) {
    const bool has_image = any_of(results, [&](auto &own) { return !own[index].images.empty(); });
    for (const auto &[row, own] : zip(targets, results)) {
      const kernel_code &made = own[index];
      const bool lacks_feature = !row->lacks(facts).empty();
      if (made.error.empty() || (lacks_feature && has_image)) continue;
      const bool is_elsewhere_optional =
          any_of(targets, [&](const target *each) { return !each->lacks(facts).empty(); });
      (has_image || is_elsewhere_optional ? code.losses : code.violations)
          .push_back(
              {("the kernel " + facts.display_name +
                (made.images.empty() ? " has no code for " : " lacks some of its code for ") +
                row->name + ": " + made.error)
                   .str(),
               index,
               {}});
    }
  }
}

} // namespace

Error compile_extracted(std::unique_ptr<Module> module, std::vector<image::kernel_facts> kernels,
                        const pipeline_options &chosen, device_code &code) {
  trim_compile_units(*module);
  unit neutral{*module, chosen.lowering, std::move(kernels)};
  std::unique_ptr<Module> for_debugger;
  SPOKE_TRY(make_form_for_debugger(neutral, chosen).moveInto(for_debugger));
  SPOKE_TRY(make_neutral(neutral, false).moveInto(code.violations));
  if (!code.violations.empty()) return Error::success();
  code.variables = neutral.variables;
  code.container.kernels = neutral.kernels;
  if (neutral.kernels.empty()) return Error::success();

  result_table results;
  SPOKE_TRY(lower_kernels(neutral, for_debugger.get(), chosen.targets).moveInto(results));
  for (const auto &[row, own] : zip(chosen.targets, results)) {
    const TimeTraceScope timed("Spoke join", row->name);
    target_code joined;
    SPOKE_TRY(row->join(own, chosen.lowering).moveInto(joined));
    append_range(code.container.images, joined.images);
    code.assembly += joined.assembly;
    code.table_symbol += joined.table_symbol;
  }
  judge_losses(results, chosen.targets, code);
  if (chosen.save_folder.empty()) return Error::success();
  return save_images(code.container, chosen.save_folder);
}

} // namespace spoke::compiler
