#include <runtime/execute/segment.hpp>

#include <runtime/execute/enqueue.hpp>

#include <sycl/event.hpp>

#include <bit>

namespace sycl::detail {
namespace {

/// The members as a plugin takes them. A copy or fill of several parts becomes a chain.
class node_list {
public:
  explicit node_list(const std::vector<segment::member> &members) {
    for (const segment::member &each : members) {
      for (const std::uint32_t earlier : each.after) next_after_.push_back(last_node_[earlier]);
      const std::size_t before = nodes_.size();
      std::visit([&](const auto &work) { add_nodes(work); }, each.work);
      if (nodes_.size() == before) add(PI_NODE_EMPTY);
      last_node_.push_back(nodes_.size() - 1);
      next_after_.clear();
    }
  }

  const pi_node *data() const noexcept { return nodes_.data(); }
  std::uint32_t size() const noexcept { return nodes_.size(); }

private:
  pi_node &add(pi_node_kind kind) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    const auto &after = edges_.emplace_back(std::exchange(next_after_, {index}));
    pi_node &added = nodes_.emplace_back();
    added.kind = kind;
    added.after = after.data();
    added.after_count = after.size();
    return added;
  }

  void add_nodes(const operation::launch &launch) {
    pi_node &added = add(PI_NODE_LAUNCH);
    added.kernel = launch.kernel->handle.get();
    added.launch = describe_launch(launch);
  }
  void add_nodes(const operation::copy &copy) {
    for (const pi_copy &part : copy.parts) add(PI_NODE_COPY).copy = part;
  }
  void add_nodes(const operation::fill &fill) {
    for (const std::span<std::byte> part : fill.parts)
      add(PI_NODE_FILL).fill = {part.data(), fill.kind, fill.pattern.data(), fill.pattern.size(),
                                part.size()};
  }
  template <typename Other> void add_nodes(const Other &) {}

  std::vector<pi_node> nodes_;
  std::deque<std::vector<std::uint32_t>> edges_;
  std::vector<std::uint32_t> last_node_, next_after_;
};

} // namespace

bool segment::takes(const operation::any &work, const device_impl &device) {
  return !may_block_its_issuer(work, device) && (std::holds_alternative<operation::launch>(work) ||
                                                 std::holds_alternative<operation::copy>(work) ||
                                                 std::holds_alternative<operation::fill>(work) ||
                                                 std::holds_alternative<operation::nothing>(work));
}

segment::segment(std::shared_ptr<context_impl> context, const device_impl &device,
                 std::vector<member> members, const segment *replaced)
    : context_(std::move(context)), device_(device), members_(std::move(members)),
      version_(new_identity()) {
  if (replaced && replaced->native_)
    native_ = replaced->native_;
  else if (device.has(PI_FEATURE_GRAPHS))
    native_ = std::make_shared<native_graph>();
  provide_scratch();
  provide_report_slice();
  // That of an update is loaded when its turn comes.
  if (native_ && !replaced) load_native_graph();
}

segment::~segment() {
  if (report_) report_slices::of(*context_, device_).give_back(std::move(*report_));
}

/// Members that may run at once need scratch memory of their own, so each hands its memory on to
/// one that follows it.
void segment::provide_scratch() {
  std::vector<scratch_memory *> handed_on(members_.size());
  for (std::size_t index = 0; index < members_.size(); ++index) {
    scratch_memory *&own = handed_on[index];
    if (!native_ && index > 0) own = std::exchange(handed_on[index - 1], nullptr);
    for (const std::uint32_t earlier : members_[index].after)
      if (!own) own = std::exchange(handed_on[earlier], nullptr);
    auto *launch = std::get_if<operation::launch>(&members_[index].work);
    if (!launch || !launch->kernel->needs_scratch) continue;
    if (!own || !own->has_room_for(scratch_bytes(*launch)))
      own = &scratch_.emplace_back(*context_, device_, scratch_bytes(*launch));
    give_scratch(*launch, *own);
    if (launch->kernel->facts.can_fail) distrusted_.push_back(std::exchange(own, nullptr));
  }
}

void segment::provide_report_slice() {
  // Kernels seldom fill their slices, so past this much they share it.
  constexpr std::size_t most_promised = 32 << 20;
  std::size_t largest = 0, sum = 0;
  for (const member &each : members_)
    if (const auto *launch = std::get_if<operation::launch>(&each.work)) {
      can_fail_ |= launch->kernel->facts.can_fail;
      prints_ |= launch->kernel->facts.prints;
      largest = std::max(largest, report_bytes(*launch));
      if (launch->kernel->facts.prints) sum += report_bytes(*launch);
    }
  if (largest == 0) return;
  report_ = report_slices::of(*context_, device_)
                .take(std::max(largest, std::bit_ceil(std::min(sum, most_promised))));
  for (member &each : members_)
    if (auto *launch = std::get_if<operation::launch>(&each.work))
      give_report_slice(*launch, report_->data);
}

void segment::load_native_graph() {
  const plugin &owner = device_.get_plugin();
  const node_list nodes(members_);
  if (native_->handle &&
      owner.try_call<&pi_plugin::graph_update>(native_->handle.get(), nodes.data(), nodes.size()))
    native_->retired.push_back(std::move(native_->handle));
  try {
    if (!native_->handle)
      native_->handle = owner.make<pi_graph, &pi_plugin::graph_create>(
          context_->handle(), device_.handle(), nodes.data(), nodes.size());
    native_->version = version_;
  } catch (const exception &error) {
    trace_discovery(std::string("a graph's commands are replayed one by one, since ") +
                    error.what());
    is_refused_ = true;
  }
}

void segment::enqueue_on(pi_queue queue) {
  for (scratch_memory &each : scratch_) each.clean_on(queue);
  for (scratch_memory *each : distrusted_) each->distrust();
  if (native_ && !is_refused_ && native_->version != version_) load_native_graph();
  const plugin &owner = device_.get_plugin();
  if (native_ && !is_refused_)
    return owner.call<&pi_plugin::queue_launch_graph>(queue, native_->handle.get());
  for (const member &each : members_) enqueue(each.work, owner, queue);
}

} // namespace sycl::detail
