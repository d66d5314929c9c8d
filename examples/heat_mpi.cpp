// Heat flow across a square plate, with one MPI rank for each device:
//
//   mpirun -n 4 heat_mpi [SIDE [STEPS]]
//
// Each rank has a band of rows. In every step a host task swaps the band's outermost rows with the
// neighbours while a kernel computes the interior; the two rows that need theirs come last.
#include <sycl/sycl.hpp>

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <cstdio>
#include <string>
#include <vector>

namespace {

int rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

/// The ranks of one machine take its best devices in turn.
sycl::device choose_device() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const std::vector<sycl::device> devices = sycl::platform().get_devices();
  const int local_rank = rank_in(machine);
  MPI_Comm_free(&machine);
  return devices[local_rank % devices.size()];
}

bool mpi_reaches_memory_of(const sycl::device &device) {
#ifdef OMPI_HAVE_MPI_EXT_CUDA
  if (device.get_backend() == sycl::backend::cuda) return MPIX_Query_cuda_support() != 0;
#endif
  return device.get_backend() == sycl::backend::host;
}

/// One rank's rows, between two halo rows that belong to its neighbours or to the plate's edge.
class band {
public:
  band(const sycl::queue &queue, std::size_t side, int rank, int ranks)
      : queue_(queue), side_(side), rows_(side * (rank + 1) / ranks - side * rank / ranks),
        above_(rank > 0 ? rank - 1 : MPI_PROC_NULL),
        below_(rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL), staged_(is_direct ? 0 : 4 * side) {
    const std::size_t first_row = side * rank / ranks;
    for (float *grid : {now_, next_})
      queue_.parallel_for(sycl::range(rows_ + 2, side), [=](sycl::id<2> at) {
        const std::size_t row = first_row + at[0];
        grid[at[0] * side + at[1]] =
            row == 0 ? 100 : static_cast<float>((row * 7 + at[1] * 13) % 50);
      });
    queue_.wait_and_throw();
  }
  band(const band &) = delete;
  ~band() {
    sycl::free(now_, queue_);
    sycl::free(next_, queue_);
  }

  void step() {
    const sycl::event interior = relax(2, 1, rows_ - 2, last_step_);
    const sycl::event edges = relax(1, rows_ - 1, 2, exchange_halos());
    last_step_ = {interior, edges};
    std::swap(now_, next_);
  }

  /// It has the bits of each value, and is the same however the plate is divided.
  unsigned long checksum() {
    std::vector<std::uint32_t> bits(rows_ * side_);
    queue_.memcpy(bits.data(), row(1), bits.size() * sizeof(float), last_step_);
    queue_.wait_and_throw();
    unsigned long sum = 0;
    for (std::size_t i = 0; i < bits.size(); ++i) sum += bits[i] * (1 + i % side_);
    return sum;
  }

private:
  float *row(std::size_t index) const { return now_ + index * side_; }

  sycl::event relax(std::size_t first, std::size_t stride, std::size_t count,
                    const std::vector<sycl::event> &after) {
    return queue_.parallel_for<class relax_rows>(
        sycl::range(count, side_ - 2), after,
        [=, side = side_, from = now_, to = next_](sycl::id<2> at) {
          const std::size_t i = (first + at[0] * stride) * side + at[1] + 1;
          to[i] = 0.25F * (from[i - side] + from[i + side] + from[i - 1] + from[i + 1]);
        });
  }

  std::vector<sycl::event> exchange_halos() {
    const std::size_t places[] = {0, 1, rows_, rows_ + 1};
    std::array<float *, 4> lines{};
    for (std::size_t i = 0; i < 4; ++i) lines[i] = is_direct ? row(places[i]) : &staged_[i * side_];

    std::vector<sycl::event> ready = last_step_;
    if (!is_direct)
      for (const int own : {1, 2})
        ready.push_back(queue_.copy(row(places[own]), lines[own], side_, last_step_));

    const sycl::event swapped = queue_.submit([&](sycl::handler &group) {
      group.depends_on(ready);
      group.host_task([lines, count = static_cast<int>(side_), above = above_, below = below_] {
        MPI_Sendrecv(lines[1], count, MPI_FLOAT, above, 0, lines[3], count, MPI_FLOAT, below, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(lines[2], count, MPI_FLOAT, below, 1, lines[0], count, MPI_FLOAT, above, 1,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      });
    });

    std::vector<sycl::event> arrived{swapped};
    for (const auto &[halo, neighbour] : {std::pair(0, above_), std::pair(3, below_)})
      if (!is_direct && neighbour != MPI_PROC_NULL)
        arrived.push_back(queue_.copy(lines[halo], row(places[halo]), side_, swapped));
    return arrived;
  }

  sycl::queue queue_;

public:
  /// Whether MPI is given device pointers, and not copies on the host.
  const bool is_direct = mpi_reaches_memory_of(queue_.get_device());

private:
  std::size_t side_, rows_;
  int above_, below_;
  float *now_ = sycl::malloc_device<float>((rows_ + 2) * side_, queue_);
  float *next_ = sycl::malloc_device<float>((rows_ + 2) * side_, queue_);
  std::vector<float> staged_;
  std::vector<sycl::event> last_step_;
};

/// -1 if it is none.
long number_in(const char *text) {
  char *end = nullptr;
  const long number = std::strtol(text, &end, 10);
  return end != text && *end == 0 ? number : -1;
}

} // namespace

int main(int count, char **arguments) {
  // Host tasks run on the runtime's threads, and their events keep them one at a time.
  int threading = 0, ranks = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int rank = rank_in(MPI_COMM_WORLD);
  const long side = count > 1 ? number_in(arguments[1]) : 1024,
             steps = count > 2 ? number_in(arguments[2]) : 100;
  if (threading < MPI_THREAD_SERIALIZED || side < 3L * ranks || steps < 0) {
    std::fprintf(stderr, "heat_mpi [SIDE [STEPS]] needs an MPI with threads, whole numbers, and a "
                         "SIDE of at least three rows for each rank\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  {
    const sycl::queue queue(choose_device());
    band own(queue, side, rank, ranks);
    for (long step = 0; step < steps; ++step) own.step();
    const unsigned long part = own.checksum();
    unsigned long whole = 0;
    MPI_Reduce(&part, &whole, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
      std::printf("%d ranks on %s, with halos %s\nchecksum %lu\n", ranks,
                  queue.get_device().get_info<sycl::info::device::name>().c_str(),
                  own.is_direct ? "in device memory" : "through the host", whole);
  }
  MPI_Finalize();
}
