// Printing and failing in kernels, through SYCL 1.2.1's header.
#undef NDEBUG
#include "support/checks.hpp"

#include <CL/sycl.hpp>
#include <CL/sycl/backend/cuda.hpp>

#include <cassert>

namespace {

using namespace test;

TEST(a_stream_and_printf, have_printed_when_the_kernel_is_complete) {
  cl::sycl::queue queue;
  testing::internal::CaptureStdout();
  queue
      .submit([](sycl::handler &h) {
        const sycl::stream out(1024, 256, h);
        h.single_task([=] { out << "value " << 42 << ' ' << 1.5F << sycl::endl; });
      })
      .wait();
  queue.single_task([] { sycl::ext::oneapi::experimental::printf("%s %03d\n", "then", 7); }).wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "value 42 1.5\nthen 007\n");
}

TEST(a_failed_assertion, is_one_error_that_names_it_and_leaves_the_queue_usable) {
  error_log log;
  sycl::queue queue(log.handler());
  device_array<int> values(queue, 100);
  const auto run = [&](std::size_t forbidden) {
    queue.parallel_for(100, [=, to = values.data](sycl::id<1> i) {
      assert(i[0] != forbidden);
      to[i] = forbidden;
    });
    queue.wait_and_throw();
  };
  testing::internal::CaptureStderr();
  run(17);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("i[0] != forbidden"), std::string::npos);
  run(200);
  EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
  EXPECT_EQ(values.read(), std::vector(100, 200));
}

TEST(a_failed_assertion, stops_the_kernels_and_host_tasks_that_read_its_results) {
  error_log log;
  sycl::queue queue(log.handler(), sycl::property::queue::in_order());
  device_array<int> runs(queue, 2);
  int start = 5;
  bool has_task_run = false;
  {
    sycl::buffer<int> buffer(&start, 1);
    testing::internal::CaptureStderr();
    queue.submit([&](sycl::handler &h) {
      h.single_task([value = sycl::accessor(buffer, h)] { assert(value[0] != 5); });
    });
    queue.single_task([count = runs.data] { ++count[0]; });
    queue.submit([&](sycl::handler &h) {
      h.single_task(
          [count = runs.data, value = sycl::accessor(buffer, h)] { count[1] += value[0]; });
    });
    queue.submit([&](sycl::handler &h) {
      h.host_task([&, value = sycl::accessor(buffer, h, sycl::read_only_host_task)] {
        has_task_run = true;
      });
    });
    EXPECT_EQ(error_of([&] { return sycl::host_accessor(buffer); }), sycl::errc::runtime);
    testing::internal::GetCapturedStderr();
  }
  EXPECT_EQ(runs.read(), (std::vector{1, 0}));
  EXPECT_FALSE(has_task_run);
  EXPECT_EQ(log.codes, (std::vector{sycl::errc::kernel, sycl::errc::runtime, sycl::errc::runtime}));
}

TEST(a_reduction, is_right_after_one_that_failed_half_way) {
  error_log log;
  sycl::queue queue(log.handler(), sycl::property::queue::in_order());
  constexpr std::size_t count = 1 << 18;
  device_array<int> totals(queue, 2);
  testing::internal::CaptureStderr();
  for (const std::size_t forbidden : {count - 1, count})
    queue.parallel_for(sycl::range(count),
                       sycl::reduction(totals.data + (forbidden == count), sycl::plus<>()),
                       [=](sycl::id<1> i, auto &sum) {
                         assert(i[0] != forbidden);
                         ++sum;
                       });
  EXPECT_EQ(totals.read()[1], count);
  testing::internal::GetCapturedStderr();
  EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
}

TEST(a_loop_of_kernels, keeps_more_lines_than_one_buffer_holds) {
  sycl::queue queue{sycl::property::queue::in_order()};
  constexpr int steps = 100, lines = 1000;
  testing::internal::CaptureStdout();
  for (int step = 0; step < steps; ++step)
    queue.parallel_for(lines, [=](sycl::id<1>) {
      sycl::ext::oneapi::experimental::printf("step %d, residual %g\n", step, 0.5F);
    });
  queue.wait_and_throw();
  const std::string text = testing::internal::GetCapturedStdout();
  EXPECT_EQ(std::ranges::count(text, '\n'), steps * lines);
  EXPECT_TRUE(text.ends_with("step 99, residual 0.5\n"));
}

struct any_device : cl::sycl::device_selector {
  int operator()(const cl::sycl::device &device) const override {
    return device == cl::sycl::device();
  }
};

TEST(a_program_for_sycl_121, runs_unchanged) {
  using namespace cl::sycl;
  const function_class<void(exception_list)> handler = [](const exception_list &) { FAIL(); };
  queue old(any_device(), handler);
  vector_class<int> total{0};
  {
    buffer<int, 1> counter(total.data(), range<1>(1));
    old.submit([&](cl::sycl::handler &h) {
      const auto sum = counter.get_access<access::mode::atomic>(h);
      const accessor<int, 1, access::mode::read_write, access::target::local> shared(range<1>(8),
                                                                                     h);
      h.parallel_for<class old_kernel>(nd_range<1>(32, 8), [=](nd_item<1> item) {
        shared[item.get_local_id(0)] = item.get_global_id(0);
        item.barrier(access::fence_space::local_space);
        sum[0].fetch_add(shared[7 - item.get_local_id(0)]);
      });
    });
    EXPECT_EQ(counter.get_access<access::mode::read>()[0], 496);
    EXPECT_THROW(old.parallel_for(nd_range<1>(3, 2), [](nd_item<1>) {}), nd_range_error);
  }
  EXPECT_EQ(total[0], 496);
}

TEST(a_native_handle, of_another_backend_is_refused) {
  const sycl::queue queue;
  const bool is_cuda = queue.get_backend() == sycl::backend::cuda;
  EXPECT_EQ(error_of([&] { sycl::get_native<sycl::backend::cuda>(queue); }),
            is_cuda ? sycl::errc::success : sycl::errc::backend_mismatch);
}

} // namespace
