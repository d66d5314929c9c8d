"""gdb, AddressSanitizer and NVIDIA's tools on kernels with planted bugs."""

import unittest

from workspace import Workspace

PROGRAM = """#include <sycl/sycl.hpp>
int twice(int value) {
  const int doubled = 2 * value;
  return doubled; // CALLEE
}
int main(int, char **arguments) {
  const char bug = arguments[1][0];
  sycl::queue queue;
  const int scale = 7;
  int *usm = sycl::malloc_device<int>(8, queue), offset = 100;
  queue.parallel_for(8, [=](sycl::id<1> i) {
    const int square = i[0] * i[0];
    const sycl::int2 pair(square, scale);
    usm[i[0] + (bug == 'u')] = twice(pair.x()) + offset; // USM
  }).wait();
  sycl::buffer<int> buffer(8);
  queue.submit([&](sycl::handler &h) {
    const sycl::accessor out(buffer, h);
    const sycl::local_accessor<int> first(5, h), second(5, h);
    h.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      const int lane = item.get_local_id(0), before = 10 + lane;
      first[lane + 2 * (bug == 'l')] = second[lane] = before; // LOCAL
      sycl::group_barrier(item.get_group());
      const int after = first[3 - lane];
      out[lane + 5 * (bug == 'b')] = before + after; // BUFFER
    });
  }).wait();
  sycl::free(usm, queue);
}
"""


def line_of(mark):
    return PROGRAM[:PROGRAM.index(f"// {mark}")].count("\n") + 1


class Debugging(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", PROGRAM)

    def test_gdb_stops_in_kernels_and_prints_their_variables(self):
        self.compile("-g", "main.cpp", "-o", "main", "--save-device-code=.")
        commands = [f"break main.cpp:{line_of('USM')} if square == 9", "run", "print square",
                    "print offset", "print pair", "delete", f"break main.cpp:{line_of('CALLEE')}",
                    "continue", "print doubled", "backtrace 2", "delete",
                    f"break main.cpp:{line_of('BUFFER')} if lane == 1", "continue", "print before",
                    "print after"]
        transcript = self.succeed("gdb", "-batch", *(f"-ex={each}" for each in commands),
                                  "--args", "./main", "none", SPOKE_HOST_THREADS="1")
        self.assertRegex(transcript, r"(?s)\$1 = 9\n\$2 = 100\n\$3 = .*\{9, 7\}.*\$4 = 18\n"
                                     r"#0 +twice \(value=9\).*\$5 = 11\n\$6 = 12\n")

        for path in self.folder.glob("*.ptx"):
            text = path.read_text()
            self.assertRegex(text, rf"\.loc\s+\d+ {line_of('USM')} ")
            self.assertNotRegex(text, r"\.target.*debug")

    def test_address_sanitizer_reports_an_overrun_at_the_kernels_line(self):
        self.compile("-g", "-O1", "-fsanitize=address", "main.cpp", "-o", "main")
        self.succeed("./main", "none")
        for bug in ("usm", "local", "buffer"):
            self.assertRegex(self.refuse("./main", bug),
                             rf"(?s)AddressSanitizer.*WRITE of size 4[^#]*#0 [^\n]*"
                             rf"main.cpp:{line_of(bug.upper())}")


if __name__ == "__main__":
    unittest.main()
