"""An installation that has been moved serves a project whose own compiler is g++."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from workspace import BUILD, INFO, Workspace

OUTSIDE = Path(__file__).resolve().parents[1] / "outside"
SHARED = (BUILD / "lib/libspoke.so").exists()


class Packaging(Workspace):
    # The linker's options cannot hold a comma.
    PREFIX = "spoke test "

    def setUp(self):
        super().setUp()
        self.succeed("cmake", "--install", BUILD, "--prefix", "first place")
        self.prefix = (self.folder / "first place").rename(self.folder / "second place")

    def test_find_package_builds_kernels_into_every_kind_of_target(self):
        shutil.copytree(OUTSIDE, self.folder / "my project")
        self.succeed("cmake", "-GNinja", "-S", "my project", "-B", "my build",
                     "-DCMAKE_CXX_COMPILER=g++", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                     "-DSYCL_CUDA_ARCHS=75;8.6")
        self.succeed("cmake", "--build", "my build")
        self.assertEqual(self.succeed("my build/outside"), "g++ 1 2 3 4\n")
        self.assertEqual(set(re.findall(r"ptx (sm_\d+)", self.succeed(INFO, "my build/outside"))),
                         {"sm_75", "sm_86"})

    def test_pkg_config_names_the_compiler_and_the_flags(self):
        def ask(*options):
            return shlex.split(self.succeed("pkg-config", *options, "spoke",
                                            PKG_CONFIG_PATH=str(self.prefix / "lib/pkgconfig")))

        self.write("main.cpp", """#include <sycl/device.hpp>
            extern "C" int part();
            int main() { return !sycl::device().is_cpu() || part() != 5; }""")
        self.succeed(*ask("--variable=compiler"), "-c", OUTSIDE / "part.cpp", "-DNAME=part",
                     "-DNUMBER=5")
        self.succeed("g++", "main.cpp", "part.o", *ask("--cflags", "--libs"), "-o", "main")
        self.succeed("./main")

        self.write("old.c", "void spoke_register_object(); void f() { spoke_register_object(); }")
        self.succeed("gcc", "-c", "old.c")
        self.assertRegex(self.refuse("g++", "-shared", "old.o", *ask("--libs")),
                         "(undefined|hidden).*Spoke 0.1: recompile")

    def test_it_installs_beside_the_runtime_and_plugins_of_spoke_0_1_and_loads_none_of_them(self):
        earlier = ["libspoke.so.0", "libspoke.so.0.1.0", "libpi_cuda.so", "libpi_host.so",
                   "libpi_opencl.so"]
        lib = self.prefix / "lib"
        self.assertEqual([name for name in earlier if os.path.lexists(lib / name)], [])
        for name in earlier:
            (lib / name).write_text("no library")
        self.write("main.cpp", "#include <sycl/device.hpp>\nint main() { sycl::device(); }")
        self.succeed(self.prefix / "bin/spoke++", "main.cpp", "-o", "main")
        self.succeed("./main")
        self.assertIn(f"tried: {lib}/spoke-1/libpi_host.so",
                      self.succeed("spoke-info", "--doctor", PATH=str(self.prefix / "bin")))
        (lib / "spoke-1/libpi_host.so").unlink()
        self.assertRegex(self.refuse("./main", LD_LIBRARY_PATH=str(lib)),
                         "spoke-1/libpi_host.so.*No such file")

    def test_it_holds_the_manual(self):
        manual = self.prefix / "share/doc/spoke"
        links = re.findall(r"\]\(([^)#:]+)[)#]", (manual / "README.md").read_text())
        self.assertIn("docs/reference.md", links)
        self.assertEqual([link for link in links if not (manual / link).exists()], [])

    def test_as_a_part_of_a_project_for_debugging_it_is_optimised(self):
        self.configure(f'add_subdirectory("{OUTSIDE.parents[1]}" spoke)',
                       "-DCMAKE_BUILD_TYPE=Debug")
        commands = re.findall('"command": .*', self.read("build/compile_commands.json"))
        self.assertGreater(len(commands), 100)
        self.assertEqual([each for each in commands if "-O2 -DNDEBUG" not in each], [])

    def test_another_clang_can_be_named(self):
        self.assertIn("SPOKE_CLANG is 'no-such-clang', which is no program",
                      self.refuse(self.prefix / "bin/spoke++", "x.cpp",
                                  SPOKE_CLANG="no-such-clang"))
        self.assertIn("-fplugin=", self.succeed(self.prefix / "bin/spoke++", "-c", "x.cpp",
                                                SPOKE_CLANG=" echo "))

    @unittest.skipUnless(SHARED, "the runtime is static")
    def test_the_runtime_has_a_soname_and_needs_no_llvm(self):
        library = self.prefix / "lib/libspoke.so"
        self.assertIn("[libspoke.so.1]", self.succeed("readelf", "--dynamic", library))
        for path in [library, self.prefix / "bin/spoke-info", *self.prefix.glob("lib/*/libpi_*")]:
            self.assertNotRegex(self.succeed("ldd", path), "LLVM|clang|cuda|not found")


if __name__ == "__main__":
    unittest.main()
