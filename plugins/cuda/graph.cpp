// Executable graphs.
#include "cuda/graph_builder.hpp"

using namespace spoke::cuda;

struct pi_graph_t {
  explicit pi_graph_t(device_context &context) : home(context) {}
  ~pi_graph_t() {
    const context_guard current(home.handle());
    if (handle) driver::destroy_executable_graph.unchecked(handle);
    last_stream.reset();
    for (const argument_room &room : arguments)
      for (void *block : room.blocks()) home.memory.free(block);
  }

  /// The driver keeps a former executable graph until its launches have ended.
  void instantiate(CUgraph source) {
    CUgraphExec made = nullptr;
    driver::instantiate_graph(&made, source, 0);
    if (handle) driver::destroy_executable_graph.unchecked(handle);
    handle = made;
    has_been_launched = false;
  }

  device_context &home;
  std::mutex mutex; ///< the driver's graphs are not for several threads at once
  CUgraphExec handle = nullptr;
  bool has_been_launched = false;          ///< that handle
  std::shared_ptr<stream_end> last_stream; ///< that any of its handles was launched on
  std::vector<bool> overlaps;
  std::vector<argument_room> arguments;
};

namespace spoke::cuda {

void graph_create(pi_context context, pi_device device, const pi_node *nodes, uint32_t count,
                  pi_graph *graph) {
  device_context &home = context->on(device);
  const context_guard current(home.handle());
  auto made = std::make_unique<pi_graph_t>(home);
  built_graph built = build_graph(home, {nodes, count}, made->arguments);
  made->instantiate(built.handle.get());
  made->overlaps = std::move(built.overlaps);
  *graph = made.release();
}

void graph_update(pi_graph graph, const pi_node *nodes, uint32_t count) {
  const context_guard current(graph->home.handle());
  const std::lock_guard lock(graph->mutex);
  built_graph built = build_graph(graph->home, {nodes, count}, graph->arguments);
  // cuda.h does not promise that an update notices another type of edge.
  if (CUgraphExecUpdateResultInfo details{};
      built.overlaps != graph->overlaps ||
      driver::update_graph.unchecked(graph->handle, built.handle.get(), &details) != CUDA_SUCCESS)
    graph->instantiate(built.handle.get());
  graph->overlaps = std::move(built.overlaps);
}

void native_graph_create(pi_context context, pi_device device, pi_native *native) {
  const context_guard current(context->on(device).handle());
  CUgraph made = nullptr;
  driver::create_graph(&made, 0);
  *native = reinterpret_cast<pi_native>(made);
}

void native_graph_release(pi_native native) {
  driver::destroy_graph.unchecked(reinterpret_cast<CUgraph>(native));
}

void graph_from_native(pi_context context, pi_device device, pi_native native, pi_graph *graph) {
  if (!native) throw error(PI_ERROR_INVALID, "the CUgraph is null");
  device_context &home = context->on(device);
  const context_guard current(home.handle());
  auto made = std::make_unique<pi_graph_t>(home);
  made->instantiate(reinterpret_cast<CUgraph>(native));
  *graph = made.release();
}

void queue_launch_graph(pi_queue queue, pi_graph graph) {
  const context_guard current(queue->home.handle());
  const std::lock_guard lock(graph->mutex);
  const bool changes_stream = graph->last_stream != queue->end;
  // The driver orders the launches of one handle only.
  if (!graph->has_been_launched && graph->last_stream && changes_stream)
    graph->last_stream->hold_up(queue->stream);
  queue->load->add();
  driver::launch_graph(graph->handle, queue->stream);
  graph->has_been_launched = true;
  if (changes_stream) graph->last_stream = queue->end;
}

void graph_release(pi_graph graph) { delete graph; }

} // namespace spoke::cuda
