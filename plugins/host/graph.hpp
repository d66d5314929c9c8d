// A recorded graph is one command of a queue, so that its nodes cost the submitter nothing. They
// run one after another, each on as many threads as it can use.
#pragma once

#include "queue.hpp"

struct pi_graph_t {
  explicit pi_graph_t(std::span<const pi_node> nodes) { load(nodes); }

  /// Launches that are enqueued keep the nodes that they had.
  void load(std::span<const pi_node> nodes);
  void launch_on(const std::shared_ptr<spoke::host::queue> &target);

private:
  std::mutex mutex_;
  spoke::host::command::replay replay_;
  spoke::host::command::wait last_launch_{};
};
