"""SPOKE_CHECK, SPOKE_PROFILE, SPOKE_TRACE and SPOKE_GRAPH."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from workspace import BUILD, Workspace, needs_plugin

BUGS = BUILD / "test/compiler/planted_bugs"
SOURCE = Path(__file__).with_name("planted_bugs.cpp").read_text()


def at(mark):
    return "at " + line(mark)


def line(mark):
    return rf"\S*planted_bugs.cpp:{SOURCE[:SOURCE.index(f'// {mark}')].count(chr(10)) + 1}\b"


FINDINGS = {
    "kernel_and_copy": f"error: two commands race on the 256 bytes allocated {at('ALLOCATION')}: "
                       f"the kernel submitted {at('SET')} writes, the copy .*{at('READ')} reads",
    "two_queues": "error: two commands race",
    "unknown_halves": f"warning: two commands may race .*{at('SCATTER')}.*{at('SCATTER')}",
    "known_halves": None,
    "ordered": None,
    "freed": f"error: the kernel submitted {at('SET')} uses .* which were freed at",
    "other_context": "error: .* another context",
    "freed_in_use": f"error: sycl::free .* the kernel submitted {at('SET')} uses",
    "leak": f"leak: 256 bytes in 1 allocation {at('ALLOCATION')}",
}


class Observed(Workspace):
    def start(self, case, **settings):
        """For a case that never ends."""
        child = subprocess.Popen([BUGS, case], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                                 env={**os.environ, "SYCL_BE": "host", **settings})
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        return child


class Checker(Observed):
    def expect(self, findings, **settings):
        for case, finding in findings.items():
            with self.subTest(case):
                result = self.attempt(BUGS, case, SPOKE_CHECK=" On", **settings)
                self.assertRegex(result.stdout,
                                 rf"\ASPOKE_CHECK: {finding}[^\n]*\n\Z" if finding else r"\A\Z")
                self.assertEqual(result.returncode, int("error:" in (finding or "")))

    def test_each_planted_bug_is_reported_once_and_nothing_else_is(self):
        self.expect({**FINDINGS, "host_memory": "warning: .* plain host memory"})
        self.assertIn("only part of work-group 0",
                      self.refuse(BUGS, "partial_barrier", SPOKE_CHECK="1"))

    @needs_plugin("cuda")
    def test_host_memory_is_an_error_where_the_device_cannot_reach_it(self):
        self.expect({"host_memory": "error: .* Fake GPU .* cannot reach"},
                    SYCL_BE="cuda", LD_LIBRARY_PATH=str(BUILD / "test/fake_cuda"))

    def test_kernels_of_one_helper_go_by_their_own_lines(self):
        self.assertRegex(self.attempt(BUGS, "wrapped", SPOKE_CHECK="1").stdout,
                         f"kernel of {line('FIRST')} submitted {at('HELPER')} writes, "
                         f"the kernel of {line('SECOND')}")

    def test_a_wait_that_can_never_end_is_named(self):
        findings = {
            "own_accessor": "the kernel submitted at .* behind a host accessor of the same thread",
            "crossed_accessors": "a host accessor of another thread; .* of the first thread",
            "own_task": f"the host task submitted {at('TASK')}, which runs on the same thread"}
        children = {case: self.start(case, SPOKE_CHECK="1") for case in findings}
        for case, child in children.items():
            self.assertRegex(child.stderr.readline(),
                             f"error: a wait can never end: a thread waits for {findings[case]}")
        self.assertEqual(children["own_task"].wait(), 1)

    def test_it_is_silent_when_off_and_refuses_other_values(self):
        self.assertEqual(self.succeed(BUGS, "leak", SPOKE_CHECK="0"), "")
        self.assertIn("must be 1 or 0", self.refuse(BUGS, "leak", SPOKE_CHECK="maybe"))

    def test_real_programs_have_no_certain_error(self):
        programs = [path.with_suffix("") for path in BUILD.glob("bench/apps/*.cpp")]
        self.assertEqual(len(programs), 10)
        for program in [*programs, BUILD / "examples/mandelbrot"]:
            self.assertNotIn("SPOKE_CHECK: error", self.succeed(program, SPOKE_CHECK="1"), program)


class Profile(Workspace):
    def test_the_table_has_each_kernel_and_copy_the_idle_time_and_the_start(self):
        table = self.succeed(BUGS, "wrapped", SPOKE_PROFILE="1")
        for calls, mark in ((1, "FIRST"), (3, "SECOND")):
            self.assertRegex(table, rf"\n +{calls}( +[\d.]+){{3}}%  (avx|baseline)\w* \w+ +"
                                    rf"\(lambda {at(mark)}:\d+\) in \(lambda {at('HELPER')}")
        for text in ("copy from device", "idle for", r" 2 +[\d.]+  loading and compiling kernels"):
            self.assertRegex(table, text)

    def test_the_json_adds_up_to_the_trace(self):
        self.assertEqual(self.succeed(BUGS, "wrapped", SPOKE_PROFILE=" a b.JSON ",
                                      SPOKE_TRACE="trace.json"), "")
        [device] = json.loads(self.read("a b.JSON"))["devices"]
        slices = [event for event in json.loads(self.read("trace.json")) if event["ph"] == "X"]
        self.assertEqual(len(device["commands"]), 3)
        for row in device["commands"]:
            own = [event["dur"] for event in slices if event["name"] == row["name"]]
            self.assertEqual(row["calls"], len(own))
            self.assertAlmostEqual(row["seconds"] * 1e6, sum(own), places=2)
        self.assertAlmostEqual(sum(row["share"] for row in device["commands"]), 1)
        self.assertLess(device["idle_seconds"], device["span_seconds"])

    @needs_plugin("cuda")
    def test_it_names_the_variant_on_cuda(self):
        self.assertRegex(self.succeed(BUGS, "known_halves", SPOKE_PROFILE="1", SYCL_BE="cuda",
                                      SPOKE_CUDA_COARSEN="1",
                                      LD_LIBRARY_PATH=str(BUILD / "test/fake_cuda")), "%  x4  ")

    def test_it_is_silent_when_off_and_refuses_other_values(self):
        self.assertEqual(self.succeed(BUGS, "wrapped", SPOKE_PROFILE="off"), "")
        self.assertIn("ends in .json", self.refuse(BUGS, "wrapped", SPOKE_PROFILE="out.txt"))

    def test_symbols_have_the_users_function_and_line(self):
        number = SOURCE[:SOURCE.index("// FIRST")].count("\n") + 1
        self.assertIn(f" spoke_main_line{number}_", self.succeed("nm", BUGS))


class Deaths(Observed):
    def kernels_in_trace(self):
        return [event for event in json.loads(self.read("trace.json")) if event.get("cat")]

    def test_a_trace_has_what_the_program_had_waited_for(self):
        self.refuse(BUGS, "killed_at_once", SPOKE_TRACE="trace.json")
        self.assertEqual(len(self.kernels_in_trace()), 1)

    def test_a_trace_gets_what_ends_while_nobody_asks(self):
        self.write("trace.json", "")
        child = self.start("killed_unasked", SPOKE_TRACE="trace.json")
        while '"kernel"' not in self.read("trace.json") and child.poll() is None:
            time.sleep(0.01)
        child.terminate()
        child.wait()
        self.assertEqual(len(self.kernels_in_trace()), 1)

    def test_printed_text_outlasts_a_later_kernels_crash(self):
        for _ in range(20):
            self.assertEqual(self.refuse(BUGS, "crash_after_printing"), "first\nsecond\n")


class Pictures(Workspace):
    NAME = r"""'"', '\\', '&'>"""

    def test_the_trace_has_queues_sizes_host_tasks_and_arrows(self):
        self.succeed(BUGS, "odd_names", SPOKE_TRACE="trace %p.json")
        [path] = self.folder.glob("trace [0-9]*.json")
        events = json.loads(path.read_text())
        slices = {event["cat"]: event for event in events if event["ph"] == "X"}
        self.assertEqual(slices["copy"]["args"]["bytes"], 256)
        [named] = [event for event in events if event["name"].endswith(self.NAME)]
        self.assertGreaterEqual(slices["host task"]["ts"], named["ts"] + named["dur"] - 0.01)
        self.assertEqual([event["ts"] for event in events if event["ph"] in "sf"],
                         [named["ts"], slices["host task"]["ts"]])
        self.assertRegex(events[0]["args"]["name"], r"queue \d+ on ")

    def test_graphviz_draws_the_graph_with_the_names_as_they_are(self):
        self.succeed(BUGS, "odd_names", SPOKE_GRAPH="graph.dot")
        drawing = ElementTree.fromstring(self.succeed("dot", "-Tsvg", "graph.dot"))
        self.assertTrue(any(text.endswith(self.NAME) for text in drawing.itertext()))
        self.assertEqual(len(drawing.findall(".//*[@class='edge']")), 1)

    def test_a_file_that_cannot_be_written_is_named(self):
        self.assertIn("cannot write 'no/trace.json': No such file",
                      self.refuse(BUGS, "leak", SPOKE_TRACE="no/trace.json"))


if __name__ == "__main__":
    unittest.main()
