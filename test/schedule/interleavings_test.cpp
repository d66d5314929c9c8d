// Small random graphs on the engine, under a seeded scheduler that picks the thread at each of its
// locks and shared loads. SPOKE_TEST_INTERLEAVINGS sets how many are run.
#include "fibers.hpp"

#include <runtime/schedule/node.hpp>

#include <gtest/gtest.h>

#include <array>

void sycl::detail::interleave() {
  if (test::fibers::running) test::fibers::running->may_switch();
}

#ifndef NDEBUG
// Fibers share one thread, so its list of locks means nothing here.
void sycl::detail::note_locking(lock_rank, std::uint64_t) noexcept {}
void sycl::detail::note_unlocked(lock_rank, std::uint64_t) noexcept {}
#endif

namespace {

using namespace sycl::detail::schedule;

int live_nodes = 0;

/// A command, with what truly happens to it.
struct job final : node {
  job() { ++live_nodes; }
  ~job() override { --live_nodes; }

  static job &of(node &each) { return static_cast<job &>(each); }

  std::vector<std::pair<job *, edge_kind>> after;
  int queue = -1; ///< or that of the host
  bool fails = false, is_refused = false, is_postponed = false, may_be_hurried = false;
  bool must_be_skipped = false;
  int starts = 0, skips = 0, watches = 0;
  bool is_issued = false, has_ended = false, is_woken = false;

  bool ends_badly() const { return fails || is_refused || must_be_skipped; }
};

class world {
public:
  explicit world(unsigned seed) : dice_(seed), threads_(seed, 1U << seed % 4) {}

  void run() {
    for (std::size_t count = 2 + pick(5); count > 0; --count) add_job();
    // In any order, since a command may be depended on while it is still a draft.
    for (const auto &each : jobs_) {
      threads_.spawn([this, &own = *each] { submit(own); });
      if (pick(3) == 0) threads_.spawn([this, &own = *each] { wait(own); });
    }
    ASSERT_TRUE(threads_.run()) << "a thread waits for ever";
    for (const auto &each : jobs_) {
      ASSERT_TRUE(each->has_ended) << "a command never ran";
      EXPECT_EQ(each->starts, each->must_be_skipped ? 0 : 1);
      EXPECT_EQ(each->skips, each->must_be_skipped || each->is_refused ? 1 : 0);
      EXPECT_LE(each->watches, 1);
      if (each->is_known_complete()) EXPECT_EQ(each->has_failed(), each->ends_badly());
    }
  }

private:
  struct native_queue {
    progress known;
    std::vector<job *> issued;
  };

  std::size_t pick(std::size_t count) { return dice_() % count; }

  void add_job() {
    const boost::intrusive_ptr<job> made = new job;
    // The first two queues are of one domain.
    made->queue = static_cast<int>(pick(4)) - 1;
    const bool can_fail = made->queue < 0 || pick(3) == 0;
    made->fails = can_fail && pick(3) == 0;
    made->is_refused = pick(10) == 0;
    made->is_postponed = pick(8) == 0;
    made->may_be_hurried = pick(2) == 0;
    if (made->queue >= 0) made->describe({&queues_[made->queue / 2], pick(6) != 0, can_fail});
    for (const auto &other : jobs_)
      if (pick(2) == 0) {
        const edge_kind kind = made->after.emplace_back(other.get(), edge_kind(pick(4))).second;
        made->must_be_skipped |= edge{other, kind}.needs_success() && other->ends_badly();
      }
    jobs_.push_back(made);
  }

  void submit(job &next) {
    for (const auto &[other, kind] : next.after) next.depend_on(*other, kind);
    agenda todo;
    next.try_start() ? start(next, todo) : next.submit(todo);
    carry_out(todo);
  }

