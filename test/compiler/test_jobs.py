"""A kernel is a job for each target. Workers run jobs within the build's limit, and may crash."""

import os
import shutil
import sys
import unittest

from workspace import BUILD, COMPILER, HEADERS, HOST, INFO, RUN, Workspace

KERNELS = """#include <sycl/detail/kernel_entry.hpp>
template <int N> struct body { int *out; void operator()() const { *out = N; } };
using namespace sycl::detail;
template <int N> auto &kernel = define_kernel<body<N>, kernel_kind::single_task, 1, body<N>>();
const void *all[] = {&kernel<1>, &kernel<2>, &kernel<3>, &kernel<4>};
"""

# Waits for the workers that the test expects, and a little longer for any beyond them.
COUNTING_WORKER = f"""#!/bin/sh
echo >> started
timeout 60 sh -c 'until [ "$(wc -l < started)" -ge "$EXPECTED" ]; do sleep 0.05; done'
sleep 0.3
exec "{BUILD}/lib/spoke/worker" "$@"
"""

# The first one takes the first job and is ended by $SIGNAL. pipeline/jobs.hpp has the files' forms.
CRASHING_WORKER = f"""#!{sys.executable}
import os, struct, sys
jobs, report, log = map(int, sys.argv[1:4])
if os.pread(jobs, 4, 0) != bytes(4):
    os.execv("{BUILD}/lib/spoke/worker", sys.argv)
os.pwrite(jobs, struct.pack("<I", 1), 0)
os.write(report, b"".join(struct.pack("<I", len(text)) + text for text in (b"start", b"0")))
os.write(log, b"Cannot select")
os.kill(os.getpid(), int(os.environ["SIGNAL"]))
"""


class Jobs(Workspace):
    def with_worker(self, script):
        """The spoke++ of an installation that has this worker."""
        prefix = self.folder / "prefix"
        (prefix / "bin").mkdir(parents=True)
        (prefix / "lib/spoke").mkdir(parents=True)
        (prefix / "include").symlink_to(BUILD / "include")
        for part in (*(BUILD / "lib").glob("libspoke[._]*"), *(BUILD / "lib/spoke").iterdir()):
            if part.name != "worker":
                (prefix / part.relative_to(BUILD)).symlink_to(part)
        self.write("prefix/lib/spoke/worker", script)
        (prefix / "lib/spoke/worker").chmod(0o755)
        shutil.copy2(COMPILER, prefix / "bin")
        return "prefix/bin/spoke++"

    def test_workers_stay_within_the_limit_and_give_the_same_object(self):
        self.write("k.cpp", KERNELS)
        command = f"{self.with_worker(COUNTING_WORKER)} {HOST} -c k.cpp"
        self.write("Makefile", f"plain:\n\t{command}\nshared:\n\t+{command}\n")
        self.write("build.ninja", f"rule run\n  command = {command}\nbuild all: run\n")
        two = min(2, len(os.sched_getaffinity(0)))
        objects = set()
        for tool, setting, expected in (("make -j2 plain", "", 1), ("make -j2 shared", "", two),
                                        ("make shared", "", 1), ("ninja", "", 1),
                                        ("ninja", " 3", 3), (command, "1", 1)):
            with self.subTest(tool=tool, setting=setting):
                self.write("started", "")
                self.succeed(*tool.split(), SPOKE_COMPILE_JOBS=setting, EXPECTED=str(expected),
                             MAKEFLAGS="")
                self.assertEqual(len(self.read("started")), expected)
                objects.add((self.folder / "k.o").read_bytes())
        self.assertEqual(len(objects), 1)

    def test_a_workers_earlier_jobs_leave_no_trace_in_its_spirv(self):
        loops = """for (int k = 0; k < *out; ++k) {
                     if (out[k] > N) out[k + N] = k;
                     for (int j = 0; N % 3 == 0 && j < out[k]; ++j) out[j] ^= N;
                     if (N % 4 == 1 && out[out[k]] == 3) break;
                   }"""
        self.write("k.cpp", KERNELS.replace("*out = N;", loops) +
                   "".join(f"auto *k{n} = &kernel<{n}>;" for n in range(5, 150)))
        for workers in ("1", "8"):
            self.succeed(COMPILER, "-fsycl-targets=opencl", "-c", "k.cpp", "-o", f"{workers}.o",
                         SPOKE_COMPILE_JOBS=workers)
        self.assertEqual((self.folder / "1.o").read_bytes(), (self.folder / "8.o").read_bytes())

    def test_a_bad_limit_is_refused(self):
        self.write("k.cpp", KERNELS)
        for setting in ("0", "-1", "many"):
            self.assertIn(f"SPOKE_COMPILE_JOBS is '{setting}'",
                          self.refuse(COMPILER, "-c", "k.cpp", SPOKE_COMPILE_JOBS=setting))

    def test_a_crash_loses_one_image_and_the_launch_says_why(self):
        self.write("main.cpp", RUN + """#include <cstdio>
            int main() {
              for (auto run : {+[] { return on_device([] { return 1; }); },
                               +[] { return on_device([] { return 2; }); }})
                try { std::printf("gave %d\\n", run()); }
                catch (const sycl::exception &error) { std::puts(error.what()); }
            }""")
        compiler = self.with_worker(CRASHING_WORKER)
        self.assertRegex(
            self.succeed(compiler, "-fsycl-targets=opencl,host", "main.cpp", "-o", "main",
                         SIGNAL="11", SPOKE_COMPILE_JOBS="1"),
            "warning: the kernel .* has no code for host: .*Cannot select")
        output = self.succeed("./main", SPOKE_PLUGIN_PATH=str(BUILD / "lib/spoke-1"))
        self.assertEqual((output.count("gave"), output.count("Cannot select")), (1, 1), output)

    def test_a_kernel_with_no_image_left_or_a_killed_worker_fails_the_build(self):
        self.write("k.cpp", KERNELS)
        command = self.with_worker(CRASHING_WORKER), "-c", "k.cpp"
        self.assertRegex(self.refuse(*command, HOST, SIGNAL="11", SPOKE_COMPILE_JOBS="1"),
                         "error: the kernel .* has no code for host")
        self.assertIn("was stopped", self.refuse(*command, SIGNAL="9", SPOKE_COMPILE_JOBS="1"))
        self.assertFalse((self.folder / "k.o").exists())

    def test_a_kernel_that_nothing_can_launch_gets_no_code(self):
        self.write("k.cpp", HEADERS + """
            inline void never_called(sycl::queue &queue) { queue.single_task([] {}); }
            void exported(sycl::queue &queue) { queue.single_task([] {}); }""")
        self.compile(HOST, "-c", "k.cpp")
        listing = self.succeed(INFO, "k.o")
        self.assertIn("k.cpp:5", listing)
        self.assertNotIn("k.cpp:4", listing)


if __name__ == "__main__":
    unittest.main()
