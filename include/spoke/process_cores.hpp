// The cores that the process was given, as by taskset, mpirun or Slurm. Linux keeps only a mask for
// each thread, and OpenMP's binding narrows that: libgomp's as soon as the library is loaded.
#pragma once

#include <spoke/settings.hpp>

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace spoke {
namespace detail {

inline void add_cores_of(pid_t thread, cpu_set_t &cores) {
  if (cpu_set_t own; sched_getaffinity(thread, sizeof own, &own) == 0) CPU_OR(&cores, &cores, &own);
}

inline bool openmp_may_bind() {
  return std::ranges::any_of(settings::openmp_bindings, [](const settings::variable &each) {
    return !settings::text(each).empty();
  });
}

/// OpenMP's places are those of the mask that it found when it started.
inline void add_places_of(void *library, cpu_set_t &cores) {
  const auto places = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list =
      reinterpret_cast<void (*)(int, int *)>(dlsym(library, "omp_get_place_proc_ids"));
  if (!places || !size_of || !list) return;
  for (int place = 0, count = places(); place < count; ++place) {
    std::vector<int> members(std::max(size_of(place), 0));
    list(place, members.data());
    for (const int core : members) CPU_SET(core, &cores);
  }
}

/// Also those that were loaded for one library alone, as Python does it.
inline std::vector<std::string> openmp_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *each, std::size_t, void *found) {
        const std::string name = std::filesystem::path(each->dlpi_name).filename();
        if (name.starts_with("libgomp") || name.starts_with("libomp") ||
            name.starts_with("libiomp"))
          static_cast<decltype(&paths)>(found)->emplace_back(each->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

inline cpu_set_t find_process_cores() {
  cpu_set_t cores{};
  add_cores_of(0, cores);
  add_cores_of(getpid(), cores);
  // Asking OpenMP starts it, so that is done only where it can have made a difference.
  if (!openmp_may_bind() || CPU_COUNT(&cores) >= sysconf(_SC_NPROCESSORS_ONLN)) return cores;
  for (const std::string &path : openmp_libraries())
    if (void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      add_places_of(library, cores);
      dlclose(library);
    }
  // An OpenMP that is linked statically shows only in its threads.
  std::error_code failed;
  for (std::filesystem::directory_iterator each("/proc/self/task", failed), end;
       !failed && each != end; each.increment(failed))
    add_cores_of(std::stoi(each->path().filename()), cores);
  return cores;
}

} // namespace detail

/// As they were at the first call. Empty if the system does not tell.
inline const cpu_set_t &process_cores() {
  static const cpu_set_t cores = detail::find_process_cores();
  return cores;
}

} // namespace spoke
