// Pointers to private, local and constant memory behave in a kernel as they do in plain C++.
#include "support/as_plain.hpp"

#include <array>
#include <functional>
#include <memory>
#include <numeric>
#include <string_view>

namespace {

using namespace test;

/// Numbers below 101, in no order.
const std::vector<int> numbers = tabulate(256, [](int i) { return (i * i * 7 + i * 31) % 101; });

constexpr int digits[8] = {3, 1, 4, 1, 5, 9, 2, 6};

const int *last_above(const int *values, int count, int bound) {
  const int *found = nullptr;
  for (int k = 0; k < count; ++k)
    if (values[k] > bound) found = values + k;
  return found;
}

TEST(a_null_pointer, differs_from_every_private_local_and_constant_address) {
  constexpr int items = 22;
  const auto search = [](const int *own, const int *shared, int count, int bound) {
    const auto place = [=](const int *values) {
      const int *found = last_above(values, count, bound);
      return found ? static_cast<int>(found - values) : -1;
    };
    return std::array{place(own), place(shared), place(digits)};
  };
  // Some searches find the first element, whose offset in its memory may well be 0.
  const std::vector<int> falling{8, 7, 6, 5, 4, 3, 2, 1};
  sycl::queue queue;
  device_array<std::array<int, 3>> out(queue, items);
  for (const int count : {0, 1, 8}) {
    queue.submit([&](sycl::handler &h) {
      const sycl::local_accessor<int> shared(8, h);
      h.parallel_for(sycl::nd_range<1>(items, items), [=, to = out.data](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0);
        int own[8];
        for (int k = 0; k < count; ++k) own[k] = 8 - k;
        if (i < count) shared[i] = 8 - i;
        sycl::group_barrier(item.get_group());
        to[i] = search(own, &shared[0], count, i / 2);
      });
    });
    expect_same(out.read(), tabulate(items, [&](int i) {
                  return search(falling.data(), falling.data(), count, i / 2);
                }));
  }
}

TEST(a_null_pointer, ends_the_branches_of_a_private_tree) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    struct node {
      int key;
      node *left, *right;
    } pool[12], *root = nullptr;
    for (std::size_t k = 0; k < i % 13; ++k) {
      node **link = &root;
      while (*link) link = in[i + k] < (*link)->key ? &(*link)->left : &(*link)->right;
      pool[k] = {in[i + k], nullptr, nullptr};
      *link = pool + k;
    }
    unsigned path = 0;
    for (const node *at = root; at; at = in[i + 20] < at->key ? at->left : at->right)
      path = path * 101 + at->key + 1;
    return path;
  });
}

TEST(a_null_pointer, keeps_its_place_in_a_table_of_pointers_to_several_memories) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    const int own[2] = {in[i], in[i + 1]};
    const int *sources[6] = {};
    sources[in[i] % 6] = own;
    sources[in[i + 1] % 6] = digits;
    sources[in[i + 2] % 6] = in + i;
    const int *chosen = sources[i % 6];
    return std::array{chosen ? chosen[i % 2] : -1, int{chosen == own}, int{chosen == digits},
                      static_cast<int>(std::count(sources, sources + 6, nullptr))};
  });
}

TEST(a_private_array, is_reversed_and_rotated_between_any_two_places) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    std::array<int, 24> own;
    std::copy_n(in + i, 24, own.begin());
    std::reverse(own.begin() + 2, own.end() - i % 5);
    std::reverse(own.begin(), own.begin() + i % 25);
    std::rotate(own.begin() + i % 3, own.begin() + 2 + i % 23, own.end());
    return own;
  });
}

TEST(a_vec, loads_and_stores_with_the_template_arguments_named) {
  static constexpr auto global = sycl::access::address_space::global_space;
  static constexpr auto legacy = sycl::access::decorated::legacy;
  sycl::queue queue;
  device_array<int> values(queue, tabulate(16, [](int i) { return i; }));
  queue
      .single_task([data = values.data] {
        const sycl::multi_ptr<const int, global> from(data);
        const sycl::multi_ptr<int, global> to(data);
        sycl::int4 four;
        four.load<global>(0, from);
        four.store<global>(1, to);
        four.lo().load<global>(7, from);
        four.swizzle<3, 2, 1, 0>().store<global>(2, to);
        four.load<global, legacy>(0, from.get());
        four.store<global, legacy>(3, data);
      })
      .wait();
  EXPECT_EQ(values.read(), (std::vector{0, 1, 2, 3, 0, 1, 2, 3, 3, 2, 15, 14, 0, 1, 2, 3}));
}

TEST(a_private_array, is_sorted_and_searched) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    std::array<short, 16> own;
    short *const begin = own.data(), *end = begin + i % 15;
    std::copy_n(in + i, 16, begin);
    // std::sort recurses, which no kernel may.
    std::make_heap(begin, end);
    std::sort_heap(begin, end);
    end = std::unique(begin, end);
    std::fill(end, begin + 16, 0);
    own[14] = end - begin;
    own[15] = std::lower_bound(begin, end, 50) - begin;
    return own;
  });
}

