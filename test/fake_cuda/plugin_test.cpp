// The CUDA plugin's own decisions, seen from a fake driver.
#include "state.hpp"
#include "support/checks.hpp"

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>

#include <complex>

namespace {

using fake_cuda::context_stack;
using fake_cuda::seen;
constexpr sycl::backend cuda = sycl::backend::cuda;

sycl::queue queue_in_own_context(int ordinal) {
  const sycl::device device = sycl::make_device<cuda>(ordinal);
  return sycl::queue(sycl::context(device), device);
}

TEST(a_gpu, gets_a_context_only_when_it_is_used_and_loses_it_afterwards) {
  const sycl::platform platform;
  {
    const sycl::context both(platform.get_devices());
    EXPECT_EQ(seen().primary[0].references + seen().primary[1].references, 0);
    const sycl::queue queue(both, platform.get_devices()[1]);
    EXPECT_EQ(seen().primary[0].references, 0);
    EXPECT_EQ(seen().primary[1].references, 1);
  }
  EXPECT_EQ(seen().primary[1].references, 0);
}

TEST(a_context, is_the_primary_one_unless_false_is_passed) {
  const sycl::device device;
  EXPECT_EQ(CUcontext(sycl::get_native<cuda>(sycl::context(device, {}))), &seen().primary[0]);
  {
    const sycl::context own(device, false);
    EXPECT_NE(sycl::get_native<cuda>(own).front(), &seen().primary[0]);
    EXPECT_EQ(seen().own_contexts, 1);
  }
  EXPECT_EQ(seen().own_contexts, 0);
  EXPECT_TRUE(context_stack().empty());
}

TEST(the_callers_current_context, is_the_same_after_every_call) {
  CUctx_st users;
  context_stack().push_back(&users);
  {
    sycl::queue queue = queue_in_own_context(0);
    test::device_array<int> values(queue, std::vector{1, 2});
    queue.single_task([] {}).wait();
    EXPECT_EQ(values.read(), (std::vector{1, 2}));
  }
  EXPECT_EQ(context_stack(), std::vector{&users});
  context_stack().clear();
}

TEST(a_thread_without_a_context, keeps_the_primary_one_of_its_first_queue_when_asked) {
  setenv("SPOKE_CUDA_BIND_CONTEXT", " On", 1);
  const int references = seen().primary[1].references;
  const sycl::device device = sycl::make_device<cuda>(1);
  const sycl::queue in_private_context(sycl::context(device, false), device);
  EXPECT_TRUE(context_stack().empty());
  queue_in_own_context(1);
  queue_in_own_context(0);
  EXPECT_EQ(context_stack(), std::vector{&seen().primary[1]});
  EXPECT_EQ(seen().primary[1].references--, references + 1);
  context_stack().clear();

  setenv("SPOKE_CUDA_BIND_CONTEXT", "perhaps", 1);
  EXPECT_THROW(queue_in_own_context(0), sycl::exception);
  unsetenv("SPOKE_CUDA_BIND_CONTEXT");
}

TEST(each_gpu, loads_the_latest_ptx_that_it_runs) {
  for (const auto &[ordinal, target] :
       {std::pair(0, ".target sm_90"), std::pair(1, ".target sm_50")}) {
    queue_in_own_context(ordinal).single_task([] {});
    EXPECT_NE(seen().last_module.find(target), std::string::npos);
    EXPECT_EQ(seen().launches.back().config.attribute_count, ordinal == 0 ? 1U : 0U);
  }
}

TEST(a_range_too_large_for_one_grid, is_covered_by_several) {
  seen().launches.clear();
  const sycl::range<2> size(100000, 1);
  queue_in_own_context(0).parallel_for(sycl::nd_range<2>(size, {1, 1}), [](sycl::nd_item<2>) {});
  ASSERT_EQ(seen().launches.size(), 2U);
  EXPECT_EQ(seen().launches[0].config.grid[1] + seen().launches[1].config.grid[1], size[0]);
}

TEST(a_work_group_too_large_for_the_registers, has_its_kernel_alone_compiled_again_once) {
  sycl::queue queue = queue_in_own_context(0);
  const auto launch = [&](std::size_t size) {
    seen().last_module.clear();
    queue.parallel_for(sycl::nd_range<1>(size, size),
                       [](sycl::nd_item<1> item) { sycl::group_barrier(item.get_group()); });
    return seen().last_module;
  };
  const std::string whole = launch(512), own = launch(600);
  EXPECT_EQ(seen().most_registers, 64U);
  EXPECT_EQ(seen().launches.back().config.block[0], 600U);
  EXPECT_NE(own.find(".target sm_90"), std::string::npos);
  EXPECT_NE(own.find(".entry " + seen().launches.back().function), std::string::npos);
  EXPECT_EQ(own.find(".entry "), own.rfind(".entry "));
  EXPECT_NE(whole.find(".entry "), whole.rfind(".entry "));
  EXPECT_EQ(launch(1024), "");
}

TEST(a_large_work_group, gets_spare_local_memory_where_that_costs_no_room) {
  sycl::queue queue = queue_in_own_context(0);
  const auto granted = [&](std::size_t size, std::size_t bytes) {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<char> memory(bytes, group);
      group.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1>) { memory[0] = 1; });
    });
    return seen().launches.back().config.shared_bytes;
  };
  EXPECT_EQ(granted(512, 512 * 32), (512U + 16) * 32);
  EXPECT_EQ(granted(512, 64), 64U + 256);
  EXPECT_EQ(granted(256, 256 * 8), 256U * 8);
  const std::size_t all = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  EXPECT_EQ(granted(512, all / 4), all / 4);
}

