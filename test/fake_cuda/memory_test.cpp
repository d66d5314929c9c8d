// What the plugin does with memory while a kernel runs, which the driver's frees would wait for.
#include "fixture.hpp"

#include <array>
#include <future>
#include <sys/wait.h>
#include <thread>

namespace {

using fake_cuda::seen;
constexpr std::size_t too_large_to_keep = 600 << 20;

struct on_a_busy_gpu : fake_cuda::fixture {
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    fixture::SetUp();
    seen().busy.start();
  }
  void TearDown() override {
    seen().busy.end();
    fixture::TearDown();
    EXPECT_EQ(seen().allocated_bytes, 0U);
  }

  static void await_waiters(int count) {
    while (seen().busy.waiters < count) std::this_thread::yield();
  }
  void leave_a_free_pending() {
    free(PI_MEMORY_DEVICE, take(PI_MEMORY_DEVICE, too_large_to_keep));
    await_waiters(1);
  }
  /// Whether `call` was still waiting a while later. The kernel then ends.
  static bool waits(const std::function<void()> &call) {
    std::future<void> result = std::async(std::launch::async, call);
    const auto status = result.wait_for(std::chrono::milliseconds(50));
    seen().busy.end();
    result.get();
    return status == std::future_status::timeout;
  }
};

TEST_F(on_a_busy_gpu, no_free_waits_and_what_is_pending_is_still_the_plugins_own) {
  for (const pi_memory_kind kind : usm_kinds()) {
    for (const std::size_t bytes : {1000, 100 << 20}) {
      unsigned char *block = take(kind, bytes + 1);
      free(kind, block);
      EXPECT_EQ(query(block).kind, kind);
      EXPECT_TRUE(query(block).is_plugins_own);
      EXPECT_TRUE(query(block + bytes + 10).is_plugins_own);
    }
    std::vector<void *> more_than_are_kept(5000);
    for (void *&each : more_than_are_kept) each = take(kind, 1);
    for (void *each : more_than_are_kept) free(kind, each);
  }
  EXPECT_TRUE(seen().busy.is_running());
}

TEST_F(on_a_busy_gpu, a_free_reaches_the_driver_only_when_the_plugins_streams_are_idle) {
  OK(pi.queue_fill(queue, allocate(PI_MEMORY_DEVICE, 1), PI_MEMORY_DEVICE, "x", 1, 1));
  free(PI_MEMORY_DEVICE, take(PI_MEMORY_DEVICE, too_large_to_keep));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_EQ(seen().busy.waiters, 0);
  seen().busy.end();
  OK(pi.queue_finish(queue));
  while (seen().allocated_bytes >= too_large_to_keep) std::this_thread::yield();
}

TEST_F(on_a_busy_gpu, native_codes_memory_is_not_the_plugins_own) {
  const auto allocate_natively = [](void *address) {
    reinterpret_cast<int (*)(void *, std::size_t)>(dlsym(RTLD_DEFAULT, "cuMemAlloc_v2"))(address,
                                                                                         8);
  };
  void *native = nullptr;
  OK(pi.context_call(context, device, allocate_natively, static_cast<void *>(&native)));
  EXPECT_EQ(query(native).kind, PI_MEMORY_DEVICE);
  EXPECT_FALSE(query(native).is_plugins_own);
  seen().busy.end();
  OK(pi.context_call(context, device,
                     reinterpret_cast<void (*)(void *)>(dlsym(RTLD_DEFAULT, "cuMemFree_v2")),
                     native));
}

TEST_F(on_a_busy_gpu, an_allocation_that_needs_pending_memory_waits_for_it_in_any_context) {
  leave_a_free_pending();
  pi_context other = nullptr;
  void *address = nullptr;
  OK(pi.context_create(&device, 1, 0, &other));
  EXPECT_TRUE(waits([&] {
    OK(pi.memory_allocate(other, device, PI_MEMORY_DEVICE, too_large_to_keep, 16, &address));
  }));
  OK(pi.memory_free(other, device, PI_MEMORY_DEVICE, address));
  OK(pi.context_release(other));
}

TEST_F(on_a_busy_gpu, free_memory_counts_what_was_pending) {
  leave_a_free_pending();
  std::uint64_t bytes = 0;
  EXPECT_TRUE(waits([&] { OK(pi.device_get_free_memory(context, device, &bytes)); }));
  EXPECT_GT(bytes, too_large_to_keep);
}

TEST_F(on_a_busy_gpu, a_contexts_end_waits_for_its_own_frees_alone) {
  pi_context idle = nullptr, freeing = nullptr;
  pi_native handle = 0;
  void *address = nullptr;
  OK(pi.context_create(&device, 1, 0, &idle));
  OK(pi.context_create(&device, 1, PI_CONTEXT_PRIVATE, &freeing));
  OK(pi.native_get(PI_OBJECT_CONTEXT, idle, device, &handle));
  OK(pi.memory_allocate(freeing, device, PI_MEMORY_DEVICE, too_large_to_keep, 16, &address));
  OK(pi.memory_free(freeing, device, PI_MEMORY_DEVICE, address));
  OK(pi.context_release(idle));
  EXPECT_TRUE(waits([&] { OK(pi.context_release(freeing)); }));
  EXPECT_LT(seen().allocated_bytes, too_large_to_keep);
}

