// The shared passes run once for each parse of a file. Then each kernel is a job for each target,
// and each target joins what its jobs made.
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
Expected<std::unique_ptr<Module>> make_form_for_debugger(unit &code) {
  if (!code.options.debug_info || code.options.optimization_level > 0 ||
      !(code.options.devices.targets & host_target))
    return nullptr;
  std::unique_ptr<Module> module = CloneModule(code.ir);
  unit kept{*module, code.options, code.kernels};
  kept.variables = code.variables;
  Expected<std::vector<violation>> violations = make_neutral(kept, true);
  if (!violations) return violations.takeError();
  // A kernel may be legal only once it is optimised, as with a call through a constant pointer.
  if (!violations->empty()) return nullptr;
  code.kernels = std::move(kept.kernels);
  code.variables = std::move(kept.variables);
  return module;
}

/// One parse's kernels, after the shared passes.
struct neutral_part {
  lowering_options options;
  std::unique_ptr<Module> ir, for_debugger = {};
  std::vector<image::kernel_facts> kernels = {};
};

/// The parts share the list of variables. Of their violations, each is reported once.
Error run_shared_passes(neutral_part &part, device_code &code) {
  trim_compile_units(*part.ir);
  unit neutral{*part.ir, part.options, std::move(part.kernels)};
  neutral.variables = std::move(code.variables);
  SPOKE_TRY(make_form_for_debugger(neutral).moveInto(part.for_debugger));
  std::vector<violation> violations;
  SPOKE_TRY(make_neutral(neutral, false).moveInto(violations));
  for (violation &each : violations) add_once(code.violations, std::move(each));
  code.variables = std::move(neutral.variables);
  part.kernels = std::move(neutral.kernels);
  return Error::success();
}

/// What a target made of each kernel of a part.
struct lowered_part {
  const target *row;
  const lowering_options *options;
  std::vector<kernel_code> kernels;
};

Expected<std::vector<lowered_part>> lower_kernels(const neutral_part &part) {
  std::vector<lowered_part> results;
  for (const target &row : all_targets())
    if (part.options.devices.targets & row.id)
      results.push_back({&row, &part.options, std::vector<kernel_code>(part.kernels.size())});
  std::vector<job> jobs;
  for (const auto &[index, facts] : enumerate(part.kernels)) {
    const std::string bitcode = bitcode_of(*part.ir, facts.symbol);
    SPOKE_TRY(save_job_input(facts.symbol, bitcode));
    // The host's jobs are the longest, and so start first.
    for (lowered_part &own : reverse(results)) {
      kernel_code &made = own.kernels[index];
      made = {.kernel = static_cast<std::uint32_t>(index),
              .facts = facts,
              .error = own.row->lacks(facts).str()};
      if (!made.error.empty()) continue;
      const bool is_for_debugger = part.for_debugger && own.row->id == host_target;
      jobs.push_back({own.row,
                      is_for_debugger ? bitcode_of(*part.for_debugger, facts.symbol) : bitcode,
                      &made});
    }
  }
  SPOKE_TRY(run_jobs(jobs, part.options));
  return results;
}

/// A program may hold kernels for several kinds of device and choose among them, so a target that
/// only lacks a feature is worth no word while another has the kernel.
void judge_loss(ArrayRef<lowered_part> results, std::size_t index, device_code &code) {
  const auto lacks_feature = [&](const lowered_part &own) {
    return !own.row->lacks(own.kernels[index].facts).empty();
  };
  const auto has_image = [&](const target *row) {
    return any_of(results, [&](const lowered_part &own) {
      return (!row || own.row == row) && !own.kernels[index].images.empty();
    });
  };
  for (const lowered_part &own : results) {
    const kernel_code &made = own.kernels[index];
    if (made.error.empty() || (lacks_feature(own) && has_image(nullptr))) continue;
    add_once(has_image(nullptr) || any_of(results, lacks_feature) ? code.losses : code.violations,
             {("the kernel " + made.facts.display_name +
               (has_image(own.row) ? " lacks some of its code for " : " has no code for ") +
               own.row->name + ": " + made.error)
                  .str(),
              index,
              {}});
  }
}

remark remark_on_local_memory(const image::kernel_facts &facts) {
  const auto accessors =
      std::ranges::count(facts.fields, image::field::kind::local_accessor, &image::field::what);
  std::string text = facts.static_local_bytes ? std::to_string(facts.static_local_bytes) +
                                                    " bytes of local memory of a fixed size"
                                              : "no local memory of a fixed size";
  if (accessors)
    text += ", and " + std::to_string(accessors) + " local accessor" + (accessors > 1 ? "s" : "");
  return {remark_kind::done, text};
}

/// Copies of a kernel's code repeat its remarks, which are kept once.
void gather_remarks(ArrayRef<lowered_part> results, std::size_t index, device_code &code) {
  std::vector<remark> own;
  if (code.container.kernels[index].kind == image::kernel_kind::nd_range)
    own.push_back(remark_on_local_memory(code.container.kernels[index]));
  for (const lowered_part &part : reverse(results))
    for (remark said : part.kernels[index].remarks) {
      said.text = (part.row->name + ": " + said.text).str();
      if (!is_contained(own, said)) own.push_back(std::move(said));
    }
  for (remark &said : own) code.remarks.emplace_back(index, std::move(said));
}

} // namespace

void add_once(std::vector<violation> &list, violation added) {
  if (none_of(list, [&](const violation &each) {
        return each.kernel == added.kernel && each.message == added.message;
      }))
    list.push_back(std::move(added));
}

Error compile_extracted(std::vector<extracted_kernels> parts, const pipeline_options &chosen,
                        device_code &code) {
  unsigned chosen_targets = no_target;
  for (const target *row : chosen.targets) chosen_targets |= row->id;
  std::vector<neutral_part> neutral;
  for (extracted_kernels &part : parts) {
    neutral_part &own = neutral.emplace_back(
        neutral_part{chosen.lowering, std::move(part.ir), nullptr, std::move(part.facts)});
    own.options.devices = part.devices;
    own.options.devices.targets &= chosen_targets;
    SPOKE_TRY(run_shared_passes(own, code));
  }
  if (!code.violations.empty() || neutral.front().kernels.empty()) return Error::success();
  code.container.kernels = neutral.front().kernels;

  std::vector<lowered_part> results;
  for (const neutral_part &part : neutral) {
    Expected<std::vector<lowered_part>> own = lower_kernels(part);
    if (!own) return own.takeError();
    move(*own, std::back_inserter(results));
  }
  for (const lowered_part &own : results) {
    const TimeTraceScope timed("Spoke join", own.row->name);
    target_code joined;
    SPOKE_TRY(own.row->join(own.kernels, *own.options).moveInto(joined));
    append_range(code.container.images, joined.images);
    code.assembly += joined.assembly;
    code.table_symbol += joined.table_symbol;
  }
  for (std::size_t index = 0; index < code.container.kernels.size(); ++index) {
    judge_loss(results, index, code);
    if (chosen.lowering.remarks) gather_remarks(results, index, code);
  }
  if (chosen.save_folder.empty()) return Error::success();
  return save_images(code.container, chosen.save_folder);
}

} // namespace spoke::compiler
