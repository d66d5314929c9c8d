// SPOKE_GRAPH: the commands and their dependencies, in the DOT language.
#include <runtime/observe/choice.hpp>

#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/description.hpp>

#include <filesystem>
#include <unordered_set>

namespace sycl::detail {
namespace {

class drawing final : public observer {
public:
  explicit drawing(const std::string &path) : file_(path) {
    file_ << "digraph commands {\n  node [shape=box, style=filled, fontname=\"sans-serif\"];\n";
  }

  void starting(const command_ref &next) override {
    const description work = describe(next->work);
    const observation &seen = *next->observed;
    std::string label = work.name;
    if (work.bytes) label += ", " + std::to_string(work.bytes) + " bytes";
    label += '\n' + (seen.place.empty() ? "for a buffer"
                                        : std::filesystem::path(seen.place).filename().string());
    label += '\n' + next->queue()->label();
    const std::string_view kind = work.kind;
    const char *colour = kind == "kernel"      ? "lightblue"
                         : kind == "host task" ? "palegreen"
                         : work.bytes          ? "wheat"
                                               : "white";

    const std::lock_guard lock(mutex_);
    drawn_.insert(next->id());
    file_ << "  " << next->id() << " [label=" << dot_string(label) << ", fillcolor=" << colour
          << "];\n";
    for (const std::uint64_t earlier : seen.follows)
      if (drawn_.contains(earlier)) file_ << "  " << earlier << " -> " << next->id() << ";\n";
  }

  void finish() override {
    const std::lock_guard lock(mutex_);
    file_ << "}\n";
    file_.close_or_complain();
  }

private:
  ranked_mutex<lock_rank::observer> mutex_;
  output_file file_;
  std::unordered_set<std::uint64_t> drawn_;
};

} // namespace

std::unique_ptr<observer> make_drawing(const std::string &path) {
  return std::make_unique<drawing>(path);
}

} // namespace sycl::detail
