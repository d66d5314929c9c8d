"""-Rpass=spoke and -Rpass-missed=spoke."""

import unittest

from workspace import HOST, Workspace, need_program

KERNELS = """#include <sycl/sycl.hpp>
template <typename Body> void forall(sycl::queue &q, Body body) {
  q.parallel_for(1024, [=](std::size_t i) { body(i); });
}
void run(sycl::queue &q, float *a, int *b, int n) {
  forall(q, [=](std::size_t i) { a[i] *= 2; });
  forall(q, [=](std::size_t i) {
    const float far = a[b[i]];
    a[i * n] = far;
  });
  q.parallel_for(1024, [=](std::size_t row) {
    float sum = 0;
    for (int k = b[row]; k < b[row + 1]; ++k) sum += a[k] * a[b[k]];
    a[row] = sum;
  });
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    auto tile = sycl::ext::oneapi::group_local_memory<float[64]>(item.get_group());
    float own[100];
    for (int k = 0; k < n; ++k) own[k] = a[k] + (*tile)[k];
    a[item.get_global_id(0)] = own[b[0]];
  });
}
"""
BOTH = ("-Rpass=spoke", "-Rpass-missed=spoke")


class Remarks(Workspace):
    def remarks(self, *options):
        self.write("k.cpp", KERNELS)
        return self.compile("-O2", "-c", "k.cpp", "-fno-caret-diagnostics", *options)

    def test_each_is_at_the_users_own_line_and_changes_no_code(self):
        text = self.remarks(*BOTH, "--cuda-arch=all")
        with_remarks = (self.folder / "k.o").read_bytes()
        for line, remark in (
                (6, r"host: widened to \d+ work-items.* \[-Rpass=spoke\]"),
                (6, "host: no private memory"),
                (8, r"host: a gather: .* \[-Rpass-missed=spoke\]"),
                (11, "host: not widened: its loops mostly gather"),
                (16, "256 bytes of local memory of a fixed size"),
                (16, "host: 400 bytes of private memory"),
                (16, "cuda: 400 bytes of private memory")):
            self.assertRegex(text, rf"k.cpp:{line}:\d+: remark: {remark}")
        self.assertEqual(len(set(text.splitlines())), len(text.splitlines()))
        self.assertEqual(self.remarks("--cuda-arch=all"), "")
        self.assertEqual((self.folder / "k.o").read_bytes(), with_remarks)

    def test_registers_come_from_ptxas(self):
        need_program("ptxas")
        text = self.remarks("-Rpass=spoke", "-fsycl-targets=cuda", "--cuda-arch=80,90")
        for arch in ("80", "90"):
            self.assertRegex(text, rf"k.cpp:6:\d+: remark: cuda: \d+ registers on sm_{arch} ")
        self.assertNotIn("-Rpass-missed", text)

    def test_a_build_for_the_debugger_says_so(self):
        self.assertIn("not widened: it is built for a debugger", self.remarks(*BOTH, HOST, "-O0"))

    def test_clangs_own_remarks_leave_kernels_alone(self):
        text = self.remarks(HOST, "-Rpass-missed=vectorize", "-Rpass-analysis=vectorize")
        self.assertNotRegex(text, r"k.cpp:(3|6|13|19):.*not vectorized|work_loops")


if __name__ == "__main__":
    unittest.main()
