// What stands behind sycl::queue: its native queues, and the commands that have not reached them.
#pragma once

#include <runtime/execution/lane.hpp>

#include <array>

namespace sycl::detail {

class queue_impl : public std::enable_shared_from_this<queue_impl> {
public:
  /// With `native`, the queue is in order and runs on it.
  static std::shared_ptr<queue_impl> create(std::shared_ptr<context_impl> context,
                                            device_impl &device, const async_handler &handler,
                                            property_list properties, owned<pi_queue> native = {});
  /// Does not wait: native queues that are still busy are left to a worker.
  ~queue_impl();

  context_impl &context() const noexcept { return *context_; }
  device_impl &device() const noexcept { return device_; }
  const property_list &properties() const noexcept { return properties_; }
  bool is_in_order() const noexcept { return is_in_order_; }
  bool is_profiling() const noexcept { return is_profiling_; }
  /// Whether its commands are timed, for the user or for an observer.
  bool is_timed() const noexcept { return flags_ & PI_QUEUE_PROFILING; }
  bool is_observed() const noexcept { return is_observed_; }
  std::uint64_t id() const noexcept { return id_; }
  /// For people, such as "queue 3 on NVIDIA T4".
  std::string label() const;

  /// The graph that takes its submissions, or null.
  std::shared_ptr<recording> recorder() const;
  void set_recorder(const std::shared_ptr<recording> &graph);

  enum class barrier_kind : unsigned char {
    none,
    before_later, ///< later commands follow it
    after_all     ///< and it follows all earlier ones
  };

  /// Orders the command within the queue, calls `plan` to order it among buffers, and starts it.
  template <typename Plan> void submit(const command_ref &next, barrier_kind barrier, Plan plan) {
    // An in-order queue takes one submission at a time, so that its order and the buffers' agree.
    std::unique_lock lock(order_mutex_);
    follow_earlier(*next, barrier);
    const bool is_ordering = is_in_order_ || barrier != barrier_kind::none;
    if (!is_ordering) lock.unlock();
    plan();
    next->stays_on_first_lane = is_ordering;
    const std::exception_ptr refusal = next->try_start();
    if (is_ordering) tail_ = next->id();
    if (refusal) std::rethrow_exception(refusal);
  }

  void wait();
  void finish_lanes() noexcept;
  /// The same, but for no work that the user enqueued natively.
  void finish_own_work() noexcept;
  /// Its work only waits for the user's native events, which may never complete. Nothing but its
  /// commands' own events waits for that.
  void disown_work() noexcept { owns_work_ = false; }
  bool is_empty();

  void report(std::exception_ptr error) { errors_->add(std::move(error)); }
  void deliver_errors() { errors_->deliver(); }

  std::span<const std::shared_ptr<lane>> lanes() const noexcept {
    return {lanes_.data(), lane_count_};
  }
  lane &first_lane() const noexcept { return *lanes_[0]; }
  /// One with nothing to do, if there can be one.
  lane &free_lane();

  /// A submitted command is listed for as long as it is parked or runs on the host.
  void list_open(command *open);
  void unlist_open(command *open);

private:
  static constexpr std::size_t most_lanes = 8;

  queue_impl(std::shared_ptr<context_impl> context, device_impl &device,
             const async_handler &handler, property_list properties, bool is_users);

  void add_lane(owned<pi_queue> native);
  void follow_earlier(command &next, barrier_kind barrier);
  void follow_lane(command &next, lane &busy);

  const std::shared_ptr<context_impl> context_;
  device_impl &device_;
  const property_list properties_;
  const std::uint64_t id_ = new_identity();
  const bool is_in_order_, is_profiling_, is_observed_;
  const std::uint32_t flags_;
  const std::shared_ptr<async_errors> errors_;

  mutable std::mutex recorder_mutex_;
  std::weak_ptr<recording> recorder_;
  std::atomic<bool> may_have_recorder_ = false;

  std::atomic<bool> owns_work_ = true;
  std::mutex lanes_mutex_;
  std::array<std::shared_ptr<lane>, most_lanes> lanes_;
  std::atomic<std::size_t> lane_count_ = 0, next_shared_lane_ = 0;

  std::mutex order_mutex_;
  /// The id of the command that the next one must follow, or 0. It is open, or on the first lane.
  std::uint64_t tail_ = 0;

  std::mutex open_mutex_;
  std::condition_variable closed_;
  std::map<std::uint64_t, command *> open_; ///< by id
  std::uint64_t wake_after_ = UINT64_MAX;
  std::atomic<bool> has_open_ = false;
};

} // namespace sycl::detail
