"""-fsanitize=spoke."""

import unittest
from pathlib import Path

from workspace import BUILD, COMPILER, HEADERS, INFO, Workspace

BUGS = BUILD / "test/compiler/kernel_bugs"
SOURCE = Path(__file__).with_name("kernel_bugs.cpp").read_text()


def at(mark):
    return rf"at \S*kernel_bugs.cpp:{SOURCE[:SOURCE.index(f'// {mark}')].count(chr(10)) + 1}\b"


LOCAL, GLOBAL = (f"a data race, .* in {space} memory" for space in ("local", "global"))
FINDINGS = {
    "read_after_write": f"{LOCAL}, work-item {{0}} of group {{0}} writes it {at('STAGE')}, "
                        f"work-item {{1}} of group {{0}} reads it {at('GATHER')}, and no barrier",
    "write_after_read": f"{LOCAL}, .* writes it {at('REFILL')}, .* reads it {at('USE')}",
    "sub_group_barrier_for_group": f"{LOCAL}, work-item {{16}} .* work-item {{32}}",
    "lanes_without_barrier": LOCAL,
    "barrier_between_groups": f"{GLOBAL}, .* of group {{0}} writes .* of group {{1}} reads",
    "counter": f"{GLOBAL}, work-item {{0}} writes it {at('COUNT')}, work-item {{4}} reads it",
    "local_histogram": LOCAL,
    "plain_read_of_atomic": f"{GLOBAL}, .* reads it at .* updates it atomically",
    "narrow_scope": "an atomic's scope does not cover both",
    "relaxed_lock": GLOBAL,
    "stencil_in_place": f"{GLOBAL}, work-item {{0, 0}} .* work-item {{0, 1}}",
    "overlapping_bytes": f"{GLOBAL}, .* writes it .* writes it",
    "bit_fields": LOCAL,
    "hierarchical": LOCAL,
    "unwritten": f"that nothing wrote, .* {{64}} of group {{1}} is at byte 252 .* {at('STALE')}",
    "uncleared_sum": "a read of local memory that nothing wrote",
    "past_local_accessor": f"{{63}} .* uses index 64 {at('HALO')}, but dimension 0 has 64 elements",
    "pointer_before_local": "outside the work-group's local memory, .* byte -4 of 256",
    "past_row": "uses index 8 .* dimension 1 has 8 elements",
    "far_past_range": "outside an accessor's range, .* dimension 0 has 4 elements",
}
FINDINGS = {case: text.replace("{", r"\{") for case, text in FINDINGS.items()}

RACE = HEADERS + """int main() {
  sycl::queue queue;
  int *sum = sycl::malloc_shared<int>(1, queue);
  queue.parallel_for(2, [=](std::size_t i) { *sum = i; }).wait();
  sycl::free(sum, queue);
}"""


class Sanitizer(Workspace):
    def test_each_planted_bug_is_reported_and_fails_the_process(self):
        for case, finding in FINDINGS.items():
            with self.subTest(case):
                result = self.attempt(BUGS, case)
                self.assertRegex(result.stdout, f"SPOKE_CHECK: error: .*{finding}")
                self.assertLessEqual(result.stdout.count("\n"), 3, result.stdout)
                self.assertEqual(result.returncode, 1)

    def test_nothing_is_reported_once_it_is_mended(self):
        for case in FINDINGS:
            with self.subTest(case):
                self.assertEqual(self.succeed(BUGS, case, "mended"), "")

    def test_only_the_host_gets_code_unless_targets_are_named(self):
        self.assertNotRegex(self.succeed(INFO, BUGS), "ptx|spirv")
        self.assertIn("add host to -fsycl-targets", self.refuse(
            COMPILER, "-fsanitize=spoke", "-fsycl-targets=cuda", "-c", "x.cpp"))

    def test_it_goes_with_clangs_sanitizers_and_the_debugger_and_can_be_turned_off(self):
        self.write("race.cpp", RACE)
        self.compile("-g", "-fsanitize=address,spoke", "race.cpp", "-o", "race")
        self.assertRegex(self.refuse("./race"), "data race.* race.cpp:6")
        self.compile("-fsanitize=spoke", "-fno-sanitize=all", "-fsycl-targets=host", "race.cpp")
        self.assertEqual(self.succeed("./a.out"), "")


if __name__ == "__main__":
    unittest.main()
