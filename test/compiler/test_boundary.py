"""What crosses between a program and libspoke, and what becomes of code that Spoke 0.1 compiled."""

import unittest
from pathlib import Path

from workspace import BUILD, COMPILER, INFO, RUN, Workspace, do_without

PROGRAM = Path(__file__).with_name("boundary.cpp")
LIBRARY = BUILD / "lib/libspoke.so"
DEBUG, OLD_STRINGS = "-D_GLIBCXX_DEBUG", "-D_GLIBCXX_USE_CXX11_ABI=0"
WITH_GCC = (f"-I{BUILD}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lspoke")
ADVICE = "built with Spoke 0.1: recompile"

needs_shared_runtime = unittest.skipUnless(LIBRARY.exists(), "the runtime is static")


class Containers(Workspace):
    @needs_shared_runtime
    def test_each_exported_symbol_has_the_version_and_the_tag_and_names_no_container(self):
        symbols = self.succeed("nm", "-DC", "--defined-only", "--with-symbol-versions", LIBRARY)
        names = [line.split(maxsplit=2)[2] for line in symbols.splitlines() if " A " not in line]
        self.assertGreater(len(names), 300)
        for name in names:
            self.assertRegex(name, r"^(spoke_\w+|.*sycl::.*\[abi:spoke1\].*)@@SPOKE_1$")
            self.assertNotRegex(name, r"std::(?!shared_ptr<|function<|error_code|ostream"
                                      r"|_V2::error_category)|abi:(?!spoke1)")

    def test_the_api_gives_the_same_answers_under_each_setting_of_the_standard_library(self):
        self.compile("-O0", "-fsycl-targets=host", DEBUG, PROGRAM, "-o", "debug")
        self.compile("-O0", "-fsycl-targets=host", OLD_STRINGS, PROGRAM, "-o", "old")
        self.succeed("g++", "-std=c++17", DEBUG, OLD_STRINGS, "-DWITHOUT_KERNELS", PROGRAM,
                     *WITH_GCC, "-o", "both")
        answers = self.succeed("./debug")
        self.assertIn("'FULL_PROFILE'", answers)
        self.assertEqual(self.succeed("./old"), answers)
        self.assertEqual(self.succeed("./both"), answers)
        with self.subTest("interop"):
            if self.attempt(INFO, SYCL_BE="opencl").returncode != 0:
                do_without("OpenCL device")
            for program in ("./debug", "./old", "./both"):
                self.succeed(program, SYCL_BE="opencl")

    def test_files_with_different_settings_keep_their_own_inline_functions(self):
        self.write("part.cpp", """#include <sycl/device.hpp>
            bool NAME() {
              const auto all = sycl::device::get_devices();
              return all.size() == 1 && all[0].get_info<sycl::info::device::name>().size() > 0;
            }""")
        self.write("main.cpp", "bool a(), b(), c(); int main() { return !(a() && b() && c()); }")
        for name, setting in zip("abc", ("-DPLAIN", DEBUG, OLD_STRINGS)):
            self.compile("-c", "part.cpp", f"-DNAME={name}", setting, "-o", f"{name}.o")
        self.compile("main.cpp", "a.o", "b.o", "c.o", "-o", "main")
        self.succeed("./main")


class EarlierRelease(Workspace):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", "extern \"C\" void old(); int main() { old(); }")

    def make_old_object(self, symbol):
        """One that asks for a symbol of libspoke.so.0, as all of that release's do."""
        self.write("old.c", f'void wanted(void) __asm__("{symbol}"); void old() {{ wanted(); }}')
        self.succeed("gcc", "-c", "-fPIC", "old.c")

    def test_its_objects_and_archives_are_refused_with_or_without_kernels(self):
        for symbol in ("spoke_register_object", "_ZN4sycl5queue4waitEv", "_ZTIN4sycl9exceptionE"):
            self.make_old_object(symbol)
            self.succeed("ar", "rcs", "old.a", "old.o")
            self.assertIn(ADVICE, self.refuse(COMPILER, "main.cpp", "old.a", "-Wl,--gc-sections"))
            self.assertIn(ADVICE, self.refuse(COMPILER, "-shared", "old.o"))

    @needs_shared_runtime
    def test_the_gnu_linker_names_the_object_given_the_runtime_alone(self):
        self.make_old_object("_ZN4sycl5queue4waitEv")
        self.assertRegex(self.refuse("g++", "main.cpp", "old.o", *WITH_GCC),
                         rf"old\.c.*warning: .*{ADVICE}")

    @needs_shared_runtime
    def test_a_process_that_loads_both_runtimes_for_one_program_says_so(self):
        self.write("runtime.c", "void spoke_register_object() {}")
        self.succeed("gcc", "-shared", "-fPIC", "runtime.c", "-o", "earlier.so")
        self.write("new.cpp", "#include <sycl/device.hpp>\nint main() { sycl::device(); }")
        self.compile("new.cpp", "-Wl,--no-as-needed", "./earlier.so", "-o", "new")
        self.assertIn(ADVICE, self.refuse("./new"))

    def test_its_images_and_link_records_are_explained(self):
        self.write("kernels.cpp", RUN + """SYCL_EXTERNAL int one() { return 1; }
            int main() { return on_device([] { return 0; }); }""")
        self.compile("-c", "-fsycl-targets=host", "kernels.cpp")
        new = (self.folder / "kernels.o").read_bytes()
        (self.folder / "images.o").write_bytes(new.replace(b"SPOKEIMG\x02", b"SPOKEIMG\x01"))
        self.assertRegex(self.refuse(INFO, "images.o"), "Spoke 0.1 built it.*libspoke.so.0")
        (self.folder / "records.o").write_bytes(new.replace(b"SPOKELN3", b"SPOKELN1"))
        self.assertIn("recompile", self.refuse(COMPILER, "records.o"))


if __name__ == "__main__":
    unittest.main()
