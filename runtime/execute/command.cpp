#include <runtime/execute/command.hpp>

#include <runtime/execute/observer.hpp>
#include <runtime/execute/work_queue.hpp>

namespace sycl::detail {

command::command(std::shared_ptr<work_queue> queue) : queue_(std::move(queue)) {
  if (!queue_) return;
  if (queue_->is_observed()) observed = std::make_unique<observation>();
  if (observed || queue_->is_profiling()) done.note_time(completion::moment::submit);
}

command::~command() = default;

command_ref command::create(std::shared_ptr<work_queue> queue) {
  return new command(std::move(queue));
}

command_ref command::create(std::shared_ptr<work_queue> queue, operation::any work) {
  command_ref made = create(std::move(queue));
  made->work = std::move(work);
  return made;
}

void command::follow(command &other, edge_kind kind) {
  if (observed && &other != this) observed->follows.push_back(other.id_);
  depend_on(other, kind);
}

/// A later command on a native queue stands for the earlier ones there.
void drop_implied(std::vector<command_ref> &readers) {
  std::map<const stream *, std::uint64_t> last;
  for (const command_ref &reader : readers)
    if (const stream *own = reader->issued_to())
      last[own] = std::max(last[own], reader->position());
  std::erase_if(readers, [&](const command_ref &reader) {
    const stream *own = reader->issued_to();
    return reader->is_known_complete() || (own && reader->position() < last[own]);
  });
}

} // namespace sycl::detail
