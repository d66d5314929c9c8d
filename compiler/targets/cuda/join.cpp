// Joins the PTX of a file's kernels into one module for each architecture, which the driver loads
// in one go, and adds the cubins.
#include "targets/cuda/passes.hpp"
#include "targets/targets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <spoke/cuda_abi.hpp>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

class ptx_joiner {
public:
  void append(StringRef symbol, StringRef ptx) {
    constexpr StringRef end_of_header = ".address_size 64\n";
    assert(ptx.contains(end_of_header));
    // Headers differ only in their version, and the latest takes all parts.
    const auto [header, body] = ptx.split(end_of_header);
    header_ = std::max(header_, (header + end_of_header).str());
    stream_ << cuda_abi::kernel_heading << symbol << '\n';
    // Each part numbers its source files from 1.
    const unsigned earlier_files = files_;
    for (const StringRef line : split(body, '\n')) {
      const auto [directive, rest] = getToken(line);
      if (directive != ".file" && directive != ".loc") {
        stream_ << line << '\n';
        continue;
      }
      const auto [number, tail] = getToken(rest);
      const unsigned file = earlier_files + std::stoul(number.str());
      files_ = std::max(files_, file);
      stream_ << '\t' << directive << '\t' << file << tail << '\n';
    }
  }

  std::string text() const { return header_ + text_; }

private:
  std::string header_, text_;
  raw_string_ostream stream_{text_};
  unsigned files_ = 0;
};

image::device_image join_ptx(ArrayRef<kernel_code> kernels, const architecture &target) {
  image::device_image joined{"ptx", target.name(), {}, {}};
  ptx_joiner ptx;
  for (const kernel_code &kernel : kernels) {
    const auto own = find_if(kernel.images, [&](const image::device_image &each) {
      return each.target == joined.target;
    });
    if (own != kernel.images.end()) {
      append_range(joined.entries, own->entries);
      ptx.append(own->entries.front().facts.symbol, own->code);
    } else if (!kernel.error.empty()) {
      joined.entries.push_back(kernel.as_missing());
    }
  }
  joined.code = ptx.text();
  return joined;
}

} // namespace

Expected<target_code> join(ArrayRef<kernel_code> kernels, const lowering_options &options) {
  Expected<architecture_choice> choice = parse_architectures(options.cuda_archs);
  if (!choice) return choice.takeError();
  target_code code;
  for (const architecture &target : ptx_targets(*choice, options.devices)) {
    // A toolkit that is not where the user says is no fault of a kernel's.
    SPOKE_TRY(find_libdevice(options).takeError());
    const image::device_image ptx = join_ptx(kernels, target);
    if (ptx.entries.empty()) continue;
    code.images.push_back(ptx);
    if (ptx.code.empty() || !is_contained(choice->listed, target)) continue;
    Expected<std::string> cubin = assemble(ptx.code, target, options);
    if (!cubin) return cubin.takeError();
    if (!cubin->empty())
      code.images.push_back({"cubin", ptx.target, ptx.entries, std::move(*cubin)});
  }
  return code;
}

} // namespace spoke::compiler::cuda
