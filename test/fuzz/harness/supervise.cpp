#include "supervise.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fuzz {
namespace {

/// For one kernel, with the driver's build. A busy machine stretches only the second.
constexpr int most_processor_seconds = 10, most_seconds = 120;

/// Shared with the children.
struct progress {
  std::size_t done, failed;
};

void report(const std::string &name, outcome result, progress &state) {
  constexpr const char *words[] = {"ok", "skipped", "wrong", "error", "crash", "hang"};
  std::ranges::replace(result.detail, '\n', ' ');
  std::printf("%s %s %.400s\n", name.c_str(), words[int(result.kind)], result.detail.c_str());
  std::fflush(stdout);
  ++state.done;
  state.failed += result.kind > verdict::skipped;
}

void restart_timers() {
  const itimerval limit{.it_interval = {}, .it_value = {most_processor_seconds, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  alarm(most_seconds);
}

outcome outcome_of_death(int status) {
  if (WIFEXITED(status))
    return {verdict::crash, "exit status " + std::to_string(WEXITSTATUS(status))};
  const int signal = WTERMSIG(status);
  return {signal == SIGPROF || signal == SIGALRM ? verdict::hang : verdict::crash,
          strsignal(signal)};
}

} // namespace

int supervise(const std::vector<std::string> &names,
              const std::function<outcome(const std::string &)> &check) {
  void *page =
      mmap(nullptr, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  progress &state = *static_cast<progress *>(page);
  while (state.done < names.size()) {
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child == 0) {
      // An error may have left the device unusable, so the next kernel gets a new process.
      for (verdict last = verdict::ok; last != verdict::error && state.done < names.size();) {
        restart_timers();
        const outcome result = check(names[state.done]);
        report(names[state.done], result, state);
        last = result.kind;
      }
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == no_device) return no_device;
    if (status != 0) report(names.at(state.done), outcome_of_death(status), state);
  }
  return state.failed != 0 || names.empty();
}

} // namespace fuzz
