// Devices, memory, queues and events.
#include "contract/kernel_fixture.hpp"

#include <cfenv>
#include <numeric>

namespace {

using contract = test::plugin_fixture;
using a_kernel = test::kernel_fixture;

TEST_F(contract, a_device_describes_itself) {
  EXPECT_EQ(pi.version_major, unsigned{PI_VERSION_MAJOR});
  for (const char *text :
       {info->name, info->vendor, info->version, info->driver_version, info->platform_name})
    EXPECT_STRNE(text, "");
  EXPECT_TRUE(info->architecture && info->extensions && info->platform_extensions);
  EXPECT_GE(info->max_work_group_size, info->sub_group_sizes[0]);
  EXPECT_GT(info->sub_group_sizes[0], 0U);
  EXPECT_EQ(std::end(info->hardware.model)[-1], 0);
  EXPECT_EQ(std::end(info->hardware.pci_address)[-1], 0);
}

TEST_F(contract, allocations_are_aligned_and_an_impossible_one_is_out_of_memory) {
  for (const std::size_t alignment : {1, 64, 4096}) {
    if (!(info->features & PI_FEATURE_USM_DEVICE) && alignment > info->base_alignment_bytes) break;
    void *address = nullptr;
    OK(pi.memory_allocate(context, device, PI_MEMORY_DEVICE, 100, alignment, &address));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(address) % alignment, 0U);
    OK(pi.memory_free(context, device, PI_MEMORY_DEVICE, address));
  }
  void *address = nullptr;
  const pi_result error =
      pi.memory_allocate(context, device, PI_MEMORY_DEVICE, std::size_t{1} << 60, 16, &address);
  ASSERT_NE(error, nullptr);
  EXPECT_EQ(error->status, PI_ERROR_OUT_OF_MEMORY);
  EXPECT_STRNE(error->message, "");
}

TEST_F(contract, sizes_that_would_wrap_are_refused) {
  using test::status_of;
  constexpr std::size_t half = std::size_t{1} << 63, root = std::size_t{1} << 32;
  void *address = nullptr;
  for (const pi_memory_kind kind : usm_kinds())
    for (const auto &[bytes, alignment] : std::vector<std::pair<std::size_t, std::size_t>>{
             {SIZE_MAX, 1}, {SIZE_MAX - 99, 4096}, {half, half}, {half + 64, half}, {1, half}})
      EXPECT_EQ(status_of(pi.memory_allocate(context, device, kind, bytes, alignment, &address)),
                PI_ERROR_OUT_OF_MEMORY)
          << bytes << " aligned to " << alignment;

  for (const pi_memory_kind kind : {PI_MEMORY_DEVICE, PI_MEMORY_PAGEABLE}) {
    EXPECT_EQ(status_of(pi.queue_fill(queue, memory, kind, "a", 1, SIZE_MAX)), PI_ERROR_INVALID);
    EXPECT_EQ(status_of(pi.queue_fill(queue, memory, kind, "abc", 3, 2)), PI_ERROR_INVALID);
    const auto copy = [&](std::size_t bytes, std::size_t rows, std::size_t pitch) {
      const pi_copy region{memory, memory + 8, PI_MEMORY_DEVICE, kind, bytes, rows, 1, pitch, 0,
                           0,      0};
      return status_of(pi.queue_copy(queue, &region));
    };
    EXPECT_EQ(copy(SIZE_MAX, 1, 0), PI_ERROR_INVALID);
    EXPECT_EQ(copy(root, root, root), PI_ERROR_INVALID);
    EXPECT_EQ(copy(1, 3, half), PI_ERROR_INVALID);
    EXPECT_EQ(copy(0, SIZE_MAX, 0), 0);
  }
}

