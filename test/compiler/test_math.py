"""Which instructions the GPU gets for floating-point code."""

import re
import unittest

from workspace import BUILD, Workspace


class Instructions(Workspace):
    def instructions(self, kernels, *options):
        """The floating-point instructions of each kernel, which is a type and its statements."""
        self.write("kernels.cpp", "#include <sycl/sycl.hpp>\n" + "".join(f"""
            class kernel_{name}_;
            void {name}(sycl::queue &queue, {element} *p) {{
              queue.single_task<kernel_{name}_>([=] {{
                {body};
              }});
            }}""" for name, (element, body) in kernels.items()))
        self.compile("-O2", "-fsycl-targets=cuda", "--cuda-arch=80", "--save-device-code=.", "-c",
                     "kernels.cpp", *options)
        entries = next(self.folder.glob("*.ptx")).read_text().split(".entry ")[1:]
        found = {re.match(r"spoke_kernel_(\w+?)__", entry)[1]:
                 set(re.findall(r"^\s+(\w[\w.]*\.f\d\d(?:x2)?)\s", entry, re.MULTILINE))
                 for entry in entries}
        self.assertEqual(set(found), set(kernels))
        return found


class Precision(Instructions):
    KERNELS = {"root": ("float", "*p = sycl::sqrt(*p)"),
               "hypotenuse": ("float", "*p = sycl::hypot(p[0], p[1])"),
               "quotient": ("float", "*p = p[0] / p[1]"),
               "sine": ("float", "*p = sycl::sin(*p)")}

    def test_roots_and_quotients_are_exact_with_either_library(self):
        has_libclc = (BUILD / "lib/spoke/libclc.bc").exists()
        for options in ([], ["--cuda-path=none"])[:1 + has_libclc]:
            found = self.instructions(self.KERNELS, *options)
            self.assertIn("sqrt.rn.f32", found["root"])
            self.assertIn("sqrt.rn.f32", found["hypotenuse"])
            self.assertIn("div.rn.f32", found["quotient"])
            for name, used in found.items():
                self.assertNotRegex(" ".join(used), "approx|ftz|full", name)

    def test_fast_math_takes_the_approximate_instructions(self):
        found = self.instructions(self.KERNELS, "-ffast-math")
        for name, used in found.items():
            self.assertRegex(" ".join(used), "approx", name)


class Fusing(Instructions):
    def fused(self, kernels, *options):
        """ptxas fuses what is not rounded explicitly."""
        return {name for name, used in self.instructions(kernels, *options).items()
                if any(re.match(r"fma|mul(?!\.rn)", each) for each in used)}

    FUSED = {"scalar": ("float", "*p = p[0] * p[1] + p[2]"),
             "mad": ("sycl::float4", "*p = sycl::mad(p[0], p[1], p[2])"),
             "mix": ("sycl::float4", "*p = sycl::mix(p[0], p[1], p[2])"),
             "dot": ("sycl::float4", "p->x() = sycl::dot(p[0], p[1])"),
             "cross": ("sycl::float4", "*p = sycl::cross(p[0], p[1])"),
             "vec": ("sycl::float4", "*p = p[2] - (p[0] * 3.0F)"),
             "compound": ("sycl::marray<double, 2>", "*p += p[1] * p[2]"),
             "swizzle": ("sycl::float4", "p->lo() -= p[1].hi() * p[2].odd()"),
             "generic": ("sycl::float2", "[](auto *q) { *q = q[0] * q[1] + q[2]; }(p)"),
             "half": ("sycl::half", "*p = p[0] * p[1] + p[2]"),
             "halves": ("sycl::half2", "*p += p[1] * p[2]")}
    APART = {f"{name}{number}": (element, body)
             for number, element in enumerate(["float", "sycl::float4", "sycl::half"])
             for name, body in [("named", "auto a = p[0] * p[1]; *p = a + p[2]"),
                                ("returned", "*p = [=] { return p[0] * p[1]; }() + p[2]"),
                                ("macro", "#define BOTH auto a = p[0] * p[1]; *p = a + p[2]; "
                                          "(void)(p[3] * p[4] + p[5])\nBOTH"),
                                ("pragma", "#pragma STDC FP_CONTRACT OFF\n"
                                           "*p = p[0] * p[1] + p[2]")]}

    def test_only_one_expression_is_fused(self):
        self.assertEqual(self.fused(self.FUSED | self.APART), set(self.FUSED))

    def test_the_option_turns_it_off(self):
        self.assertEqual(self.fused(self.FUSED, "-ffp-contract=off"), set())

    def test_the_option_fuses_across_statements(self):
        kernels = {name: each for name, each in self.APART.items() if "pragma" not in name}
        self.assertEqual(self.fused(kernels, "-ffp-contract=fast"), set(kernels))


if __name__ == "__main__":
    unittest.main()
