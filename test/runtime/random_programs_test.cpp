// Random programs do what their model says. SPOKE_TEST_PROGRAMS sets how many are run, and
// SPOKE_TEST_FIRST_SEED where they start.
#include "random_program.hpp"

#include <csignal>
#include <unistd.h>

namespace {

using namespace test;

unsigned setting(const char *name, unsigned usual) {
  const char *value = std::getenv(name);
  return value ? std::stoul(value) : usual;
}

const unsigned first_seed = setting("SPOKE_TEST_FIRST_SEED", 0);
const unsigned program_count = setting("SPOKE_TEST_PROGRAMS", 2000);

/// Ends the process, with the seed, if a program does not end.
class watchdog {
public:
  explicit watchdog(unsigned seed)
      : thread_([seed, ended = end_.get_future()] {
          if (ended.wait_for(std::chrono::minutes(1)) == std::future_status::ready) return;
          std::fprintf(stderr, "a call of the program with seed %u waits for ever\n", seed);
          std::abort();
        }) {}
  ~watchdog() { end_.set_value(); }

private:
  std::promise<void> end_;
  std::jthread thread_;
};

void run_programs(queue_set &queues, unsigned first, unsigned count, bool shares_queues) {
  for (unsigned seed = first; seed < first + count; ++seed) {
    const watchdog patience(seed);
    ASSERT_EQ(random_program(seed, queues, {shares_queues}).run(), "") << "seed " << seed;
  }
}

/// Gives each of `threads` its share of a quarter of the programs.
template <typename Run> void on_threads(unsigned threads, unsigned quarter, Run run) {
  const unsigned share = program_count / 4 / threads;
  std::vector<std::jthread> all;
  all.reserve(threads);
  for (unsigned thread = 0; thread < threads; ++thread)
    all.emplace_back(run, first_seed + program_count / 4 * quarter + thread * share, share);
}

TEST(random_programs, are_right_and_wait_for_nothing_else) {
  queue_set queues;
  run_programs(queues, first_seed, program_count / 2, false);
}

TEST(random_programs, are_so_on_five_threads_with_queues_of_their_own) {
  on_threads(5, 2, [](unsigned first, unsigned count) {
    queue_set queues;
    run_programs(queues, first, count, false);
  });
}

TEST(random_programs, are_right_on_ten_threads_that_share_the_queues) {
  queue_set queues;
  on_threads(10, 3,
             [&](unsigned first, unsigned count) { run_programs(queues, first, count, true); });
}

/// Three threads run programs for ever, until one of them, or a host task, calls exit.
[[noreturn]] void exit_among_programs(unsigned seed) {
  alarm(60);
  static auto &queues = *new queue_set;
  static std::atomic<int> steps_left = 1 + static_cast<int>(std::mt19937(seed)() % 200);
  const auto at_each_step = [seed] {
    if (--steps_left != 0) return;
    if (seed % 2) std::exit(7);
    queues.all[seed / 2 % queues.all.size()].submit(
        [](sycl::handler &h) { h.host_task([] { std::exit(7); }); });
  };
  const auto run = [=](unsigned first) {
    for (unsigned next = first;; ++next)
      if (!random_program(next, queues, {true, at_each_step}).run().empty()) std::abort();
  };
  for (const unsigned thread : {1, 2}) std::thread(run, seed * 3000 + thread * 1000).detach();
  run(seed * 3000);
  std::abort();
}

TEST(random_programs, let_the_process_exit_at_any_point) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (unsigned seed = first_seed; seed < first_seed + std::max(program_count / 500, 16U); ++seed)
    EXPECT_EXIT(exit_among_programs(seed), testing::ExitedWithCode(7), "") << "seed " << seed;
}

} // namespace
