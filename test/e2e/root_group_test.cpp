// Root groups, and the queries that say how large one can be.
#include "support/checks.hpp"

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>

static_assert(SYCL_EXT_ONEAPI_ROOT_GROUP == 1);
static_assert(SYCL_EXT_ONEAPI_FORWARD_PROGRESS == 1);
static_assert(SYCL_EXT_ONEAPI_LAUNCH_QUERIES == 1);

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
namespace limits = syclex::info::kernel_queue_specific;
using scope = syclex::execution_scope;
using guarantee = syclex::forward_progress_guarantee;

constexpr std::size_t group_size = 64;

template <typename Name> sycl::kernel kernel_of(const sycl::queue &queue) {
  const sycl::kernel_id id = sycl::get_kernel_id<Name>();
  return sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(),
                                                                 {queue.get_device()}, {id})
      .get_kernel(id);
}

template <typename Name> std::size_t most_groups(const sycl::queue &queue) {
  return kernel_of<Name>(queue).template ext_oneapi_get_info<limits::max_num_work_groups>(
      queue, sycl::range(group_size), 0);
}

/// In each round a work-item takes over the value of one in the next work-group.
struct pass_on {
  static constexpr int rounds = 5;
  static constexpr std::size_t distance = group_size + 1;

  void operator()(sycl::nd_item<1> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id();
    for (int round = 0; round < rounds; ++round) {
      const int taken = values[(own + distance) % root.get_local_linear_range()];
      sycl::group_barrier(root);
      values[own] = taken;
      group_barrier(root, sycl::memory_scope::device);
    }
    if (fails && root.leader()) __builtin_trap();
    sycl::group_barrier(root);
  }

  int *values;
  bool fails = false;
};

std::vector<int> after_launches(std::size_t items, std::size_t launches) {
  return test::tabulate(items, [&](std::size_t i) {
    return static_cast<int>((i + launches * pass_on::rounds * pass_on::distance) % items);
  });
}

TEST(a_root_barrier, orders_as_many_work_groups_as_the_query_allows_on_queues_side_by_side) {
  sycl::queue queue;
  const std::size_t items = most_groups<pass_on>(queue) * group_size;
  if (queue.get_backend() == sycl::backend::cuda) {
    EXPECT_GE(items / group_size,
              queue.get_device().get_info<sycl::info::device::max_compute_units>());
  }
  const std::vector<int> start = after_launches(items, 0);
  test::device_array<int> first(queue, start), second(queue, start);
  sycl::event last[2];
  for (int launch = 0; launch < 6; ++launch)
    last[launch % 2] = queue.submit([&](sycl::handler &group) {
      group.depends_on(last[launch % 2]);
      group.parallel_for(sycl::nd_range<1>(items, group_size),
                         pass_on{launch % 2 ? first.data : second.data});
    });
  EXPECT_EQ(first.read(), after_launches(items, 3));
  EXPECT_EQ(second.read(), after_launches(items, 3));
}

TEST(a_root_barrier, works_in_a_graph) {
  sycl::queue queue;
  const std::size_t items = most_groups<pass_on>(queue) * group_size;
  test::device_array<int> values(queue, after_launches(items, 0));
  syclex::command_graph graph(queue);
  for (int node = 0; node < 2; ++node)
    graph.add(
        [&](sycl::handler &group) {
          group.parallel_for(sycl::nd_range<1>(items, group_size), pass_on{values.data});
        },
        {syclex::property::node::depends_on_all_leaves()});
  const auto steps = graph.finalize();
  for (int replay = 0; replay < 2; ++replay) queue.ext_oneapi_graph(steps);
  EXPECT_EQ(values.read(), after_launches(items, 4));
}

TEST(a_root_barrier, refuses_more_work_groups_than_can_run_at_once) {
  sycl::queue queue;
  const sycl::nd_range<1> too_many((most_groups<pass_on>(queue) + 1) * group_size, group_size);
  EXPECT_EQ(test::error_of([&] { queue.parallel_for(too_many, pass_on{nullptr}); }),
            sycl::errc::nd_range);
}

