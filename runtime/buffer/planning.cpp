#include <runtime/buffer/planning.hpp>

namespace sycl::detail {
namespace {

/// A requirement, as its buffer tracks it.
struct tracked_access {
  explicit tracked_access(const requirement &given)
      : storage(given.accessor->storage.get()), setup(&given.accessor->setup),
        place(given.place->id), bytes(storage->values.footprint_of(setup->region)),
        needs_old_contents(!given.discards || !bytes.is_exact) {}

  buffer_storage *storage;
  const access_setup *setup;
  memory_id place;
  footprint bytes;
  bool needs_old_contents;
};

/// A page takes no longer to move than a part of it. Programs that read outside an accessor's
/// range, as the conformance suite does through `get_pointer`, then find the initial data.
bool comes_whole(const tracked_access &access) {
  constexpr std::size_t page_bytes = 4096;
  const interval whole = access.setup->whole;
  return !access.storage->has_been_written && whole.end - whole.begin <= page_bytes &&
         !access.bytes.boxes.empty();
}

} // namespace

locked_buffers::locked_buffers(std::span<const requirement> requirements)
    : requirements_(requirements) {
  for (const requirement &each : requirements) storages_.push_back(each.accessor->storage.get());
  if (storages_.size() > 1) {
    std::ranges::sort(storages_, {}, &buffer_storage::id);
    storages_.erase(std::ranges::unique(storages_).begin(), storages_.end());
  }
  for (buffer_storage *each : storages_) each->mutex.lock();
}

locked_buffers::~locked_buffers() {
  for (buffer_storage *each : storages_) each->mutex.unlock();
}

template <typename Follow>
void locked_buffers::plan_with(const command_ref &next, command_list &transfers,
                               const Follow &follow) const {
  for (const requirement &each : requirements_)
    each.accessor->storage->values.expect(each.accessor->setup.region);
  small_vector<tracked_access, 4> accesses;
  for (const requirement &each : requirements_) {
    buffer_storage &storage = *each.accessor->storage;
    const tracked_access &added = accesses.emplace_back(each);
    if (!added.needs_old_contents) continue;
    const auto footprint_of = [&](interval part) {
      return storage.values.footprint_of({part.begin, part.end - part.begin});
    };
    if (comes_whole(added)) {
      storage.fetch(footprint_of(added.setup->whole), added.place, transfers);
      continue;
    }
    // Each sub-buffer's bytes come by themselves, so that its later readers wait for no other's
    // writer.
    storage.accesses.visit_pending_parts(added.setup->whole, [&](interval part) {
      const footprint all = footprint_of(part);
      storage.fetch(footprint{intersection(added.bytes.boxes, all.boxes)}, added.place, transfers);
    });
    storage.fetch(added.bytes, added.place, transfers);
  }

  const auto follow_as = [&](edge_kind kind) {
    return [&, kind](const command_ref &other) { follow(*other, kind); };
  };
  for (const tracked_access &each : accesses) {
    buffer_storage &storage = *each.storage;
    if (each.needs_old_contents)
      storage.values.producers(each.bytes, each.place, follow_as(edge_kind::data));
    if (each.setup->writes) storage.values.all_producers(each.bytes, follow_as(edge_kind::order));
    storage.accesses.conflicts(each.setup->whole, each.setup->writes, follow_as(edge_kind::order));
    if (storage.earlier_owner()) follow(*storage.earlier_owner(), edge_kind::order);
  }

  for (const tracked_access &each : accesses) {
    each.storage->accesses.record(each.setup->whole, each.setup->writes, next);
    if (!each.setup->writes) continue;
    next->replaces_data |= !each.needs_old_contents;
    each.storage->has_been_written = true;
    each.storage->values.record_write(each.bytes, each.place, next);
  }
}

void locked_buffers::plan(const command_ref &next, command_list &transfers,
                          const std::function<void(command &, edge_kind)> &follow) const {
  plan_with(next, transfers, follow);
}

void locked_buffers::plan(const command_ref &next, command_list &transfers) const {
  plan_with(next, transfers, [&](command &other, edge_kind kind) { next->follow(other, kind); });
}

} // namespace sycl::detail
