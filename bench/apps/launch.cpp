// Cost of one submission, measured with kernels that do nothing but add to a counter.
// Leans on single_task through an in-order queue, event::wait, and accessor-ordered submissions.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

constexpr int kRepeats = 5;
constexpr size_t kWarmUpLaunches = 200;

// Each kernel counts itself and folds its own argument into an order-sensitive checksum,
// so a dropped, repeated or reordered launch shows up, as does a stale kernel argument.
struct Counter {
  uint32_t launches = 0, checksum = 0;

  void tick(uint32_t token) {
    ++launches;
    checksum = checksum * 31 + token;
  }
};

// Returns the median time of `launches` calls to submit followed by one call to finish.
template <typename Submit, typename Finish, typename Read>
double measure(const char *name, size_t launches, Submit submit, Finish finish, Read read) {
  std::mt19937 rng(9);
  uint32_t wantLaunches = 0, wantChecksum = 0;
  std::vector<double> seconds;
  for (int rep = 0; rep <= kRepeats; ++rep) {
    std::vector<uint32_t> tokens(rep == 0 ? kWarmUpLaunches : launches);
    for (uint32_t &token : tokens) {
      token = rng();
      wantLaunches += 1;
      wantChecksum = wantChecksum * 31 + token;
    }

    const auto start = std::chrono::steady_clock::now();
    for (uint32_t token : tokens) submit(token);
    finish();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (rep > 0) seconds.push_back(elapsed.count());

    const Counter got = read(); // tolerance: none
    if (got.launches != wantLaunches || got.checksum != wantChecksum) {
      std::printf("launch FAILED: %s counted %u kernels with checksum %x, expected %u and %x\n",
                  name, got.launches, got.checksum, wantLaunches, wantChecksum);
      std::exit(1);
    }
  }
  std::sort(seconds.begin(), seconds.end());
  const double median = seconds[kRepeats / 2];
  std::printf("%s: %zu kernels, %.2f us each\n", name, launches, 1e6 * median / launches);
  std::printf("launch_%s seconds=%.6g\n", name, median);
  return median;
}

int main(int argc, char **argv) {
  const size_t scale = argc > 1 ? std::max(1, std::stoi(argv[1])) : 1; // multiplies the launches
  const size_t chain = 20'000 * scale, roundTrips = 2'000 * scale;
  double total = 0;

  sycl::queue inOrder{sycl::property::queue::in_order{}};
  Counter *counter = sycl::malloc_device<Counter>(1, inOrder);
  const auto submitUsm = [&](uint32_t token) {
    return inOrder.single_task([=] { counter->tick(token); });
  };
  const auto readUsm = [&] {
    Counter value;
    inOrder.copy(counter, &value, 1).wait_and_throw();
    return value;
  };

  inOrder.fill(counter, Counter{}, 1);
  total += measure("inorder", chain, submitUsm, [&] { inOrder.wait_and_throw(); }, readUsm);

  inOrder.fill(counter, Counter{}, 1);
  const auto submitAndWait = [&](uint32_t token) { submitUsm(token).wait(); };
  total += measure("roundtrip", roundTrips, submitAndWait, [] {}, readUsm);
  sycl::free(counter, inOrder);

  sycl::queue outOfOrder;
  const Counter zero;
  sycl::buffer<Counter> buffer{&zero, sycl::range<1>{1}};
  const auto submitBuffer = [&](uint32_t token) {
    outOfOrder.submit([&](sycl::handler &h) {
      sycl::accessor value{buffer, h, sycl::read_write};
      h.single_task([=] { value[0].tick(token); });
    });
  };
  const auto readBuffer = [&]() -> Counter {
    return sycl::host_accessor{buffer, sycl::read_only}[0];
  };
  total +=
      measure("accessor", chain, submitBuffer, [&] { outOfOrder.wait_and_throw(); }, readBuffer);

  std::printf("launch seconds=%.6g\n", total);
}
