// SPOKE_TRACE: when each command ran, in the JSON array form of the Trace Event Format.
//
// A queue is a process there, and has a thread for each command that it ran at once. Events are
// written as commands end, and readers accept a file that a crash has left without its last
// bracket.
#include <runtime/observe/choice.hpp>

#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/description.hpp>

#include <nlohmann/json.hpp>

#include <list>

namespace sycl::detail {
namespace {

using nlohmann::json;

class timeline final : public observer {
public:
  explicit timeline(const std::string &path) : file_(path) { file_ << '['; }

  void starting(const command_ref &next) override {
    const std::lock_guard lock(mutex_);
    pending_.push_back({next, describe(next->work)});
  }
  void submitted() override { collect(&command::is_known_complete, /*stops_at_running=*/true); }
  void awaited_queue(std::uint64_t) override { collect(&command::is_known_complete, false); }
  void drained() override { collect(&command::has_left_the_graph, false); }

  void finish() override {
    const std::lock_guard lock(mutex_);
    file_ << "\n]\n";
    file_.close_or_complain();
  }

private:
  struct entry {
    command_ref source;
    description work;
    std::uint64_t start = 0, end = 0;
    bool has_failed = false;
  };
  struct slice {
    std::uint64_t queue, row, start, end;
  };

  void collect(bool (schedule::node::*has_ended)() const noexcept, bool stops_at_running) {
    std::list<entry> ended;
    std::unique_lock lock(mutex_);
    for (auto next = pending_.begin(); next != pending_.end();) {
      const auto each = next++;
      if ((*each->source.*has_ended)())
        ended.splice(ended.end(), pending_, each);
      else if (stops_at_running)
        break;
    }
    // Waiting resumes other commands, whose ends may submit more.
    lock.unlock();
    for (entry &each : ended) read_times(each);
    lock.lock();
    for (const entry &each : ended) write_command(each);
    if (!stops_at_running) file_.flush();
    lock.unlock();
  }

  static void read_times(entry &ended) {
    command &source = *ended.source;
    ended.start = ended.end = source.done.time_of(completion::moment::submit);
    wait(source);
    ended.has_failed = source.has_failed();
    if (ended.has_failed || (source.issued_to() && !source.queue()->is_timed())) return;
    try {
      ended.start = source.done.time_of(completion::moment::start);
      ended.end = source.done.time_of(completion::moment::end);
    } catch (const exception &) {
      ended.has_failed = true; // a later fault took the driver's clock with it
    }
    ended.end = std::max(ended.start, ended.end);
  }

  /// Slices of one thread must not overlap.
  std::uint64_t row_for(const entry &ended) {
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

  void write_command(const entry &ended) {
    const command &source = *ended.source;
    const slice own{source.queue()->id(), row_for(ended), ended.start, ended.end};
    slices_[source.id()] = own;

    json details = json::object();
    if (!source.observed->place.empty()) details["submitted at"] = source.observed->place;
    if (ended.work.bytes) details["bytes"] = ended.work.bytes;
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

  ranked_mutex<lock_rank::observer> mutex_;
  output_file file_;
  const char *separator_ = "\n";
  std::list<entry> pending_;
  std::unordered_map<std::uint64_t, slice> slices_;                        ///< by command
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> row_ends_; ///< by queue
  std::uint64_t arrows_ = 0;
};

} // namespace

std::unique_ptr<observer> make_timeline(const std::string &path) {
  return std::make_unique<timeline>(path);
}

} // namespace sycl::detail
