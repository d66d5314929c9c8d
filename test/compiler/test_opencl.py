"""The OpenCL plugin's cache, and kernels that it cannot have."""

import os
import subprocess
import sys
import time
import unittest

from workspace import BUILD, COMPILER, RUN, Workspace


class OpenCL(Workspace):
    def test_the_cache_is_used_repaired_and_optional(self):
        self.write("main.cpp", RUN + "int main() { return on_device([] { return 4; }) - 4; }")
        self.compile("main.cpp", "-o", "main")

        def run(cache):
            self.succeed("./main", SYCL_BE="opencl", XDG_CACHE_HOME=str(cache),
                         POCL_CACHE_DIR=str(self.folder / "driver"))

        run(self.folder)
        [entry] = (self.folder / "spoke").glob("*/*")
        first = entry.stat().st_ino
        run(self.folder)
        self.assertEqual(entry.stat().st_ino, first)

        size = entry.stat().st_size
        entry.write_bytes(entry.read_bytes()[:size // 2])
        with (entry.parent / "abandoned").open("wb") as file:
            file.truncate(300 << 20)
        run(self.folder)
        self.assertGreater(entry.stat().st_size, size // 2)
        self.assertEqual(list(entry.parent.iterdir()), [entry])

        run(self.folder / "main.cpp")
        self.assertIn("spirv or source",
                      self.refuse("./main", SYCL_BE="opencl", SPOKE_OPENCL_IMAGE="binary"))

    def test_a_filled_cache_leaves_nothing_to_build(self):
        self.write("main.cpp", RUN + """int main() {
              return on_device([] { return 4; }) + on_device([] { return -4; });
            }""")
        self.compile("main.cpp", "-o", "my program")
        settings = {"SYCL_BE": "opencl", "XDG_CACHE_HOME": str(self.folder)}
        fill = [BUILD / "bin/spoke-info", "--fill-cache", "my program"]

        def entries():
            return {entry: entry.stat().st_ino for entry in (self.folder / "spoke").glob("*/*")}

        self.assertIn("2 kernels are built", self.succeed(*fill, **settings))
        filled = entries()
        self.assertEqual(len(filled), 2)
        self.succeed("./my program", **settings)
        self.assertEqual(entries(), filled)
        self.assertIn("no cache to fill", self.refuse(
            *fill, SYCL_BE="opencl", XDG_CACHE_HOME=str(self.folder / "main.cpp"),
            POCL_CACHE_DIR=str(self.folder / "driver")))
        self.assertIn("where the program will run", self.refuse(*fill, SYCL_BE="host"))

    def test_the_next_kernel_is_loaded_ahead(self):
        self.write("main.cpp", RUN + """#include <cstdio>
            int main() {
              const int first = on_device([] { return 4; });
              std::getchar();
              return first + on_device([] { return -4; });
            }""")
        self.compile("main.cpp", "-o", "main")
        settings = {"SYCL_BE": "opencl", "XDG_CACHE_HOME": str(self.folder)}
        self.succeed(BUILD / "bin/spoke-info", "--fill-cache", "main", **settings)
        entries = list((self.folder / "spoke").glob("*/*"))
        self.assertEqual(len(entries), 2)
        for entry in entries:
            os.utime(entry, (0, 0))

        with subprocess.Popen([self.folder / "main"], stdin=subprocess.PIPE,
                              env={**os.environ, **settings}) as program:
            deadline = time.monotonic() + 60
            while any(entry.stat().st_mtime == 0 for entry in entries):
                self.assertLess(time.monotonic(), deadline, "an entry was not read")
                time.sleep(0.01)
            for entry in entries:
                entry.unlink()
        self.assertEqual(program.returncode, 0)
        self.assertFalse(any(entry.exists() for entry in entries))

    def test_a_kernel_without_a_form_fails_alone_and_at_its_launch(self):
        self.write("main.cpp", RUN + """#include <cstdio>
            int main(int count, char **) {
              // OpenCL has no atomics on bytes.
              auto *byte = sycl::malloc_device<char>(count, sycl::queue());
              try {
                return on_device([=] { return int(__atomic_fetch_add(byte, 1, 0)); });
              } catch (const sycl::exception &error) { std::puts(error.what()); }
              return on_device([] { return 0; });
            }""")
        self.assertIn("warning", self.succeed(COMPILER, "main.cpp", "-o", "main"))
        self.assertIn("OpenCL has no form of", self.succeed("./main", SYCL_BE="opencl"))

    def test_spirv_fences_name_their_memory_and_the_driver_learns_the_group_size(self):
        self.write("main.cpp", """#include <sycl/sycl.hpp>
            void run(sycl::queue &queue, int *flag) {
              queue.parallel_for(sycl::nd_range<2>({2, 8}, {2, 8}),
                  [=](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 8)]] {
                sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>
                    shared(*flag);
                shared.store(shared.load() + 1);
              });
            }""")
        self.compile("-c", "main.cpp", "-fsycl-targets=opencl", "--save-device-code=saved")
        [image] = (self.folder / "saved").glob("*.spv")
        self.succeed("spirv-val", "--target-env", "opencl2.2", image)
        listing = self.succeed("spirv-dis", image)
        for text in ("OpMemoryBarrier %uint_1 %uint_776", "OpAtomicLoad", "OpAtomicStore",
                     "LocalSize 8 2 1", "ContractionOff"):
            self.assertIn(text, listing)

    def test_private_memory_that_does_not_fit_throws_and_does_not_crash(self):
        self.write("main.cpp", """#include <sycl/sycl.hpp>
            #include <cstdio>
            template <int Words> void run(std::size_t items) try {
              sycl::queue queue;
              int *out = sycl::malloc_device<int>(items, queue), last = 0;
              queue.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
                const int i = item.get_local_id(0);
                int own[Words];
                for (int k = 0; k < Words; ++k) own[k] = k;
                sycl::group_barrier(item.get_group());
                out[i] = own[i + 1];
              }).wait_and_throw();
              queue.copy(out + items - 1, &last, 1).wait();
              std::puts(last == int(items) ? "ends well" : "wrong");
            } catch (const sycl::exception &) { std::puts("ends well"); }
            int main() { run<1 << 14>(256), run<1 << 22>(1); }""")
        self.compile("main.cpp", "-fsycl-targets=opencl", "-o", "main")
        self.assertEqual(self.succeed("./main", SYCL_BE="opencl").count("ends well"), 2)


if __name__ == "__main__":
    if subprocess.run(["env", "SYCL_BE=opencl", BUILD / "bin/spoke-info"]).returncode != 0:
        sys.exit(77)
    unittest.main()
