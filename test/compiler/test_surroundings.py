"""Plugins in a process that others have set up: OpenMP's binding, limits, settings, a cache."""

import os
import shutil
import stat
import unittest

from workspace import BUILD, COMPILER, HEADERS, HOST, RUN, Workspace, do_without, needs_plugin

CORES = sorted(os.sched_getaffinity(0))

# Prints the host's threads, and the fewest cores that any of its workers may use.
THREADS = HEADERS + """#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <thread>
extern "C" int team_size();
int main() {
  if (team_size() < 1) return 1;
  sycl::queue queue;
  queue.parallel_for(1 << 20, [](sycl::id<1>) {}).wait();
  int fewest = 0;
  for (; fewest == 0; std::this_thread::yield())
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(task.path() / "comm") >> name;
      cpu_set_t cores;
      sched_getaffinity(std::stoi(task.path().filename()), sizeof cores, &cores);
      if (name == "spoke-host" && (!fewest || CPU_COUNT(&cores) < fewest))
        fewest = CPU_COUNT(&cores);
    }
  std::printf("%u %d", queue.get_device().get_info<sycl::info::device::max_compute_units>(),
              fewest);
}
"""

TEAM = """int team_size(void) {
  int count = 0;
#pragma omp parallel reduction(+ : count)
  ++count;
  return count;
}
"""

# Lets the process start as many threads as its argument says, and polls for a kernel's end.
FEW_THREADS = HEADERS + """#include <atomic>
#include <cerrno>
#include <cstdio>
#include <dlfcn.h>
#include <unistd.h>
std::atomic<int> allowed;
extern "C" int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*body)(void *), void *data) noexcept {
  if (allowed-- <= 0) return EAGAIN;
  return ((decltype(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, body,
                                                                         data);
}
int main(int, char **arguments) try {
  allowed = std::atoi(arguments[1]);
  alarm(60);
  sycl::queue queue;
  int *values = sycl::malloc_shared<int>(100000, queue);
  const sycl::event done = queue.parallel_for(100000, [=](sycl::id<1> i) { values[i] = 1; });
  while (done.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  int sum = 0;
  for (int i = 0; i < 100000; ++i) sum += values[i];
  std::printf("%d", sum);
} catch (const sycl::exception &error) {
  std::puts(error.what());
}
"""


class HostThreads(Workspace):
    def check_binding(self, compiler):
        self.write("team.c", TEAM)
        self.write("main.cpp", THREADS)
        if self.attempt(compiler, "-fopenmp", "-shared", "-fPIC", "team.c",
                        "-olibteam.so").returncode:
            do_without(f"OpenMP for {compiler}")
        self.compile(HOST, "main.cpp", "-L.", "-lteam", "-Wl,-rpath,$ORIGIN", "-omain")
        unbound = self.succeed("./main")
        self.assertEqual(unbound.split()[1], str(len(CORES)))
        for binding in {"OMP_PROC_BIND": "true"}, {"OMP_PROC_BIND": "close", "OMP_PLACES": "cores"}:
            for team in "1", "2":
                self.assertEqual(self.succeed("./main", **binding, OMP_NUM_THREADS=team), unbound)
            self.assertEqual(self.succeed("taskset", "-c", CORES[-1], "./main", **binding), "1 1")

    @unittest.skipUnless(len(CORES) > 1, "there is one core")
    def test_they_have_the_processes_cores_whatever_libgomp_binds(self):
        self.check_binding("gcc")

    @unittest.skipUnless(len(CORES) > 1, "there is one core")
    def test_they_have_the_processes_cores_whatever_libomp_binds(self):
        self.check_binding("clang-22")

    def test_fewer_do_the_work_and_none_is_an_error(self):
        self.write("main.cpp", FEW_THREADS)
        self.compile(HOST, "main.cpp", "-rdynamic", "-omain")
        self.assertEqual(self.succeed("./main", 1, SPOKE_HOST_THREADS="8"), "100000")
        self.assertIn("cannot start a thread", self.succeed("./main", 0))


