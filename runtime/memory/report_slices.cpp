#include <runtime/memory/report_slices.hpp>

#include <runtime/plugin/flat_copy.hpp>
#include <runtime/print/drain.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

namespace print = spoke::print;

/// Small slices are cut from blocks of this size.
constexpr std::size_t block_bytes = 512 << 10;
/// Pinning more than this takes longer than copying what a kernel has printed.
constexpr std::size_t most_pinned_bytes = 8 << 20;
constexpr std::size_t most_unused_bytes = 64 << 20;

struct slices_by_device final : context_part {
  explicit slices_by_device(const context_impl &) {}
  spin_lock lock;
  std::map<const device_impl *, report_slices> pools;
};

bool is_on_host(const report_slice &slice) { return slice.block->kind() == PI_MEMORY_HOST; }

} // namespace

report_slices &report_slices::of(context_impl &context, const device_impl &device) {
  auto &all = context.part<slices_by_device>();
  const std::lock_guard lock(all.lock);
  return all.pools.try_emplace(&device, context, device).first->second;
}

report_slice report_slices::take(std::size_t bytes) {
  std::unique_lock lock(lock_);
  if (std::vector<report_slice> &unused = unused_[bytes]; !unused.empty()) {
    report_slice slice = std::move(unused.back());
    unused.pop_back();
    unused_bytes_ -= bytes;
    return slice;
  }
  lock.unlock();
  const bool on_host = device_.has(PI_FEATURE_HOST_MEMORY) ||
                       (device_.has(PI_FEATURE_USM_HOST) && bytes <= most_pinned_bytes);
  // A driver may track device memory by the allocation, and so wait for a neighbour's kernel.
  const auto block = std::make_shared<device_memory>(
      context_, device_, on_host ? std::max(bytes, block_bytes) : bytes, 128,
      on_host ? PI_MEMORY_HOST : PI_MEMORY_DEVICE);
  for (std::size_t offset = bytes; offset < block->size(); offset += bytes)
    give_back({block, block->data() + offset, bytes});
  return {block, block->data(), bytes};
}

void report_slices::give_back(report_slice slice) {
  const std::lock_guard lock(lock_);
  if (slice.bytes >= block_bytes && unused_bytes_ + slice.bytes > most_unused_bytes) return;
  unused_bytes_ += slice.bytes;
  unused_[slice.bytes].push_back(std::move(slice));
}

void report_slices::prepare(report_slice &slice, pi_queue queue) const {
  if (std::exchange(slice.is_empty, false)) return;
  const print::header empty = print::empty_header(slice.bytes);
  if (is_on_host(slice))
    std::memcpy(slice.data, &empty, sizeof empty);
  else
    context_.get_plugin().call<&pi_plugin::queue_fill>(queue, slice.data, PI_MEMORY_DEVICE, &empty,
                                                       sizeof empty, sizeof empty);
}

void report_slices::read(void *to, const report_slice &slice, std::size_t bytes) {
  if (is_on_host(slice)) {
    std::memcpy(to, slice.data, bytes);
    return;
  }
  const plugin &owner = context_.get_plugin();
  const std::lock_guard lock(read_mutex_);
  if (!reader_)
    reader_ =
        owner.make<pi_queue, &pi_plugin::queue_create>(context_.handle(), device_.handle(), 0U);
  const pi_copy copy = flat_copy(to, PI_MEMORY_PAGEABLE, slice.data, PI_MEMORY_DEVICE, bytes);
  owner.call<&pi_plugin::queue_copy>(reader_.get(), &copy);
  if (const pi_result error = owner.try_call<&pi_plugin::queue_finish>(reader_.get())) {
    // The copy must not outlive the memory that it writes to.
    const std::exception_ptr failure = make_error(*error);
    owner.try_call<&pi_plugin::queue_finish>(reader_.get());
    std::rethrow_exception(failure);
  }
}

std::optional<std::string> report_slices::drain(report_slice &slice) {
  print::header state;
  read(&state, slice, sizeof state);
  slice.is_empty = !print::has_output(state) && state.failed_assertions == 0;
  if (slice.is_empty) return std::nullopt;
  std::vector<std::byte> contents(std::min(print::filled_bytes(state), slice.bytes));
  read(contents.data(), slice, contents.size());
  return print::drain(contents, /*warns_of_loss=*/slice.bytes > failure_slice_bytes);
}

} // namespace sycl::detail
