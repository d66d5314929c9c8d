// spoke-opt: runs any of Spoke's passes on a file of IR, and prints the result. test/lit uses it.
//
// Each external definition is a kernel, with the facts that the options give. Where a pass has
// something to say beside the IR, that follows as comments.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"
#include "targets/targets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using namespace spoke;
using namespace spoke::compiler;

namespace {

cl::OptionCategory own("spoke-opt");
cl::opt<std::string> input(cl::Positional, cl::init("-"), cl::desc("FILE"), cl::cat(own));
cl::list<std::string> steps("p", cl::desc("A pass, or a pipeline of LLVM's; may repeat"),
                            cl::cat(own));
cl::opt<bool> lists("list", cl::desc("Lists the passes"), cl::cat(own));
cl::opt<bool> checks("check", cl::desc("Then prints what no device can do"), cl::cat(own));
cl::opt<std::string> lowers("lower", cl::desc("Then runs this target's job, and prints its images"),
                            cl::cat(own));
cl::opt<std::string> processor("cpu", cl::desc("Gives passes a machine for the file's triple"),
                               cl::cat(own));
cl::opt<std::string> trace("time-trace", cl::desc("Writes where the time goes to this file"),
                           cl::cat(own));
cl::list<std::string> settings("set", cl::desc("A lowering option, as KEY=VALUE"), cl::cat(own));

cl::opt<image::kernel_kind>
    kind("kind", cl::desc("The kind of the kernels"), cl::init(image::kernel_kind::nd_range),
         cl::cat(own),
         cl::values(clEnumValN(image::kernel_kind::single_task, "single_task", ""),
                    clEnumValN(image::kernel_kind::range, "range", ""),
                    clEnumValN(image::kernel_kind::nd_range, "nd_range", "")));
cl::opt<unsigned> dimensions("dimensions", cl::init(1), cl::cat(own));
cl::opt<unsigned> object_bytes("object-bytes", cl::init(64), cl::cat(own));
cl::opt<unsigned> sub_group_size("sub-group-size", cl::cat(own));
cl::opt<unsigned> scratch_slot_bytes("scratch-slot-bytes", cl::cat(own));
cl::list<unsigned> work_group_size("work-group-size", cl::CommaSeparated, cl::cat(own));
cl::list<unsigned> pointers("pointers", cl::desc("Their offsets"), cl::CommaSeparated,
                            cl::cat(own));
cl::list<unsigned> accessors("accessors", cl::desc("Their offsets"), cl::CommaSeparated,
                             cl::cat(own));
cl::list<unsigned> local_accessors("local-accessors", cl::desc("Their offsets"), cl::CommaSeparated,
                                   cl::cat(own));

image::kernel_facts facts_of(const Function &kernel) {
  image::kernel_facts facts;
  facts.name = facts.display_name = facts.symbol = kernel.getName();
  facts.kind = kind;
  facts.dimensions = dimensions;
  facts.object_bytes = facts.argument_bytes = object_bytes;
  facts.argument_alignment = 8;
  facts.required_sub_group_size = sub_group_size;
  facts.scratch_slot_bytes = scratch_slot_bytes;
  for (const auto &[size, given] : zip(facts.required_work_group_size, work_group_size))
    size = given;
  for (const unsigned offset : pointers)
    facts.fields.push_back({image::field::kind::pointer, offset});
  for (const unsigned offset : accessors)
    facts.fields.push_back({image::field::kind::accessor, offset});
  for (const unsigned offset : local_accessors)
    facts.fields.push_back({image::field::kind::local_accessor, offset});
  return facts;
}

void print(const image::kernel_facts &facts) {
  outs() << formatv("; {0}: arguments {1}, local {2}, scratch slot {3}, aspects [{4}], {5}\n",
                    facts.symbol, facts.argument_bytes, facts.static_local_bytes,
                    facts.scratch_slot_bytes,
                    make_range(facts.aspects.begin(), facts.aspects.end()),
                    facts.reaches_other_memory ? "reaches other memory" : "stays in its fields");
  if (facts.prints || facts.can_fail)
    outs() << formatv(";   prints {0}, can fail {1}\n", facts.prints, facts.can_fail);
  for (const image::field &field : facts.fields)
    outs() << formatv(";   field at {0}: reads {1}, writes {2}, item bytes {3}\n", field.offset,
                      field.reads, field.writes, field.item_bytes);
  for (const image::hidden_field &field : facts.hidden_fields)
    outs() << formatv(";   hidden field at {0}: kind {1}, bytes {2}\n", field.offset,
                      int{to_underlying(field.what)}, field.bytes);
}

void print(const image::device_image &image) {
  outs() << formatv("// image: {0} {1}, variants: {2}\n", image.format, image.target,
                    image.entries.front().variants);
  if (image.format == "ptx" || image.format == "opencl-c") outs() << image.code;
}

/// A target's passes get its device library.
Error run_step(unit &code, StringRef step) {
  for (const target &row : all_targets())
    if (any_of(row.passes(), [&](const pass &each) { return each.name == step; })) {
      code.library = row.library;
      return run_steps(code, row.passes(), step);
    }
  return run_steps(code, neutral_passes(), step);
}

Error run(Module &module, const lowering_options &options) {
  unit code{module, options, {}};
  for (const Function &function : module)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      code.kernels.push_back(facts_of(function));
  std::unique_ptr<TargetMachine> machine;
  if (!processor.empty())
    SPOKE_TRY(
        create_target_machine(module.getTargetTriple().str(), processor, "").moveInto(machine));
  code.machine = machine.get();
  for (const std::string &step : steps) {
    SPOKE_TRY(run_step(code, step));
    SPOKE_TRY(verify(module));
  }

  if (!lowers.empty()) {
    const target *row = find_target(lowers);
    if (!row) return failure("there is no target '" + lowers + "'");
    code.library = row->library;
    SPOKE_TRY(drop_foreign_intrinsics(module, *row));
    return row->lower(code, [](const image::device_image &image) { print(image); });
  }
  outs() << module;
  for (const image::kernel_facts &facts : code.kernels) print(facts);
  if (!code.variants.empty()) outs() << "; variants: " << code.variants << '\n';
  if (checks)
    for (const violation &fault : check_kernels(code))
      outs() << "; error in " << code.kernels[fault.kernel].symbol << ": " << fault.message << '\n';
  return Error::success();
}

} // namespace

