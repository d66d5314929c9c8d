// Runs the case that its argument names. test_observers.py knows what SPOKE_CHECK must say of each,
// and finds the lines by their comments.
#include <sycl/sycl.hpp>

#include <csignal>
#include <functional>
#include <future>
#include <map>
#include <thread>

template <typename Body> sycl::event forall(sycl::queue &queue, std::size_t count, Body body) {
  return queue.parallel_for(count, [=](std::size_t i) { body(i); }); // HELPER
}

int main(int, char **arguments) {
  constexpr std::size_t n = 64;
  sycl::queue q, other;
  int *a = sycl::malloc_device<int>(n, q); // ALLOCATION
  std::vector<int> host(n);
  const auto set = [&](sycl::queue &on, int *to, std::size_t count,
                       const std::vector<sycl::event> &after = {}) {
    return on.parallel_for(count, after, [=](sycl::id<1> i) { to[i] = 1; }); // SET
  };
  const auto scatter = [&](std::size_t first) {
    q.parallel_for(n / 2, [=](std::size_t i) { a[first + i * 5 % (n / 2)] = 1; }); // SCATTER
  };
  const auto read = [&](const std::vector<sycl::event> &after = {}) {
    q.copy(a, host.data(), n, after); // READ
  };
  const auto through = [&](sycl::buffer<int> &buffer) {
    q.submit([&](sycl::handler &h) {
      h.single_task([=, own = sycl::accessor(buffer, h)] { *a = own[0] = 1; });
    });
  };

  // clang-format off
  const std::map<std::string, std::function<void()>> cases{
      {"kernel_and_copy", [&] { set(q, a, n), read(); }},
      {"two_queues", [&] { set(q, a, n), set(other, a + 1, 1); }},
      {"unknown_halves", [&] { scatter(0), scatter(n / 2); }},
      {"known_halves", [&] { set(q, a, n / 2), set(q, a + n / 2, n / 2); }},
      {"ordered", [&] {
         read({set(other, a, n, {set(q, a, n)})});
         q.ext_oneapi_submit_barrier();
         set(q, a, n).wait();
         sycl::buffer<int> buffer(1);
         through(buffer), through(buffer);
         sycl::host_accessor{buffer};
         sycl::queue in_order{sycl::property::queue::in_order()};
         for (int i = 0; i < 50000; ++i) set(in_order, a, n);
         in_order.wait();
       }},
      {"host_memory", [&] { set(q, host.data(), n); }},
      {"freed", [&] { sycl::free(a, q), set(q, std::exchange(a, nullptr), n); }},
      {"other_context", [&] { sycl::queue own(sycl::context(q.get_device()), q.get_device()); set(own, a, n).wait(); }},
      {"freed_in_use", [&] { set(q, a, n), sycl::free(std::exchange(a, nullptr), q); }},
      {"leak", [&] { a = nullptr; }},
      {"partial_barrier", [&] {
         q.parallel_for(sycl::nd_range<1>(8, 8), [](sycl::nd_item<1> item) {
           if (item.get_local_id(0) < 3) sycl::group_barrier(item.get_group());
         });
       }},
      {"wrapped", [&] {
         forall(q, n, [=](std::size_t i) { a[i] = 1; }); // FIRST
         for (int i = 0; i < 3; ++i) forall(q, n, [=](std::size_t i) { a[i] = 2; }).wait(); // SECOND
         q.wait(), read();
       }},
      {"killed_at_once", [&] { set(q, a, n).wait(), std::raise(SIGKILL); }},
      {"killed_unasked", [&] { set(q, a, n), pause(); }},
      {"crash_after_printing", [&] {
         volatile int *const null = nullptr;
         sycl::queue in_order{sycl::property::queue::in_order()};
         in_order.single_task([] { sycl::ext::oneapi::experimental::printf("first\n"); });
         const sycl::event printed = in_order.single_task([] { sycl::ext::oneapi::experimental::printf("second\n"); });
         q.single_task(printed, [=] { *null = 1; }).wait();
       }},
      {"own_accessor", [&] {
         sycl::buffer<int> buffer(1);
         const sycl::host_accessor held(buffer);
         through(buffer), q.wait();
       }},
      {"crossed_accessors", [&] {
         sycl::buffer<int> first(1), second(1);
         std::promise<void> has_second;
         const sycl::host_accessor held(first);
         std::thread other_thread([&] {
           const sycl::host_accessor own(second);
           has_second.set_value();
           sycl::host_accessor{first};
         });
         has_second.get_future().wait();
         sycl::host_accessor{second};
         other_thread.join();
       }},
      {"own_task", [&] { q.submit([&](sycl::handler &h) { h.host_task([&] { q.wait(); }); }).wait(); }}, // TASK
      {"odd_names", [&] {
         sycl::buffer buffer(host);
         through(buffer);
         const sycl::event named = q.single_task<std::integer_sequence<char, '"', '\\', '&'>>([] {});
         q.submit([&](sycl::handler &h) { h.depends_on(named), h.host_task([] {}); });
         read();
       }}};
  // clang-format on
  cases.at(arguments[1])();
  q.wait_and_throw();
  other.wait_and_throw();
  sycl::free(a, q);
}
