#include <runtime/observe/description.hpp>

#include <runtime/execute/observation.hpp>
#include <runtime/support/errors.hpp>

#include <boost/algorithm/string/replace.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

description describe_copy(const operation::copy &copy) {
  description result{"copy", "copy"};
  for (const pi_copy &part : copy.parts) result.bytes += part.bytes * part.rows * part.slices;
  if (copy.parts.empty()) return result;
  const auto is_on_device = [](pi_memory_kind kind) {
    return kind == PI_MEMORY_DEVICE || kind == PI_MEMORY_TEXELS;
  };
  const bool to_device = is_on_device(copy.parts[0].to_kind);
  if (to_device != is_on_device(copy.parts[0].from_kind))
    result.name += to_device ? " to device" : " from device";
  else if (to_device)
    result.name += " on device";
  return result;
}

} // namespace

std::string to_string(source_position where) {
  return where.file + (':' + std::to_string(where.line));
}

description describe(const operation::any &work) {
  using namespace operation;
  return std::visit(
      overloaded{[](const launch &kernel) {
                   const auto &facts = kernel.kernel->facts;
                   return description{"kernel", facts.display_name, 0, facts.name};
                 },
                 [](const native_launch &) { return description{"kernel", "native kernel"}; },
                 [](const copy &given) { return describe_copy(given); },
                 [](const fill &given) {
                   description result{"fill", "fill"};
                   for (const std::span<std::byte> part : given.parts) result.bytes += part.size();
                   return result;
                 },
                 [](const hint &given) {
                   return description{"hint", given.advice ? "advice" : "prefetch", given.bytes};
                 },
                 [](const host_call &call) {
                   return call.kind == host_function_kind::native_command
                              ? description{"native command", "native command"}
                              : description{"host task", "host task"};
                 },
                 [](const replayed &) { return description{"graph", "graph"}; },
                 [](const auto &) { return description{"barrier", "barrier"}; }},
      work);
}

std::string in_words(const command &observed) {
  std::string words = std::string("the ") + describe(observed.work).kind;
  const auto *launch = std::get_if<operation::launch>(&observed.work);
  if (launch && !launch->kernel->facts.wrapped_at.empty())
    words += " of " + launch->kernel->facts.wrapped_at;
  const std::string &place = observed.observed->place;
  return words + (place.empty() ? " for a buffer" : " submitted at " + place);
}

std::string dot_string(std::string_view text) {
  std::string escaped(text);
  for (const auto &[from, to] :
       {std::pair("\\", "\\\\"), {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}})
    boost::replace_all(escaped, from, to);
  return '"' + escaped + '"';
}

output_file::output_file(std::string path, errc code) : path_(std::move(path)), file_(path_) {
  note_failure();
  if (failure_) throw_error(code, *failure_);
}

void output_file::note_failure() {
  if (!file_ && !failure_) failure_ = "cannot write '" + path_ + "': " + std::strerror(errno);
}

void output_file::flush_with(std::string_view ending) {
  // A pipe cannot take anything back.
  const std::streampos end = file_.tellp();
  if (end != -1) (file_ << ending).seekp(end);
  file_.flush();
  note_failure();
}

std::optional<std::string> output_file::close() {
  file_.close();
  note_failure();
  return failure_;
}

void output_file::close_or_complain() {
  if (const std::optional<std::string> failure = close())
    std::fprintf(stderr, "Spoke: %s\n", failure->c_str());
}

} // namespace sycl::detail
