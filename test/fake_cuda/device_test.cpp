// What differs among drivers and GPUs. The second GPU lacks concurrent access to managed memory.
#include "fixture.hpp"

namespace {

using fake_cuda::seen;

TEST(a_driver, is_offered_the_ptx_that_it_loads_and_no_later) {
  // The plugin asks for the version once, so each needs a process of its own.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_latest_ptx = [](const char *version) {
    setenv("FAKE_CUDA_VERSION", version, 1);
    const pi_plugin &pi = test::plugin_under_test();
    const pi_device *devices = nullptr;
    std::uint32_t count = 0, rank = 0;
    OK(pi.devices_get(&devices, &count));
    for (int ptx = 99;; --ptx) {
      const std::string text =
          ".version " + std::to_string(ptx / 10) + '.' + std::to_string(ptx % 10);
      const pi_image image{"ptx", "sm_50", text.c_str(), text.size(), nullptr};
      if (!pi.image_rank(devices[0], &image, &rank)) std::_Exit(ptx);
    }
  };
  for (const auto &[version, ptx] : {std::pair("12000", 80),
                                     {"12060", 85},
                                     {"12080", 87},
                                     {"12090", 88},
                                     {"13000", 90},
                                     {"16000", 99}})
    EXPECT_EXIT(exit_with_latest_ptx(version), testing::ExitedWithCode(ptx), "") << version;
}

TEST(a_driver, compiles_on_several_threads_if_it_knows_that_option) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_threads = [](const char *version) {
    setenv("FAKE_CUDA_VERSION", version, 1);
    const pi_plugin &pi = test::plugin_under_test();
    const pi_device *devices = nullptr;
    std::uint32_t count = 0;
    pi_context context = nullptr;
    pi_module module = nullptr;
    const pi_image image{"ptx", "sm_50", "", 0, nullptr};
    OK(pi.devices_get(&devices, &count));
    OK(pi.context_create(devices, 1, 0, &context));
    OK(pi.module_create(context, devices[0], &image, &module));
    std::_Exit(static_cast<int>(seen().compiler_threads));
  };
  EXPECT_EXIT(exit_with_threads("12080"), testing::ExitedWithCode(1), "");
  EXPECT_EXIT(exit_with_threads("13000"), testing::ExitedWithCode(8), "");
}

using a_refused_cubin = fake_cuda::fixture;

TEST_F(a_refused_cubin, is_an_error_after_which_the_runtime_tries_the_ptx) {
  const pi_image image{"cubin", "sm_90", "\177ELF", 4, nullptr};
  pi_module module = nullptr;
  for (const int code : {200, 209, 300}) {
    seen().next_load_result = code;
    const int status = test::status_of(pi.module_create(context, device, &image, &module));
    EXPECT_TRUE(status == PI_ERROR_BUILD || status == PI_ERROR_IMAGE_MISMATCH) << code;
  }
  seen().next_load_result = 0;
}

struct with_two_gpus : testing::Test {
  void SetUp() override {
    std::uint32_t count = 0;
    OK(pi.devices_get(&gpus, &count));
    OK(pi.context_create(gpus, 2, 0, &context));
  }
  void TearDown() override {
    if (queue) OK(pi.queue_release(queue));
    OK(pi.context_release(context));
    EXPECT_EQ(seen().allocated_bytes, 0U);
  }
  void *allocate(int gpu, pi_memory_kind kind) {
    void *address = nullptr;
    OK(pi.memory_allocate(context, gpus[gpu], kind, 64, 16, &address));
    return address;
  }

  const pi_plugin &pi = test::plugin_under_test();
  const pi_device *gpus = nullptr;
  pi_context context = nullptr;
  pi_queue queue = nullptr;
};

TEST_F(with_two_gpus, host_memory_and_a_native_event_open_no_context_on_the_unused_one) {
  OK(pi.queue_create(context, gpus[1], 0, &queue));
  void *pinned = allocate(0, PI_MEMORY_HOST);
  pi_event recorded = nullptr, adopted = nullptr;
  pi_native native = 0;
  OK(pi.event_record(queue, 0, &recorded));
  OK(pi.native_get(PI_OBJECT_EVENT, recorded, nullptr, &native));
  OK(pi.event_from_native(context, native, &adopted));
  OK(pi.event_wait(adopted));
  OK(pi.event_release(adopted));
  OK(pi.event_release(recorded));
  EXPECT_EQ(seen().primary[0].references, 0);

  // The block is freed where it was made, although the first GPU is in use by then.
  OK(pi.memory_free(context, gpus[0], PI_MEMORY_DEVICE, allocate(0, PI_MEMORY_DEVICE)));
  OK(pi.memory_free(context, gpus[0], PI_MEMORY_HOST, pinned));
}

TEST_F(with_two_gpus, host_memory_goes_through_the_one_that_other_code_uses) {
  ++seen().primary[1].references;
  OK(pi.memory_free(context, gpus[0], PI_MEMORY_HOST, allocate(0, PI_MEMORY_HOST)));
  EXPECT_EQ(seen().primary[0].references, 0);
  --seen().primary[1].references;
}

TEST_F(with_two_gpus, shared_memory_is_managed_only_where_the_host_may_touch_that_beside_kernels) {
  for (const int gpu : {0, 1}) {
    char *shared = static_cast<char *>(allocate(gpu, PI_MEMORY_SHARED));
    pi_allocation_info found{};
    OK(pi.memory_query(context, shared, &found));
    EXPECT_EQ(found.kind, gpu == 0 ? PI_MEMORY_SHARED : PI_MEMORY_HOST);

    if (queue) OK(pi.queue_release(queue));
    OK(pi.queue_create(context, gpus[gpu], 0, &queue));
    seen().busy.start();
    OK(pi.queue_fill(queue, shared, PI_MEMORY_SHARED, "abc", 3, 9));
    EXPECT_TRUE(seen().busy.is_running());
    seen().busy.end();
    EXPECT_EQ(std::string(shared, 9), "abcabcabc");
    OK(pi.memory_free(context, gpus[gpu], PI_MEMORY_SHARED, shared));
  }
}

} // namespace
