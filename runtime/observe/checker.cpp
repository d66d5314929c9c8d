// SPOKE_CHECK: finds misuse of unified shared memory, and reports it on standard error.
//
// An "error" is certain. Whatever depends on the indices that a kernel computes is a "warning", and
// says "may". Neither depends on how the commands happened to be timed.
#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/choice.hpp>
#include <runtime/observe/description.hpp>
#include <runtime/observe/happens_before.hpp>
#include <runtime/observe/memory_uses.hpp>

#include <spoke/exit_status.hpp>

#include <deque>
#include <set>

namespace sycl::detail {
namespace {

/// A command, as a report names it.
struct actor {
  std::uint64_t id;
  std::string text;
  /// Native code may have waited for its queue, unseen.
  bool may_be_awaited;
};

struct touch {
  std::shared_ptr<const actor> by;
  memory_use use;
};

struct allocation {
  pi_allocation_info block;
  const context_impl *context;
  std::string place, freed_at = {};
  /// Freed memory that is held back, so that nothing else gets its addresses.
  std::shared_ptr<void> quarantined = nullptr;
  std::vector<touch> touches = {};

  std::string text() const {
    return "the " + std::to_string(block.bytes) + " bytes allocated at " + place;
  }
  bool is_covered_by(const memory_use &use) const {
    return use.address == block.base && use.bytes >= block.bytes;
  }
};

const char *verb(const memory_use &use) { return use.writes ? " writes" : " reads"; }

bool covers(const memory_use &outer, const memory_use &inner) {
  if (!outer.bytes || !inner.bytes)
    return outer.address == inner.address && outer.bytes == inner.bytes;
  return outer.address <= inner.address &&
         inner.address + inner.bytes <= outer.address + outer.bytes;
}

class checker final : public observer {
public:
  void starting(const command_ref &next) override {
    const work_queue &queue = *next->queue();
    const bool is_users = next->from != command::origin::runtime;
    const std::vector<memory_use> uses =
        is_users ? memory_uses_of(next->work) : std::vector<memory_use>();
    const auto by = std::make_shared<const actor>(
        actor{next->id(), in_words(*next), queue.first_stream().is_shared()});
    const std::lock_guard lock(mutex_);
    order_.add(next->id(), is_users ? queue.id() : 0, *next->observed);
    for (const memory_use &use : uses) {
      allocation *target = find(use.address);
      // A pointer to an array's end is its own.
      if (!target && !use.bytes) target = find(use.address - 1);
      if (check_reach(queue, *by, use, target) && target) check_order({by, use}, *target);
    }
  }

  void awaited_command(std::uint64_t id) override {
    const std::lock_guard lock(mutex_);
    order_.retire({id});
  }
  void awaited_queue(std::uint64_t id) override {
    const std::lock_guard lock(mutex_);
    order_.retire_queue(id);
  }
  void awaited_buffer(observation::buffer_use use) override {
    const std::lock_guard lock(mutex_);
    order_.retire_buffer(use);
  }

  void allocated(context_impl &context, const pi_allocation_info &block,
                 source_position where) override {
    const auto *first = static_cast<const std::byte *>(block.base);
    const std::lock_guard lock(mutex_);
    // What lay here before was freed, and has left the quarantine.
    const allocation *before = find(first);
    allocations_.erase(allocations_.lower_bound(before ? before->block.base : first),
                       allocations_.lower_bound(first + block.bytes));
    allocations_.emplace(first, allocation{block, &context, to_string(where)});
  }

  void freeing(const std::shared_ptr<void> &block, source_position where) override {
    std::vector<std::shared_ptr<void>> released; // after the lock, since a context may end with one
    const std::lock_guard lock(mutex_);
    allocation &freed = allocations_.at(block.get());
    freed.freed_at = to_string(where);
    for (const auto &[by, use] : std::exchange(freed.touches, {}))
      if (order_.is_pending(by->id)) {
        const bool is_certain = use.is_certain && !by->may_be_awaited;
        report(is_certain, "sycl::free at " + freed.freed_at + " frees " + freed.text() +
                               ", which " + by->text + (is_certain ? " uses" : " may use") +
                               ", and nothing has waited for that");
      }

    constexpr std::size_t most_quarantined = std::size_t{256} << 20, most_blocks = 4096;
    freed.quarantined = block;
    quarantine_.push_back(block.get());
    for (quarantined_bytes_ += freed.block.bytes;
         quarantined_bytes_ > most_quarantined || quarantine_.size() > most_blocks;
         quarantine_.pop_front()) {
      allocation &oldest = allocations_.at(quarantine_.front());
      quarantined_bytes_ -= oldest.block.bytes;
      released.push_back(std::move(oldest.quarantined));
    }
  }

  void abandoned(const void *address) override {
    const std::lock_guard lock(mutex_);
    note_leak(allocations_.extract(address).mapped());
  }

