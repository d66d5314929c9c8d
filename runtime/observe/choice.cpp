#include <runtime/observe/choice.hpp>

#include <spoke/settings.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <unistd.h>

namespace sycl::detail {
namespace {

namespace settings = spoke::settings;

/// Processes of one job can each have a file of their own.
std::string path_from(const settings::variable &which) {
  return boost::replace_all_copy(settings::text(which), "%p", std::to_string(getpid()));
}

struct chosen_observers {
  chosen_observers() try {
    if (settings::is_on(settings::check).value_or(false)) {
      owners.push_back(make_checker());
      owners.push_back(make_wait_checker());
    }
    if (const std::string path = path_from(settings::profile); boost::iends_with(path, ".json"))
      add_timekeeper(make_profile(path));
    else if (settings::is_on(settings::profile).value_or(false))
      add_timekeeper(make_profile(""));
    if (const std::string path = path_from(settings::graph_file); !path.empty())
      owners.push_back(make_drawing(path));
    if (const std::string path = path_from(settings::trace_file); !path.empty())
      add_timekeeper(make_timeline(path));
    for (const auto &each : owners) all.push_back(each.get());
    install_observers(all);
  } catch (const settings::invalid &error) {
    throw_error(errc::runtime, error.what());
  }

  void add_timekeeper(std::unique_ptr<observer> made) {
    owners.push_back(std::move(made));
    want_times = true;
  }

  std::vector<std::unique_ptr<observer>> owners;
  std::vector<observer *> all;
  bool want_times = false;
};

[[gnu::destructor(101)]] void finish_observers() {
  if (!forked()) notify(&observer::finish);
}

} // namespace

void start_observers() { immortal<chosen_observers>(); }

bool observers_want_times() { return immortal<chosen_observers>().want_times; }

} // namespace sycl::detail