TEST(a_root_barrier, does_not_wait_for_a_work_item_that_failed_and_works_again_afterwards) {
  test::error_log errors;
  sycl::queue queue(errors.handler(), sycl::property::queue::in_order());
  const std::size_t items = most_groups<pass_on>(queue) * group_size;
  const sycl::nd_range<1> space(items, group_size);
  test::device_array<int> lost(queue, items), values(queue, after_launches(items, 0));
  queue.parallel_for(space, pass_on{lost.data, true});
  queue.wait_and_throw();
  EXPECT_EQ(errors.codes, std::vector{sycl::errc::kernel});
  queue.parallel_for(space, pass_on{values.data});
  EXPECT_EQ(values.read(), after_launches(items, 1));
}

TEST(a_root_group, is_the_same_however_it_is_reached) {
  sycl::queue queue;
  test::device_array<int> out(queue, 4);
  queue.parallel_for(sycl::nd_range<1>(4, 2), [to = out.data](sycl::nd_item<1> item) {
    const auto own = item.ext_oneapi_get_root_group(),
               current = syclex::this_work_item::get_root_group<1>();
    to[item.get_global_id(0)] = (own == current) + 2 * (own != current);
  });
  EXPECT_EQ(out.read(), std::vector(4, 1));
}

TEST(a_root_group, tells_positions_in_a_launch_of_any_size) {
  sycl::queue queue;
  const sycl::range<2> size(6, 40), local(2, 20);
  test::device_array<int> agrees(queue, size.size());
  queue.parallel_for(sycl::nd_range(size, local), [=, out = agrees.data](sycl::nd_item<2> item) {
    const syclex::root_group<2> root = syclex::this_work_item::get_root_group<2>();
    const sycl::group<2> group = get_child_group(syclex::this_kernel::get_root_group<2>());
    const sycl::sub_group lanes = syclex::get_child_group(group);
    const std::size_t parts = lanes.get_group_linear_range();
    const std::size_t part = item.get_group_linear_id() * parts + lanes.get_group_linear_id();
    out[root.get_local_linear_id()] =
        group == item.get_group() && root.get_group_id() == sycl::id(0, 0) &&
        root.get_group_range() == sycl::range(1, 1) && root.get_group_linear_id() == 0 &&
        root.get_group_linear_range() == 1 && root.get_local_id() == item.get_global_id() &&
        root.get_local_range() == size && root.get_max_local_range() == size &&
        root.leader() == (item.get_global_linear_id() == 0) &&
        root.get_id<scope::work_item>() == item.get_global_id() &&
        root.get_id<scope::work_group>() == group.get_group_id() &&
        root.get_id<scope::sub_group>() == part && root.get_linear_id<scope::sub_group>() == part &&
        root.get_linear_id<scope::work_item>() == item.get_global_linear_id() &&
        root.get_linear_id<scope::work_group>() == item.get_group_linear_id() &&
        root.get_range<scope::work_item>() == size &&
        root.get_range<scope::work_group>() == sycl::range(3, 2) &&
        root.get_linear_range<scope::sub_group>() == 6 * parts;
  });
  EXPECT_EQ(agrees.read(), std::vector(size.size(), 1));
}

struct fixed_size {
  [[sycl::reqd_work_group_size(2, 20)]] void operator()(sycl::nd_item<2> item) const {
    if (item.get_global_linear_id() != 0) return;
    out[0] = item.get_sub_group().get_max_local_range()[0];
    out[1] = item.get_sub_group().get_group_linear_range();
  }
  std::uint32_t *out;
};

TEST(the_launch_queries, follow_a_required_size_and_agree_with_the_kernel) {
  sycl::queue queue;
  const sycl::range<2> size(2, 20);
  test::device_array<std::uint32_t> seen(queue, 2);
  queue.parallel_for(sycl::nd_range(size, size), fixed_size{seen.data});
  const sycl::kernel kernel = kernel_of<fixed_size>(queue);
  EXPECT_EQ(seen.read(),
            (std::vector{kernel.ext_oneapi_get_info<limits::max_sub_group_size>(queue, size),
                         kernel.ext_oneapi_get_info<limits::num_sub_groups>(queue, size)}));
  EXPECT_EQ(kernel.ext_oneapi_get_info<limits::max_work_item_sizes<2>>(queue), sycl::id(2, 20));
  EXPECT_EQ(kernel.ext_oneapi_get_info<syclex::info::kernel::max_work_group_size>(queue), 40U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<limits::num_sub_groups>(queue, sycl::range(8)), 0U);
}

