"""The vendors' own tools accept the device code of the end-to-end tests, and the host's kernels
get the variants that suit them."""

import re
import shutil
import unittest

from workspace import BUILD, HEADERS, Workspace

SAVED = BUILD / "test/device-code"


class DeviceCode(Workspace):
    def files(self, pattern):
        found = sorted(SAVED.rglob(pattern))
        self.assertTrue(found)
        return found

    @unittest.skipUnless(shutil.which("ptxas"), "ptxas is not installed")
    def test_ptxas_assembles_all_ptx(self):
        for path in self.files("*.ptx"):
            with self.subTest(path.name):
                self.succeed("ptxas", "-O1", "-arch=sm_90", path, "-o", "out.cubin")

    def test_ptx_calls_nothing_that_it_does_not_define(self):
        for path in self.files("*.ptx"):
            self.assertEqual(re.findall(r"\.extern \.func.*", path.read_text()), [], path.name)

    def test_all_spirv_is_valid(self):
        for path in self.files("*.spv"):
            with self.subTest(path.name):
                self.succeed("spirv-val", path)


class HostVariants(Workspace):
    def has_packs(self, statement):
        self.write("rows.cpp", HEADERS + """
            void rows(sycl::queue &queue, int n, const int *start, const int *at, float *x) {
              queue.parallel_for(n, [=](int row) {
                float sum = 0;
                %s;
                x[row] = sum;
              });
            }""" % statement)
        self.compile("-O2", "-fsycl-targets=host", "-c", "rows.cpp")
        return "_x16" in self.succeed("nm", "rows.o")

    def test_a_dense_product_runs_in_packs(self):
        self.assertTrue(self.has_packs("for (int k = 1; k < n; ++k) sum += at[k] * x[k * n + row]"))

    def test_a_reduction_runs_in_packs(self):
        self.write("sum.cpp", """#include <sycl/sycl.hpp>
            void sum(sycl::queue &queue, std::size_t n, const float *in, float *out) {
              queue.parallel_for(sycl::range(n), sycl::reduction(out, sycl::plus<float>()),
                                 [=](sycl::id<1> i, auto &total) { total += in[i]; });
            }""")
        self.compile("-O2", "-fsycl-targets=host", "-c", "sum.cpp")
        self.assertIn("_x16", self.succeed("nm", "sum.o"))

    def test_a_sparse_product_stays_scalar(self):
        self.assertFalse(
            self.has_packs("for (int k = start[row]; k < start[row + 1]; ++k) sum += x[at[k]]"))


if __name__ == "__main__":
    unittest.main()
