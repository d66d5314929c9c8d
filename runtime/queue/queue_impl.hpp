// What stands behind sycl::queue: the order that it gives to its commands.
#pragma once

#include <runtime/buffer/accessor_impl.hpp>
#include <runtime/execute/executor.hpp>
#include <runtime/execute/work_queue.hpp>

namespace sycl::detail {

enum class barrier_kind : unsigned char {
  none,
  before_later, ///< later commands follow it
  after_all     ///< and it follows all earlier ones
};

/// Orders a command among those of its buffers, and adds it and its transfers to the submission.
/// A queue's own commands come through queue_impl::enter.
void enter_among_buffers(const command_ref &next, std::span<const requirement> needs,
                         submission &pending);

class queue_impl {
public:
  /// With `native`, the queue is in order and runs on it.
  queue_impl(std::shared_ptr<context_impl> context, device_impl &device,
             const async_handler &handler, property_list properties, owned<pi_queue> native = {});
  queue_impl(const queue_impl &) = delete;
  /// Does not wait, unless the process is exiting.
  ~queue_impl();

  /// Its end does nothing in a forked child.
  template <typename... Arguments> static std::shared_ptr<queue_impl> create(Arguments &&...given) {
    return {new queue_impl(std::forward<Arguments>(given)...), [](const queue_impl *ending) {
              if (!forked()) delete ending;
            }};
  }

  const std::shared_ptr<work_queue> &work() const noexcept { return work_; }
  context_impl &context() const noexcept { return work_->context(); }
  device_impl &device() const noexcept { return work_->device(); }
  bool is_in_order() const noexcept { return work_->is_in_order(); }
  const property_list &properties() const noexcept { return properties_; }

  /// The graph that takes its submissions, or null.
  std::shared_ptr<recording> recorder() const;
  void set_recorder(const std::shared_ptr<recording> &graph);

  /// Orders the command within the queue and among its buffers, and adds it to the submission.
  void enter(const command_ref &next, barrier_kind barrier, std::span<const requirement> needs,
             submission &pending, bool is_users_own = true);

  /// A command may be parked until an earlier kernel's report has been read. The user's own native
  /// calls would overtake it, so whoever has the native queue waits for that, up to `last`.
  void catch_up_natively(const command_ref &last);

private:
  void follow_in_order(command &next);

  const property_list properties_;
  const std::shared_ptr<work_queue> work_;

  mutable spin_lock recorder_lock_;
  std::weak_ptr<recording> recorder_;
  std::atomic<bool> may_have_recorder_ = false;

  ranked_mutex<lock_rank::queue_order> order_mutex_;
  // Of an out-of-order queue.
  command_ref barrier_;
  std::uint64_t followed_through_ = 0; ///< the last open command that a barrier follows
  std::atomic<bool> has_barrier_ = false;
};

} // namespace sycl::detail
