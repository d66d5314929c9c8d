// Launches, copies and fills on a stream.
#include "common/sizes.hpp"
#include "cuda/objects.hpp"
#include "cuda/steps.hpp"

#include <spoke/small_download.hpp>

#include <cstring>

namespace spoke::cuda {
namespace {

CUDA_MEMCPY2D::side side_of(const copy_step::side &side) {
  const int type = side.kind == PI_MEMORY_PAGEABLE ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
  return {0,       0,         type, reinterpret_cast<const void *>(side.address), side.address,
          nullptr, side.pitch};
}

class stream_sink final : public step_sink {
public:
  explicit stream_sink(pi_queue_t &queue)
      : step_sink(queue.home), current_(queue.home.handle()), queue_(queue) {
    queue.load->add();
  }

  void add(const grid_step &step) override {
    CUlaunchAttribute attribute{step.start == grid_step::manner::cooperative
                                    ? CU_LAUNCH_ATTRIBUTE_COOPERATIVE
                                    : CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                {{1}}};
    const CUlaunchConfig config{{step.grid[0], step.grid[1], step.grid[2]},
                                {step.block[0], step.block[1], step.block[2]},
                                step.shared_bytes,
                                queue_.stream,
                                &attribute,
                                step.start != grid_step::manner::ordinary};
    driver::launch(&config, step.function, step.parameters, nullptr);
  }

  void add(const copy_step &step) override {
    if (step.rows == 1)
      return driver::copy(step.to.address, step.from.address, step.row_bytes, queue_.stream);
    const CUDA_MEMCPY2D rows{side_of(step.from), side_of(step.to), step.row_bytes, step.rows};
    driver::copy_rows(&rows, queue_.stream);
  }

  void add(const set_step &step) override {
    if (step.word_bytes == 1) driver::set_bytes(step.to, step.value, step.words, queue_.stream);
    if (step.word_bytes == 2) driver::set_halves(step.to, step.value, step.words, queue_.stream);
    if (step.word_bytes == 4) driver::set_words(step.to, step.value, step.words, queue_.stream);
  }

  /// The stream's order keeps a launch from overwriting what an earlier one reads.
  CUdeviceptr argument_memory(std::size_t bytes) override {
    return queue_.arguments.at_least(home, bytes);
  }

  CUstream own_stream() const override { return queue_.stream; }

private:
  const context_guard current_;
  pi_queue_t &queue_;
};

/// False if the copy is better left to the driver.
bool try_staging(pi_queue_t &queue, const pi_copy &copy) {
  const bool is_upload = copy.to_kind == PI_MEMORY_DEVICE;
  if (copy.bytes < staging::least_bytes || copy.rows * copy.slices != 1 ||
      (is_upload ? copy.from_kind : copy.to_kind) != PI_MEMORY_PAGEABLE ||
      (!is_upload && copy.from_kind != PI_MEMORY_DEVICE))
    return false;
  plugin::check_sizes(copy);
  // A buffer's host memory comes as pageable, even when the user pinned it.
  void *host = is_upload ? const_cast<void *>(copy.from) : copy.to;
  pi_allocation_info known;
  memory_query(nullptr, host, &known);
  if (known.kind != PI_MEMORY_PAGEABLE) return false;

  driver::wait_for_stream(queue.stream);
  staging::job work{static_cast<std::byte *>(host), to_device(is_upload ? copy.to : copy.from),
                    copy.bytes, is_upload};
  return queue.home.stager->copy(queue.home.handle(), work);
}

/// Through pinned memory, so that this thread waits for the stream alone and not within a copy.
bool try_small_download(pi_queue_t &queue, const pi_copy &copy) {
  if (!is_small_download(copy) || driver::query_stream.unchecked(queue.stream) == CUDA_SUCCESS)
    return false;
  allocator &memory = queue.home.memory;
  const auto give_back = [&](void *block) { memory.free(block); };
  const std::unique_ptr<void, decltype(give_back)> pinned(
      memory.allocate(PI_MEMORY_HOST, small_download_bytes, natural_alignment), give_back);
  driver::copy(to_device(pinned.get()), to_device(copy.from), copy.bytes, queue.stream);
  driver::wait_for_stream(queue.stream);
  std::memcpy(copy.to, pinned.get(), copy.bytes);
  return true;
}

} // namespace

void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch) {
  stream_sink steps(*queue);
  if (kernel->kind != PI_KERNEL_SINGLE_TASK)
    queue->home.memory.results.place(*launch, kernel->argument_bytes, queue->home.device->handle,
                                     queue->stream);
  add_launch(steps, kernel, *launch);
}

void queue_copy(pi_queue queue, const pi_copy *copy) {
  stream_sink steps(*queue);
  if (copy->to_kind == PI_MEMORY_TEXELS || copy->from_kind == PI_MEMORY_TEXELS)
    copy_texels(*queue, *copy);
  else if (!try_small_download(*queue, *copy) && !try_staging(*queue, *copy))
    add_copy(steps, *copy);
}

void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  stream_sink steps(*queue);
  const pi_fill fill{to, kind, pattern, pattern_bytes, bytes};
  if (kind != PI_MEMORY_PAGEABLE) return add_fill(steps, fill);
  plugin::check_sizes(fill);
  if (bytes != 0) driver::wait_for_stream(queue->stream);
  for (std::size_t done = 0; done < bytes; done += pattern_bytes)
    std::memcpy(static_cast<std::byte *>(to) + done, pattern, pattern_bytes);
}

} // namespace spoke::cuda
