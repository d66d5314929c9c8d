// The inputs, the clock and the output that the workloads and their twins share.
//
// A program prints "NAME seconds=TIME" for each workload whose result is right, as those of apps/
// do, and fails at the first that is wrong. Its one argument is a scale: 0 is tiny, 1 suits a CPU.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace bench {

inline std::size_t scale_from(int count, char **arguments) {
  if (count < 2) return 1;
  char *end = nullptr;
  const long scale = std::strtol(arguments[1], &end, 10);
  if (end != arguments[1] && *end == 0 && scale >= 0) return scale;
  std::fprintf(stderr, "error: the scale is '%s'; it must be a whole number\n", arguments[1]);
  std::exit(2);
}

template <typename T>
std::vector<T> random_values(std::size_t count, double low, double high, unsigned seed = 1) {
  // A prime number of values, repeated, so that filling gigabytes takes no longer than copying
  // them.
  constexpr std::size_t distinct = 1000003;
  std::mt19937 generator(seed);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = i < distinct ? static_cast<T>(low + (high - low) * (generator() / 4294967296.0))
                             : values[i - distinct];
  return values;
}

constexpr int timed_runs = 9;

/// The median of several runs after one to warm up. `run` returns when its work is done, and
/// `prepare` is not timed.
template <typename Run, typename Prepare> double seconds_of(Run run, Prepare prepare) {
  std::vector<double> times;
  for (int repeat = -1; repeat < timed_runs; ++repeat) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (repeat >= 0) times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}
template <typename Run> double seconds_of(Run run) {
  return seconds_of(run, [] {});
}

/// Compares up to `samples` elements, the last among them, with `expected(index)`.
template <typename T, typename Expected>
void report(const char *name, double seconds, const std::vector<T> &result, Expected expected,
            double tolerance, std::size_t samples = 4096) {
  for (std::size_t back = 0; back < result.size(); back += result.size() / samples | 1) {
    const std::size_t index = result.size() - 1 - back;
    const double got = static_cast<double>(result[index]), wanted = expected(index);
    if (std::abs(got - wanted) <= tolerance) continue;
    std::printf("%s FAILED: element %zu is %.9g, and not %.9g\n", name, index, got, wanted);
    std::exit(1);
  }
  std::printf("%s seconds=%.6g\n", name, seconds);
  std::fflush(stdout);
}

} // namespace bench
