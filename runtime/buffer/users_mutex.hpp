// property::buffer::use_mutex: the user shares a buffer's host memory with commands, under a mutex.
//
// A worker holds the mutex from before such a command reads that memory until its results are
// there. The command thus sees what the user last wrote, and the user sees what it wrote.
#pragma once

#include <runtime/buffer/accessor_impl.hpp>

namespace sycl::detail {

bool needs_users_mutex(std::span<const requirement> requirements) noexcept;

/// Does the work of plan_accesses, and starts the transfers.
void plan_under_users_mutex(const command_ref &next, std::span<const requirement> requirements);

} // namespace sycl::detail
