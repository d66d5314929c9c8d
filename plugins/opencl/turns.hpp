// Oclgrind has no locks, and every call uses a thread-local object, which `exit` destroys before
// Spoke has ended its work. So once a context is made there, calls take turns, each on a new
// thread.
#pragma once

#include "common/entry.hpp"

#include <atomic>
#include <future>

namespace spoke::opencl {

inline std::atomic<bool> calls_take_turns = false;
inline std::mutex turn;

template <auto Function> struct in_turn {
  void operator()(auto... arguments) const {
    if (!calls_take_turns.load(std::memory_order_relaxed)) return Function(arguments...);
    const std::lock_guard lock(turn);
    std::async(std::launch::async, Function, arguments...).get();
  }
};

#define SPOKE_SET_OPENCL_ENTRY(name)                                                               \
  table.name = spoke::plugin::entry_without_traps<spoke::opencl::in_turn<name>{}>;

} // namespace spoke::opencl
