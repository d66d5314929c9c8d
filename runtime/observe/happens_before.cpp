#include <runtime/observe/happens_before.hpp>

#include <algorithm>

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
  node added{queue, ++arrivals_, seen.follows};
  for (const observation::buffer_use use : seen.buffers) {
    std::ranges::copy(conflicts_of(use), std::back_inserter(added.follows));
    if (use.writes)
      buffers_[use.buffer].writer = id;
    else
      buffers_[use.buffer].readers.push_back(id);
  }
  std::erase_if(added.follows, [&](std::uint64_t other) { return !is_pending(other); });
  pending_.emplace(id, std::move(added));
  by_queue_[queue].insert(id);
}

bool happens_before::follows(std::uint64_t later, std::uint64_t earlier) {
  const std::uint64_t arrival = pending_.at(earlier).arrival;
  const auto has = [&](const std::vector<std::uint64_t> &ids) {
    return std::ranges::count(ids, earlier) != 0;
  };
  std::vector<std::uint64_t> open{later};
  std::unordered_set<std::uint64_t> seen;
  for (std::size_t next = 0; next < open.size(); ++next) {
    const auto found = pending_.find(open[next]);
    if (found == pending_.end() || found->second.arrival < arrival ||
        has(found->second.known_not_to_follow))
      continue;
    if (open[next] == earlier || has(found->second.known_to_follow)) {
      pending_.at(later).known_to_follow.push_back(earlier);
      return true;
    }
    for (const std::uint64_t other : found->second.follows)
      if (seen.insert(other).second) open.push_back(other);
  }
  pending_.at(later).known_not_to_follow.push_back(earlier);
  return false;
}

void happens_before::retire(std::vector<std::uint64_t> ids) {
  while (!ids.empty()) {
    const auto gone = pending_.extract(ids.back());
    ids.pop_back();
    if (!gone) continue;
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