TEST_F(on_a_busy_gpu, exit_lets_a_free_end_and_a_forked_child_does_not_wait_for_it) {
  const auto exit_during_a_free = [&] {
    // Registered before the plugin's handler, as the driver's own are.
    std::atexit([] { std::_Exit(seen().busy.waiters ? 2 : 3); });
    leave_a_free_pending();
    int status = 0;
    if (const pid_t child = fork())
      waitpid(child, &status, 0);
    else
      std::exit(0);
    if (WEXITSTATUS(status) != 2 || !seen().busy.is_running()) std::_Exit(1);
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      seen().busy.end();
    }).detach();
    std::exit(0);
  };
  EXPECT_EXIT(exit_during_a_free(), testing::ExitedWithCode(3), "");
}

TEST_F(on_a_busy_gpu, no_copy_or_fill_of_usm_waits) {
  for (const pi_memory_kind to : usm_kinds()) {
    void *target = allocate(to, size);
    OK(pi.queue_fill(queue, target, to, "odd", 3, size));
    for (const pi_memory_kind from : usm_kinds())
      for (const std::size_t rows : {1, 2}) {
        const pi_copy copy{target, allocate(from, size), to, from, 100, rows, 1, 200, 0, 300, 0};
        OK(pi.queue_copy(queue, &copy));
      }
  }
  EXPECT_TRUE(seen().busy.is_running());
}

TEST_F(on_a_busy_gpu, a_small_download_has_arrived_when_its_call_returns) {
  void *from = allocate(PI_MEMORY_DEVICE, size);
  OK(pi.queue_fill(queue, from, PI_MEMORY_DEVICE, "x", 1, size));
  const int before = seen().allocations_made;
  std::string text(3, ' ');
  const std::jthread kernel([] { await_waiters(1), seen().busy.end(); });
  const pi_copy copy{text.data(), from, PI_MEMORY_PAGEABLE, PI_MEMORY_DEVICE, 2, 1, 1, 0, 0, 0, 0};
  OK(pi.queue_copy(queue, &copy));
  EXPECT_EQ(text, "xx ");
  EXPECT_EQ(seen().allocations_made, before + 1) << "it goes through pinned memory";
}

TEST_F(on_a_busy_gpu, large_arguments_do_not_wait_to_grow_or_to_be_released) {
  const std::array<char, 20000> arguments{};
  const pi_launch launch{{{1, 1, 1}, {}, {}}, arguments.data(), 0, 0, 0, nullptr};
  pi_queue brief = nullptr;
  OK(pi.queue_create(context, device, 0, &brief));
  for (const std::uint32_t bytes : {5000, 20000})
    OK(pi.queue_launch(brief, kernel("", bytes), &launch));
  OK(pi.queue_release(brief));
  EXPECT_TRUE(seen().busy.is_running());

  // The launches may not have run yet, so their memory is not handed out again.
  const int before = seen().allocations_made;
  allocate(PI_MEMORY_DEVICE, 8192);
  EXPECT_EQ(seen().allocations_made, before + 1);
}

TEST_F(on_a_busy_gpu, reading_its_clock_holds_up_no_other_queue) {
  const pi_queue other = another_queue();
  pi_event timed = nullptr, plain = nullptr;
  std::thread timing([&] { OK(pi.event_record(queue, PI_EVENT_TIMED, &timed)); });
  await_waiters(1);
  OK(pi.event_record(other, 0, &plain));
  OK(pi.event_release(plain));
  EXPECT_TRUE(seen().busy.is_running());
  seen().busy.end();
  timing.join();
  OK(pi.event_release(timed));
}

using large_copies = fake_cuda::fixture;

TEST_F(large_copies, arrive_whole_each_time_that_their_helpers_are_woken) {
  void *middle = allocate(PI_MEMORY_DEVICE, 17 << 20);
  for (const std::size_t bytes : {(16 << 20) + 5, 8 << 20, (11 << 20) - 1}) {
    std::vector<std::uint8_t> sent(bytes), back(bytes);
    for (std::size_t at = 0; at < bytes; at += 1021) sent[at] = (at + bytes) % 251 + 1;
    for (const pi_copy &copy : {pi_copy{middle, sent.data(), PI_MEMORY_DEVICE, PI_MEMORY_PAGEABLE,
                                        bytes, 1, 1, 0, 0, 0, 0},
                                pi_copy{back.data(), middle, PI_MEMORY_PAGEABLE, PI_MEMORY_DEVICE,
                                        bytes, 1, 1, 0, 0, 0, 0}})
      OK(pi.queue_copy(queue, &copy));
    EXPECT_TRUE(back == sent) << bytes;
  }
}

} // namespace
