// The runtime's cost for each command as their number grows, and whether a copy overlaps a kernel.
#include "../harness.hpp"

#include <sycl/sycl.hpp>

#include <future>
#include <malloc.h>

namespace {

double heap_mebibytes() {
  const struct mallinfo2 heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd) / (1 << 20);
}

enum class pacing { no_waits, waits, held };

void run_chain(const char *name, pacing pace, bool uses_buffer, int count) {
  sycl::queue q = uses_buffer ? sycl::queue() : sycl::queue(sycl::property::queue::in_order());
  int *counter = sycl::malloc_device<int>(1, q);
  sycl::buffer<int> buffer(1);
  const auto submit = [&](bool resets) {
    if (!uses_buffer) return q.single_task([=] { *counter = resets ? 0 : *counter + 1; });
    return q.submit([&](sycl::handler &h) {
      const sycl::accessor value(buffer, h);
      h.single_task([=] { value[0] = resets ? 0 : value[0] + 1; });
    });
  };
  submit(true).wait();

  std::promise<void> gate;
  if (pace == pacing::held)
    q.submit([&](sycl::handler &h) {
      const sycl::accessor value(buffer, h);
      h.host_task([opened = gate.get_future().share()] { opened.wait(); });
    });
  const double heap_before = heap_mebibytes();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) {
    submit(false);
    if (pace == pacing::waits && i % 100 == 0) q.wait();
  }
  const double heap_growth = heap_mebibytes() - heap_before;
  gate.set_value();
  q.wait_and_throw();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

  int total = uses_buffer ? sycl::host_accessor(buffer)[0] : 0;
  if (!uses_buffer) q.copy(counter, &total, 1).wait();
  if (total != count) throw std::runtime_error("the chain's result is wrong");
  sycl::free(counter, q);
  std::printf("%-7s %-9s %8d commands: %6.2f us each, heap %+8.1f MiB at the end of submission, "
              "%+.1f after\n",
              uses_buffer ? "buffer" : "USM", name, count, time.count() / count, heap_growth,
              heap_mebibytes() - heap_before);
}

void run_overlap() {
  sycl::queue q;
  if (!q.get_device().is_gpu()) return;
  constexpr std::size_t count = 1 << 27, items = 1 << 18;
  float *host = sycl::malloc_host<float>(count, q),
        *device = sycl::malloc_device<float>(count + items, q);
  std::fill_n(host, count, 1.0F);
  const auto copy = [&] { q.copy(host, device + items, count); };
  const auto compute = [&] {
    q.parallel_for(items, [=](sycl::id<1> i) {
      float value = i;
      for (int step = 0; step < 1000000; ++step) value = value * 0.999F + 1;
      device[i] = value;
    });
  };
  const auto milliseconds = [&](auto... steps) {
    return 1000 * bench::seconds_of([&] { (steps(), ...), q.wait_and_throw(); });
  };
  std::printf("copy %.1f ms, kernel %.1f ms, both %.1f ms\n", milliseconds(copy),
              milliseconds(compute), milliseconds(compute, copy));
  sycl::free(host, q);
  sycl::free(device, q);
}

} // namespace

int main() {
  for (const bool uses_buffer : {false, true})
    for (const auto &[name, pace] :
         {std::pair("no waits", pacing::no_waits), std::pair("waits", pacing::waits),
          std::pair("held", pacing::held)})
      for (const int count : {100000, 1000000}) run_chain(name, pace, uses_buffer, count);
  run_overlap();
}