TEST(a_private_array, is_filled_with_text_from_its_end) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    char text[12], *const end = text + sizeof text, *at = end;
    for (unsigned rest = in[i] * i * i * i; rest; rest /= 10) *--at = '0' + rest % 10;
    std::array<char, 12> mirrored{};
    std::reverse_copy(at, end, mirrored.begin());
    mirrored.back() = std::string_view(at, end - at).find('7') + 1;
    return mirrored;
  });
}

TEST(a_private_array, of_many_kilobytes_fits_a_range_kernel) {
  // The implementation chooses the work-groups, and so what they need in all.
  expect_as_plain(numbers, 4096, [](const int *in, std::size_t i) {
    int own[4096];
    for (int k = 0; k < 4096; ++k) own[k] = i + k;
    own[in[i % 256] * 40] = -1;
    return own[i * 7 % 4096] + own[in[i % 128] * 40];
  });
}

TEST(a_private_array, of_many_kilobytes_fits_a_small_work_group) {
  const auto pick = [](const int *in, int i) {
    int own[8192];
    for (int k = 0; k < 8192; ++k) own[k] = i + k * in[1];
    return own[in[i] * 40];
  };
  sycl::queue queue;
  device_array<int> in(queue, numbers), out(queue, 128);
  queue.parallel_for(sycl::nd_range<1>(128, 64), [=, from = in.data, to = out.data](auto item) {
    to[item.get_global_id(0)] = pick(from, item.get_global_id(0));
  });
  expect_same(out.read(), tabulate(128, [&](int i) { return pick(numbers.data(), i); }));
}

TEST(a_private_array, of_many_kilobytes_fits_the_largest_group_that_its_kernel_reports) {
  constexpr int bins = 2048;
  const auto count = [](int *histogram, const int *in, std::size_t i) {
    for (int k = 0; k < 40; ++k) ++histogram[in[(i + k) % 256] * 20];
  };
  sycl::queue queue;
  const sycl::kernel_id name = sycl::get_kernel_id<class large_histograms>();
  const std::size_t items =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {name})
          .get_kernel(name)
          .get_info<sycl::info::kernel_device_specific::work_group_size>(queue.get_device());
  device_array<int> in(queue, numbers), out(queue, 2 * items);
  queue.parallel_for<large_histograms>(sycl::nd_range<1>(out.size, items),
                                       [=, from = in.data, to = out.data](sycl::nd_item<1> item) {
                                         const std::size_t i = item.get_global_id(0);
                                         int histogram[bins] = {};
                                         count(histogram, from, i);
                                         sycl::group_barrier(item.get_group());
                                         to[i] = histogram[from[i % 256] * 20];
                                       });
  expect_same(out.read(), tabulate(out.size, [&](std::size_t i) {
                int histogram[bins] = {};
                count(histogram, numbers.data(), i);
                return histogram[numbers[i % 256] * 20];
              }));
}

TEST(two_pointers, into_one_array_compare_and_subtract_as_their_indices_do) {
  constexpr int items = 81;
  const auto relate = [](const int *a, const int *b) {
    return std::array<long, 5>{a - b, a == b, a < b, a >= b, std::greater<>()(a, b)};
  };
  sycl::queue queue;
  device_array<int> places(queue, tabulate(9, [](int i) { return i; }));
  device_array<std::array<long, 5>> out(queue, 4 * items);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> shared(8, h);
    h.parallel_for(sycl::nd_range<1>(out.size, items),
                   [=, at = places.data, to = out.data](sycl::nd_item<1> item) {
                     const int own[8] = {}, i = item.get_local_id(0);
                     const int *const arrays[] = {own, &shared[0], digits, at};
                     const int *array = arrays[item.get_group(0)];
                     to[item.get_global_id(0)] = relate(array + at[i / 9], array + 8 - at[i % 9]);
                   });
  });
  expect_same(out.read(), tabulate(out.size, [&](int i) {
                return relate(digits + i % items / 9, digits + 8 - i % 9);
              }));
}

struct state {
  int value;
  const state *next;
};
constexpr state ring[3] = {{1, ring + 1}, {2, ring + 2}, {3, ring}};

TEST(a_constant_table, may_point_into_itself) {
  expect_as_plain(numbers, 40, [](const int *, std::size_t i) {
    const state *at = ring;
    for (std::size_t k = 0; k < i; ++k) at = at->next;
    return std::array<long, 3>{at->value, at - ring, at->next == ring};
  });
}

extern const state ping[2], pong[2];
const state ping[2] = {{1, pong + 1}, {2, nullptr}}, pong[2] = {{3, ping + 1}, {4, pong}};

TEST(a_constant_table, may_point_at_another_that_points_back) {
  expect_as_plain(numbers, 40, [](const int *in, std::size_t i) {
    // The walk starts in private memory.
    const state start{in[i], (i % 2 ? ping : pong) + i / 2 % 2};
    int path = 0;
    for (const state *at = &start; at; at = at->next) path = path * 10 + at->value;
    return path;
  });
}

