#include <runtime/observe/happens_before.hpp>

#include <algorithm>
#include <utility>

namespace sycl::detail {

std::vector<std::uint64_t> happens_before::conflicts_of(observation::buffer_use use) {
  const auto found = buffers_.find(use.buffer);
  if (found == buffers_.end()) return {};
  std::vector<std::uint64_t> ids{found->second.writer};
  if (use.writes) {
    ids.insert(ids.end(), found->second.readers.begin(), found->second.readers.end());
    buffers_.erase(found);
  }
  return ids;
}

void happens_before::add(std::uint64_t id, std::uint64_t queue, const observation &seen) {
  ++arrivals_;
  node added{queue, {arrivals_, arrivals_}, seen.follows};
  for (const observation::buffer_use use : seen.buffers) {
    std::ranges::copy(conflicts_of(use), std::back_inserter(added.follows));
    if (use.writes)
      buffers_[use.buffer].writer = id;
    else
      buffers_[use.buffer].readers.push_back(id);
  }
  std::erase_if(added.follows, [&](std::uint64_t other) { return !is_pending(other); });
  // It extends the oldest chain that one of those ends.
  for (const std::uint64_t other : added.follows)
    if (const place theirs = pending_.at(other).own;
        chains_.at(theirs.chain).last == theirs.arrival)
      added.own.chain = std::min(added.own.chain, theirs.chain);
  chain &own = chains_[added.own.chain];
  own.last = arrivals_;
  ++own.pending;
  for (const std::uint64_t other : added.follows)
    if (const place theirs = pending_.at(other).own; theirs.chain != added.own.chain)
      own.cross({arrivals_, theirs});
  pending_.emplace(id, std::move(added));
  by_queue_[queue].insert(id);
}

void happens_before::chain::cross(crossing added) {
  crossing &known = latest[added.to.chain];
  if (added.to.arrival <= known.to.arrival) return;
  known = added;
  crossings.push_back(added);
}

bool happens_before::search(place later, node &earlier) {
  struct cursor {
    crossing_list::const_iterator first, next; ///< `next` moves back to `first`
  };
  const place goal = earlier.own;
  std::unordered_map<std::uint64_t, std::uint64_t> entered;
  std::vector<cursor> open;
  const auto reaches_goal = [&](place from) {
    const auto found = chains_.find(from.chain);
    if (from.arrival < goal.arrival || found == chains_.end()) return false;
    if (from.chain == goal.chain) return true;
    const chain &own = found->second;
    if (const auto direct = own.latest.find(goal.chain); direct != own.latest.end() &&
                                                         direct->second.arrival <= from.arrival &&
                                                         direct->second.to.arrival >= goal.arrival)
      return true;
    const auto known = earlier.unreached.find(from.chain);
    std::uint64_t &seen =
        entered
            .try_emplace(from.chain,
                         known == earlier.unreached.end() ? goal.arrival : known->second)
            .first->second;
    const auto after = [&](std::uint64_t arrival) {
      return std::partition_point(own.crossings.begin(), own.crossings.end(),
                                  [&](const crossing &each) { return each.arrival <= arrival; });
    };
    if (seen < from.arrival)
      open.push_back({after(std::exchange(seen, from.arrival)), after(from.arrival)});
    return false;
  };

  if (reaches_goal(later)) return true;
  for (; !open.empty(); ++steps_)
    if (open.back().next == open.back().first)
      open.pop_back();
    else if (reaches_goal((--open.back().next)->to))
      return true;
  for (const auto &[each, arrival] : entered) earlier.unreached[each] = arrival;
  return false;
}

bool happens_before::follows(std::uint64_t later, std::uint64_t earlier) {
  const place from = pending_.at(later).own;
  node &goal = pending_.at(earlier);
  if (!search(from, goal)) return false;
  if (chain &own = chains_.at(from.chain); from.chain != goal.own.chain && own.last == from.arrival)
    own.cross({from.arrival, goal.own});
  return true;
}

void happens_before::leave_chain(place gone) {
  const auto found = chains_.find(gone.chain);
  chain &own = found->second;
  for (; !own.crossings.empty() && own.crossings.front().arrival <= gone.arrival;
       own.crossings.pop_front())
    if (const auto known = own.latest.find(own.crossings.front().to.chain);
        known != own.latest.end() && known->second.arrival <= gone.arrival)
      own.latest.erase(known);
  if (--own.pending == 0) chains_.erase(found);
}

void happens_before::retire(std::vector<std::uint64_t> ids) {
  while (!ids.empty()) {
    const auto gone = pending_.extract(ids.back());
    ids.pop_back();
    if (!gone) continue;
    leave_chain(gone.mapped().own);
    std::ranges::copy(gone.mapped().follows, std::back_inserter(ids));
    const auto queue = by_queue_.find(gone.mapped().queue);
    queue->second.erase(gone.key());
    if (queue->second.empty()) by_queue_.erase(queue);
  }
  if (pending_.empty()) buffers_ = {};
}

void happens_before::retire_queue(std::uint64_t queue) {
  if (const auto found = by_queue_.find(queue); found != by_queue_.end())
    retire({found->second.begin(), found->second.end()});
}

void happens_before::retire_buffer(observation::buffer_use use) { retire(conflicts_of(use)); }

} // namespace sycl::detail