TEST_F(a_kernel, of_a_size_that_would_wrap_is_refused) {
  const pi_kernel adding = kernel("add_ids");
  const auto status = [&](std::uint64_t x, std::uint64_t y, std::uint64_t local_bytes) {
    const pi_launch call{
        {{x, y, 1}, {}, {}}, static_cast<void *>(&memory), local_bytes, 0, 0, nullptr};
    return test::status_of(pi.queue_launch(queue, adding, &call));
  };
  EXPECT_EQ(status(UINT64_MAX, 1, 0), PI_ERROR_LAUNCH_SHAPE);
  EXPECT_EQ(status(1ULL << 32, 1ULL << 32, 0), PI_ERROR_LAUNCH_SHAPE);
  EXPECT_EQ(status(1, 1, UINT64_MAX), PI_ERROR_OUT_OF_MEMORY);
  if (pi.backend == PI_BACKEND_OPENCL) EXPECT_EQ(status(1ULL << 50, 1, 0), PI_ERROR_LAUNCH_SHAPE);
}

TEST_F(contract, a_fill_takes_any_pattern_at_any_address) {
  for (const std::size_t period : {1, 2, 3, 4, 8, 12, 16, 200})
    for (const std::size_t start : {0, 1, 8}) {
      std::vector<unsigned char> pattern(period), expected(size, 0);
      std::iota(pattern.begin(), pattern.end(), 1);
      for (std::size_t i = 0; i < 7 * period; ++i) expected[start + i] = pattern[i % period];
      fill(0);
      OK(pi.queue_fill(queue, memory + start, PI_MEMORY_DEVICE, pattern.data(), period,
                       7 * period));
      pattern.assign(period, 0);
      ASSERT_EQ(read(queue), expected) << period << " at " << start;
    }
}

TEST_F(contract, a_copy_follows_its_pitches) {
  std::vector<unsigned char> source(30), expected(size, 0);
  std::iota(source.begin(), source.end(), 1);
  for (std::size_t i = 0; i < source.size(); ++i)
    expected[i / 15 * 100 + i / 5 % 3 * 20 + i % 5] = source[i];
  fill(0);
  const pi_copy copy{
      memory, source.data(), PI_MEMORY_DEVICE, PI_MEMORY_PAGEABLE, 5, 3, 2, 20, 100, 5, 15};
  OK(pi.queue_copy(queue, &copy));
  EXPECT_EQ(read(queue), expected);
}

TEST_F(contract, a_copy_goes_between_any_kinds_of_memory_at_any_alignment) {
  std::vector<unsigned char> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = i % 251 + 1;
  const auto copy = [&](const pi_copy &region) { OK(pi.queue_copy(queue, &region)); };
  for (const pi_memory_kind from_kind : usm_kinds())
    for (const pi_memory_kind to_kind : usm_kinds()) {
      unsigned char *from = allocate(from_kind, size), *to = allocate(to_kind, size);
      copy(test::flat_copy(from, from_kind, values.data(), PI_MEMORY_PAGEABLE, size));
      for (const std::size_t start : {0, 1, 4})
        for (const std::size_t rows : {1, 3}) {
          constexpr std::size_t bytes = 1003, to_pitch = 1600, from_pitch = 1024;
          std::vector<unsigned char> expected(size);
          for (std::size_t row = 0; row < rows; ++row)
            std::copy_n(&values[row * from_pitch], bytes, &expected[start + row * to_pitch]);
          OK(pi.queue_fill(queue, to, to_kind, "", 1, size));
          copy({to + start, from, to_kind, from_kind, bytes, rows, 1, to_pitch, 0, from_pitch, 0});
          copy(test::flat_copy(memory, PI_MEMORY_DEVICE, to, to_kind, size));
          ASSERT_EQ(read(queue), expected) << from_kind << " to " << to_kind << " at " << start;
        }
    }
}

