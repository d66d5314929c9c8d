#include "support/checks.hpp"

#include <future>
#include <list>
#include <numeric>

namespace {

using namespace test;

void add_one(sycl::queue &queue, sycl::buffer<int> &buffer) {
  queue.submit([&](sycl::handler &h) {
    const sycl::accessor values(buffer, h);
    h.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { ++values[i]; });
  });
}

TEST(a_buffer, writes_back_where_it_was_told_to_and_nowhere_else) {
  sycl::queue queue;
  const auto run = [&](sycl::buffer<int> buffer, auto prepare) {
    prepare(buffer);
    add_one(queue, buffer);
  };
  const std::vector<int> constant{1, 2}, increased{2, 3};
  std::vector<int> own = constant, other(2);
  run({constant.data(), 2}, [](auto &) {});
  run({own.begin(), own.end()}, [](auto &) {});
  run({own}, [](auto &buffer) { buffer.set_write_back(false); });
  run({own}, [&](auto &buffer) { buffer.set_final_data(other.data()); });
  EXPECT_EQ(own, (std::vector{1, 2}));
  EXPECT_EQ(constant, own);
  EXPECT_EQ(other, increased);

  std::list<int> appended;
  run({constant.data(), 2},
      [&](auto &buffer) { buffer.set_final_data(std::back_inserter(appended)); });
  EXPECT_EQ(appended, (std::list{2, 3}));
  run({own}, [](auto &) {});
  EXPECT_EQ(own, increased);
}

TEST(sub_buffers_and_reinterpretations, share_their_parents_bytes) {
  sycl::queue queue;
  std::vector<int> values(1024, 0);
  {
    sycl::buffer whole(values);
    sycl::buffer<int> upper(whole, 512, 512), misaligned(whole, 1, 4);
    add_one(queue, whole);
    add_one(queue, upper);
    auto bytes = whole.reinterpret<unsigned char>();
    queue.submit([&](sycl::handler &h) {
      h.fill(sycl::accessor(bytes, h, sycl::range(1), sycl::id(1)), 1);
    });
    EXPECT_EQ(error_of([&] { add_one(queue, misaligned); }), sycl::errc::invalid);
  }
  EXPECT_EQ(values, tabulate(1024, [](int i) { return i == 0 ? 257 : i < 512 ? 1 : 2; }));
}

TEST(a_copy, between_boxes_of_different_shapes_keeps_the_order_of_elements) {
  sycl::queue queue;
  std::vector<int> numbers = tabulate(4 * 5 * 6, [](int i) { return i; }), result(24);
  sycl::buffer<int, 3> from(numbers.data(), {4, 5, 6});
  sycl::buffer<int, 2> to({10, 10});
  const sycl::accessor source(from, sycl::range(2, 3, 4), sycl::id(1, 1, 1), sycl::read_only);
  const sycl::accessor target(to, sycl::range(8, 3), sycl::id(2, 5));
  queue.copy(source, target);
  queue.copy(target, result.data()).wait();
  EXPECT_EQ(result, tabulate(24, [](int i) {
              return (i / 12 + 1) * 30 + (i / 4 % 3 + 1) * 6 + i % 4 + 1;
            }));
}

TEST(a_placeholder_accessor, must_be_required) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const sycl::accessor value(buffer);
  const auto submit = [&](bool is_required) {
    queue.submit([&](sycl::handler &h) {
      if (is_required) h.require(value);
      h.single_task([=] { value[0] = 6; });
    });
  };
  EXPECT_EQ(error_of([&] { submit(false); }), sycl::errc::kernel_argument);
  submit(true);
  EXPECT_EQ(sycl::host_accessor(buffer)[0], 6);
}

TEST(kernels_host_tasks_and_host_accessors, take_turns_across_queues_and_contexts) {
  sycl::queue first;
  sycl::queue second(sycl::context(first.get_device()), first.get_device(),
                     sycl::property::queue::in_order());
  std::vector<int> values(5000, 0);
  sycl::buffer buffer(values);
  std::promise<void> gate;
  first.submit([&](sycl::handler &h) {
    h.host_task([all = sycl::accessor(buffer, h, sycl::read_write_host_task),
                 opened = gate.get_future().share()] {
      opened.wait();
      std::iota(all.begin(), all.end(), 0);
    });
  });
  for (int turn = 0; turn < 6; ++turn) add_one(turn % 3 ? first : second, buffer);
  gate.set_value();
  const sycl::host_accessor result(buffer, sycl::read_only);
  EXPECT_EQ(std::vector(result.begin(), result.end()), tabulate(5000, [](int i) { return i + 6; }));
}

template <std::size_t Bytes> void expect_fill(sycl::queue &queue) {
  using pattern = std::array<unsigned char, Bytes>;
  pattern value;
  std::iota(value.begin(), value.end(), 1);
  device_array<pattern> memory(queue, 1003);
  queue.fill(memory.data + 1, value, 1001);
  EXPECT_EQ(memory.read(), tabulate(1003, [&](int i) { return i % 1002 ? value : pattern{}; }));
}

TEST(buffers_that_end_before_their_kernels, keep_their_values_while_later_ones_take_their_memory) {
  constexpr int count = 1 << 16, rounds = 60;
  sycl::queue queue{sycl::property::queue::in_order()}, other;
  device_array<int> sums(queue, rounds);
  for (int round = 0; round < rounds; ++round) {
    sycl::buffer<int> own(count);
    queue.submit([&](sycl::handler &h) {
      h.fill(sycl::accessor(own, h, sycl::write_only, sycl::no_init), round);
    });
    add_one(round % 5 == 3 ? other : queue, own);
    if (round % 7 == 6) EXPECT_EQ(sycl::host_accessor(own)[count - 1], round + 1);
    queue.submit([&](sycl::handler &h) {
      h.single_task([from = sycl::accessor(own, h, sycl::read_only), sum = sums.data + round] {
        for (int i = 0; i < count; ++i) *sum += from[i];
      });
    });
  }
  EXPECT_EQ(sums.read(), tabulate(rounds, [](int round) { return (round + 1) * count; }));
}