TEST(a_host_tasks_captures, are_aligned_as_cublas_takes_complex_numbers_to_be) {
  sycl::queue queue = queue_in_own_context(0);
  sycl::buffer<int> buffer(1);
  std::uintptr_t addresses[2] = {1, 1};
  // oneMath's GEMV captures these before its factor: its arrays, and five other words.
  const auto submit = [&](sycl::handler &group, auto array, std::uintptr_t *to) {
    struct gemv {
      sycl::queue queue;
      decltype(array) a, x, y;
      std::uintptr_t *to;
      std::int64_t others[4];
      std::complex<double> factor;
      void operator()(sycl::interop_handle) const {
        *to = reinterpret_cast<std::uintptr_t>(&factor);
      }
    };
    group.ext_codeplay_enqueue_native_command(gemv{queue, array, array, array, to, {}, {}});
  };
  queue.submit([&](sycl::handler &group) { submit(group, addresses, &addresses[0]); });
  queue.submit(
      [&](sycl::handler &group) { submit(group, sycl::accessor(buffer, group), &addresses[1]); });
  queue.wait_and_throw();
  EXPECT_EQ(addresses[0] % 16, 0U);
  EXPECT_EQ(addresses[1] % 16, 0U);
}

TEST(a_short_kernel, has_four_items_for_each_thread_once_the_gpu_is_full) {
  sycl::queue queue = queue_in_own_context(0);
  for (const std::size_t count : {1000, 1000000}) {
    queue.parallel_for(count,
                       [data = static_cast<float *>(nullptr)](sycl::id<1> i) { data[i] += 1; });
    EXPECT_EQ(seen().launches.back().function.ends_with("_x4"), count > 1000);
  }
}

TEST(work_groups_that_do_not_cooperate, share_blocks_once_the_gpu_is_full) {
  sycl::queue queue = queue_in_own_context(0);
  for (const unsigned groups : {20, 10001}) {
    queue.parallel_for(sycl::nd_range<1>(groups * 128, 128),
                       [data = static_cast<float *>(nullptr)](sycl::nd_item<1> item) {
                         data[item.get_global_id(0)] += 1;
                       });
    EXPECT_EQ(seen().launches.back().function.ends_with("_x4"), groups > 20);
    EXPECT_EQ(seen().launches.back().config.grid[0], groups > 20 ? 2501 : groups);
  }
}

TEST(a_kernel_with_wide_accesses, is_launched_only_on_aligned_pointers) {
  sycl::queue queue = queue_in_own_context(0);
  float *const block = sycl::malloc_device<float>(8, queue);
  const auto function_for = [&](float *data, std::size_t count) {
    queue.parallel_for(count, [data](std::size_t i) { data[2 * i] += data[2 * i + 1]; });
    return seen().launches.back().function;
  };
  const std::string plain = function_for(block + 1, 10);
  EXPECT_EQ(function_for(block + 1, 1000000), plain);
  EXPECT_EQ(function_for(block, 10), plain + "_usual");
  EXPECT_EQ(function_for(block + 4, 1000000), plain + "_x4");
  sycl::free(block, queue);
}

