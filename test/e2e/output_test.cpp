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
