// What the fake driver has seen. It has two GPUs, and tests use it from one thread at a time.
// The variables FAKE_CUDA_* of driver.cpp give it other GPUs, another version, or a fault.
#pragma once

#include "cuda/driver_types.hpp"

#include <atomic>
#include <functional>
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

struct state {
  CUctx_st primary[2] = {{0}, {1}};
  int own_contexts = 0, allocations_made = 0, stream_waits = 0;
  int graphs_instantiated = 0, graph_launches = 0;
  std::vector<node> last_graph; ///< that was instantiated
  bool refuses_typed_edges = false;
  std::set<std::pair<int, int>> peers;
  int next_load_result = 0, next_launch_result = 0;
  std::string last_module;
  std::size_t most_registers = 0; ///< for that module
  std::vector<launch> launches;
  bool keeps_launches = true;
  /// Those that need a context, apart from making it current.
  std::atomic<std::size_t> calls = 0;
};

state &seen();
/// This thread's stack of current contexts.
std::vector<CUctx_st *> &context_stack();

} // namespace fake_cuda
