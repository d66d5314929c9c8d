// For each byte of a buffer: the last command that writes it, and those that have read it since.
//
// `Command` is as in value_history.hpp. `drop_implied(readers)` shortens a long list to those that
// a writer must still wait for.
#pragma once

#include <runtime/memory/interval_map.hpp>

#include <algorithm>
#include <vector>

namespace sycl::detail {

template <typename Command> class access_order {
public:
  explicit access_order(std::size_t bytes) : bytes_(bytes) {}

  /// Calls `follow` with each command that an access of these bytes conflicts with.
  template <typename Follow> void conflicts(interval bytes, bool writes, Follow &&follow) const {
    users_.visit(opened(bytes), [&](interval, const users &run) {
      if (run.writer) follow(run.writer);
      if (writes)
        for (const Command &reader : run.readers) follow(reader);
    });
  }

  /// Calls `visit` with each run of bytes that a command is still to write, unless one run is all.
  template <typename Visitor> void visit_pending_parts(interval bytes, Visitor visit) const {
    const interval all = opened(bytes);
    users_.visit(all, [&](interval run, const users &own) {
      if (run != all && own.writer && !is_settled(own.writer))
        visit(interval{run.begin, std::min(run.end, bytes_)});
    });
  }

  void record(interval bytes, bool writes, const Command &next) {
    users_.update(opened(bytes), [&](users &run) {
      if (writes) {
        run.writer = next;
        run.readers.clear();
        return;
      }
      if (run.readers.size() >= run.shortened_at) {
        drop_implied(run.readers);
        run.shortened_at = std::max(fewest_shortened, 2 * run.readers.size());
      }
      run.readers.push_back(next);
    });
    if (++changes_ > std::max<std::size_t>(entries_, 64)) forget_settled();
  }

private:
  static constexpr std::size_t fewest_shortened = 8;

  struct users {
    Command writer = {};
    std::vector<Command> readers;
    std::size_t shortened_at = fewest_shortened;

    /// Lists that differ do so at their ends.
    bool operator==(const users &other) const {
      return writer == other.writer && std::equal(readers.rbegin(), readers.rend(),
                                                  other.readers.rbegin(), other.readers.rend());
    }
  };

  interval opened(interval bytes) const {
    return {bytes.begin, bytes.end == bytes_ && bytes.begin < bytes.end ? unbounded : bytes.end};
  }

  void forget_settled() {
    changes_ = entries_ = 0;
    users_.update({0, unbounded}, [](users &run) {
      if (run.writer && is_settled(run.writer)) run.writer = {};
      std::erase_if(run.readers, [](const Command &reader) { return is_settled(reader); });
    });
    users_.visit({0, unbounded},
                 [&](interval, const users &run) { entries_ += 1 + run.readers.size(); });
  }

  std::size_t bytes_;
  interval_map<users> users_;
  std::size_t changes_ = 0, entries_ = 0;
};

} // namespace sycl::detail
