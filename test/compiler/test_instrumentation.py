"""Options that instrument or constrain the host's code leave kernels working."""

import unittest

from workspace import LLVM, RUN, Workspace

MAIN = RUN + """#include <cmath>
inline float root(float x) { return x > 0 && x < 99 ? std::sqrt(x * x + 9) : 0; }
int main(int count, char **) { return on_device([=] { return int(root(3.0F + count)); }) != 5; }
"""


class Instrumentation(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", MAIN)

    def build_and_run(self, *options):
        self.compile("--cuda-arch=80", "--cuda-path=none", *options, "main.cpp", "-o", "main")
        self.succeed("./main")

    def test_source_based_coverage_reports_the_hosts_lines(self):
        self.build_and_run("-O1", "-fprofile-instr-generate", "-fcoverage-mapping",
                           "-fcoverage-mcdc")
        self.succeed(f"{LLVM}/llvm-profdata", "merge", "default.profraw", "-o", "profile")
        self.assertRegex(self.succeed(f"{LLVM}/llvm-cov", "show", "main", "-instr-profile=profile"),
                         r"\| +1\|int main")

    def test_gcov_gets_its_counts(self):
        self.build_and_run("--coverage")
        self.assertTrue(list(self.folder.glob("*.gcda")))

    def test_a_profile_guides_the_next_build(self):
        self.build_and_run("-O1", "-fprofile-generate=.")
        self.succeed(f"{LLVM}/llvm-profdata", "merge", *self.folder.glob("*.profraw"), "-o", "pgo")
        self.build_and_run("-O1", "-fprofile-use=pgo", "-Wno-backend-plugin")

    def test_profiling_hardening_and_strict_arithmetic(self):
        for options in (
                ["-pg", "-finstrument-functions", "-fsanitize-coverage=inline-8bit-counters",
                 "-fsanitize=undefined", "-frounding-math", "-ftrapv"],
                ["-O2", "-D_FORTIFY_SOURCE=3", "-D_GLIBCXX_ASSERTIONS", "-fstack-protector-all",
                 "-fstack-clash-protection", "-fcf-protection", "-ftrivial-auto-var-init=pattern",
                 "-fzero-call-used-regs=all", "-ffp-model=strict"]):
            with self.subTest(options):
                self.build_and_run(*options)

    def test_saved_steps_are_instrumented(self):
        self.build_and_run("-save-temps", "-fprofile-instr-generate", "-fsanitize=address")
        self.assertTrue((self.folder / "default.profraw").exists())


if __name__ == "__main__":
    unittest.main()