  void wait(job &awaited) {
    if (const node_ref blocker = awaited.may_be_hurried ? awaited.blocker() : nullptr)
      if (agenda todo; awaited.hurry_past(*blocker, todo)) carry_out(todo);
    if (awaited.request_wake()) threads_.wait_until([&] { return awaited.is_woken; });
    ASSERT_TRUE(awaited.has_left_the_graph());
    if (awaited.current_state() == node::state::issued) conclude(awaited);
    EXPECT_TRUE(awaited.has_ended);
    EXPECT_EQ(awaited.has_failed(), awaited.ends_badly());
  }

  void start(job &next, agenda &todo) {
    if (std::exchange(next.is_postponed, false) && &next != jobs_.front())
      return next.postpone(*jobs_.front(), edge_kind::order, todo);
    ++next.starts;
    for (const auto &[other, kind] : next.after)
      EXPECT_TRUE(other->has_ended ||
                  (other->is_issued &&
                   (next.work_traits().follows_natively || next.may_be_hurried) &&
                   kind != edge_kind::completion &&
                   other->work_traits().domain == next.work_traits().domain))
          << "a command started too early";
    if (next.is_refused) return next.abandon({}, todo);
    if (next.queue < 0) return threads_.spawn([this, &next] { end_on_host(next); });

    native_queue &own = queues_[next.queue];
    next.drop_dependencies();
    const job *previous = own.issued.empty() ? nullptr : own.issued.back();
    own.issued.push_back(&next);
    next.is_issued = true;
    const std::uint64_t position = own.known.append();
    threads_.spawn([=, this, &next] { run_on_device(next, previous, position); });
    next.issued(own.known, position, todo);
  }

  void run_on_device(job &next, const job *previous, std::uint64_t position) {
    threads_.wait_until([&] {
      return (!previous || previous->has_ended) &&
             std::ranges::all_of(next.after,
                                 [](const auto &each) { return each.first->has_ended; });
    });
    next.has_ended = true;
    if (pick(2) == 0) settle(queues_[next.queue], position); // as when somebody waits for the queue
  }

  static void settle(native_queue &own, std::uint64_t position) {
    for (std::uint64_t each = 1; each <= position; ++each)
      if (own.issued[each - 1]->fails) own.known.doubt(each, each);
    own.known.end_through(position);
  }

  void end_on_host(job &ending) {
    ending.has_ended = true;
    tell_end(ending);
  }

  void conclude(job &issued) {
    threads_.wait_until([&] { return issued.has_ended; });
    settle(queues_[issued.queue], issued.position());
    tell_end(issued);
  }

  void tell_end(job &ended) {
    agenda todo;
    ended.ends_badly() ? ended.failed(todo) : ended.completed(todo);
    carry_out(todo);
  }

  void carry_out(agenda &todo) {
    while (!todo.empty()) {
      const action next = std::move(todo.back());
      todo.pop_back();
      job &subject = job::of(*next.subject);
      switch (next.what) {
      case action::kind::start: start(subject, todo); break;
      case action::kind::skip:
        ++subject.skips;
        for (const auto &[other, kind] : subject.after) EXPECT_TRUE(other->has_ended);
        end_on_host(subject);
        break;
      case action::kind::watch:
        ++subject.watches;
        threads_.spawn([this, &subject] { conclude(subject); });
        break;
      case action::kind::wake: subject.is_woken = true; break;
      }
    }
  }

  std::mt19937 dice_;
  test::fibers threads_;
  std::array<native_queue, 3> queues_;
  std::vector<boost::intrusive_ptr<job>> jobs_;
};

TEST(every_interleaving, runs_each_command_once_in_its_turn_and_wakes_every_sleeper) {
  const char *setting = std::getenv("SPOKE_TEST_INTERLEAVINGS");
  const unsigned count = setting ? std::stoul(setting) : 20000;
  for (unsigned seed = 0; seed < count; ++seed) {
    world(seed).run();
    ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << seed;
    ASSERT_EQ(live_nodes, 0) << "seed " << seed;
  }
}

} // namespace
