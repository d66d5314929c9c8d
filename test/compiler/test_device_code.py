"""The vendors' own tools accept the device code of the end-to-end tests, and the host's kernels
get the variants that suit them."""

import json
import re
import unittest

from workspace import BUILD, HEADERS, Workspace, need_program

SAVED = BUILD / "test/device-code"


class DeviceCode(Workspace):
    def files(self, pattern):
        found = sorted(SAVED.rglob(pattern))
        self.assertTrue(found)
        return found

    def test_ptxas_assembles_all_ptx(self):
        need_program("ptxas")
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


class PrintBuffer(Workspace):
    BODIES = {
        "quiet": ("*x = 1", False, False),
        "checks_in_vain": ("std::array<int, 4> a{}; for (int k = 0; k < 4; ++k) *x += a.at(k)",
                           False, False),
        "meets_other_groups": ("sycl::group_barrier(it.ext_oneapi_get_root_group())", False, False),
        "prints": ('sycl::ext::oneapi::experimental::printf("%d", *x)', True, False),
        "streams": ("out << *x", True, False),
        "asserts": ("assert(*x)", False, True),
        "throws": ("std::array<int, 4> a{}; *x = a.at(*x)", False, True),
        "aborts": ("if (*x) std::abort()", False, True),
        "traps": ("__builtin_trap()", False, True),
        "does_both": ("out << *x; assert(*x)", True, True),
    }

    def test_every_image_says_whether_its_kernel_prints_and_whether_it_can_fail(self):
        launches = "".join(
            f"h.parallel_for<class {name}>(range, [=](sycl::nd_item<1> it) {{ {body}; }});\n"
            for name, (body, _, _) in self.BODIES.items())
        self.write("kernels.cpp", """#include <sycl/sycl.hpp>
            void launch(sycl::handler &h, sycl::nd_range<1> range, sycl::stream out, int *x) {
              %s
            }""" % launches)
        self.compile("-O2", "-c", "kernels.cpp")
        data = (self.folder / "kernels.o").read_bytes()
        header = data.index(b"SPOKEIMG")
        length = int.from_bytes(data[header + 12:header + 16], "little")
        manifest = json.loads(data[header + 32:][:length])
        seen = set()
        for image in manifest["images"]:
            for entry in image["entries"]:
                facts = manifest["facts"][entry["facts"]]
                name = facts["display_name"].split("::")[-1]
                seen.add(name)
                with self.subTest(name, format=image["format"]):
                    _, prints, can_fail = self.BODIES[name]
                    self.assertEqual((facts["prints"], facts["can_fail"]), (prints, can_fail))
                    self.assertEqual(any(field["what"] == 0 for field in facts["hidden_fields"]),
                                     prints or can_fail)
        self.assertEqual(seen, set(self.BODIES))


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

    def lanes_of(self, expression):
        self.write("group.cpp", """#include <sycl/sycl.hpp>
            void run(sycl::queue &queue, sycl::nd_range<1> range, int *x) {
              queue.parallel_for(range, [=](sycl::nd_item<1> it) {
                int &own = x[it.get_global_id(0)];
                own = %s;
              });
            }""" % expression)
        self.compile("-O2", "-fsycl-targets=host", "-c", "group.cpp")
        return set(re.findall(r"_avx2_x(\d+)", self.succeed("nm", "group.o")))

    def test_only_a_kernel_that_uses_its_sub_group_has_the_wider_packs(self):
        for group, lanes in (("group", "16"), ("sub_group", "32")):
            for function in ("reduce_over_group", "inclusive_scan_over_group"):
                with self.subTest(group=group, function=function):
                    call = f"sycl::{function}(it.get_{group}(), own, sycl::plus<>())"
                    self.assertEqual(self.lanes_of(call), {lanes})

    def test_a_sparse_product_stays_scalar(self):
        self.assertFalse(
            self.has_packs("for (int k = start[row]; k < start[row + 1]; ++k) sum += x[at[k]]"))


if __name__ == "__main__":
    unittest.main()
