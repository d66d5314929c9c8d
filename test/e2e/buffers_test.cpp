// What a program can do with buffers alone, as it must where a driver has no shared virtual memory.
#include "support/checks.hpp"

#include <numeric>
#include <thread>

namespace {

using namespace test;

const auto counting = [](int i) { return i; };

template <typename T, int Dimensions>
std::vector<T> contents_of(sycl::buffer<T, Dimensions> &source) {
  const sycl::host_accessor all(source);
  return {all.begin(), all.end()};
}

TEST(the_aspects_of_usm, say_whether_it_can_be_allocated) {
  sycl::queue queue;
  EXPECT_EQ(error_of([&] { sycl::free(sycl::malloc_device(8, queue), queue); }),
            queue.get_device().has(sycl::aspect::usm_device_allocations)
                ? sycl::errc::success
                : sycl::errc::feature_not_supported);
}

TEST(an_accessor, of_a_part_or_of_nothing_reaches_just_that) {
  sycl::queue queue;
  std::vector<int> numbers = tabulate(256, counting);
  sycl::buffer whole(numbers);
  sycl::buffer<int> upper(whole, 128, 128);
  queue.submit([&](sycl::handler &h) {
    const sycl::accessor from(whole, h, sycl::range(4), sycl::id(3), sycl::read_only);
    const sycl::accessor none(whole, h, sycl::range(0), sycl::id(256), sycl::read_only);
    const sycl::accessor to(upper, h, sycl::range(4), sycl::id(8));
    h.parallel_for(4, [=, unset = sycl::accessor<int>()](std::size_t i) {
      to[i] = from[i] + none.size() + (unset.begin() != nullptr);
    });
  });
  const std::vector<int> got = contents_of(whole);
  EXPECT_EQ(std::vector(&got[135], &got[141]), (std::vector{135, 3, 4, 5, 6, 140}));
}

TEST(a_kernel, chooses_among_accessors_in_a_large_function_object) {
  sycl::queue queue;
  sycl::buffer<int> odd(8), even(8);
  const auto table = [] {
    std::array<int, 600> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  queue.submit([&](sycl::handler &h) {
    const std::array outputs{sycl::accessor(even, h), sycl::accessor(odd, h)};
    h.parallel_for(16, [=](std::size_t i) { outputs[i % 2][i / 2] = table[30 * i]; });
  });
  EXPECT_EQ(contents_of(odd), tabulate(8, [](int i) { return 60 * i + 30; }));
  EXPECT_EQ(contents_of(even), tabulate(8, [](int i) { return 60 * i; }));
}

TEST(a_pointer, may_lead_into_any_address_space) {
  static constexpr int constants[] = {1000, 2000};
  sycl::queue queue;
  const std::vector<int> numbers = tabulate(8, counting);
  sycl::buffer in(numbers);
  sycl::buffer<int> out(8);
  queue.submit([&](sycl::handler &h) {
    const sycl::accessor from(in, h, sycl::read_only);
    const sycl::accessor to(out, h, sycl::write_only);
    const sycl::local_accessor<int> tile(8, h);
    h.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
      const int i = item.get_local_id(0), own[] = {-i, -2 * i};
      tile[7 - i] = 10 * i;
      sycl::group_barrier(item.get_group());
      const int *const places[] = {&from[i], &tile[i], &own[i / 4], &constants[i / 4]};
      to[i] = *places[from[i] % 4];
    });
  });
  EXPECT_EQ(contents_of(out), (std::vector{0, 60, -2, 1000, 4, 20, -12, 2000}));
}

TEST(copies_and_fills, take_boxes_odd_patterns_and_the_host) {
  sycl::queue queue{sycl::property::queue::in_order()};
  using triple = std::array<short, 3>;
  sycl::buffer<triple, 2> first({4, 4}), second({4, 4});
  sycl::buffer<int> words(10);
  queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(first, h), triple{1, 2, 3}); });
  queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(second, h), triple{}); });
  queue.submit([&](sycl::handler &h) {
    h.copy(sycl::accessor(first, h, sycl::range(2, 2), sycl::read_only),
           sycl::accessor(second, h, sycl::range(2, 2), sycl::id(1, 2)));
  });
  EXPECT_EQ(contents_of(second), tabulate(16, [](int i) {
              return i / 4 % 3 != 0 && i % 4 > 1 ? triple{1, 2, 3} : triple{};
            }));
  int staged[3] = {}, copied[3] = {};
  queue.submit(
      [&](sycl::handler &h) { h.fill(sycl::accessor(words, h, sycl::range(3), sycl::id(5)), 9); });
  queue.submit([&](sycl::handler &h) {
    h.copy(sycl::accessor(words, h, sycl::range(3), sycl::id(5), sycl::read_only), +staged);
  });
  queue.copy(staged, copied, 3).wait_and_throw();
  EXPECT_EQ(std::vector(copied, copied + 3), std::vector(3, 9));
}

void add_one(sycl::queue &queue, sycl::buffer<int> &count) {
  queue.submit(
      [&](sycl::handler &h) { h.single_task([total = sycl::accessor(count, h)] { ++total[0]; }); });
}

TEST(several_threads, submit_to_one_queue_at_once) {
  sycl::queue queue;
  std::vector<int> counts(4);
  std::vector<std::jthread> threads;
  threads.reserve(counts.size());
  for (int &count : counts)
    threads.emplace_back([&] {
      for (int round = 0; round < 100; ++round) {
        sycl::buffer total(&count, sycl::range(1));
        add_one(queue, total);
      }
    });
  threads.clear();
  EXPECT_EQ(counts, std::vector(4, 100));
}

TEST(a_static_buffer, is_written_back_after_main_has_returned) {
  static struct count {
    int value = 0;
    ~count() {
      if (value != 1) std::abort();
    }
  } ran;
  static sycl::queue queue;
  static sycl::buffer total(&ran.value, sycl::range(1));
  add_one(queue, total);
}

sycl::ext::oneapi::experimental::device_global<int> bonus;

TEST(hidden_arguments, such_as_scratch_memory_and_variables_arrive_too) {
  sycl::queue queue{sycl::property::queue::in_order()};
  if (std::ranges::count(
          queue.get_device().get_info<sycl::info::device::atomic_fence_scope_capabilities>(),
          sycl::memory_scope::device) == 0)
    GTEST_SKIP() << "the device has no fence of device scope";
  const int two = 2;
  queue.copy(&two, bonus);
  sycl::buffer<int> sum(1);
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler &h) {
    const sycl::stream out(256, 64, h);
    h.parallel_for(sycl::range(1000),
                   sycl::reduction(sum, h, sycl::plus<>(),
                                   sycl::property::reduction::initialize_to_identity()),
                   [=](sycl::id<1> i, auto &total) {
                     total += int(i) + bonus;
                     if (i == 7) out << "seven" << sycl::endl;
                   });
  });
  queue.wait_and_throw();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "seven\n");
  EXPECT_EQ(contents_of(sum)[0], 499500 + 2000);
}

} // namespace
