#include "targets/cuda/architectures.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/DynamicLibrary.h>

namespace spoke::compiler::cuda {
namespace {

constexpr architecture table[] = {
    {35, 0, 32},  {37, 0, 41},    {50, 0, 40},    {52, 0, 41},  {53, 0, 42},    {60, 0, 50},
    {61, 0, 50},  {62, 0, 50},    {70, 0, 60},    {72, 0, 61},  {75, 0, 63},    {80, 0, 70},
    {86, 0, 71},  {87, 0, 74},    {88, 0, 90},    {89, 0, 78},  {90, 0, 78},    {90, 'a', 80},
    {100, 0, 86}, {100, 'a', 86}, {100, 'f', 88}, {101, 0, 86}, {101, 'a', 86}, {101, 'f', 88},
    {103, 0, 88}, {103, 'a', 88}, {103, 'f', 88}, {110, 0, 90}, {110, 'a', 90}, {110, 'f', 90},
    {120, 0, 87}, {120, 'a', 87}, {120, 'f', 88}, {121, 0, 88}, {121, 'a', 88}, {121, 'f', 88}};

llvm::Error unknown_architecture(llvm::StringRef word) {
  std::string names;
  for (const architecture &known : table) names += ", " + known.name();
  return llvm::createStringError("unknown CUDA architecture '" + word +
                                 "'. The valid values are all, auto, native, none" + names + ".");
}

/// `word` is in lower case.
const architecture *find_architecture(llvm::StringRef word) {
  word.consume_front("nvidia_gpu_");
  if (word.consume_front("sm") || word.consume_front("compute")) {
    if (!word.consume_front("_")) word.consume_front("-");
  }
  // CMake's and PyTorch's ways to ask for PTX or a cubin; both are made anyway.
  for (const char *ending : {"-real", "-virtual", "+ptx"}) word.consume_back(ending);

  unsigned sm = 0;
  if (word.consumeInteger(10, sm) || sm > 999) return nullptr;
  if (word.consume_front(".")) {
    if (word.empty() || !llvm::isDigit(word.front())) return nullptr;
    sm = sm * 10 + (word.front() - '0');
    word = word.drop_front();
  }
  if (word.size() > 1) return nullptr;
  const char suffix = word.empty() ? '\0' : word.front();
  const auto *found = llvm::find_if(
      table, [&](const architecture &known) { return known.sm == sm && known.suffix == suffix; });
  return found == std::end(table) ? nullptr : found;
}

llvm::Error add_local_gpus(llvm::StringRef word, std::vector<architecture> &listed) {
  const auto no_gpu = [&](const llvm::Twine &reason) {
    return llvm::createStringError("the CUDA architecture '" + word +
                                   "' means this machine's GPUs, but no NVIDIA GPU was found: " +
                                   reason + ". Name them, as in --cuda-arch=80,90, or use all.");
  };
  std::string problem;
  auto driver = llvm::sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1", &problem);
  if (!driver.isValid()) return no_gpu(problem);

  const auto init = reinterpret_cast<int (*)(unsigned)>(driver.getAddressOfSymbol("cuInit"));
  const auto get_count =
      reinterpret_cast<int (*)(int *)>(driver.getAddressOfSymbol("cuDeviceGetCount"));
  const auto get_attribute =
      reinterpret_cast<int (*)(int *, int, int)>(driver.getAddressOfSymbol("cuDeviceGetAttribute"));
  if (!init || !get_count || !get_attribute) return no_gpu("libcuda.so.1 is not a CUDA driver");
  if (const int code = init(0)) return no_gpu("cuInit gave error " + llvm::Twine(code));

  int count = 0;
  if (get_count(&count) != 0 || count == 0) return no_gpu("the driver lists no device");
  constexpr int major_attribute = 75, minor_attribute = 76;
  for (int device = 0; device < count; ++device) {
    int major = 0, minor = 0;
    get_attribute(&major, major_attribute, device);
    get_attribute(&minor, minor_attribute, device);
    if (const architecture *fitting = architecture_for_gpu(major * 10 + minor))
      listed.push_back(*fitting);
  }
  return listed.empty() ? no_gpu("those here are older than sm_35") : llvm::Error::success();
}

} // namespace

std::string architecture::name() const {
  return "sm_" + std::to_string(sm) + (suffix ? std::string(1, suffix) : "");
}

llvm::ArrayRef<architecture> known_architectures() { return table; }

const architecture *architecture_for_gpu(unsigned sm) {
  for (const architecture &known : llvm::reverse(table))
    if (known.sm <= sm && !known.suffix) return &known;
  return nullptr;
}

llvm::Expected<architecture_choice> parse_architectures(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, ",; \t\r\n");

  architecture_choice choice;
  bool none = false;
  for (const llvm::StringRef typed : words) {
    const std::string word = typed.lower();
    if (word == "all") {
      choice.all = true;
    } else if (word == "none") {
      none = true;
    } else if (word == "auto" || word == "native") {
      if (llvm::Error error = add_local_gpus(word, choice.listed)) return error;
    } else if (const architecture *found = find_architecture(word)) {
      choice.listed.push_back(*found);
    } else {
      return unknown_architecture(typed);
    }
  }
  if (none && !choice.empty())
    return llvm::createStringError("the CUDA architectures '" + text +
                                   "' ask both for none and for some");

  llvm::sort(choice.listed, [](const architecture &a, const architecture &b) {
    return std::pair(a.sm, a.suffix) < std::pair(b.sm, b.suffix);
  });
  choice.listed.erase(llvm::unique(choice.listed), choice.listed.end());
  return choice;
}

} // namespace spoke::compiler::cuda
