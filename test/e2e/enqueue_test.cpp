#include "support/checks.hpp"

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>

#include <future>

static_assert(SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS == 1 && SYCL_EXT_ONEAPI_MEMCPY2D == 1 &&
              SYCL_EXT_ONEAPI_WORK_GROUP_STATIC == 1 && SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY == 1 &&
              SYCL_EXT_ONEAPI_WORK_GROUP_SCRATCH_MEMORY == 1);

namespace {

using namespace test;
namespace ex = sycl::ext::oneapi::experimental;

TEST(the_free_functions, launch_kernels_on_a_queue_or_a_handler) {
  const sycl::queue queue{sycl::property::queue::in_order()};
  device_array<int> out(queue, 9);
  int *const to = out.data;
  const auto add_one = [=](sycl::id<1> i) { ++to[i]; };
  ex::parallel_for(queue, 8, add_one);
  ex::parallel_for(queue, ex::launch_config{sycl::range(4)}, add_one);
  ex::submit(queue, [&](sycl::handler &h) { ex::parallel_for(h, sycl::range(2), add_one); });
  ex::submit(queue, ex::properties{}, [&](sycl::handler &h) {
    ex::nd_launch(
        h, sycl::nd_range<1>(8, 4),
        [=](sycl::nd_item<1> item, auto &sum) { sum += to[item.get_global_id(0)]; },
        sycl::reduction(to + 8, sycl::plus<>()));
  });
  ex::submit_with_event(queue, [&](sycl::handler &h) {
    ex::single_task<class doubler>(h, [=] { to[8] *= 2; });
  }).wait();
  EXPECT_EQ(out.read(), (std::vector{3, 3, 2, 2, 1, 1, 1, 1, 28}));
}

TEST(the_free_functions, move_memory_in_the_order_that_barriers_give) {
  sycl::queue queue;
  device_array<int> out(queue, 4);
  std::promise<void> gate;
  int late = 0;
  const sycl::event held = ex::submit_with_event(queue, ex::properties{}, [&](sycl::handler &h) {
    ex::host_task(h, [&] { gate.get_future().wait(), late = 9; });
  });
  ex::partial_barrier(queue, {held});
  ex::memcpy(queue, out.data, &late, sizeof late);
  ex::fill(queue, out.data + 1, 5, 1);
  ex::memset(queue, out.data + 2, 0xff, sizeof(int));
  ex::prefetch(queue, out.data, sizeof(int));
  ex::mem_advise(queue, out.data, sizeof(int), 0);
  ex::barrier(queue);
  ex::copy(queue, out.data, out.data + 3, 1);
  gate.set_value();
  EXPECT_EQ(out.read(), (std::vector{9, 5, -1, 9}));
}

TEST(a_kernel_object, of_a_function_object_cannot_be_launched_without_it) {
  sycl::queue queue;
  queue.single_task<class empty>([] {}).wait();
  const sycl::kernel_id id = sycl::get_kernel_id<class empty>();
  const sycl::kernel object = sycl::get_kernel_bundle<sycl::bundle_state::executable>(
                                  queue.get_context(), {queue.get_device()}, {id})
                                  .get_kernel(id);
  EXPECT_EQ(error_of([&] { ex::single_task(queue, object); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { ex::parallel_for(queue, sycl::range(2), object, 1, nullptr); }),
            sycl::errc::invalid);
  EXPECT_EQ(error_of([&] {
              queue.submit([&](sycl::handler &h) {
                h.parallel_for(sycl::nd_range<1>(2, 2), ex::properties{}, object);
              });
            }),
            sycl::errc::invalid);
}

TEST(a_kernel, may_take_its_item_by_a_reference_that_is_not_const) {
  sycl::queue queue{sycl::property::queue::in_order()};
  device_array<int> out(queue, 5);
  int *const to = out.data;
  sycl::nd_range<1> space;
  EXPECT_EQ(space.get_global_range().size(), 0U);
  space = {4, 2};
  queue.parallel_for(4, [=](auto &item) { to[item] += 1; });
  queue.parallel_for(3, [=](sycl::id<1> &i, sycl::kernel_handler) { to[i] += 10; });
  queue.parallel_for(2, ex::properties{ex::work_group_size_hint<2>},
                     [=](sycl::item<1, false> &item) { to[item.get_id(0)] += 100; });
  queue.parallel_for(space, sycl::reduction(to + 4, sycl::plus<>()),
                     [=](sycl::nd_item<1> &item, auto &sum) { sum += to[item.get_global_id(0)]; });
  queue.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range(1), [=](auto &group) { to[group[0]] += 1000; });
  });
  EXPECT_EQ(out.read(), (std::vector{1111, 111, 11, 1, 234}));
}

constexpr int group_size = 24;
ex::work_group_static<int[group_size]> by_lane;

