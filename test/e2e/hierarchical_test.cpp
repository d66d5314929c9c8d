// A variable of work-group scope is one for the whole group, whatever its type and however it is
// reached. One of work-item scope, or in private_memory, is each item's own.
#include "support/as_plain.hpp"

#include <array>
#include <numeric>
#include <span>

namespace {

using namespace test;

constexpr int groups = 3, items = 20;

struct work_group_scope : testing::Test {
  /// Runs `body(group, in, out)`. Each group has its own part of the output, an element an item,
  /// and of the input, whose elements are their own indices.
  template <typename Body> std::vector<int> run(Body body) {
    sycl::queue queue;
    device_array<int> in(queue, tabulate(groups * items, [](int i) { return i; }));
    device_array<int> out(queue, groups * items);
    queue.submit([&](sycl::handler &h) {
      h.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(items),
                                [=, from = in.data, to = out.data](sycl::group<1> group) {
                                  body(group, from + group[0] * items, to + group[0] * items);
                                });
    });
    return out.read();
  }

  /// `value(first, i)` for item `i` of the group whose input starts with `first`.
  template <typename Value> static std::vector<int> for_each_item(Value value) {
    return tabulate(groups * items, [&](int i) -> int { return value(i - i % items, i % items); });
  }
};

int id_of(const sycl::h_item<1> &item) { return item.get_local_id(0); }

TEST_F(work_group_scope, sees_a_pointer_and_a_closure_that_one_item_has_changed) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    const int *found = in, *missing = nullptr;
    auto count = [total = 0](int more) mutable { return total += more; };
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      if (id_of(item) == 7) found = in + 7, count(5);
      if (in[id_of(item)] == items + 19) missing = in + 19;
    });
    const int seen = *found + 100 * count(1) + 1000 * (missing ? *missing : 0);
    group.parallel_for_work_item([&](sycl::h_item<1> item) { out[id_of(item)] = seen; });
  });
  expect_same(got, for_each_item([](int first, int) {
                return first + 607 + (first == items ? 1000 * (items + 19) : 0);
              }));
}

TEST_F(work_group_scope, sees_the_pointers_that_items_have_put_in_its_arrays_and_structures) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    int tile[items];
    const int *sources[items];
    std::span<const int> tail;
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      const int i = id_of(item);
      tile[i] = -in[i];
      sources[items - 1 - i] = i % 2 ? tile + i : in + i;
      if (i == 17) tail = {tile + i, tile + items};
    });
    const int sum = std::accumulate(tail.begin(), tail.end(), 0);
    group.parallel_for_work_item(
        [&](sycl::h_item<1> item) { out[id_of(item)] = *sources[id_of(item)] + 100 * sum; });
  });
  expect_same(got, for_each_item([](int first, int i) {
                return (first + items - 1 - i) * (i % 2 ? 1 : -1) - 300 * (first + 18);
              }));
}

TEST_F(work_group_scope, swaps_pointers_to_the_arrays_that_items_write) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    int first[items], second[items], *from = first, *to = second;
    group.parallel_for_work_item(
        [&](sycl::h_item<1> item) { from[id_of(item)] = in[id_of(item)]; });
    for (int step = 1; step < static_cast<int>(group.get_local_range(0)); step *= 2) {
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        const int i = id_of(item);
        to[i] = from[i] + (i >= step ? from[i - step] : 0);
      });
      std::swap(from, to);
    }
    group.parallel_for_work_item(
        [&](sycl::h_item<1> item) { out[id_of(item)] = from[id_of(item)]; });
  });
  expect_same(got, for_each_item([](int first, int i) { return (i + 1) * (2 * first + i) / 2; }));
}

int replace_one_and_add(int which, int value) {
  int a = 1, b = 3, *both[2] = {&a, &b};
  *both[which] = value;
  return a + b;
}

/// The first `count` of the values, at most 4, as the digits of a number in reverse order.
int reverse_through_list(const int *values, int count) {
  struct node {
    int value;
    node *next;
  } nodes[4], *head = nullptr;
  for (int k = 0; k < count; ++k) {
    nodes[k] = {0, head};
    head = nodes + k;
  }
  for (node *at = head; at; at = at->next) at->value += values[at - nodes] % 10;
  int number = 0;
  for (const node *at = head; at; at = at->next) number = number * 10 + at->value;
  return number;
}

TEST_F(work_group_scope, gets_one_result_from_a_function_that_stores_through_its_own_pointers) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    const int sum = replace_one_and_add(group[0] % 2, in[10]);
    const int number = reverse_through_list(in + 1, group[0] + 2);
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      // Here the same function's variables are the item's own.
      const int i = id_of(item);
      out[i] = sum + 100 * number + 1000000 * replace_one_and_add(i % 2, i);
    });
  });
  expect_same(got, for_each_item([](int first, int i) {
                constexpr int shared[groups] = {2113, 32131, 432153};
                return shared[first / items] + 1000000 * (i + (i % 2 ? 1 : 3));
              }));
}

