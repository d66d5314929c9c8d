// A seeded program of kernels, host tasks, native commands, copies, graphs, frees and questions.
//
// It checks its results against a model. Some of its commands stop at a gate, and it opens the
// gates only before a call that the model says depends on one. So a call that waits for anything
// else never returns.
#pragma once

#include "program_model.hpp"

#include <deque>
#include <random>

namespace test {

/// Queues of each kind on each device. Their handler counts errors, and itself calls SYCL.
struct queue_set {
  queue_set();

  std::vector<sycl::queue> all;
  std::shared_ptr<std::atomic<std::size_t>> errors = std::make_shared<std::atomic<std::size_t>>();
};

class random_program {
public:
  struct options {
    /// Other threads use the queues too, so it closes no gate and cannot count errors.
    bool shares_queues = false;
    std::function<void()> at_each_step = [] {};
  };

  random_program(unsigned seed, queue_set &queues, options chosen);

  /// What went wrong, or nothing.
  std::string run();

private:
  enum class work { kernel, host_task, native_command, fill, copy_in, copy_between, copy_out };

  struct planned {
    work kind;
    region source, target;
    bool overwrites;
    unsigned value;
    extras more = {};
    /// What the user's code does besides its arithmetic.
    std::function<void()> aside = [] {};
    unsigned *copied_to = nullptr;
  };

  struct submitted {
    std::optional<sycl::event> event;
    outlook results; ///< for those that name its event
    fate own = fate::runs;
    std::atomic<int> runs = 0;
    bool counts_runs = false;
    std::vector<unsigned> copied, expected_copy;
  };

  struct queue_model {
    bool holds_all = false; ///< whatever is submitted next is held
    bool has_held = false;
  };

  std::size_t pick(std::size_t count) { return dice_() % count; }
  region pick_region(std::size_t buffer);
  planned pick_work(const sycl::queue &queue);
  submitted *pick_event();
  void expect(bool holds, const char *rule);

  static void add_to_group(sycl::handler &h, const planned &next);
  static outlook outlook_of(const planned &next);
  static void apply(const planned &next, const outlook &results);

  void step();
  void submit_command(std::size_t queue);
  void submit_behind_native_gate(sycl::queue &queue,
                                 const std::function<void(sycl::handler &)> &group,
                                 const std::shared_ptr<std::atomic<bool>> &has_begun);
  void run_graph(std::size_t queue);
  void use_and_free_usm(std::size_t queue);
  void use_host_accessor(const region &target, bool writes);
  void submit_barrier(std::size_t queue);
  void ask_or_wait(std::size_t queue);
  void note_submission(std::size_t queue, const outlook &own);
  void open_gates();
  void check_ends();

  std::mt19937 dice_;
  queue_set &queues_;
  const options options_;
  std::string fault_;

  std::array<buffer_model, 2> models_;
  std::vector<grid> buffers_; ///< each whole one, and then its halves
  std::vector<queue_model> queue_models_;
  std::deque<submitted> commands_;

  std::deque<mock::kernel_gate> gates_; ///< all but the last are open
  std::vector<std::jthread> held_threads_;
  std::size_t held_count_ = 0, certain_errors_ = 0;
  bool may_have_errors_ = false;
};

} // namespace test
