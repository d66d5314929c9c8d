// What the fake driver has seen. It has two GPUs, and tests use it from one thread at a time.
// The variables FAKE_CUDA_* of driver.cpp give it other GPUs, another version, or a fault.
#pragma once

#include "cuda/driver_types.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

struct CUctx_st {
  int device = 0, references = 0;
};

namespace fake_cuda {

struct launch {
  std::string function;
  spoke::cuda::CUlaunchConfig config;
  bool is_cooperative;
};

struct node {
  std::string kind;
  std::function<void()> work = nullptr;
  std::set<std::size_t> after = {};
  bool overlaps = false, is_cooperative = false;
};

/// Stands for a kernel that runs for as long as a test says. The calls that would wait for it do.
class long_kernel {
public:
  void start() { set(true); }
  void end() { set(false); }
  /// It gives up after a while, so that a test fails instead of hanging.
  void wait() {
    std::unique_lock lock(mutex_);
    ++waiters;
    if (!ended_.wait_for(lock, std::chrono::seconds(5), [&] { return !is_running_; }))
      is_running_ = false;
    --waiters;
  }
  bool is_running() const { return is_running_; }

  std::atomic<int> waiters = 0;

private:
  void set(bool is_running) {
    const std::lock_guard lock(mutex_);
    is_running_ = is_running;
    ended_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable ended_;
  std::atomic<bool> is_running_ = false;
};

/// No memory has so high an address.
inline constexpr std::uintptr_t unbacked = std::uintptr_t{1} << 60;

struct state {
  long_kernel busy;
  std::atomic<std::size_t> allocated_bytes = 0; ///< of the 1 GiB that all kinds of memory share
  /// Unless it is 0, blocks follow each other from here on. It must be `unbacked` or more.
  std::uintptr_t next_address = 0;
  CUctx_st primary[2] = {{0}, {1}};
  int own_contexts = 0, allocations_made = 0, stream_waits = 0;
  int graphs_instantiated = 0, graph_launches = 0;
  std::vector<node> last_graph; ///< that was instantiated
  bool refuses_typed_edges = false;
  std::set<std::pair<int, int>> peers;
  int next_load_result = 0, next_launch_result = 0;
  std::string last_module;
  std::size_t most_registers = 0, compiler_threads = 0; ///< for that module
  std::vector<std::string> loaded_functions;
  std::string one_warp_function; ///< whose blocks can be no larger
  std::vector<int> advice;
  std::vector<launch> launches;
  bool keeps_launches = true, is_capturing = false;
  /// How long a launch takes on the clock of events, beyond the true time.
  std::function<std::chrono::microseconds(const std::string &function)> duration_of;
  std::chrono::microseconds time_in_kernels{0};
  /// Those that need a context, apart from making it current.
  std::atomic<std::size_t> calls = 0;
};

state &seen();
/// This thread's stack of current contexts.
std::vector<CUctx_st *> &context_stack();

} // namespace fake_cuda
