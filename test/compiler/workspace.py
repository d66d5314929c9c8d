"""A folder in which a test runs spoke++ and the programs that it makes."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SPOKE_BUILD"])
COMPILER = BUILD / "bin/spoke++"
INFO = BUILD / "bin/spoke-info"
PLUGINS = BUILD / "lib/spoke-1"
LLVM = Path(os.environ["SPOKE_LLVM"]) / "bin"


def do_without(missing):
    """Ends a test that needs what this machine lacks."""
    if os.environ["SPOKE_STRICT_TESTS"] == "1":
        raise AssertionError(f"there is no {missing}, and SPOKE_STRICT_TESTS is on")
    raise unittest.SkipTest(f"there is no {missing}")


def need_program(name):
    if not shutil.which(name):
        do_without(name)


def needs_plugin(name):
    return unittest.skipUnless((PLUGINS / f"libpi_{name}.so").exists(), f"no {name} plugin")


# Less than <sycl/sycl.hpp>, which makes each compilation quicker.
HEADERS = "#include <sycl/queue.hpp>\n#include <sycl/usm.hpp>\n"

RUN = HEADERS + """
template <typename Function> int on_device(Function function) {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *out = function(); }).wait();
  return *out;
}
"""

# Prints VALUE as the device's text has it. The lambdas differ in number between the two texts.
DEVICE_TEXT = RUN + """#include <cstdio>
#ifdef __SYCL_DEVICE_ONLY__
#include "device.hpp"
#define ON_HOST(text)
#else
#define VALUE 0
#define ON_HOST(text) text
#endif
int main() {
  ON_HOST([] {}();) int value = on_device([] { return VALUE; }); value += on_device([] {
    return 0; });
  std::printf("%d", value);
}
"""

# The target that is quickest to compile for.
HOST = "-fsycl-targets=host"


class Workspace(unittest.TestCase):
    PREFIX = "spoke test, "

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix=self.PREFIX)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def configure(self, text, *options, **settings):
        """Makes `build` for a CMake project whose own compiler is g++, unless an option says so."""
        self.write("CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.21)\nproject(p CXX)\n" + text)
        self.succeed("cmake", "-GNinja", "-Bbuild", "-DCMAKE_CXX_COMPILER=g++",
                     "-DCMAKE_CXX_COMPILER_WORKS=ON", f"-DSpoke_DIR={BUILD}/lib/cmake/Spoke",
                     *options, **settings)

    def attempt(self, *command, **settings):
        environment = {**os.environ, "SYCL_BE": "host", "LD_LIBRARY_PATH": "", **settings}
        return subprocess.run([str(word) for word in command], cwd=self.folder, env=environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def succeed(self, *command, **settings):
        result = self.attempt(*command, **settings)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def refuse(self, *command, **settings):
        result = self.attempt(*command, **settings)
        self.assertNotEqual(result.returncode, 0, result.stdout)
        self.assertNotIn("PLEASE submit a bug report", result.stdout)
        return result.stdout

    def compile(self, *arguments):
        return self.succeed(COMPILER, "-Werror", *arguments)
