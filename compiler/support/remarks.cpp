#include "support/remarks.hpp"

#include "support/debugging.hpp"
#include "support/strings.hpp"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

void emit(const BasicBlock &block, const DILocation *position, remark_kind kind,
          const Twine &text) {
  LLVMContext &context = block.getContext();
  if (!context.getDiagHandlerPtr()->isAnyRemarkEnabled(remarks_name)) return;
  const DiagnosticLocation place{DebugLoc(position)};
  if (kind == remark_kind::done)
    context.diagnose(OptimizationRemark(remarks_name, "", place, &block) << text.str());
  else
    context.diagnose(OptimizationRemarkMissed(remarks_name, "", place, &block) << text.str());
}

struct listener final : DiagnosticHandler {
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return pass == remarks_name; }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return pass == remarks_name; }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *said = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (!said || said->getPassName() != remarks_name) return false;
    remark made{said->isPassed() ? remark_kind::done : remark_kind::missed, said->getMsg()};
    if (said->isLocationAvailable()) {
      made.file = said->getAbsolutePath();
      made.line = said->getLocation().getLine();
      made.column = said->getLocation().getColumn();
    }
    take(made);
    return true;
  }

  std::function<void(const remark &)> take;
};

} // namespace

std::string remark::encode() const {
  std::string bytes;
  raw_string_ostream stream(bytes);
  write_strings(stream, {std::to_string(to_underlying(kind)), text, file, std::to_string(line),
                         std::to_string(column)});
  return bytes;
}

remark remark::decode(StringRef bytes) {
  DataExtractor data(bytes, /*IsLittleEndian=*/true, 8);
  DataExtractor::Cursor at(0);
  const auto text = [&] { return read_string(data, at).str(); };
  const auto number = [&] { return static_cast<unsigned>(std::stoul(text())); };
  remark read{remark_kind(number()), text(), text(), number(), number()};
  cantFail(at.takeError());
  return read;
}

void remark_on(const Function &kernel, remark_kind kind, const Twine &text) {
  emit(kernel.getEntryBlock(), nullptr, kind, text);
}

void remark_on(const Instruction &instruction, remark_kind kind, const Twine &text) {
  emit(*instruction.getParent(), users_position(instruction.getDebugLoc()), kind, text);
}

void remark_on_private_memory(Function &kernel) {
  std::uint64_t bytes = 0;
  for (Function *function : reached_functions(kernel))
    for (const AllocaInst *variable : all<AllocaInst>(*function))
      bytes += variable->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getZero());
  if (bytes == 0) return remark_on(kernel, remark_kind::done, "no private memory");
  remark_on(kernel, remark_kind::missed,
            Twine(bytes) +
                " bytes of private memory for each work-item, which are not in registers");
}

void listen_to_remarks(LLVMContext &context, std::function<void(const remark &)> take) {
  auto handler = std::make_unique<listener>();
  handler->take = std::move(take);
  context.setDiagnosticHandler(std::move(handler));
}

} // namespace spoke::compiler
