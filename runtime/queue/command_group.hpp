// What a handler has gathered, up to its submission.
#pragma once

#include <runtime/buffer/accessor_impl.hpp>
#include <runtime/observe/observation.hpp>
#include <runtime/queue/queue_impl.hpp>

#include <sycl/detail/source_position.hpp>
#include <sycl/handler.hpp>

namespace sycl::detail {

class replay;

class command_group {
public:
  command_group(const std::shared_ptr<queue_impl> &target, source_position position);

  handler make_handler() noexcept { return handler(*this); }
  static command_group &of(handler &commands) noexcept { return commands.group_; }

  /// Gives the operation its addresses. All that can fail is done before the buffers hear of it.
  void complete();
  /// Completes the group, and starts it or adds it to the graph that its queue records to.
  event submit();
  /// Submits `step`, which is the group's command or one that carries it on.
  void start(const command_ref &step, std::span<const requirement> needs) const;

  /// Throws errc::invalid if the group has an operation already.
  template <typename Operation> Operation &set(Operation work) {
    claim();
    return next->work.emplace<Operation>(std::move(work));
  }

  void require(accessor_impl &accessor);
  /// The address on the queue's device of the first byte covered. Allocates the buffer there.
  std::byte *device_address(accessor_impl &accessor);
  /// Throws errc::code, with the position of the submission.
  [[noreturn]] void refuse(errc code, const std::string &message) const;

  queue_impl &queue;
  const source_position where;
  const command_ref next;
  queue_impl::barrier_kind barrier = queue_impl::barrier_kind::none;
  small_vector<requirement, 4> requirements;
  bool wants_data_on_host = false;
  std::shared_ptr<replay> subgraph;
  std::vector<command_ref> recorded_dependencies;

  // For a kernel.
  std::size_t local_bytes = 0, stream_bytes = 0;
  std::optional<std::size_t> dynamic_local_bytes; ///< from work_group_scratch_size
  bool has_local_accessor = false;
  specialization_values constants;
  std::shared_ptr<kernel_bundle_impl> bundle;
  std::vector<operation::native_argument> native_arguments;

private:
  void claim();
  std::shared_ptr<recording> find_recorder() const;
  bool is_on_host(const accessor_impl &accessor) const;
  std::byte *required_address(const accessor_impl *accessor);
  void add_dynamic_local_memory(operation::launch &launch) const;
  void complete_launch(operation::launch &launch);
  void complete_native_launch(operation::native_launch &launch);
  void complete_host_call(operation::host_call &call);

  bool has_operation_ = false;
};

} // namespace sycl::detail
