#include "plugins/host/topology.hpp"
#include "stand_in_files.hpp"

namespace {

using spoke::host::compute_unit;

struct topology : stand_in_files {
  topology() {
    // As two sockets often are numbered: the nodes take turns, and second threads come last.
    for (int number = 0; number < 8; ++number) {
      CPU_SET(number, &cores);
      const std::string own = "cpu" + std::to_string(number), node = std::to_string(number % 2);
      write((own + "/node").append(node) + "/cpulist", "");
      write(own + "/cache/index3/shared_cpu_list", node + ",2");
      write(own + "/topology/thread_siblings_list", std::to_string(number % 4) + ",7");
    }
  }

  /// Each unit as its node, then its cores.
  std::vector<std::vector<int>> shared_among(unsigned count) const {
    std::vector<std::vector<int>> found;
    for (const compute_unit &unit : spoke::host::compute_units_of(cores, count, root)) {
      found.push_back({unit.node});
      for (int number = 0; number < CPU_SETSIZE; ++number)
        if (CPU_ISSET(number, &unit.cores)) found.back().push_back(number);
    }
    return found;
  }

  using units = std::vector<std::vector<int>>;
  cpu_set_t cores{};
};

TEST_F(topology, keeps_a_nodes_cores_and_a_cores_threads_together) {
  EXPECT_EQ(shared_among(4), (units{{0, 0, 4}, {0, 2, 6}, {1, 1, 5}, {1, 3, 7}}));
}

TEST_F(topology, gives_no_unit_the_cores_of_two_nodes) {
  EXPECT_EQ(shared_among(3), (units{{0, 0, 4}, {0, 2, 6}, {1, 3, 5, 7}}));
}

TEST_F(topology, shares_cores_among_more_units_and_needs_no_files) {
  CPU_ZERO(&cores);
  CPU_SET(20, &cores);
  CPU_SET(21, &cores);
  EXPECT_EQ(shared_among(4), (units{{0, 20}, {0, 20}, {0, 21}, {0, 21}}));
}

} // namespace