TEST_F(contract, a_plugin_does_not_pass_its_own_memory_off_as_native_codes) {
  const auto seems_native = [&](const void *address) {
    const pi_allocation_info answer = query(address);
    return answer.kind != PI_MEMORY_PAGEABLE && !answer.is_plugins_own;
  };
  pi_context other = nullptr;
  OK(pi.context_create(&device, 1, 0, &other));
  for (const pi_memory_kind kind : usm_kinds()) {
    void *address = nullptr;
    OK(pi.memory_allocate(other, device, kind, 1000, 16, &address));
    EXPECT_EQ(query(address).is_plugins_own != 0, pi.backend != PI_BACKEND_HOST);
    EXPECT_FALSE(seems_native(static_cast<char *>(address) + 1000));
    OK(pi.memory_free(other, device, kind, address));
    EXPECT_FALSE(seems_native(address));
  }
  EXPECT_FALSE(query(&other).is_plugins_own);
  OK(pi.context_release(other));
}

TEST_F(contract, an_event_orders_another_queue_and_may_be_released_while_pending) {
  pi_queue other = nullptr;
  pi_event filled = nullptr;
  OK(pi.queue_create(context, device, 0, &other));
  for (int value = 0; value <= 50; ++value) fill(value);
  OK(pi.event_record(queue, 0, &filled));
  OK(pi.queue_wait_event(other, filled));
  OK(pi.event_release(filled));
  EXPECT_EQ(read(other), std::vector<unsigned char>(size, 50));
  OK(pi.queue_release(other));
}

TEST_F(contract, work_starts_with_no_further_call_and_is_timed_on_the_hosts_clock) {
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  const double before = now();
  pi_event done = nullptr;
  fill(1);
  OK(pi.event_record(queue, PI_EVENT_TIMED, &done));
  for (std::uint32_t is_complete = 0; !is_complete; std::this_thread::yield())
    OK(pi.event_query(done, &is_complete));
  std::uint64_t time = 0;
  OK(pi.event_get_time(done, &time));
  constexpr double second = 1e9;
  EXPECT_GT(time, before - second);
  EXPECT_LT(time, now() + second);
  OK(pi.event_release(done));
}

TEST_F(contract, the_callers_floating_point_traps_hold_in_its_own_code_and_after_each_call) {
  const auto note_traps = [](void *to) { *static_cast<int *>(to) = fegetexcept(); };
  int within = 0;
  std::fenv_t before, after;
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  std::fegetenv(&before);
  fill(1);
  OK(pi.queue_finish(queue));
  std::fegetenv(&after);
  OK(pi.context_call(context, device, note_traps, &within));
  EXPECT_EQ(fedisableexcept(FE_DIVBYZERO), FE_DIVBYZERO);
  EXPECT_EQ(within, FE_DIVBYZERO);
#ifdef __x86_64__
  EXPECT_EQ(after.__mxcsr, before.__mxcsr); // which glibc's fegetexcept does not look at
#endif
}

TEST_F(contract, an_image_of_another_backend_has_rank_zero) {
  const pi_image image{"no such format", "", "", 0, nullptr};
  std::uint32_t rank = 1;
  OK(pi.image_rank(device, &image, &rank));
  EXPECT_EQ(rank, 0U);
}

TEST_F(a_kernel, runs_each_item_once_on_its_own_copy_of_the_arguments) {
  unsigned launches = 0;
  fill(0);
  for (const pi_kernel form : forms_of("add_ids")) {
    if (std::uint64_t groups = 0; pi.kernel_get_concurrent_groups) {
      OK(pi.kernel_get_concurrent_groups(form, 1, 0, &groups));
      EXPECT_GT(groups, 0U);
      OK(pi.kernel_get_concurrent_groups(form, 1, info->local_memory_bytes + 1, &groups));
      EXPECT_EQ(groups, 0U);
    }
    void *arguments = memory;
    const pi_launch call{{{97, 13, 1}, {}, {}}, static_cast<void *>(&arguments), 0, 0, 0, nullptr};
    OK(pi.queue_launch(queue, form, &call));
    arguments = nullptr;
    OK(pi.queue_finish(queue));
    ++launches;
  }
  ASSERT_GT(launches, 0U);
  const std::vector<unsigned> values = read<unsigned>(queue);
  for (std::size_t i = 0; i < values.size(); ++i)
    ASSERT_EQ(values[i], i < 97 * 13 ? i % 97 * launches : 0) << i;
}

} // namespace