int main(int count, char **values) {
  const InitLLVM reports_crashes(count, values);
  const ExitOnError check("spoke-opt: ");
  cl::HideUnrelatedOptions(own);
  cl::ParseCommandLineOptions(count, values, "Runs Spoke's passes on a file of IR.\n");
  if (lists) {
    for (const pass &each : neutral_passes()) outs() << each.name << '\n';
    for (const target &row : all_targets())
      for (const pass &each : row.passes()) outs() << each.name << '\n';
    return 0;
  }

  const std::string self = sys::fs::getMainExecutable(values[0], nullptr);
  lowering_options options{
      .host_triple = LLVM_DEFAULT_TARGET_TRIPLE,
      .resource_folder = (sys::path::parent_path(self) + "/../lib/spoke").str(),
      .cuda_archs = "90",
      .cuda_path = "none",
      .warn = [](const std::string &text) { errs() << "warning: " << text << '\n'; }};
  for (const std::string &setting : settings)
    if (!options.set(setting)) check(failure("unknown setting '" + setting + "'"));

  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(input, problem, context);
  if (!module) {
    problem.print(values[0], errs());
    return 1;
  }
  check(verify(*module));
  if (!trace.empty()) timeTraceProfilerInitialize(0, values[0]);
  check(run(*module, options));
  if (!trace.empty()) check(timeTraceProfilerWrite(trace, ""));
}