TEST(a_short_kernel, has_the_form_that_a_test_setting_forces) {
  // The plugin reads the setting once, so each value needs a process of its own.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_items = [](const char *setting, std::size_t count) {
    setenv("SPOKE_CUDA_COARSEN", setting, 1);
    queue_in_own_context(0).parallel_for(
        count, [data = static_cast<float *>(nullptr)](sycl::id<1> i) { data[i] += 1; });
    std::_Exit(seen().launches.back().function.ends_with("_x4") ? 4 : 1);
  };
  EXPECT_EXIT(exit_with_items("1", 10), testing::ExitedWithCode(4), "");
  EXPECT_EXIT(exit_with_items("0", 1000000), testing::ExitedWithCode(1), "");
}

TEST(a_gpu, has_only_warps_for_sub_groups_if_a_setting_says_so) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_least_size = [](const char *setting) {
    setenv("SPOKE_CUDA_WARPS_ONLY", setting, 1);
    const auto sizes = sycl::make_device<cuda>(0).get_info<sycl::info::device::sub_group_sizes>();
    std::_Exit(static_cast<int>(std::ranges::min(sizes)));
  };
  EXPECT_EXIT(exit_with_least_size("1"), testing::ExitedWithCode(32), "");
  EXPECT_EXIT(exit_with_least_size("0"), testing::ExitedWithCode(8), "");
}

TEST(a_freed_block, is_used_again) {
  const sycl::queue queue = queue_in_own_context(0);
  const int before = seen().allocations_made;
  for (int i = 0; i < 10; ++i) sycl::free(sycl::malloc_device(4096, queue), queue);
  EXPECT_EQ(seen().allocations_made, before + 1);
}

TEST(peer_access, is_what_the_driver_offers_and_is_switched_once) {
  const sycl::device first = sycl::make_device<cuda>(0), second = sycl::make_device<cuda>(1);
  EXPECT_TRUE(first.ext_oneapi_can_access_peer(second));
  EXPECT_FALSE(
      first.ext_oneapi_can_access_peer(second, sycl::ext::oneapi::peer_access::atomics_supported));
  EXPECT_EQ(test::error_of([&] { second.ext_oneapi_enable_peer_access(first); }),
            sycl::errc::feature_not_supported);
  EXPECT_EQ(test::error_of([&] { second.ext_oneapi_disable_peer_access(first); }),
            sycl::errc::invalid);
  // The default context, which this needs, would keep the GPUs' contexts for the other tests.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        first.ext_oneapi_enable_peer_access(second);
        const bool is_on = seen().peers.contains({0, 1});
        const sycl::errc again =
            test::error_of([&] { first.ext_oneapi_enable_peer_access(second); });
        first.ext_oneapi_disable_peer_access(second);
        std::exit(is_on && again == sycl::errc::invalid && seen().peers.empty() ? 0 : 1);
      },
      testing::ExitedWithCode(0), "");
}

TEST(a_graph, is_built_once_and_launched_as_one) {
  sycl::queue queue = queue_in_own_context(0);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  for (int i = 0; i < 5; ++i) graph.add([](sycl::handler &h) { h.single_task([] {}); });
  const auto executable = graph.finalize();
  seen().launches.clear();
  for (int i = 0; i < 3; ++i) queue.ext_oneapi_graph(executable);
  EXPECT_TRUE(seen().launches.empty());
  EXPECT_EQ(seen().last_graph.size(), 5U);
  EXPECT_EQ(seen().graphs_instantiated, 1);
  EXPECT_EQ(seen().graph_launches, 3);
}

TEST(a_gpu, is_described_by_the_drivers_attributes) {
  namespace intel = sycl::ext::intel::info::device;
  using sycl::ext::oneapi::experimental::architecture;
  const sycl::device first = sycl::make_device<cuda>(0), second = sycl::make_device<cuda>(1);
  EXPECT_EQ(first.get_info<intel::device_id>(), 0x2330U);
  EXPECT_EQ(second.get_info<intel::device_id>(), 60U << 16 | 4);
  EXPECT_EQ(second.get_info<intel::pci_address>(), "fa4e:3c:00.0");
  EXPECT_EQ(second.get_info<intel::uuid>().back(), 2);
  EXPECT_EQ(first.get_info<intel::memory_clock_rate>(), 2500U);
  EXPECT_EQ(first.get_info<intel::max_mem_bandwidth>(), 2'560'000'000'000U);
  EXPECT_TRUE(first.ext_oneapi_architecture_is(architecture::nvidia_gpu_sm_90));
  EXPECT_TRUE(second.ext_oneapi_architecture_is(architecture::nvidia_gpu_sm_60));
}

