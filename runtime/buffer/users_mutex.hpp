// property::buffer::use_mutex: the user shares a buffer's host memory with commands, under a mutex.
//
// A worker holds the mutex from before such a command reads that memory until its results are
// there. The command thus sees what the user last wrote, and the user sees what it wrote.
#pragma once

#include <runtime/buffer/planning.hpp>

namespace sycl::detail {

bool needs_users_mutex(std::span<const requirement> requirements) noexcept;

/// Does the work of locked_buffers::plan. The caller starts `steps` in order, before `next`.
void plan_under_users_mutex(const command_ref &next, std::span<const requirement> requirements,
                            command_list &steps);

} // namespace sycl::detail
