"""A folder in which a test runs spoke++ and the programs that it makes."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SPOKE_BUILD"])
COMPILER = BUILD / "bin/spoke++"
INFO = BUILD / "bin/spoke-info"
PLUGINS = BUILD / "lib/spoke-1"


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


class Workspace(unittest.TestCase):
    PREFIX = "spoke test, "

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix=self.PREFIX)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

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
