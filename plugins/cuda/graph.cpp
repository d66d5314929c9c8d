// CUDA graphs, captured from a stream.
#include "cuda/objects.hpp"

namespace spoke::cuda {

void graph_begin(pi_queue queue) {
  const context_guard current(queue->home.handle());
  // Any stricter mode would forbid calls that other libraries make meanwhile.
  driver::begin_capture(queue->stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  queue->is_recording = true;
}

void graph_end(pi_queue queue, pi_graph *graph) {
  const context_guard current(queue->home.handle());
  CUgraph captured = nullptr;
  queue->is_recording = false;
  driver::end_capture(queue->stream, &captured);
  CUgraphExec executable = nullptr;
  const CUresult result = driver::instantiate_graph.unchecked(&executable, captured, 0);
  driver::destroy_graph.unchecked(captured);
  if (result) fail(result, driver::instantiate_graph.symbol);
  *graph = new pi_graph_t{queue->home, executable};
}

void abandon_recording(pi_queue_t &queue) noexcept {
  CUgraph captured = nullptr;
  if (queue.is_recording && driver::end_capture.unchecked(queue.stream, &captured) == CUDA_SUCCESS)
    driver::destroy_graph.unchecked(captured);
}

void refuse_if_recording(const pi_queue_t &queue, const char *what) {
  if (queue.is_recording)
    throw error(PI_ERROR_UNSUPPORTED, std::string("a CUDA graph cannot hold ") + what);
}

void queue_launch_graph(pi_queue queue, pi_graph graph) {
  const context_guard current(queue->home.handle());
  driver::launch_graph(graph->handle, queue->stream);
}

void graph_release(pi_graph graph) {
  const context_guard current(graph->home.handle());
  driver::destroy_executable_graph.unchecked(graph->handle);
  delete graph;
}

} // namespace spoke::cuda
