// Runs the case that its first argument names: with its bug, or mended if there is a second.
// test_sanitizer.py knows what -fsanitize=spoke must say, and finds the lines by their comments.
#include <sycl/sycl.hpp>

#include <functional>
#include <map>

namespace {

constexpr std::size_t n = 128, group_size = 64;
using sycl::memory_order;
using sycl::memory_scope;
using shared_array = sycl::local_accessor<int>;

sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device> atomic(int &value) {
  return sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device>(value);
}

/// Two work-groups, each with an element of local memory for each of its work-items.
template <typename Body> void in_groups(sycl::queue &queue, Body body) {
  queue.submit([&](sycl::handler &h) {
    const shared_array tile(group_size, h);
    h.parallel_for(sycl::nd_range<1>(n, group_size),
                   [=](sycl::nd_item<1> item) { body(item, item.get_local_id(0), tile); });
  });
}

void barrier_if(bool wanted, sycl::nd_item<1> item) {
  if (wanted) sycl::group_barrier(item.get_group());
}

struct flags {
  unsigned low : 4, high : 4;
};

} // namespace

int main(int count, char **arguments) {
  const bool mended = count > 2;
  sycl::queue q{sycl::property::queue::in_order()};
  int *a = sycl::malloc_device<int>(2 * n, q), *b = a + n;
  q.fill(a, 0, 2 * n);

  // clang-format off
  const std::map<std::string, std::function<void()>> cases{
      {"read_after_write", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         tile[i] = 1; // STAGE
         barrier_if(mended, item);
         a[item.get_global_id(0)] = tile[i / 2]; // GATHER
       }); }},
      {"write_after_read", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         for (int round = 0; round < a[n] + 2; ++round) {
           tile[i] = round; // REFILL
           barrier_if(true, item);
           a[item.get_global_id(0)] += tile[0]; // USE
           barrier_if(mended, item);
         }
       }); }},
      {"sub_group_barrier_for_group", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         tile[i] = 1;
         sycl::group_barrier(item.get_sub_group());
         a[item.get_global_id(0)] = tile[mended ? i ^ 1 : i / 2];
       }); }},
      {"lanes_without_barrier", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         tile[i] = item.get_sub_group().get_local_id();
         if (mended) sycl::group_barrier(item.get_sub_group());
         a[item.get_global_id(0)] = tile[i ^ 1];
       }); }},
      {"barrier_between_groups", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array) {
         const std::size_t own = item.get_global_id(0);
         a[own] = 1;
         barrier_if(true, item);
         b[own] = a[mended ? own ^ 1 : i];
       }); }},
      {"counter", [&] { q.parallel_for(n, [=](std::size_t i) {
         if (mended) ++atomic(a[i % 4]); else ++a[i % 4]; // COUNT
       }); }},
      {"local_histogram", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         tile[i] = 0;
         barrier_if(true, item);
         if (mended) ++atomic(tile[i % 4]); else ++tile[i % 4];
         barrier_if(true, item);
         atomic(a[i]) += tile[i];
       }); }},
      {"plain_read_of_atomic", [&] { q.parallel_for(n, [=](std::size_t i) {
         ++atomic(*a);
         b[i] = mended ? atomic(*a).load() : *a;
       }); }},
      {"narrow_scope", [&] { in_groups(q, [=](auto, std::size_t, shared_array) {
         if (mended) atomic(*a).fetch_add(1);
         else atomic(*a).fetch_add(1, memory_order::relaxed, memory_scope::work_group);
       }); }},
      {"relaxed_lock", [&] { q.parallel_for(n, [=](std::size_t) {
         while (atomic(*a).exchange(1)) {}
         if (mended) sycl::atomic_fence(memory_order::acquire, memory_scope::device);
         ++*b;
         atomic(*a).store(0, memory_order::release);
       }); }},
      {"stencil_in_place", [&] { q.parallel_for(sycl::range<2>(4, 8), [=](sycl::id<2> at) {
         const std::size_t i = 1 + at[0] * 8 + at[1];
         (mended ? b : a)[i] = a[i - 1] + a[i + 1];
       }); }},
      {"overlapping_bytes", [&] { q.parallel_for(n / 2, [=](std::size_t i) {
         std::memset(reinterpret_cast<char *>(a) + 3 * i, 1, mended ? 3 : 4);
       }); }},
      {"bit_fields", [&] { in_groups(q, [=](auto, std::size_t i, shared_array tile) {
         flags &own = reinterpret_cast<flags &>(tile[mended ? i : i / 2]);
         if (i % 2) own.low = *a; else own.high = *b;
       }); }},
      {"hierarchical", [&] { q.submit([&](sycl::handler &h) {
         h.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(8), [=](sycl::group<1> group) {
           int sum = 0;
           group.parallel_for_work_item([&](sycl::h_item<1>) { if (mended) ++atomic(sum); else ++sum; });
           a[group[0]] = sum;
         });
       }); }},
      {"unwritten", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         if (mended || item.get_global_id(0) < n - 1) tile[i] = 1;
         barrier_if(true, item);
         a[item.get_global_id(0)] = tile[group_size - 1 - i]; // STALE
       }); }},
      {"uncleared_sum", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         if (mended) tile[i] = 0;
         barrier_if(true, item);
         ++atomic(tile[0]);
       }); }},
      {"past_local_accessor", [&] { in_groups(q, [=](auto item, std::size_t i, shared_array tile) {
         tile[i + !mended] = 1; // HALO
         barrier_if(true, item);
         if (mended) a[item.get_global_id(0)] = sycl::joint_reduce(item.get_group(), &tile[0], &tile[group_size], sycl::plus<>());
       }); }},
      {"pointer_before_local", [&] { in_groups(q, [=](auto, std::size_t i, shared_array tile) {
         (&tile[0] - !mended)[i] = 1;
       }); }},
      {"past_row", [&] {
         sycl::buffer<int, 2> matrix({4, 8});
         q.submit([&](sycl::handler &h) {
           h.single_task([=, own = sycl::accessor(matrix, h)] { own[1][8 - mended] = 1; });
         });
       }},
      {"far_past_range", [&] {
         sycl::buffer<int> whole(n);
         q.submit([&](sycl::handler &h) {
           const sycl::accessor part(whole, h, sycl::range<1>(4), sycl::id<1>(4));
           h.parallel_for(4, [=](std::size_t i) { part[mended ? i : i << 40] = 1; });
         });
       }}};
  // clang-format on
  cases.at(arguments[1])();
  q.wait_and_throw();
  sycl::free(a, q);
}
