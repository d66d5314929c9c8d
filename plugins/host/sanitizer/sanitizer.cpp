#include "sanitizer.hpp"

#include "common/entry.hpp"
#include "findings.hpp"
#include "ordering.hpp"

#include <atomic>
#include <cstring>
#include <tuple>
#include <utility>

namespace spoke::host {
namespace {

namespace abi = sanitizer_abi;

std::uint64_t number_of(const void *address) { return reinterpret_cast<std::uint64_t>(address); }

struct extent {
  std::uint64_t first = 0, bytes = 0;
  bool has(std::uint64_t address) const { return address - first < bytes; }
};

/// An address that an accessor gave for an index outside its range. Taking it is harmless, as for
/// the end of an array, so only its use is reported.
struct bad_index {
  const void *address;
  std::uint64_t bytes;
  std::int32_t dimension;
  std::uint64_t index, size;
};

std::string verb(std::uint32_t how) {
  if (!(how & abi::is_atomic)) return how & abi::writes ? " writes it" : " reads it";
  return !(how & abi::writes) ? " reads it atomically"
         : how & abi::reads   ? " updates it atomically"
                              : " writes it atomically";
}

// Their addresses tell the kinds of finding apart.
constexpr char race[] = "a data race", unwritten[] = "a read of local memory that nothing wrote",
               outside_range[] = "an index outside an accessor's range",
               outside_local[] = "an access outside the work-group's local memory";

} // namespace

class launch_checker {
public:
  launch_checker(const host_abi::kernel &kernel, const host_abi::launch &shape, const void *frame)
      : order(shape, kernel.kind == PI_KERNEL_ND_RANGE, kernel.sub_group_width), kernel_(kernel),
        shape_(shape), stack_top_(number_of(frame)), is_written_(shape.local_bytes),
        bad_indices_(order.group_size()) {}

  void use_memory(const void *local, const void *scratch, const void *own) {
    local_ = {number_of(local), shape_.local_bytes};
    const std::uint64_t margin = kernel_.sanitized ? 0 : host_abi::margin_bytes;
    around_local_ = {local_.first - margin, local_.bytes + 2 * margin};
    scratch_ = {number_of(scratch), shape_.scratch_bytes};
    private_ = {number_of(own), shape_.private_bytes};
  }

  void resume(const std::array<std::uint64_t, 3> &global_id) {
    if (!order.resume(global_id)) return;
    std::ranges::fill(is_written_, 0);
    if (std::exchange(has_bad_indices_, false))
      for (std::vector<bad_index> &each : bad_indices_) each.clear();
  }

  void note_index(const bad_index &given) {
    constexpr std::size_t most_remembered = 64;
    has_bad_indices_ |= given.dimension >= 0;
    if (!has_bad_indices_) return;
    std::vector<bad_index> &own = bad_indices_[order.local_item()];
    // One accessor's end may be the start of another.
    if (!own.empty())
      std::erase_if(own, [&](const bad_index &each) { return each.address == given.address; });
    if (given.dimension < 0) return;
    if (own.size() == most_remembered) own.erase(own.begin());
    own.push_back(given);
  }

  void *access(void *address, std::uint64_t bytes, std::uint32_t how, std::uint32_t place) {
    const std::uint64_t at = number_of(address);
    if (bytes == 0) return address;
    if (has_bad_indices_ && !check_index(at, place)) return harmless_memory(bytes);
    const std::uint64_t stack_end = number_of(__builtin_frame_address(0));
    if (extent{stack_end, stack_top_ - stack_end}.has(at) || private_.has(at) || scratch_.has(at))
      return address;
    const bool is_local = around_local_.has(at);
    if (is_local && !check_local(at, bytes, how, place)) return harmless_memory(bytes);

    const bool is_atomic = how & abi::is_atomic;
    if (is_atomic && how & abi::reads) order.read_atomically(address, how);
    const touch next{order.item(), place, how, order.now()};
    histories_.for_each(at, bytes, [&](history &past) { check_race(past, next, is_local); });
    if (is_atomic && how & abi::writes) order.write_atomically(address, how);
    return address;
  }

  ordering order;

private:
  const char *text_of(std::uint32_t place) const { return kernel_.sanitizer->places[place]; }
  std::string name_of(std::uint64_t item) const {
    return order.describe(item, kernel_.sanitizer->dimensions);
  }

  /// A loop may repeat a finding millions of times, so the launch first asks its own list.
  bool is_new(const char *kind, std::uint32_t place, std::uint32_t other_place) {
    const std::tuple key(kind, place, other_place);
    if (std::ranges::count(seen_, key)) return false;
    seen_.push_back(key);
    return is_new_finding(kind, text_of(place), text_of(other_place));
  }

  void report(const char *kind, const std::string &details) const {
    report_finding(kind + std::string(", in kernel ") + kernel_.display_name + ": " + details);
  }

  [[gnu::noinline]] void *harmless_memory(std::uint64_t bytes) {
    constexpr std::size_t alignment = 4096;
    if (spare_.empty() || spare_.back().size() < bytes + alignment)
      spare_.emplace_back(bytes + alignment);
    std::byte *const start = spare_.back().data();
    return std::memset(start + -number_of(start) % alignment, 0, bytes);
  }

  [[gnu::noinline]] bool check_index(std::uint64_t at, std::uint32_t place) {
    for (const bad_index &each : bad_indices_[order.local_item()]) {
      if (!extent{number_of(each.address), each.bytes}.has(at)) continue;
      if (is_new(outside_range, place, place))
        report(outside_range, name_of(order.item()) + " uses index " +
                                  std::to_string(static_cast<std::int64_t>(each.index)) + " at " +
                                  text_of(place) + ", but dimension " +
                                  std::to_string(each.dimension) + " has " +
                                  std::to_string(each.size) + " elements");
      return false;
    }
    return true;
  }

