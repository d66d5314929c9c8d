"""What a host kernel gets when the user asks for nothing."""

import unittest

from workspace import Workspace

SUMS = """#include <sycl/sycl.hpp>
#include <cstdio>
int main() {
  sycl::queue queue;
  float *sums = sycl::malloc_shared<float>(2, queue);
  const auto term = [](std::size_t i) { return 1.0F / float(1 + i * 7919 % 1009); };
  for (const std::size_t count : {640, 64000, 6400000}) {
    sums[0] = sums[1] = 0;
    queue.parallel_for(sycl::range(count), sycl::reduction(sums, sycl::plus<>()),
                       [=](sycl::id<1> i, auto &sum) { sum += term(i); }).wait();
    queue.parallel_for(sycl::nd_range<1>(count, 64), sycl::reduction(sums + 1, sycl::plus<>()),
                       [=](sycl::nd_item<1> it, auto &sum) { sum += term(it.get_global_id(0)); })
        .wait();
    std::printf("%a %a\\n", sums[0], sums[1]);
  }
}
"""


class HostDefaults(Workspace):
    def has_packs(self, *options):
        self.write("fill.cpp", "#include <sycl/sycl.hpp>\nvoid fill(sycl::queue &q, int *p) {"
                   " q.parallel_for(99, [=](sycl::id<1> i) { p[i] = 1; }); }\n")
        self.compile("-fsycl-targets=host", *options, "fill.cpp", "-o", "fill", "-shared", "-fPIC")
        return "_x16" in self.succeed("nm", "fill")

    def test_kernels_are_optimised_unless_the_user_means_to_debug_them(self):
        for options, is_optimised in (([], True), (["-O0"], False), (["-g"], False),
                                      (["-g", "-O2"], True), (["-fsanitize=undefined"], False)):
            with self.subTest(options=options):
                self.assertEqual(self.has_packs(*options), is_optimised)

    def test_a_sum_has_the_same_bits_with_any_number_of_threads(self):
        self.write("sums.cpp", SUMS)
        self.compile("-O2", "-fsycl-targets=host", "sums.cpp", "-o", "sums")
        results = {self.succeed("./sums", SPOKE_HOST_THREADS=str(threads))
                   for threads in (1, 2, 3, 16, 16)}
        self.assertEqual(len(results), 1, results)


if __name__ == "__main__":
    unittest.main()
