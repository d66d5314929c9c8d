#include "support/options.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

void for_each_option(auto &options, const auto &visit) {
  visit("optimization-level", options.optimization_level);
  visit("fast-math", options.fast_math);
  visit("flush-subnormals", options.flush_subnormals);
  visit("debug-info", options.debug_info);
  visit("address-sanitizer", options.address_sanitizer);
  visit("thread-sanitizer", options.thread_sanitizer);
  visit("kernel-sanitizer", options.kernel_sanitizer);
  visit("remarks", options.remarks);
  visit("host-triple", options.host_triple);
  visit("resources", options.resource_folder);
  visit("cuda-archs", options.cuda_archs);
  visit("cuda-path", options.cuda_path);
  visit("first-sm", options.devices.first_sm);
  visit("end-sm", options.devices.end_sm);
}

bool parse(StringRef text, std::string &value) {
  value = text;
  return true;
}
bool parse(StringRef text, unsigned &value) { return to_integer(text, value, 10); }
bool parse(StringRef text, bool &value) {
  value = text == "true";
  return value || text == "false";
}

} // namespace

bool lowering_options::set(StringRef setting) {
  const auto [key, text] = setting.split('=');
  bool is_taken = false;
  for_each_option(*this, [&](StringRef name, auto &value) {
    if (name == key) is_taken = parse(text, value);
  });
  return is_taken;
}

std::vector<std::string> lowering_options::as_settings() const {
  std::vector<std::string> settings;
  for_each_option(*this, [&](StringRef name, const auto &value) {
    settings.push_back(formatv("{0}={1}", name, value));
  });
  return settings;
}

} // namespace spoke::compiler
