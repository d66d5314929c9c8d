"""The link step for SYCL_EXTERNAL."""

import unittest

from workspace import BUILD, COMPILER, RUN, Workspace

DECLARATIONS = """#include <sycl/detail/kernel_entry.hpp>
SYCL_EXTERNAL int outer(int); SYCL_EXTERNAL int inner(int);
"""


class Externals(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", RUN + DECLARATIONS + """
            int main() { return on_device([] { return outer(4); }) != 41; }""")
        self.write("outer.cpp", DECLARATIONS + "int outer(int x) { return inner(x) + 1; }")

    def test_functions_come_out_of_archives_in_their_device_form(self):
        self.write("inner.cpp", DECLARATIONS + """int inner(int x) {
            #ifdef __SYCL_DEVICE_ONLY__
              x *= 10;
            #endif
              return x;
            }""")
        self.compile("-c", "-g", "main.cpp", "outer.cpp", "inner.cpp")
        self.succeed("ar", "rcs", "lib.a", "inner.o", "outer.o")
        self.compile("main.o", "lib.a", "-Wl,--gc-sections", "-s", "-o", "main")
        self.succeed("./main")

        self.assertIn("SYCL_EXTERNAL outer(int)", self.refuse(COMPILER, "main.o"))
        library = f"{BUILD}/lib"
        self.succeed("g++", "main.o", "lib.a", f"-L{library}", "-lspoke", "-o", "other")
        self.assertIn("must be linked by spoke++", self.refuse("./other", LD_LIBRARY_PATH=library))

    def test_what_no_device_can_do_is_refused_with_its_line_and_leaves_no_program(self):
        self.write("inner.cpp", DECLARATIONS + "int calls; int inner(int) { return ++calls; }")
        output = self.refuse(COMPILER, "main.cpp", "outer.cpp", "inner.cpp", "-o", "main")
        self.assertRegex(output, r"(?s)'calls', a global.*in 'inner' at .*inner.cpp:3.*in 'outer'")
        self.assertFalse((self.folder / "main").exists())


if __name__ == "__main__":
    unittest.main()
