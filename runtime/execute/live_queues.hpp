// The queues that may still have work, which sycl::free and the end of the process must respect.
#pragma once

#include <runtime/execute/command.hpp>

namespace sycl::detail {

void add_live_queue(work_queue &made);
void remove_live_queue(work_queue &ending) noexcept;

using queue_list = small_vector<std::shared_ptr<work_queue>, 2>;

queue_list all_live_queues();
/// Those of the context that are not known to be idle.
queue_list busy_queues_of(context_impl &context);

} // namespace sycl::detail
