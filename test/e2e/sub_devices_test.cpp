#include "support/checks.hpp"

namespace {

using namespace test;
using way = sycl::info::partition_property;
using domain = sycl::info::partition_affinity_domain;
namespace about = sycl::info::device;

struct sub_devices : testing::Test {
  bool allows(way wanted) const {
    return std::ranges::count(root.get_info<about::partition_properties>(), wanted) != 0;
  }

  /// Adds the ids to a buffer, on each queue in turn.
  static void check_kernels_on(std::vector<sycl::queue> queues) {
    constexpr int count = 5000;
    std::vector<int> sums(count);
    {
      sycl::buffer shared(sums);
      for (sycl::queue &queue : queues)
        queue.submit([&](sycl::handler &h) {
          h.parallel_for(count,
                         [to = sycl::accessor(shared, h)](std::size_t i) { to[i] += int(i); });
        });
    }
    EXPECT_EQ(sums, tabulate(count, [&](int i) { return i * int(queues.size()); }));
  }

  sycl::device root;
  std::uint32_t units = root.get_info<about::max_compute_units>();
};

TEST_F(sub_devices, are_refused_in_ways_that_the_device_does_not_list) {
  const auto outcome = [&](way wanted) {
    return allows(wanted) ? sycl::errc::success : sycl::errc::feature_not_supported;
  };
  EXPECT_EQ(error_of([&] { root.create_sub_devices<way::partition_equally>(1); }),
            outcome(way::partition_equally));
  EXPECT_EQ(error_of([&] { root.create_sub_devices<way::partition_by_counts>({1}); }),
            outcome(way::partition_by_counts));
  EXPECT_EQ(error_of([&] {
              root.create_sub_devices<way::partition_by_affinity_domain>(domain::not_applicable);
            }),
            sycl::errc::feature_not_supported);
  EXPECT_EQ(error_of([&] { root.get_info<about::parent_device>(); }), sycl::errc::invalid);
  EXPECT_EQ(root.get_info<about::partition_type_property>(), way::no_partition);
}

TEST_F(sub_devices, of_equal_size_know_their_parent_and_run_kernels) {
  if (!allows(way::partition_equally)) GTEST_SKIP() << "the device cannot be partitioned equally";
  const std::vector<sycl::device> parts =
      root.create_sub_devices<way::partition_equally>(units / 2);
  ASSERT_EQ(parts.size(), units / (units / 2));
  EXPECT_NE(parts[0], parts[1]);
  for (const sycl::device &part : parts) {
    EXPECT_EQ(part.get_info<about::parent_device>(), root);
    EXPECT_EQ(part.get_info<about::max_compute_units>(), units / 2);
    EXPECT_EQ(part.get_info<about::partition_type_property>(), way::partition_equally);
    EXPECT_EQ(part.get_platform(), root.get_platform());
    EXPECT_EQ(std::ranges::count(sycl::device::get_devices(), part), 0);
  }
  check_kernels_on({sycl::queue(parts[0]), sycl::queue(root), sycl::queue(parts[1])});
  const sycl::context own(parts), of_root(root);
  check_kernels_on(
      {sycl::queue(own, parts[0]), sycl::queue(own, parts[1]), sycl::queue(of_root, parts[1])});
  EXPECT_EQ(error_of([&] { sycl::queue(own, root); }), sycl::errc::invalid);
  for (const std::size_t wrong : {0U, units + 1})
    EXPECT_EQ(error_of([&] { root.create_sub_devices<way::partition_equally>(wrong); }),
              sycl::errc::invalid);
}

TEST_F(sub_devices, by_counts_have_memory_and_bundles_in_their_parents_context) {
  if (!allows(way::partition_by_counts))
    GTEST_SKIP() << "the device cannot be partitioned by counts";
  const std::vector<sycl::device> parts =
      root.create_sub_devices<way::partition_by_counts>({units - 1, 0, 1});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].get_info<about::max_compute_units>(), units - 1);
  EXPECT_EQ(error_of([&] { root.create_sub_devices<way::partition_by_counts>({units, 1}); }),
            sycl::errc::invalid);
  sycl::queue queue(sycl::context(root), parts[1]);
  SKIP_WITHOUT(queue, usm_device_allocations);
  device_array<int> sum(queue, 1);
  EXPECT_EQ(sycl::get_pointer_device(sum.data, queue.get_context()), parts[1]);
  const auto bundle = sycl::get_kernel_bundle<class counts, sycl::bundle_state::executable>(
      queue.get_context(), {parts[1]});
  queue.submit([&](sycl::handler &h) {
    h.use_kernel_bundle(bundle);
    h.single_task<class counts>([to = sum.data] { *to = 5; });
  });
  EXPECT_EQ(sum.read()[0], 5);
}

TEST_F(sub_devices, along_each_domain_share_out_all_units) {
  for (const domain along : root.get_info<about::partition_affinity_domains>()) {
    std::uint32_t total = 0;
    for (const sycl::device &part :
         root.create_sub_devices<way::partition_by_affinity_domain>(along)) {
      total += part.get_info<about::max_compute_units>();
      const domain used = part.get_info<about::partition_type_affinity_domain>();
      EXPECT_TRUE(along == domain::next_partitionable
                      ? used != along && used != domain::not_applicable
                      : used == along);
      check_kernels_on({sycl::queue(part)});
    }
    EXPECT_EQ(total, units);
  }
}

} // namespace
