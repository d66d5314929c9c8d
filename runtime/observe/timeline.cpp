// SPOKE_TRACE: when each command ran, in the JSON array form of the Trace Event Format.
//
// A queue is a process there, and has a thread for each command that it ran at once. Events are
// written as commands end, so a job that is killed leaves those. Readers accept a file that then
// lacks its last bracket.
#include <runtime/observe/choice.hpp>

#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/timekeeper.hpp>

#include <nlohmann/json.hpp>

namespace sycl::detail {
namespace {

using nlohmann::json;

class timeline final : public timekeeper {
public:
  explicit timeline(const std::string &path) : timekeeper(/*polls=*/true), file_(path) {
    file_ << '[';
    file_.flush_with(ending);
  }

  void finish() override {
    const std::lock_guard lock(mutex_);
    file_ << ending;
    file_.close_or_complain();
  }

private:
  static constexpr std::string_view ending = "\n]\n";

  struct slice {
    std::uint64_t queue, row, start, end;
  };

  void save() override { file_.flush_with(ending); }

  /// Slices of one thread must not overlap.
  std::uint64_t row_for(const timed_command &ended) {
    const work_queue &queue = *ended.source->queue();
    std::vector<std::uint64_t> &ends = row_ends_[queue.id()];
    if (ends.empty())
      write({{"ph", "M"},
             {"name", "process_name"},
             {"pid", queue.id()},
             {"args", {{"name", queue.label()}}}});
    auto row = std::ranges::find_if(ends, [&](std::uint64_t end) { return end <= ended.start; });
    if (row == ends.end()) row = ends.insert(row, 0);
    *row = ended.end;
    constexpr std::uint64_t rows_for_a_queue = 1000; // threads are numbered across processes
    return queue.id() * rows_for_a_queue + (row - ends.begin());
  }

  void record(const timed_command &ended) override {
    const command &source = *ended.source;
    const slice own{source.queue()->id(), row_for(ended), ended.start, ended.end};
    slices_[source.id()] = own;

    json details = json::object();
    if (!source.observed->place.empty()) details["submitted at"] = source.observed->place;
    if (ended.work.bytes) details["bytes"] = ended.work.bytes;
    if (*source.observed->variant) details["variant"] = source.observed->variant;
    if (ended.has_failed) details["failed"] = true;
    write_at(own, {{"ph", "X"},
                   {"name", ended.work.name},
                   {"cat", ended.work.kind},
                   {"dur", microseconds(own.end - own.start)},
                   {"args", details}});

    for (const std::uint64_t id : source.observed->follows)
      if (const auto earlier = slices_.find(id); earlier != slices_.end()) {
        ++arrows_;
        write_at(earlier->second,
                 {{"ph", "s"}, {"name", "dependency"}, {"cat", "dependency"}, {"id", arrows_}});
        write_at(own, {{"ph", "f"},
                       {"bp", "e"},
                       {"name", "dependency"},
                       {"cat", "dependency"},
                       {"id", arrows_}});
      }
  }

  static double microseconds(std::uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e3;
  }

  void write_at(const slice &place, json event) {
    event.update({{"pid", place.queue}, {"tid", place.row}, {"ts", microseconds(place.start)}});
    write(event);
  }

  void write(const json &event) {
    file_ << std::exchange(separator_, ",\n")
          << event.dump(-1, ' ', false, json::error_handler_t::replace);
  }

  output_file file_;
  const char *separator_ = "\n";
  std::unordered_map<std::uint64_t, slice> slices_;                        ///< by command
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> row_ends_; ///< by queue
  std::uint64_t arrows_ = 0;
};

} // namespace

std::unique_ptr<observer> make_timeline(const std::string &path) {
  return std::make_unique<timeline>(path);
}

} // namespace sycl::detail