  void finish() override {
    const std::lock_guard lock(mutex_);
    for (const auto &[address, each] : allocations_)
      if (each.freed_at.empty()) note_leak(each);
    for (const auto &[place, leak] : leaks_)
      std::fprintf(stderr,
                   "SPOKE_CHECK: leak: %zu bytes in %zu allocation%s at %s were never freed\n",
                   leak.bytes, leak.count, leak.count == 1 ? "" : "s", place.c_str());
    if (has_errors_) spoke::fail_this_exit();
  }

private:
  allocation *find(const std::byte *address) {
    const auto after = allocations_.upper_bound(address);
    if (after == allocations_.begin()) return nullptr;
    allocation &found = std::prev(after)->second;
    return address < static_cast<const std::byte *>(found.block.base) + found.block.bytes ? &found
                                                                                          : nullptr;
  }

  /// False if the use is wrong whatever its order.
  bool check_reach(const work_queue &queue, const actor &by, const memory_use &use,
                   const allocation *target) {
    const auto complain = [&](bool is_certain, const std::string &what) {
      is_certain &= use.is_certain;
      report(is_certain, by.text + (is_certain ? " uses " : " may use ") + what);
      return false;
    };
    const device_impl &device = queue.device();
    if (target && !target->freed_at.empty())
      return complain(target->quarantined != nullptr,
                      target->text() + ", which were freed at " + target->freed_at);
    if (target && target->context != &queue.context() && use.is_by_kernel)
      return complain(true, target->text() + ", which belong to another context than its queue's");
    if (target && use.address + use.bytes >
                      static_cast<const std::byte *>(target->block.base) + target->block.bytes)
      return complain(true, "memory past the end of " + target->text());
    if (target || !use.is_by_kernel ||
        device.get_plugin()
                .get<pi_allocation_info, &pi_plugin::memory_query>(queue.context().handle(),
                                                                   use.address)
                .kind != PI_MEMORY_PAGEABLE)
      return true;
    if (!device.has(PI_FEATURE_USM_SYSTEM))
      return complain(true, "plain host memory, which " + device.description() + " cannot reach");
    report(false, by.text + " is given plain host memory, which other devices may not reach");
    return false;
  }

  void check_order(const touch &next, allocation &target) {
    std::erase_if(target.touches, [&](const touch &earlier) {
      if (!order_.is_pending(earlier.by->id)) return true;
      const bool stands_for_it = covers(next.use, earlier.use) &&
                                 next.use.writes >= earlier.use.writes &&
                                 next.use.is_certain >= earlier.use.is_certain;
      if (!stands_for_it && !next.use.writes && !earlier.use.writes) return false;
      if (!stands_for_it && are_disjoint(earlier.use, next.use)) return false;
      if (order_.follows(next.by->id, earlier.by->id)) return stands_for_it;
      if (next.use.writes || earlier.use.writes) report_race(earlier, next, target);
      return false;
    });
    // This bounds the work for each command; a race with a forgotten one goes unseen.
    constexpr std::size_t most_remembered = 256;
    if (target.touches.size() == most_remembered) target.touches.erase(target.touches.begin());
    target.touches.push_back(next);
  }

  static bool are_disjoint(const memory_use &a, const memory_use &b) {
    return a.bytes && b.bytes &&
           (a.address + a.bytes <= b.address || b.address + b.bytes <= a.address);
  }

  void report_race(const touch &first, const touch &second, const allocation &target) {
    const bool overlap = (first.use.bytes && second.use.bytes) || target.is_covered_by(first.use) ||
                         target.is_covered_by(second.use);
    const bool is_certain =
        overlap && first.use.is_certain && second.use.is_certain && !first.by->may_be_awaited;
    report(is_certain, std::string("two commands ") + (is_certain ? "race" : "may race") + " on " +
                           target.text() + ": " + first.by->text + verb(first.use) + ", " +
                           second.by->text + verb(second.use) + ", and nothing orders them");
  }

  void report(bool is_certain, const std::string &text) {
    has_errors_ |= is_certain;
    if (reported_.insert(text).second)
      std::fprintf(stderr, "SPOKE_CHECK: %s: %s\n", is_certain ? "error" : "warning", text.c_str());
  }

  void note_leak(const allocation &lost) {
    leaks_[lost.place].bytes += lost.block.bytes;
    ++leaks_[lost.place].count;
  }

  struct leak {
    std::size_t bytes = 0, count = 0;
  };

  ranked_mutex<lock_rank::observer> mutex_;
  happens_before order_;
  std::map<const void *, allocation> allocations_;
  std::deque<const void *> quarantine_;
  std::size_t quarantined_bytes_ = 0;
  std::map<std::string, leak> leaks_; ///< by place
  std::set<std::string> reported_;
  bool has_errors_ = false;
};

} // namespace

std::unique_ptr<observer> make_checker() { return std::make_unique<checker>(); }

} // namespace sycl::detail