int &group_total() {
  static ex::work_group_static<int> total;
  return total;
}

/// Each kind of local memory holds another digit, which the opposite work-item reads.
void submit_every_local_memory(sycl::queue &queue, int *to, std::size_t padding) {
  ex::submit(queue, [&](sycl::handler &h) {
    const sycl::local_accessor<char> odd(group_size + padding, h);
    const ex::work_group_memory<int[][2]> pairs(group_size, h);
    const ex::launch_config config{
        sycl::nd_range<1>(2 * group_size, group_size),
        ex::properties{ex::work_group_scratch_size(group_size * sizeof(int))}};
    ex::nd_launch(h, config, [=](sycl::nd_item<1> item) {
      const int own = item.get_local_id(0), other = group_size - 1 - own;
      static_cast<int *>(ex::get_work_group_scratch_memory())[own] = own % 2;
      by_lane[own] = own % 3;
      odd[own + padding] = static_cast<char>(own % 5);
      pairs[own][1] = own % 7;
      if (own == 0) group_total() = item.get_group(0);
      sycl::group_barrier(item.get_group());
      to[item.get_global_id(0)] = static_cast<int *>(ex::get_work_group_scratch_memory())[other] +
                                  10 * by_lane[other] + 100 * odd[other + padding] +
                                  1000 * pairs[other][1] + 10000 * group_total();
    });
  });
}

int &total_without_the_word_static() {
  ex::work_group_static<int> total;
  return total;
}

ex::work_group_static<int> left, right;
ex::device_global<int> evens, odds(5);

TEST(variables_of_kernels, may_be_chosen_at_run_time_or_declared_in_a_block) {
  sycl::queue queue(sycl::property::queue::in_order{});
  device_array<int> out(queue, 2);
  queue.parallel_for(sycl::nd_range<1>(2, 2), [to = out.data](sycl::nd_item<1> item) {
    const int own = item.get_local_id(0);
    (own ? left : right) = 1 + own;
    (own ? odds : evens) += 3;
    if (own == 0) total_without_the_word_static() = 7;
    sycl::group_barrier(item.get_group());
    ex::device_global<int> *const both[] = {&evens, &odds};
    int digits = both[own]->get();
    for (auto *each : {std::addressof(left), std::addressof(right)}) digits = digits * 10 + *each;
    to[own] = digits * 10 + total_without_the_word_static();
  });
  EXPECT_EQ(out.read(), (std::vector{3217, 8217}));
}

TEST(local_memory, of_each_kind_lies_apart_from_the_others_also_in_a_graph) {
  sycl::queue queue;
  device_array<int> direct(queue, 2 * group_size), replayed(queue, 2 * group_size);
  submit_every_local_memory(queue, direct.data, 1);
  ex::command_graph graph(queue);
  graph.begin_recording(queue);
  submit_every_local_memory(queue, replayed.data, 1001);
  graph.end_recording();
  ex::execute_graph(queue, graph.finalize());

  const std::vector<int> expected = tabulate(2 * group_size, [](int i) {
    const int other = group_size - 1 - i % group_size;
    return other % 2 + other % 3 * 10 + other % 5 * 100 + other % 7 * 1000 + i / group_size * 10000;
  });
  EXPECT_EQ(direct.read(), expected);
  EXPECT_EQ(replayed.read(), expected);
}

struct scratch_user {
  int *to;
  std::size_t bytes;
  void operator()(sycl::nd_item<1> item) const {
    int *const scratch = static_cast<int *>(ex::get_work_group_scratch_memory());
    scratch[item.get_local_id(0)] = 1;
    sycl::group_barrier(item.get_group());
    *to = scratch[0];
  }
  auto get(ex::properties_tag) const { return ex::properties{ex::work_group_scratch_size(bytes)}; }
};

TEST(scratch_memory, needs_one_size_that_fits_the_device) {
  sycl::queue queue;
  device_array<int> out(queue, 1);
  const sycl::nd_range<1> space(1, 1);
  const std::size_t capacity = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  for (const std::size_t bytes : {capacity + 1, SIZE_MAX})
    EXPECT_EQ(error_of([&] { queue.parallel_for(space, scratch_user{out.data, bytes}); }),
              sycl::errc::memory_allocation);
  EXPECT_EQ(error_of([&] {
              queue.parallel_for(
                  space, [user = scratch_user{out.data, 4}](sycl::nd_item<1> item) { user(item); });
            }),
            sycl::errc::memory_allocation);
  EXPECT_EQ(error_of([&] {
              queue.parallel_for(space, ex::properties{ex::work_group_scratch_size(8)},
                                 scratch_user{out.data, 4});
            }),
            sycl::errc::invalid);
  queue.parallel_for(space, scratch_user{out.data, 4});
  EXPECT_EQ(out.read().front(), 1);
}