TEST_F(work_group_scope, adds_once_through_a_pointer_to_its_own_variable_or_to_global_memory) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    int own = 0, other = 0, *const targets[3] = {&own, out, &other};
    for (int k = 0; k < 4; ++k) *targets[in[k] % 3] += 1;
    *(group[0] == 1 ? &own : out) += 10;
    const int seen = own + 100 * other + 10000 * *out;
    group.parallel_for_work_item([&](sycl::h_item<1> item) { out[id_of(item)] = seen; });
  });
  expect_same(got, for_each_item([](int first, int) {
                return std::array{110102, 10211, 120101}[first / items];
              }));
}

template <typename Step> void for_items(const sycl::group<1> &group, Step step) {
  group.parallel_for_work_item([&](sycl::h_item<1> item) { step(id_of(item)); });
}

/// Leaves the largest of a group's values, which are all different, in `*best`.
void find_largest(const sycl::group<1> &group, const int *values, const int **best) {
  bool is_beaten[items];
  for_items(group, [&](int i) {
    is_beaten[i] = std::any_of(values, values + items, [&](int x) { return x > values[i]; });
  });
  for_items(group, [&](int i) {
    if (!is_beaten[i]) *best = values + i;
  });
}

TEST_F(work_group_scope, reaches_into_the_functions_that_start_its_items) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    int shuffled[items];
    for_items(group, [&](int i) { shuffled[i * 7 % items] = in[i]; });
    const int *best = nullptr;
    find_largest(group, shuffled, &best);
    for_items(group, [&](int i) { out[i] = *best + 100 * (best - shuffled); });
  });
  expect_same(got, for_each_item([](int first, int) { return first + 19 + 1300; }));
}

TEST_F(work_group_scope, leaves_each_item_its_private_memory_and_the_pointers_in_it) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    struct cursor {
      int values[4], *at;
    };
    sycl::private_memory<cursor> own(group);
    sycl::private_memory<const int *> neighbour(group);
    int tile[items];
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      const int i = id_of(item);
      own(item) = {{}, own(item).values + i % 2};
      neighbour(item) = i + 1 < items ? tile + i + 1 : nullptr;
    });
    for (int round = 1; round <= in[2] - in[0]; ++round) {
      for_items(group, [&](int i) { tile[i] = in[i] * round; });
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { *own(item).at++ = neighbour(item) ? *neighbour(item) : -1; });
    }
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      out[id_of(item)] = own(item).values[1] + 1000 * own(item).at[-1];
    });
  });
  expect_same(got, for_each_item([](int first, int i) {
                return i + 1 == items ? -1001 : (first + i + 1) * (i % 2 ? 2001 : 2002);
              }));
}

void increment(int *at) { ++*at; }

void number_items(sycl::group<1> group, int *out) {
  int last = 0;
  group.parallel_for_work_item([&](sycl::h_item<1> item) {
    if (id_of(item) == items - 1) last = id_of(item);
  });
  group.parallel_for_work_item([&](sycl::h_item<1> item) { out[id_of(item)] += last; });
}

TEST_F(work_group_scope, extends_to_functions_that_it_calls_through_pointers) {
  const auto got = run([](sycl::group<1> group, const int *, int *out) {
    const auto apply = [](auto function, auto... arguments) { function(arguments...); };
    apply(increment, out + 3);
    apply(number_items, group, out);
  });
  expect_same(got, for_each_item([](int, int i) { return items - 1 + (i == 3); }));
}

TEST_F(work_group_scope, shares_the_member_beside_a_private_memory) {
  struct counter {
    int value = 100;
  };
  struct state {
    sycl::private_memory<counter> own;
    int found = 0;
  };
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    state both{group};
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      both.own(item).value += id_of(item);
      if (id_of(item) == 7) both.found = in[7];
    });
    group.parallel_for_work_item(
        [&](sycl::h_item<1> item) { out[id_of(item)] = both.own(item).value + 1000 * both.found; });
  });
  expect_same(got, for_each_item([](int first, int i) { return 100 + i + 1000 * (first + 7); }));
}

TEST_F(work_group_scope, keeps_private_memory_apart_behind_a_shared_closure) {
  const auto got = run([](sycl::group<1> group, const int *in, int *out) {
    sycl::private_memory<int> own(group);
    const int weights[2] = {in[0], in[1]};
    const auto set = [&](sycl::h_item<1> item, int value) { own(item) = value; };
    group.parallel_for_work_item([&set, weights](sycl::h_item<1> item) {
      set(item, 1000 * id_of(item) + weights[id_of(item) % 2]);
    });
    group.parallel_for_work_item([&](sycl::h_item<1> item) { out[id_of(item)] = own(item); });
  });
  expect_same(got, for_each_item([](int first, int i) { return 1000 * i + first + i % 2; }));
}

} // namespace
