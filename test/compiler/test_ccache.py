"""ccache gets hits, and never hands back a stale kernel."""

import os
import shutil
import time
import unittest

from workspace import BUILD, COMPILER, DEVICE_TEXT, HOST, INFO, Workspace

MODES = {"direct": {}, "preprocessor": {"CCACHE_NODIRECT": "1"}, "depend": {"CCACHE_DEPEND": "1"}}

# One kernel, from the least of the headers.
SMALL = """#include <sycl/detail/kernel_entry.hpp>
#ifdef __SYCL_DEVICE_ONLY__
#include "device.hpp"
#else
#define VALUE 0
#endif
template <typename> struct body { int *out; void operator()() const { *out = VALUE; } };
using namespace sycl::detail;
auto &kernel = define_kernel<int, kernel_kind::single_task, 1, body<int>>();
"""


class Cache(Workspace):
    def setUp(self):
        super().setUp()
        self.settings = {"CCACHE_DIR": str(self.folder / "cache"), "CCACHE_CONFIGPATH": os.devnull,
                         "CCACHE_SLOPPINESS": "include_file_ctime"}
        self.write("main.cpp", SMALL)
        self.write("device.hpp", "#define VALUE 1111\n")

    def write(self, name, text):
        """ccache distrusts a file that has only just been written."""
        super().write(name, text)
        os.utime(self.folder / name, (time.time() - 60,) * 2)

    def hits(self):
        """Those since the last call."""
        counters = dict(line.split("\t") for line in self.succeed(
            "ccache", "--print-stats", "--zero-stats", **self.settings).splitlines()
            if "\t" in line)
        return int(counters["direct_cache_hit"]), int(counters["preprocessed_cache_hit"])

    def build(self, *options, compiler=COMPILER, **settings):
        """The object file's bytes."""
        self.succeed("ccache", compiler, "-fsycl-targets=cuda", "--cuda-path=none", "-MMD", "-c",
                     *options, "main.cpp", **self.settings, **settings)
        return (self.folder / "main.o").read_bytes()

    def test_every_mode_hits_and_sees_edits_that_only_the_device_reads(self):
        for mode, settings in MODES.items():
            with self.subTest(mode):
                self.settings["CCACHE_DIR"] = str(self.folder / mode)
                self.write("device.hpp", "#define VALUE 1111\n")
                for _ in range(2):
                    self.assertIn(b"1111", self.build("--cuda-arch=80", **settings))
                self.assertEqual(self.hits(), (0, 1) if mode == "preprocessor" else (1, 0))
                self.write("device.hpp", "#define VALUE OPTION\n")
                for value in (b"2222", b"3333"):
                    self.assertIn(value, self.build("--cuda-arch=80", f"-DOPTION={value.decode()}",
                                                    **settings))

    def test_the_environments_architectures_are_never_stale(self):
        for archs in ({}, {"SPOKE_CUDA_ARCHS": "80"}, {"SPOKE_CUDA_ARCHS": "86"}, {}):
            self.assertIn(f"sm_{archs.get('SPOKE_CUDA_ARCHS', 50)}".encode(), self.build(**archs))
        self.assertIn(self.hits(), ((0, 1), (0, 0)))  # as ccache 4.7 and 4.14 do
        self.settings["CCACHE_DIR"] = str(self.folder / "depend")
        self.assertIn(b"sm_50", self.build(**MODES["depend"]))
        for arch in ("75", "89"):
            self.assertIn(f"sm_{arch}".encode(),
                          self.build(SPOKE_CUDA_ARCHS=arch, **MODES["depend"]))

    def test_an_upgrade_behind_the_same_driver_is_a_miss(self):
        (self.folder / "prefix/bin").mkdir(parents=True)
        (self.folder / "prefix/include").symlink_to(BUILD / "include")
        compiler = shutil.copy2(COMPILER, self.folder / "prefix/bin")
        shutil.copytree(BUILD / "lib/spoke", self.folder / "prefix/lib/spoke")
        for mode, settings in MODES.items():
            with self.subTest(mode):
                self.write("prefix/lib/spoke/part", mode)
                for _ in range(2):
                    self.build("--cuda-arch=80", compiler=compiler, **settings)
                self.assertEqual(sum(self.hits()), 1)
                self.write("prefix/lib/spoke/part", f"{mode}, upgraded")
                self.build("--cuda-arch=80", compiler=compiler, **settings)
                self.assertEqual(self.hits(), (0, 0))

    def test_a_file_of_external_functions_depends_on_the_compiler(self):
        for source, depends in (("SYCL_EXTERNAL int one() { return 1; }", True),
                                ("int one() { return 1; }", False)):
            self.write("main.cpp", f"#include <sycl/detail/kernel_entry.hpp>\n{source}\n")
            self.build("--cuda-arch=80", **MODES["depend"])
            self.assertEqual("frontend.so" in self.read("main.d"), depends)

    def test_device_code_is_saved_every_time(self):
        for mode, settings in MODES.items():
            for _ in range(2):
                self.build("--cuda-arch=80", "--save-device-code=saved", **settings)
                self.assertIn("1111", self.read("saved/main.sm_80.ptx"), mode)
                shutil.rmtree(self.folder / "saved")

    def test_a_cmake_project_hits_with_either_kind_of_launcher(self):
        self.write("main.cpp", DEVICE_TEXT)
        project = f"""find_package(Spoke REQUIRED)
            add_executable(main main.cpp)
            add_sycl_to_target(TARGET main OPTIONS {HOST})\n"""
        self.configure(project, "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
        self.succeed("cmake", "--build", "build", **self.settings)
        self.configure(project + "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)",
                       "-DCMAKE_CXX_COMPILER_LAUNCHER=")
        self.succeed("cmake", "--build", "build", "--clean-first", **self.settings)
        self.assertEqual(self.hits(), (1, 0))
        self.write("device.hpp", "#define VALUE 2222\n")
        os.utime(self.folder / "device.hpp")
        self.succeed("cmake", "--build", "build", **self.settings)
        self.assertEqual(self.succeed("build/main"), "2222")

    def test_behind_launch_the_environment_is_seen_in_every_mode(self):
        for archs in ({}, {"SPOKE_CUDA_ARCHS": "80"}, {"SPOKE_CUDA_ARCHS": "80"}):
            self.succeed(COMPILER, "--cuda-path=none", "-fsycl-targets=cuda", "--launch", "env",
                         "CCACHE_DEPEND=1", "ccache", "g++", "-DSPOKE_SYCL_SOURCE", "-MD", "-c",
                         "main.cpp", **self.settings, **archs)
        self.assertIn("sm_80", self.succeed(INFO, "main.o"))
        self.assertEqual(self.hits(), (1, 0))


if __name__ == "__main__":
    unittest.main()