TEST(a_local_scalar, acts_like_its_variable_and_needs_work_groups) {
  sycl::queue queue;
  device_array<int> out(queue, 2);
  queue.submit([&](sycl::handler &h) {
    ex::work_group_memory<int> captured(ex::indeterminate);
    captured = ex::work_group_memory<int>(h);
    h.parallel_for(sycl::nd_range<1>(2, 2), [=, to = out.data](sycl::nd_item<1> item) {
      static ex::work_group_static<int> declared;
      if (item.get_group().leader()) captured = 1, captured += 2, declared = 10, declared += 20;
      sycl::group_barrier(item.get_group());
      to[item.get_global_id(0)] = *&captured + *captured.get_multi_ptr() + *&declared;
    });
  });
  EXPECT_EQ(out.read(), (std::vector{36, 36}));
  EXPECT_EQ(error_of([&] {
              queue.submit([&](sycl::handler &h) {
                h.single_task([unused = ex::work_group_memory<int>(h)] { (void)unused; });
              });
            }),
            sycl::errc::kernel_argument);
  EXPECT_EQ(error_of([&] { queue.parallel_for(2, [](sycl::id<1> i) { by_lane[i] = 1; }); }),
            sycl::errc::feature_not_supported);
  EXPECT_EQ(error_of([&] {
              queue.single_task(ex::properties{ex::work_group_scratch_size(4)}, [to = out.data] {
                *to = *static_cast<int *>(ex::get_work_group_scratch_memory());
              });
            }),
            sycl::errc::kernel_argument);
}

TEST(a_copy_of_rows, leaves_the_padding_alone_to_on_and_from_the_device) {
  sycl::queue queue;
  const std::vector<int> source = tabulate(5 * 3, [](int i) { return i + 1; });
  device_array<int> wide(queue, 7 * 3), dense(queue, 4 * 3);
  std::vector<int> back(6 * 3, -1);
  const sycl::event up = queue.ext_oneapi_copy2d(source.data(), 5, wide.data, 7, 4, 3);
  const sycl::event across = queue.submit([&](sycl::handler &h) {
    h.depends_on(up);
    h.ext_oneapi_copy2d(wide.data, 7, dense.data, 4, 4, 3);
  });
  queue.ext_oneapi_memcpy2d(back.data(), 24, dense.data, 16, 16, 3, {across}).wait_and_throw();
  const auto padded = [](int pitch, int padding) {
    return tabulate(3 * pitch,
                    [=](int i) { return i % pitch < 4 ? i / pitch * 5 + i % pitch + 1 : padding; });
  };
  EXPECT_EQ(wide.read(), padded(7, 0));
  EXPECT_EQ(back, padded(6, -1));
}

TEST(a_fill_of_rows, leaves_the_padding_and_the_next_row_alone) {
  using triple = std::array<char, 3>;
  sycl::queue queue;
  for (const std::size_t height : {0, 1, 5, 301}) {
    const auto is_filled = [&](std::size_t i) { return i % 7 < 4 && i / 7 < height; };
    const std::size_t count = 7 * (height + 1);
    device_array<char> bytes(queue, count);
    device_array<triple> triples(queue, count);
    queue.ext_oneapi_memset2d(bytes.data, 7, 0x121, 4, height);
    queue.ext_oneapi_fill2d(triples.data, 7, triple{1, 2, 3}, 4, height);
    EXPECT_EQ(bytes.read(),
              tabulate(count, [&](std::size_t i) { return is_filled(i) ? '\x21' : '\0'; }));
    EXPECT_EQ(triples.read(), tabulate(count, [&](std::size_t i) {
                return is_filled(i) ? triple{1, 2, 3} : triple();
              }));
  }
}

TEST(rows, are_refused_if_wider_than_a_pitch_or_beyond_the_address_space) {
  sycl::queue queue;
  const device_array<int> memory(queue, 16);
  int *const at = memory.data;
  const auto copy = [&](std::size_t from_pitch, std::size_t to_pitch, std::size_t height) {
    return error_of([&] { queue.ext_oneapi_copy2d(at, from_pitch, at + 8, to_pitch, 2, height); });
  };
  EXPECT_EQ(copy(1, 2, 2), sycl::errc::invalid);
  EXPECT_EQ(copy(2, 1, 0), sycl::errc::invalid);
  EXPECT_EQ(copy(SIZE_MAX / 4 + 3, 2, 2), sycl::errc::invalid);
  EXPECT_EQ(copy(4, 4, SIZE_MAX / 16 + 2), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { queue.ext_oneapi_fill2d(at, 1, 0, 2, 2); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { queue.ext_oneapi_memset2d(nullptr, 2, 0, 2, 2); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { queue.ext_oneapi_memset2d(nullptr, 2, 0, 0, 2); }), sycl::errc::success);
}

} // namespace
