#include <runtime/buffer/accessor_impl.hpp>

#include <runtime/buffer/buffer_impl.hpp>
#include <runtime/buffer/planning.hpp>
#include <runtime/execute/executor.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/execute/waiting.hpp>

namespace sycl::detail {

accessor_impl::~accessor_impl() {
  if (hold_) start(hold_);
}

void accessor_impl::acquire(std::shared_ptr<buffer_impl> buffer) {
  if (storage->recorders != 0)
    throw_error(errc::invalid,
                "a host accessor cannot have a buffer that is being recorded to a "
                "graph, since those commands have not run; call end_recording first");
  const requirement own{this, storage->on_host(), setup.discards};
  buffer_ = std::move(buffer);
  hold_ = command::create(nullptr, operation::host_step());
  hold_->holder = std::this_thread::get_id();

  // A thread cannot wait for its own host accessors, so those only put off the end of this one.
  small_vector<std::pair<command_ref, edge_kind>, 4> awaited;
  bool is_sound = true;
  const auto follow = [&](command &other, edge_kind kind) {
    if (other.holder != hold_->holder) {
      awaited.emplace_back(&other, kind);
      return;
    }
    hold_->follow(other, kind);
    is_sound &= kind == edge_kind::order || other.refused == command::refusal::none;
  };
  command_list transfers;
  {
    const postponing ends;
    locked_buffers({&own, 1}).plan(hold_, transfers, std::ref(follow));
  }
  for (const command_ref &transfer : transfers) start_when_ready(transfer);
  for (const auto &[other, kind] : awaited) {
    wait(*other);
    if (kind == edge_kind::order || !other->has_failed()) continue;
    is_sound = false;
    hold_->follow(*other, kind);
  }
  notify(&observer::awaited_buffer, observation::buffer_use{storage->id, setup.writes});
  if (is_sound) return;
  hold_->refused = command::refusal::reported;
  throw_error(errc::runtime, "a host accessor cannot have the buffer's contents, since the command "
                             "that was to write them failed; its queue has the error");
}

std::optional<std::string> why_unusable(const accessor_impl &accessor, const device_impl &device) {
  if (!accessor.storage->may_be_used_on(device))
    return "the buffer is bound to a context that lacks the queue's device";
  const std::size_t base = accessor.setup.whole.begin;
  const std::size_t alignment = device.info().base_alignment_bytes;
  if (base == 0 || base % alignment == 0) return std::nullopt;
  return "a sub-buffer starts at byte " + std::to_string(base) + ", but on " +
         device.description() + " it must start at a multiple of " + std::to_string(alignment);
}

void retain(accessor_impl *impl) noexcept {
  impl->references.fetch_add(1, std::memory_order_relaxed);
}

void release(accessor_impl *impl) noexcept {
  if (impl->references.fetch_sub(1, std::memory_order_acq_rel) == 1 && !forked()) delete impl;
}

accessor_impl *make_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                  const access_setup &setup) {
  return boost::intrusive_ptr(new accessor_impl(buffer->storage, setup)).detach();
}

accessor_impl *make_host_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                       const access_setup &setup) {
  refuse_if_forked();
  boost::intrusive_ptr accessor(new accessor_impl(buffer->storage, setup));
  accessor->acquire(buffer);
  return accessor.detach();
}

void *host_address(const accessor_impl &accessor) noexcept {
  std::byte *address = accessor.host_address.load(std::memory_order_acquire);
  if (!address)
    accessor.host_address = address = accessor.storage->on_host().data + accessor.first_byte();
  return address;
}

} // namespace sycl::detail