TEST(a_fill, takes_a_pattern_of_any_size) {
  sycl::queue queue;
  expect_fill<1>(queue), expect_fill<3>(queue), expect_fill<8>(queue), expect_fill<12>(queue),
      expect_fill<300>(queue);
}

TEST(usm, of_each_kind_is_known_by_its_pointers_and_reached_by_kernels) {
  using sycl::usm::alloc;
  sycl::queue queue{sycl::property::queue::in_order()};
  for (const auto &[kind, aspect] :
       {std::pair(alloc::device, sycl::aspect::usm_device_allocations),
        std::pair(alloc::host, sycl::aspect::usm_host_allocations),
        std::pair(alloc::shared, sycl::aspect::usm_shared_allocations)}) {
    if (!queue.get_device().has(aspect)) {
      EXPECT_EQ(error_of([&] { sycl::malloc(8, queue, kind); }), sycl::errc::feature_not_supported);
      continue;
    }
    int *data = sycl::aligned_alloc<int>(4096, 100, queue, kind), last = 0;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(data) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(data + 99, queue.get_context()), kind);
    queue.memset(data, 0, 400);
    queue.prefetch(data, 400);
    queue.mem_advise(data, 400, 0);
    queue.parallel_for(100, [=](sycl::id<1> i) { data[i] += i[0]; });
    queue.copy(data + 99, &last, 1).wait_and_throw();
    EXPECT_EQ(last, 99);
    EXPECT_EQ(sycl::get_pointer_type(&last, queue.get_context()), alloc::unknown);
    sycl::free(data, queue);
    EXPECT_EQ(error_of([&] { sycl::free(data, queue); }), sycl::errc::invalid);
  }
}

TEST(profiling_times, are_in_order_and_need_the_property) {
  namespace times = sycl::info::event_profiling;
  sycl::queue queue{sycl::property::queue::enable_profiling()};
  const sycl::event kernel = queue.single_task([] {});
  const sycl::event task =
      queue.submit([&](sycl::handler &h) { h.depends_on(kernel), h.host_task([] {}); });
  for (const sycl::event &each : {kernel, task}) {
    EXPECT_LE(each.get_profiling_info<times::command_submit>(),
              each.get_profiling_info<times::command_start>());
    EXPECT_LE(each.get_profiling_info<times::command_start>(),
              each.get_profiling_info<times::command_end>());
  }
  EXPECT_EQ(error_of([] {
              sycl::queue().ext_oneapi_submit_barrier().get_profiling_info<times::command_end>();
            }),
            sycl::errc::invalid);
}

// These outlive main, with work pending.
sycl::queue static_queue;
std::vector<int> static_values(100);
sycl::buffer static_buffer(static_values);

TEST(static_objects, may_be_busy_at_exit) {
  add_one(static_queue, static_buffer);
  EXPECT_EQ(sycl::host_accessor(static_buffer)[0], 1);
  add_one(static_queue, static_buffer);
}

TEST(a_large_copy, of_pageable_memory_follows_the_kernel_before_it_and_moves_every_byte) {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::vector<unsigned> values = tabulate((5 << 20) + 3, [](unsigned i) { return i; });
  device_array<unsigned> device(queue, values);
  queue.parallel_for(device.size, [data = device.data](sycl::id<1> i) { data[i] = ~data[i]; });
  queue.copy(device.data, values.data(), values.size()).wait_and_throw();
  EXPECT_TRUE(values == tabulate(values.size(), [](unsigned i) { return ~i; }));
}

TEST(a_large_fill, of_a_short_pattern_ends_at_its_last_element) {
  sycl::queue queue;
  constexpr std::size_t count = (1 << 20) + 3;
  std::vector<unsigned short> expected(count + 5, 7);
  device_array<unsigned short> device(queue, expected);
  queue.fill<unsigned short>(device.data, 0x1234, count).wait_and_throw();
  std::fill_n(expected.begin(), count, 0x1234);
  EXPECT_TRUE(device.read() == expected);
}

TEST(a_pointer, is_of_no_kind_unless_it_is_into_a_live_allocation_of_the_context) {
  sycl::queue queue;
  const sycl::context own = queue.get_context(), other(queue.get_device());
  char *const memory = sycl::malloc_device<char>(1000, queue);
  EXPECT_EQ(sycl::get_pointer_type(memory + 999, own), sycl::usm::alloc::device);
  EXPECT_EQ(sycl::get_pointer_type(memory + 1000, own), sycl::usm::alloc::unknown);
  EXPECT_EQ(sycl::get_pointer_type(memory, other), sycl::usm::alloc::unknown);
  sycl::free(memory, queue);
  EXPECT_EQ(sycl::get_pointer_type(memory, own), sycl::usm::alloc::unknown);
}

TEST(a_range_that_was_negative, is_refused) {
  sycl::queue queue;
  const std::size_t minus_one = SIZE_MAX;
  EXPECT_EQ(error_of([&] { queue.parallel_for(sycl::range(minus_one), [](sycl::id<1>) {}); }),
            sycl::errc::nd_range);
  EXPECT_EQ(error_of([&] {
              queue.parallel_for(sycl::nd_range<1>(minus_one - 63, 64), [](sycl::nd_item<1>) {});
            }),
            sycl::errc::nd_range);
}

} // namespace
