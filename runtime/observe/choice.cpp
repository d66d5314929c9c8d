#include <runtime/observe/choice.hpp>

#include <spoke/settings.hpp>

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
    if (settings::is_on(settings::check).value_or(false)) owners.push_back(make_checker());
    if (const std::string path = path_from(settings::graph_file); !path.empty())
      owners.push_back(make_drawing(path));
    if (const std::string path = path_from(settings::trace_file); !path.empty()) {
      owners.push_back(make_timeline(path));
      want_times = true;
    }
    for (const auto &each : owners) all.push_back(each.get());
    install_observers(all);
  } catch (const settings::invalid &error) {
    throw_error(errc::runtime, error.what());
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