TEST(the_launch_queries, give_zero_for_what_cannot_be_launched) {
  const sycl::queue queue;
  const sycl::kernel kernel = kernel_of<pass_on>(queue);
  const auto groups = [&](std::size_t items, std::size_t local_bytes) {
    return kernel.ext_oneapi_get_info<limits::max_num_work_groups>(queue, items, local_bytes);
  };
  const std::size_t largest = kernel.ext_oneapi_get_info<limits::max_work_group_size>(queue);
  const std::size_t room = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  EXPECT_GE(groups(largest, room / 2), 1U);
  EXPECT_EQ(groups(largest + 1, 0), 0U);
  EXPECT_EQ(groups(1, room + 1), 0U);
  EXPECT_EQ(test::error_of([&] { groups(0, 0); }), sycl::errc::invalid);
  EXPECT_EQ(kernel.ext_oneapi_get_info<limits::max_num_work_group_sync>(queue), groups(largest, 0));
  EXPECT_EQ(kernel.ext_oneapi_get_info<limits::max_work_item_sizes<1>>(queue)[0], largest);
}

TEST(forward_progress, is_concurrent_for_work_groups_and_for_the_sub_groups_of_cuda) {
  namespace info = syclex::info::device;
  const sycl::device device;
  const bool is_volta_or_later =
      device.get_backend() == sycl::backend::cuda &&
      device.get_info<info::architecture>() >= syclex::architecture::nvidia_gpu_sm_70;
  const std::vector all{guarantee::concurrent, guarantee::parallel, guarantee::weakly_parallel};
  const std::vector weakest{guarantee::weakly_parallel};
  EXPECT_EQ(device.get_info<info::work_group_progress_capabilities<scope::root_group>>(), all);
  EXPECT_EQ(device.get_info<info::sub_group_progress_capabilities<scope::work_group>>(),
            is_volta_or_later ? all : weakest);
  EXPECT_EQ(device.get_info<info::work_item_progress_capabilities<scope::root_group>>(), weakest);
}

/// Each work-group waits until all have come, with no barrier that the compiler knows.
struct meet {
  void operator()(sycl::nd_item<1> item) const {
    if (!item.get_group().leader()) return;
    const sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> count(
        *come);
    ++count;
    while (count < item.get_group_range(0)) {
    }
  }
  unsigned *come;
};

template <typename Name, typename Property> void expect_groups_to_meet(Property property) {
  sycl::queue queue;
  const std::size_t most = most_groups<Name>(queue);
  test::device_array<unsigned> come(queue, 1);
  const auto launch = [&](std::size_t groups) {
    queue.parallel_for<Name>(sycl::nd_range<1>(groups * group_size, group_size),
                             syclex::properties{property}, meet{come.data});
  };
  launch(most);
  EXPECT_EQ(come.read().front(), most);
  EXPECT_EQ(test::error_of([&] { launch(most + 1); }), sycl::errc::nd_range);
}

TEST(a_property, makes_work_groups_run_at_once) {
  expect_groups_to_meet<class by_root_sync>(syclex::use_root_sync);
  expect_groups_to_meet<class by_progress>(
      syclex::work_group_progress<guarantee::concurrent, scope::root_group>);
}

TEST(a_property, is_refused_if_it_asks_for_more_progress_than_the_device_has) {
  sycl::queue queue;
  const auto outcome = [&](auto... asked) {
    return test::error_of([&] {
      queue
          .parallel_for(sycl::nd_range<1>(1 << 20, group_size), syclex::properties{asked...},
                        [](sycl::nd_item<1>) {})
          .wait();
    });
  };
  EXPECT_EQ(outcome(syclex::work_group_progress<guarantee::parallel, scope::root_group>,
                    syclex::sub_group_progress<guarantee::weakly_parallel, scope::work_group>),
            sycl::errc::success);
  EXPECT_EQ(outcome(syclex::work_item_progress<guarantee::parallel, scope::sub_group>),
            sycl::errc::feature_not_supported);
}

} // namespace
