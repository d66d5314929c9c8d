"""SYCL sources in a project whose own compiler is g++."""

import unittest

from workspace import COMPILER, HOST, RUN, Workspace


class OtherCompiler(Workspace):
    def test_one_openmp_runtime_serves_both_compilers(self):
        self.write("kernels.cpp", RUN + """#include <omp.h>
            int own_bit();
            int bits_of_team() {
              int bits = on_device([] { return 0; });
            #pragma omp parallel reduction(| : bits)
              bits |= own_bit() | 8 << omp_get_thread_num();
              return bits;
            }""")
        self.write("main.cpp", """#include <omp.h>
            int bits_of_team();
            int own_bit() { return 1 << omp_get_thread_num(); }
            int main() {
              omp_set_num_threads(3);
              int sum = 0;
            #pragma omp parallel for schedule(dynamic) reduction(+ : sum)
              for (int i = 0; i < 100; ++i) sum += i;
              return sum != 4950 || bits_of_team() != 077;
            }""")
        self.configure(f"""find_package(Spoke REQUIRED)
            find_package(OpenMP REQUIRED)
            add_library(kernels STATIC kernels.cpp)
            add_sycl_to_target(TARGET kernels OPTIONS {HOST})
            target_link_libraries(kernels PRIVATE OpenMP::OpenMP_CXX)
            add_executable(main main.cpp)
            target_link_libraries(main PRIVATE OpenMP::OpenMP_CXX kernels)""")
        self.succeed("cmake", "--build", "build")
        self.succeed("build/main")

    def test_options_that_only_tune_gcc_are_left_out(self):
        self.write("main.cpp", "int main() {}")
        launch = [COMPILER, "--launch", "g++", "-DSPOKE_SYCL_SOURCE", "-Werror", "-c", "main.cpp"]
        tuning = ["-fconcepts-diagnostics-depth=3", "-fno-gnu-unique", "-fipa-pta", "-flto=auto",
                  "-fvect-cost-model=cheap", "-fopt-info-vec", "-fno-fat-lto-objects", "--coverage",
                  "-Wlogical-op", "-Wimplicit-fallthrough=3", "--param", "max-unroll-times=2",
                  "-mno-avx256-split-unaligned-load", "-fmax-errors=3", "-gstatement-frontiers",
                  "-ftree-loop-vectorize", "-fno-var-tracking-assignments", "-fsanitize=undefined"]
        self.assertEqual(self.succeed(*launch, *tuning), "")
        self.succeed(COMPILER, "--launch", "g++", *tuning, "main.o", "-o", "main")
        self.assertIn("-fabi-version=2", self.refuse(*launch, "-fabi-version=2"))


if __name__ == "__main__":
    unittest.main()
