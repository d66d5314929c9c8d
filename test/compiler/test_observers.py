"""SPOKE_CHECK, SPOKE_TRACE and SPOKE_GRAPH."""

import json
import unittest
from pathlib import Path
from xml.etree import ElementTree

from workspace import BUILD, Workspace, needs_plugin

BUGS = BUILD / "test/compiler/planted_bugs"
SOURCE = Path(__file__).with_name("planted_bugs.cpp").read_text()


def at(mark):
    return rf"at \S*planted_bugs.cpp:{SOURCE[:SOURCE.index(f'// {mark}')].count(chr(10)) + 1}\b"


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


class Checker(Workspace):
    def expect(self, findings, **settings):
        for case, finding in findings.items():
            with self.subTest(case):
                self.assertRegex(self.succeed(BUGS, case, SPOKE_CHECK=" On", **settings),
                                 rf"\ASPOKE_CHECK: {finding}[^\n]*\n\Z" if finding else r"\A\Z")

    def test_each_planted_bug_is_reported_once_and_nothing_else_is(self):
        self.expect({**FINDINGS, "host_memory": "warning: .* plain host memory"})
        self.assertIn("only part of work-group 0",
                      self.refuse(BUGS, "partial_barrier", SPOKE_CHECK="1"))

    @needs_plugin("cuda")
    def test_host_memory_is_an_error_where_the_device_cannot_reach_it(self):
        self.expect({"host_memory": "error: .* Fake GPU .* cannot reach"},
                    SYCL_BE="cuda", LD_LIBRARY_PATH=str(BUILD / "test/fake_cuda"))

    def test_it_is_silent_when_off_and_refuses_other_values(self):
        self.assertEqual(self.succeed(BUGS, "leak", SPOKE_CHECK="0"), "")
        self.assertIn("must be 1 or 0", self.refuse(BUGS, "leak", SPOKE_CHECK="maybe"))

    def test_real_programs_have_no_certain_error(self):
        programs = [path.with_suffix("") for path in BUILD.glob("bench/apps/*.cpp")]
        self.assertEqual(len(programs), 10)
        for program in [*programs, BUILD / "examples/mandelbrot"]:
            self.assertNotIn("SPOKE_CHECK: error", self.succeed(program, SPOKE_CHECK="1"), program)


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
