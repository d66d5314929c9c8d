// SPOKE_PROFILE: where each device's time went, as a table at exit and as JSON.
#include <runtime/observe/choice.hpp>

#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/busy_time.hpp>
#include <runtime/observe/timekeeper.hpp>
#include <runtime/support/costs.hpp>

#include <nlohmann/json.hpp>

#include <cmath>

namespace sycl::detail {
namespace {

using json = nlohmann::ordered_json;

constexpr std::pair<cost, const char *> cost_names[] = {
    {cost::finding_devices, "starting backends"},
    {cost::making_queues, "making queues"},
    {cost::loading_kernels, "loading and compiling kernels"}};

double seconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }
double share(std::uint64_t part, std::uint64_t whole) {
  return whole ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// Any other kind has a share of its device's time.
bool is_hosts_work(std::string_view kind) { return kind == "host task"; }

/// Three digits or more, with no exponent.
int decimals_for(double value) {
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 6);
}

/// One kernel, or one kind of other command.
struct row {
  std::string kind, name;
  std::uint64_t calls = 0, untimed = 0, nanoseconds = 0, bytes = 0;
  std::map<std::string, std::uint64_t> variants = {}; ///< their calls
};

struct device_profile {
  std::string name;
  std::map<std::string, row> rows; ///< by a kernel's mangled name, and the plain one
  busy_time time;
};

json to_json(const device_profile &device) {
  std::vector<const row *> rows;
  std::uint64_t total = 0;
  for (const auto &[key, each] : device.rows) {
    rows.push_back(&each);
    if (!is_hosts_work(each.kind)) total += each.nanoseconds;
  }
  std::ranges::sort(rows, std::greater(), &row::nanoseconds);
  json commands = json::array();
  for (const row *each : rows)
    commands.push_back({{"kind", each->kind},
                        {"name", each->name},
                        {"calls", each->calls},
                        {"untimed_calls", each->untimed},
                        {"seconds", seconds(each->nanoseconds)},
                        {"share", is_hosts_work(each->kind) ? 0 : share(each->nanoseconds, total)},
                        {"bytes", each->bytes},
                        {"variants", each->variants}});
  return {{"name", device.name},
          {"commands", commands},
          {"span_seconds", seconds(device.time.whole())},
          {"idle_seconds", seconds(device.time.whole() - device.time.busy())}};
}

std::string variants_in_words(const json &variants) {
  std::string words;
  for (const auto &[name, calls] : variants.items())
    words +=
        (words.empty() ? "" : ", ") + name + (variants.size() > 1 ? " (" + calls.dump() + ")" : "");
  return words;
}

void print_command(const json &command, int variant_width) {
  const double time = command["seconds"], bytes = command["bytes"];
  const std::size_t calls = command["calls"], untimed = command["untimed_calls"];
  std::fprintf(stderr, "%9zu %11.3f %11.2f ", calls, time * 1e3,
               calls > untimed ? time * 1e6 / static_cast<double>(calls - untimed) : 0);
  if (is_hosts_work(command["kind"].get<std::string>()))
    std::fprintf(stderr, "%6s", "");
  else
    std::fprintf(stderr, "%5.1f%%", 100 * command["share"].get<double>());
  std::fprintf(stderr, "  %-*s  %s", variant_width, variants_in_words(command["variants"]).c_str(),
               command["name"].get<std::string>().c_str());
  if (bytes > 0 && time > 0 && !untimed) {
    const double megabytes = bytes / 1e6, rate = bytes / time / 1e9;
    std::fprintf(stderr, ": %.*f MB at %.*f GB/s", decimals_for(megabytes), megabytes,
                 decimals_for(rate), rate);
  }
  if (untimed) std::fprintf(stderr, " (%zu calls have no time)", untimed);
  std::fputc('\n', stderr);
}

void print_table(const json &whole) {
  for (const json &device : whole["devices"]) {
    int width = sizeof "variant" - 1;
    for (const json &command : device["commands"])
      width = std::max<int>(width, variants_in_words(command["variants"]).size());
    std::fprintf(stderr, "SPOKE_PROFILE: %s\n%9s %11s %11s %6s  %-*s  %s\n",
                 device["name"].get<std::string>().c_str(), "calls", "total ms", "mean us", "share",
                 width, "variant", "name");
    for (const json &command : device["commands"]) print_command(command, width);
    const double span = device["span_seconds"], idle = device["idle_seconds"];
    std::fprintf(stderr,
                 "  idle for %.3f of the %.3f ms from its first command to its last (%.1f%%)\n",
                 idle * 1e3, span * 1e3, span > 0 ? 100 * idle / span : 0);
  }
  std::fputs("SPOKE_PROFILE: on the host\n", stderr);
  for (const json &step : whole["host"])
    std::fprintf(stderr, "%9zu %11.3f  %s\n", step["calls"].get<std::size_t>(),
                 step["seconds"].get<double>() * 1e3, step["name"].get<std::string>().c_str());
}

class profile final : public timekeeper {
public:
  explicit profile(const std::string &path) : timekeeper(/*polls=*/false) {
    if (!path.empty()) file_.emplace(path);
  }

  void finish() override {
    const std::lock_guard lock(mutex_);
    json whole{{"devices", json::array()}, {"host", json::array()}};
    for (const auto &[device, own] : devices_) whole["devices"].push_back(to_json(own));
    for (const auto &[which, name] : cost_names)
      whole["host"].push_back({{"name", name},
                               {"calls", total_of(which).count.load()},
                               {"seconds", seconds(total_of(which).nanoseconds)}});
    if (!file_) return print_table(whole);
    *file_ << whole.dump(1, ' ', false, json::error_handler_t::replace) << '\n';
    file_->close_or_complain();
  }

private:
  void record(const timed_command &ended) override {
    const description &work = ended.work;
    const std::string_view kind = work.kind;
    if (kind == "barrier") return;
    const device_impl &device = ended.source->queue()->device();
    auto own = std::ranges::find(devices_, &device, &decltype(devices_)::value_type::first);
    if (own == devices_.end())
      own = devices_.insert(own, {&device, {device.description(), {}, {}}});

    // Files may each have a kernel of one mangled name, within a function of their own.
    row &sum =
        own->second.rows
            .try_emplace(std::string(work.mangled_name) + work.name, row{work.kind, work.name})
            .first->second;
    ++sum.calls;
    sum.untimed += !ended.is_timed;
    sum.nanoseconds += ended.end - ended.start;
    sum.bytes += work.bytes;
    if (const char *variant = ended.source->observed->variant; *variant) ++sum.variants[variant];
    if (ended.is_timed && !is_hosts_work(kind)) own->second.time.add(ended.start, ended.end);
  }

  std::optional<output_file> file_;
  std::vector<std::pair<const device_impl *, device_profile>> devices_; ///< in the order of use
};

} // namespace

std::unique_ptr<observer> make_profile(const std::string &path) {
  return std::make_unique<profile>(path);
}

} // namespace sycl::detail