struct unit {
  std::string_view name;
  const int *first_digit, *last_digit;
  const unit *base;
};
constexpr unit metre{"metre", digits, digits + 1, &metre};
constexpr unit units[3] = {{"kilometre", digits + 2, digits + 8, &metre},
                           {"", nullptr, nullptr, units},
                           {"mile", digits + 8, digits + 8, units + 1}};

TEST(a_constant_table, keeps_its_pointers_in_an_entry_that_is_copied) {
  expect_as_plain(numbers, 40, [](const int *in, std::size_t i) {
    unit copies[2] = {units[in[i] % 3], metre};
    for (std::size_t k = 0; k < i % 4; ++k) copies[k % 2] = *copies[in[i + k] % 2].base;
    const unit &chosen = copies[i / 4 % 2];
    return std::array{std::accumulate(chosen.name.begin(), chosen.name.end(), 0),
                      std::accumulate(chosen.first_digit, chosen.last_digit, 0),
                      int{chosen.base == &metre}};
  });
}

/// Runs `compute(inputs, i, wait)` in groups of several sizes, where `wait()` is a barrier.
template <typename Compute> void expect_as_without_barriers(Compute compute) {
  sycl::queue queue;
  device_array<int> in(queue, numbers);
  for (const std::size_t items : {1, 7, 37, 64}) {
    device_array<unsigned> out(queue, 3 * items);
    queue.parallel_for(sycl::nd_range<1>(out.size, items),
                       [=, from = in.data, to = out.data](sycl::nd_item<1> item) {
                         const std::size_t i = item.get_global_id(0);
                         to[i] = compute(from, i, [&] { sycl::group_barrier(item.get_group()); });
                       });
    SCOPED_TRACE(testing::Message() << "groups of " << items);
    expect_same(out.read(), tabulate(out.size, [&](std::size_t i) {
                  return compute(numbers.data(), i, [] {});
                }));
  }
}

TEST(a_private_pointer, that_branches_have_moved_holds_across_barriers) {
  expect_as_without_barriers([](const int *in, std::size_t i, auto wait) {
    unsigned single = i, array[12] = {}, *at = &single, *const table[2] = {at, array + 5};
    const unsigned *const start = at;
    wait();
    if (i % 3 == 0) at = table[in[1] % 2];
    if (in[i] > 40)
      for (int k = 0; k < in[i + 1] % 7; ++k) {
        array[k] += at == start;
        at = array + in[i + k] % 12;
      }
    if (in[2] % 3 != 1) *at += in[i];
    wait();
    return *start + 101 * *at + 10007 * array[i % 12];
  });
}

TEST(a_private_pointer, swaps_two_buffers_in_a_loop_of_barriers) {
  expect_as_without_barriers([](const int *in, std::size_t i, auto wait) {
    unsigned first[6], second[6] = {}, *from = first, *to = second;
    std::copy_n(in + i, 6, first);
    for (int round = 0; round < in[1] % 11; ++round) {
      for (int k = 0; k < 6; ++k) to[k] = from[k] * 3 + from[(k + round) % 6];
      wait();
      if (in[i + round] % 4) std::swap(from, to);
    }
    return from[i % 6] * 2 + (from == first);
  });
}

TEST(a_private_pointer, that_is_kept_beside_its_stack_holds_across_barriers) {
  expect_as_without_barriers([](const int *in, std::size_t i, auto wait) {
    struct stack {
      unsigned values[8] = {}, *top = values;
    } stacks[2];
    for (int round = 0; round < in[1] % 11; ++round) {
      stack &chosen = stacks[in[i + round] % 2];
      if (in[i + round] % 5 == 0 && chosen.top != chosen.values)
        --chosen.top;
      else if (chosen.top < chosen.values + 8)
        *chosen.top++ = in[i + round];
      wait();
    }
    unsigned mixed = 0;
    for (stack &each : stacks)
      while (each.top > each.values) mixed = mixed * 101 + *--each.top;
    return mixed;
  });
}

TEST(an_assumption, may_be_about_a_pointer_or_an_index_that_each_item_loads) {
  struct alignas(64) row {
    int values[16];
  };
  const auto rows = tabulate(101, [](int i) {
    row made{};
    std::copy_n(numbers.begin() + i, 16, made.values);
    return made;
  });
  expect_as_plain(rows, 101, [](const row *in, std::size_t i) {
    const int *chosen = std::assume_aligned<64>(in[in[i].values[0]].values);
    int sum = chosen[1];
    // Each of these holds only for the items that reach it.
    if (const int offset = chosen[2] % 16; offset % 4 == 0)
      sum += *static_cast<const int *>(__builtin_assume_aligned(chosen + offset, 16));
    for (int steps = chosen[3] % 5; steps > 0; --steps) {
      const int next = chosen[steps];
      __builtin_assume(next >= 0 && next < 101);
      chosen = std::assume_aligned<64>(in[next].values);
      sum += chosen[15];
    }
    alignas(32) int own[2][8] = {};
    std::assume_aligned<32>(own[sum % 2] + 0)[i % 8] = sum;
    return sum + own[0][i % 8];
  });
}

} // namespace
