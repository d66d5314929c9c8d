// The sizes, the inputs and the clock that every implementation of the workloads shares.
//
// Each prints "NAME SECONDS CHECKSUM", and compare.py refuses results whose checksums differ.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace bench {

struct sizes {
  std::size_t triad, matrix, bodies, grid, samples, options;
};
constexpr sizes gpu_sizes{1U << 27, 4096, 1U << 17, 8192, 1U << 28, 1U << 25};
constexpr sizes cpu_sizes{1U << 25, 768, 1U << 13, 4096, 1U << 25, 1U << 22};

constexpr int tile = 16, group = 256, bins = 256, histogram_groups = 2048, launches = 20000,
              short_items = 4096;
constexpr float softening = 0.01F;

template <typename T> std::vector<T> random_values(std::size_t count, double low, double high) {
  // A prime number of values, repeated, so that filling gigabytes takes no longer than copying
  // them.
  constexpr std::size_t distinct = 1000003;
  std::mt19937 generator(1);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = i < distinct ? static_cast<T>(low + (high - low) * (generator() / 4294967296.0))
                             : values[i - distinct];
  return values;
}

/// The median of several runs after one to warm up. `run` returns when its work is done.
template <typename Run> double seconds_of(Run run) {
  std::vector<double> times;
  for (int repeat = -1; repeat < 9; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (repeat >= 0) times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

template <typename T> void report(const char *name, double seconds, const std::vector<T> &result) {
  double checksum = 0;
  for (std::size_t i = 0; i < result.size(); ++i)
    checksum += std::abs(double(result[i])) * double(1 + i % 7);
  std::printf("%s %.9g %.9g\n", name, seconds, checksum);
  std::fflush(stdout);
}

/// With no arguments, every workload is wanted.
inline bool is_wanted(const char *name, int count, char **arguments) {
  return count == 1 || std::count(arguments + 1, arguments + count, std::string(name)) > 0;
}

} // namespace bench
