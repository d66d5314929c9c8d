#include <runtime/buffer/accessor_impl.hpp>

#include <runtime/buffer/buffer_impl.hpp>
#include <runtime/observe/observer.hpp>

namespace sycl::detail {
namespace {

/// Tracking a box row by row costs time at every submission, so it must save most of the transfer.
constexpr std::size_t most_tracked_rows = 4096;

bool needs_old_contents(const requirement &each) {
  return !each.discards || !each.accessor->is_exact();
}

/// A ranged accessor moves only its own bytes, but orders commands as one of the whole buffer does.
template <typename Follow>
void order_by_requisites(const command_ref &next, std::span<const requirement> requirements,
                         Follow follow) {
  const auto follow_in_order = [&](const command_ref &other) {
    if (other != next) follow(other, edge_kind::order);
  };
  for (const requirement &each : requirements) {
    const access_region &region = each.accessor->setup.region;
    const byte_range whole{region.base, region.base + region.extent};
    each.accessor->storage->follow_earlier_owner(follow_in_order);
    auto &requisites = each.accessor->storage->requisites;
    if (each.accessor->setup.writes) {
      requisites.users(whole, follow_in_order);
      requisites.record_write(whole, {}, next);
    } else {
      requisites.producers(whole, {}, follow_in_order);
      requisites.record_read(whole, next);
    }
  }
}

/// Calls `follow` for each command that must come first.
template <typename Follow>
std::vector<command_ref> plan(const command_ref &next, std::span<const requirement> requirements,
                              Follow follow) {
  std::vector<command_ref> transfers;
  const std::lock_guard lock(history_mutex());
  for (const requirement &each : requirements)
    if (needs_old_contents(each))
      each.accessor->storage->fetch(each.accessor->ranges(), each.place->id, transfers);
  for (const requirement &each : requirements)
    for (const byte_range bytes : each.accessor->ranges()) {
      auto &history = each.accessor->storage->history;
      if (needs_old_contents(each))
        history.producers(bytes, each.place->id,
                          [&](const command_ref &other) { follow(other, edge_kind::data); });
      if (each.accessor->setup.writes)
        history.users(bytes, [&](const command_ref &other) { follow(other, edge_kind::order); });
    }
  order_by_requisites(next, requirements, follow);

  for (const requirement &each : requirements)
    if (!each.accessor->setup.writes)
      for (const byte_range bytes : each.accessor->ranges())
        each.accessor->storage->history.record_read(bytes, next);
  for (const requirement &each : requirements) {
    if (!each.accessor->setup.writes) continue;
    next->replaces_data |= !needs_old_contents(each);
    each.accessor->storage->has_been_written = true;
    for (const byte_range bytes : each.accessor->ranges())
      each.accessor->storage->history.record_write(bytes, each.place->id, next);
  }
  return transfers;
}

} // namespace

access_region simplified(access_region region) {
  if (region.slices > 1 &&
      (region.rows == 1 || region.rows * region.row_pitch == region.slice_pitch)) {
    if (region.rows == 1) region.row_pitch = region.slice_pitch;
    region.rows *= std::exchange(region.slices, 1);
  }
  if (region.rows == 1 || region.row_bytes == region.row_pitch) {
    region.row_bytes *= region.rows;
    region.rows = std::exchange(region.slices, 1);
    region.row_pitch = region.rows > 1 ? region.slice_pitch : region.row_bytes;
  }
  if (region.slices == 1) region.slice_pitch = region.rows * region.row_pitch;
  return region;
}

accessor_impl::accessor_impl(std::shared_ptr<buffer_storage> bytes, const access_setup &how)
    : storage(std::move(bytes)), setup(how) {
  const access_region box = simplified(setup.region);
  const std::size_t rows = box.rows * box.slices;
  if (rows == 0 || box.row_bytes == 0) return;
  const auto row_start = [&](std::size_t row) {
    return first_byte() + row / box.rows * box.slice_pitch + row % box.rows * box.row_pitch;
  };
  const byte_range bounds{first_byte(), row_start(rows - 1) + box.row_bytes};
  if (rows > most_tracked_rows || rows * box.row_bytes * 2 > bounds.end - bounds.begin) {
    ranges_.push_back(bounds);
    is_exact_ = rows == 1;
    return;
  }
  for (std::size_t row = 0; row < rows; ++row)
    ranges_.push_back({row_start(row), row_start(row) + box.row_bytes});
}

accessor_impl::~accessor_impl() {
  if (hold_) hold_->start();
}

void accessor_impl::acquire(std::shared_ptr<buffer_impl> buffer) {
  const requirement own{this, storage->on_host(), setup.discards};
  buffer_ = std::move(buffer);
  hold_ = command::create(nullptr, operation::host_step());
  hold_->holder = std::this_thread::get_id();

  // A thread cannot wait for its own host accessors, so those only put off the end of this one.
  std::vector<std::pair<command_ref, edge_kind>> awaited;
  const auto follow = [&](const command_ref &other, edge_kind kind) {
    if (other->holder == hold_->holder)
      hold_->depend_on(other, edge_kind::order);
    else
      awaited.emplace_back(other, kind);
  };
  for (const command_ref &transfer : plan(hold_, {&own, 1}, follow)) transfer->start_when_ready();
  bool is_sound = true;
  for (const auto &[other, kind] : awaited) {
    other->wait();
    if (kind == edge_kind::order || !other->has_failed()) continue;
    is_sound = false;
    hold_->depend_on(other, kind);
  }
  notify(&observer::awaited_buffer, observation::buffer_use{storage->id, setup.writes});
  if (!is_sound)
    throw_error(errc::runtime,
                "a host accessor cannot have the buffer's contents, since the command "
                "that was to write them failed; its queue has the error");
}

std::vector<command_ref> plan_accesses(const command_ref &next,
                                       std::span<const requirement> requirements) {
  return plan(next, requirements,
              [&](const command_ref &other, edge_kind kind) { next->depend_on(other, kind); });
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