class Settings(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", HEADERS + """#include <cstdio>
int main() {
  for (int attempt = 0; attempt < 2; ++attempt) try {
    sycl::queue().single_task([] {}).wait();
  } catch (const sycl::exception &error) {
    std::puts(error.what());
  }
}""")
        self.compile("main.cpp", "-omain")

    def check_refused(self, name, value, **others):
        """Each attempt is refused, although other backends may have devices."""
        output = self.succeed("./main", SYCL_BE="", **others, **{name: value})
        self.assertRegex(output, f"^({name} is '{value}'; it must be .*\n){{2}}$")

    def test_a_bad_one_of_the_host_moves_no_program(self):
        for name, value in (("SPOKE_HOST_THREADS", "0"), ("SPOKE_HOST_THREADS", "two"),
                            ("SPOKE_HOST_ISA", "sse"), ("SPOKE_CHECK", "2"),
                            ("SYCL_PI_TRACE", "all"), ("SPOKE_PLUGIN_PATH", "/no/such/folder")):
            self.check_refused(name, value, ONEAPI_DEVICE_SELECTOR="!cuda:*")
        self.assertEqual(self.succeed("./main", SPOKE_HOST_THREADS=" 2\r", SPOKE_HOST_ISA=""), "")

    def test_a_file_that_cannot_be_written_is_reported(self):
        for name in "SPOKE_TRACE", "SPOKE_GRAPH":
            self.assertIn("cannot write '/no/such/file'",
                          self.succeed("./main", **{name: "/no/such/file"}))
            result = self.attempt("./main", **{name: "/dev/full"})
            self.assertIn("cannot write '/dev/full': No space left", result.stdout)

    @needs_plugin("opencl")
    def test_a_bad_one_of_opencl_moves_no_program(self):
        if "has no device" in self.succeed("./main", SYCL_BE="opencl"):
            do_without("OpenCL device")
        self.check_refused("SPOKE_OPENCL_IMAGE", "binary", ONEAPI_DEVICE_SELECTOR="!cuda:*")

    @needs_plugin("cuda")
    def test_a_bad_one_of_cuda_moves_no_program(self):
        for name in "SPOKE_CUDA_COARSEN", "SPOKE_CUDA_BIND_CONTEXT":
            self.check_refused(name, "perhaps", LD_LIBRARY_PATH=str(BUILD / "test/fake_cuda"))


@needs_plugin("opencl")
class OpenCLCache(Workspace):
    def build(self, name, answer):
        self.write("main.cpp", RUN + "#include <cstdio>\n"
                   f'int main() {{ std::printf("%d", on_device([] {{ return {answer}; }})); }}')
        self.succeed(COMPILER, "-fsycl-targets=opencl", "main.cpp", "-o", name)

    def answer_of(self, name, cache):
        result = self.attempt("sh", "-c", f"umask 0; ./{name}", SYCL_BE="opencl",
                              XDG_CACHE_HOME=str(self.folder / cache),
                              POCL_CACHE_DIR=str(self.folder / "driver"))
        if "backend has no device" in result.stdout:
            do_without("OpenCL device")
        return result.stdout

    def entry_in(self, cache):
        [entry] = (self.folder / cache).glob("spoke/*/*")
        return entry

    def test_an_entry_of_another_key_is_rebuilt(self):
        self.build("one", 1)
        self.build("two", 2)
        self.assertEqual(self.answer_of("one", "a") + self.answer_of("two", "b"), "12")
        shutil.copyfile(self.entry_in("b"), self.entry_in("a"))
        self.assertEqual(self.answer_of("one", "a"), "1")
        self.assertNotEqual(self.entry_in("a").read_bytes(), self.entry_in("b").read_bytes())

    def test_only_its_user_can_write_it(self):
        self.build("one", 1)
        self.assertEqual(self.answer_of("one", "new/cache"), "1")
        entry = self.entry_in("new/cache")

        def modes():
            return [stat.S_IMODE(path.stat().st_mode) for path in (entry, *entry.parents[:4])]

        private = [0o600, 0o700, 0o700, 0o700, 0o700]
        self.assertEqual(modes(), private)
        for path in entry, *entry.parents[:2]:
            path.chmod(0o777)
        self.assertEqual(self.answer_of("one", "new/cache"), "1")
        self.assertEqual(modes(), private)

        if os.geteuid() == 0:
            entry.unlink()
            os.chown(entry.parent, 1, 1)
            self.assertEqual(self.answer_of("one", "new/cache"), "1")
            self.assertFalse(entry.exists())


if __name__ == "__main__":
    unittest.main()
