"""The OpenCL plugin's cache, and kernels that it cannot have."""

import subprocess
import sys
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

    def test_a_kernel_without_a_form_fails_alone_and_at_its_launch(self):
        self.write("main.cpp", RUN + """#include <cstdio>
            int main(int count, char **) {
              const __int128 large = __int128(count) << 100;
              try {
                return on_device([=] { return int(large / (large - count)); });
              } catch (const sycl::exception &error) { std::puts(error.what()); }
              return on_device([] { return 0; });
            }""")
        self.assertIn("warning", self.succeed(COMPILER, "main.cpp", "-o", "main"))
        self.assertIn("OpenCL has no form of", self.succeed("./main", SYCL_BE="opencl"))


if __name__ == "__main__":
    if subprocess.run(["env", "SYCL_BE=opencl", BUILD / "bin/spoke-info"]).returncode != 0:
        sys.exit(77)
    unittest.main()
