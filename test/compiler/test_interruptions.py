"""A link that is interrupted or fails leaves nothing behind."""

import os
import signal
import subprocess
import unittest

from workspace import COMPILER, HOST, Workspace

SOURCE = """#include <sycl/detail/kernel_entry.hpp>
SYCL_EXTERNAL void elsewhere();
#ifdef DEFINITION
void elsewhere() {}
#else
template <typename> struct body { void operator()() const { elsewhere(); } };
using namespace sycl::detail;
int main() { define_kernel<int, kernel_kind::single_task, 1, body<int>>(); }
#endif
"""

# Does its work, and in the run that is numbered STOP_AT says so and waits to be ended.
LINKER = """#!/bin/sh
ld "$@" && echo >> runs || exit 1
[ "$(wc -l < runs)" = "$STOP_AT" ] || exit 0
echo linked
exec sleep 600
"""


class Interruptions(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", SOURCE)
        self.compile(HOST, "-c", "main.cpp")
        self.compile(HOST, "-c", "main.cpp", "-DDEFINITION", "-o", "other.o")
        self.write("empty.cpp", "")
        self.write("linker", LINKER)
        (self.folder / "linker").chmod(0o755)
        (self.folder / "tmp").mkdir()
        (self.folder / "out").mkdir()

    def start_link(self, stop_at):
        self.write("runs", "")
        link = subprocess.Popen(
            [COMPILER, "--ld-path=./linker", "main.o", "other.o", "empty.cpp", "-o", "out/main"],
            cwd=self.folder, stdout=subprocess.PIPE, text=True, start_new_session=True,
            preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL)
                                for number in (signal.SIGINT, signal.SIGHUP)],
            env={**os.environ, "TMPDIR": str(self.folder / "tmp"), "STOP_AT": str(stop_at)})
        self.assertEqual(link.stdout.readline(), "linked\n")
        return link

    def left_behind(self):
        return [*os.listdir(self.folder / "tmp"), *os.listdir(self.folder / "out")]

    def test_a_signal_ends_every_step_and_leaves_no_file(self):
        for number, send, stop_at in ((signal.SIGTERM, os.kill, 1), (signal.SIGHUP, os.kill, 2),
                                      (signal.SIGINT, os.killpg, 1),
                                      (signal.SIGTERM, os.killpg, 2)):
            with self.subTest(signal=number, stop_at=stop_at):
                link = self.start_link(stop_at)
                send(link.pid, number)
                link.communicate(timeout=60)  # which waits for the linker's end too
                self.assertEqual(link.returncode, -number)
                self.assertEqual(self.left_behind(), [])

    def test_a_killed_link_leaves_no_program(self):
        link = self.start_link(1)
        os.killpg(link.pid, signal.SIGKILL)
        link.communicate(timeout=60)
        self.assertFalse((self.folder / "out/main").exists())

    def test_only_a_finished_link_leaves_its_files(self):
        temporary = str(self.folder / "tmp")
        self.succeed(COMPILER, "main.o", "other.o", "-Wl,-Map=%.map", "-o", "out/main",
                     TMPDIR=temporary)
        self.assertEqual(sorted(self.left_behind()), ["main", "main.map"])
        self.refuse(COMPILER, "main.o", "-o", "out/main", TMPDIR=temporary)
        self.assertEqual(self.left_behind(), ["main.map"])

    def test_an_input_or_a_device_is_not_replaced(self):
        self.assertIn("same as output", self.refuse(COMPILER, "main.o", "other.o", "-o", "main.o"))
        self.write("main.cpp", "int main() {}")
        (self.folder / "null").symlink_to(os.devnull)
        self.compile("main.cpp", "-o", "null")
        self.assertTrue((self.folder / "null").is_char_device())


if __name__ == "__main__":
    unittest.main()