TEST(a_root_barrier, is_launched_cooperatively_in_no_more_blocks_than_fit) {
  const auto launch = [](int ordinal, std::size_t groups) {
    return test::error_of([&] {
      queue_in_own_context(ordinal).parallel_for(
          sycl::nd_range<1>(groups * 512, 512),
          [](sycl::nd_item<1> item) { sycl::group_barrier(item.ext_oneapi_get_root_group()); });
    });
  };
  EXPECT_EQ(launch(0, 16), sycl::errc::success);
  EXPECT_TRUE(seen().launches.back().is_cooperative);
  EXPECT_EQ(launch(0, 17), sycl::errc::nd_range);
  // The second GPU has no cooperative launches.
  EXPECT_EQ(launch(1, 1), sycl::errc::success);
  EXPECT_FALSE(seen().launches.back().is_cooperative);
  EXPECT_EQ(launch(1, 2), sycl::errc::nd_range);
}

TEST(an_interop_handle, gives_the_types_of_dpcpp_and_the_stream_that_its_queue_then_gives) {
  sycl::queue queue = queue_in_own_context(0);
  sycl::buffer<int> buffer(1);
  queue.single_task([] {}); // keeps the first stream busy
  const CUstream first = seen().launches.back().config.stream;
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor values(buffer, group);
    group.ext_codeplay_enqueue_native_command([=](sycl::interop_handle handle) {
      const CUdeviceptr address = handle.get_native_mem<cuda>(values);
      EXPECT_EQ(sycl::interop_handler(handle).get_mem(values), reinterpret_cast<void *>(address));
      *static_cast<int *>(handle.get_native_mem<cuda>(values)) = 7;
      const CUcontext context = handle.get_native_context<cuda>();
      EXPECT_EQ(context, &seen().primary[0]);
      EXPECT_NE(handle.get_native_queue<cuda>(), first);
      EXPECT_EQ(sycl::get_native<cuda>(queue), handle.get_native_queue<cuda>());
    });
  });
  EXPECT_EQ(sycl::host_accessor(buffer)[0], 7);
  EXPECT_EQ(sycl::get_native<cuda>(queue), first);
}

TEST(a_recorded_native_command, gets_the_stream_of_the_replay_from_its_own_queue) {
  const sycl::queue any = queue_in_own_context(0);
  sycl::queue recording(any.get_context(), any.get_device(), sycl::property::queue::in_order());
  sycl::queue replaying(any.get_context(), any.get_device(), sycl::property::queue::in_order());
  sycl::ext::oneapi::experimental::command_graph graph(recording);
  CUstream given = nullptr;
  graph.begin_recording(recording);
  recording.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [&](sycl::interop_handle) { given = sycl::get_native<cuda>(recording); });
  });
  graph.end_recording();
  const auto executable = graph.finalize();
  // The first run has a stream of its own, which it might capture.
  for (int run = 0; run < 2; ++run) replaying.ext_oneapi_graph(executable).wait();
  EXPECT_EQ(given, sycl::get_native<cuda>(replaying));
}

TEST(a_refusal, has_the_right_code_and_the_drivers_text) {
  sycl::queue queue = queue_in_own_context(0);
  const auto expect_refusal = [&](sycl::errc code, const char *text) {
    try {
      queue.single_task([] {});
      ADD_FAILURE() << "the launch was not refused";
    } catch (const sycl::exception &error) {
      EXPECT_EQ(error.code(), code);
      EXPECT_NE(std::string(error.what()).find(text), std::string::npos) << error.what();
    }
  };
  seen().next_load_result = 218;
  expect_refusal(sycl::errc::build, "the assembler's log");
  seen().next_load_result = 0;
  seen().next_launch_result = 701;
  expect_refusal(sycl::errc::nd_range, "the fake driver's text");
  seen().next_launch_result = 0;
}

} // namespace