  bool check_local(std::uint64_t at, std::uint64_t bytes, std::uint32_t how, std::uint32_t place) {
    const std::uint64_t offset = at - local_.first;
    if (!local_.has(at) || bytes > local_.bytes - offset)
      return report_local(outside_local, offset, place), false;
    // A structure is copied with its padding, so one byte that was written is enough.
    char *const marks = &is_written_[offset];
    if (!*marks && how & abi::reads && !(how & abi::keeps_bits) && !std::memchr(marks, 1, bytes))
      report_local(unwritten, offset, place);
    if (how & abi::writes) std::memset(marks, 1, bytes);
    return true;
  }

  [[gnu::noinline]] void report_local(const char *kind, std::uint64_t offset, std::uint32_t place) {
    if (is_new(kind, place, place))
      report(kind, name_of(order.item()) + " is at byte " +
                       std::to_string(static_cast<std::int64_t>(offset)) + " of " +
                       std::to_string(local_.bytes) + ", at " + text_of(place));
  }

  bool conflicts(const touch &earlier, const touch &next, bool is_local) const {
    const std::uint32_t either = earlier.how() | next.how(), both = earlier.how() & next.how();
    if (!(either & abi::writes)) return false;
    if (both & abi::is_atomic)
      return either & abi::within_group && !order.is_in_group(earlier.item());
    // Spoke keeps a sub-group in step for such code.
    return !(is_local && both & abi::is_volatile && order.is_in_sub_group(earlier.item()));
  }

  void check_race(history &past, const touch &next, bool is_local) {
    // Local memory was another work-group's before.
    const auto is_unordered = [&](const touch &earlier) {
      return earlier.how() && (!is_local || order.is_in_group(earlier.item())) &&
             !order.follows(earlier);
    };
    const auto check = [&](const touch &earlier) {
      if (conflicts(earlier, next, is_local) && is_unordered(earlier)) [[unlikely]]
        report_race(earlier, next, is_local);
    };
    check(past.write), check(past.shared[0]), check(past.shared[1]);
    if (next.how() & abi::writes && !(next.how() & abi::is_atomic)) {
      past = {next, {}};
      return;
    }
    // The first stays for as long as the others do not follow it.
    past.shared[is_unordered(past.shared[0]) || (past.shared[0].how() & ~next.how() & abi::writes &&
                                                 !is_unordered(past.shared[1]))] = next;
  }

  [[gnu::noinline]] void report_race(const touch &first, const touch &second, bool is_local) {
    if (!is_new(race, first.place(), second.place())) return;
    const char *advice = first.how() & second.how() & abi::is_atomic
                             ? "an atomic's scope does not cover both"
                         : order.is_in_group(first.item()) ? "no barrier lies between them"
                                                           : "nothing orders them";
    report(race, std::string("of one place in ") + (is_local ? "local" : "global") + " memory, " +
                     name_of(first.item()) + verb(first.how()) + " at " + text_of(first.place()) +
                     ", " + name_of(second.item()) + verb(second.how()) + " at " +
                     text_of(second.place()) + ", and " + advice);
  }

  const host_abi::kernel &kernel_;
  const host_abi::launch &shape_;
  const std::uint64_t stack_top_;
  extent local_, around_local_, scratch_, private_;
  shadow histories_;
  std::vector<char> is_written_;                    ///< for each byte of local memory
  std::vector<std::vector<bad_index>> bad_indices_; ///< for each work-item of the group
  bool has_bad_indices_ = false;
  std::vector<std::vector<std::byte>> spare_;
  std::vector<std::tuple<const char *, std::uint32_t, std::uint32_t>> seen_;
};

namespace {

thread_local launch_checker *running = nullptr;

constexpr abi::calls plugin_calls{
    [](std::uint64_t x, std::uint64_t y, std::uint64_t z) { running->resume({x, y, z}); },
    [](void *address, std::uint64_t bytes, std::uint32_t how, std::uint32_t place) {
      return running->access(address, bytes, how, place);
    },
    [](const void *address, std::uint64_t bytes, std::int32_t dimension, std::uint64_t index,
       std::uint64_t size) { running->note_index({address, bytes, dimension, index, size}); },
    [](abi::meeting kind) { running->order.arrive(kind); },
    [](abi::meeting kind) { running->order.leave(kind); },
    [](std::uint32_t how) { running->order.fence(how); }};

} // namespace

void connect_sanitizer(const host_abi::kernel &kernel) {
  if (!kernel.sanitizer) return;
  // Another context's launch may be reading it.
  const abi::calls *none = nullptr;
  std::atomic_ref(kernel.sanitizer->plugin).compare_exchange_strong(none, &plugin_calls);
}

sanitized_launch::sanitized_launch(const host_abi::kernel &kernel, const host_abi::launch &shape) {
  if (static_cast<double>(shape.global[0]) * static_cast<double>(shape.global[1]) *
          static_cast<double>(shape.global[2]) >
      static_cast<double>(1ULL << touch::item_bits))
    throw plugin::error(PI_ERROR_KERNEL_FAULT,
                        "-fsanitize=spoke follows up to 2^38 work-items in a launch");
  checker_ = std::make_unique<launch_checker>(kernel, shape, this);
  running = checker_.get();
}

sanitized_launch::~sanitized_launch() { running = nullptr; }

void sanitized_launch::use_memory(const void *local, const void *scratch,
                                  const void *own) noexcept {
  running->use_memory(local, scratch, own);
}

} // namespace spoke::host
