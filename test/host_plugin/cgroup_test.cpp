#include "plugins/host/cgroup.hpp"
#include "stand_in_files.hpp"

namespace {

using spoke::host::cgroup_limits;
constexpr std::uint64_t unlimited = cgroup_limits::unlimited;

struct control_groups : stand_in_files {
  void mount(const std::string &top, const std::string &place,
             const std::string &type_and_options) {
    write("proc/self/mountinfo",
          "30 24 0:26 " + top + ' ' + place + " rw shared:4 - " + type_and_options);
  }
  cgroup_limits limits() const { return cgroup_limits(root); }
};

TEST_F(control_groups, that_are_missing_or_say_max_limit_nothing) {
  EXPECT_EQ(limits().cores(), unlimited);
  write("proc/self/cgroup", "0::/");
  write("proc/self/mountinfo", "cut off");
  mount("/", "/cg", "cgroup2 cgroup2 rw");
  write("cg/cpu.max", "max 100000");
  write("cg/memory.max", "max");
  EXPECT_EQ(limits().cores(), unlimited);
  EXPECT_EQ(limits().memory_bytes(), unlimited);
  EXPECT_EQ(limits().free_memory_bytes(), unlimited);
}

TEST_F(control_groups, of_version_2_give_the_tightest_limit_on_the_way_up) {
  write("proc/self/cgroup", "0::/slurm/job:7/step");
  mount("/", "/my\\040groups", "cgroup2 cgroup2 rw");
  write("my groups/slurm/cpu.max", "800000 100000");
  write("my groups/slurm/job:7/cpu.max", "125000 50000");
  write("my groups/slurm/job:7/step/cpu.max", "max 100000");
  write("my groups/slurm/other/cpu.max", "1000 100000");
  write("my groups/slurm/memory.max", "9000");
  write("my groups/slurm/memory.current", "8500");
  write("my groups/slurm/memory.stat", "anon 8200\ninactive_file 300");
  write("my groups/slurm/job:7/step/memory.max", "4000");
  write("my groups/slurm/job:7/step/memory.current", "1000");
  EXPECT_EQ(limits().cores(), 3U);
  EXPECT_EQ(limits().memory_bytes(), 4000U);
  EXPECT_EQ(limits().free_memory_bytes(), 800U);
}

TEST_F(control_groups, of_version_1_have_a_tree_for_each_controller_and_come_before_version_2) {
  write("proc/self/cgroup", "0::/\n5:cpuset:/\n4:cpu,cpuacct:/a/b\n3:memory:/c");
  mount("/", "/unified", "cgroup2 cgroup2 rw");
  mount("/", "/cpuset", "cgroup cgroup rw,cpuset");
  mount("/", "/cpu", "cgroup cgroup rw,cpu,cpuacct");
  mount("/", "/memory", "cgroup cgroup rw,memory");
  write("unified/cpu.max", "1 100000");
  for (const auto &[group, quota] :
       {std::pair("cpu/a/", "200000"), std::pair("cpu/a/b/", "-1"), std::pair("cpuset/", "1")}) {
    write(std::string(group) + "cpu.cfs_quota_us", quota);
    write(std::string(group) + "cpu.cfs_period_us", "100000");
  }
  write("memory/memory.limit_in_bytes", "9223372036854771712");
  write("memory/c/memory.limit_in_bytes", "5000");
  write("memory/c/memory.usage_in_bytes", "5100");
  write("memory/c/memory.stat", "inactive_file 10\ntotal_inactive_file 600");
  EXPECT_EQ(limits().cores(), 2U);
  EXPECT_EQ(limits().memory_bytes(), 5000U);
  EXPECT_EQ(limits().free_memory_bytes(), 500U);
}

TEST_F(control_groups, are_found_where_a_container_has_mounted_only_its_own) {
  write("proc/self/cgroup", "0::/docker/abc/inner");
  mount("/docker/ab", "/neighbour", "cgroup2 cgroup2 rw");
  mount("/docker/abc", "/cg", "cgroup2 cgroup2 rw");
  write("neighbour/cpu.max", "100000 100000");
  write("cg/cpu.max", "400000 100000");
  write("cg/inner/memory.max", "700");
  write("cg/inner/memory.current", "900");
  EXPECT_EQ(limits().cores(), 4U);
  EXPECT_EQ(limits().memory_bytes(), 700U);
  EXPECT_EQ(limits().free_memory_bytes(), 0U);
}

} // namespace
