"""spoke++ is a drop-in C++ compiler."""

import shutil
import unittest

from workspace import BUILD, COMPILER, INFO, PLUGINS, RUN, Workspace

MAIN = RUN + "int main() { return on_device([] { return 42; }) != 42; }\n"


class Driver(Workspace):
    def test_every_mode_of_building_gives_a_program_that_runs(self):
        self.write("main.cpp", MAIN)
        for options in (["-O0", "-g", "-std=c++17"], ["-O3", "-g", "-flto", "-std=c++23"],
                        ["-O1", "-fopenmp", "-fsanitize=address,undefined", "-ffast-math"]):
            with self.subTest(options):
                self.compile("-fsycl", *options, "main.cpp", "-o", "main")
                self.succeed("./main", ASAN_OPTIONS="detect_leaks=0")

    def test_lookalike_kernels_in_objects_and_libraries_stay_apart(self):
        for name, value in (("one", 1), ("two", 2)):
            self.write(f"{name}.cpp",
                       RUN + f"static int own() {{ return on_device([] {{ return {value}; }}); }}\n"
                       f'extern "C" int {name}() {{ return own(); }}\n')
        self.write("main.cpp", """#include <dlfcn.h>
            extern "C" int one();
            int main() {
              for (int round = 0; round < 2; ++round) {
                void *library = dlopen("./two.so", RTLD_NOW);
                if (one() != 1 || ((int (*)())dlsym(library, "two"))() != 2) return 1;
                dlclose(library);
              }
            }""")
        self.write("options", "-c 'one.cpp'\n-MD -fsycl-targets=HOST")
        self.compile("@options")
        self.assertIn("sycl/queue.hpp", (self.folder / "one.d").read_text())
        self.compile("-shared", "-fPIC", "two.cpp", "-o", "two.so")
        self.compile("main.cpp", "one.o", "-o", "main")
        self.succeed("./main")

    def test_text_may_differ_on_the_device_also_behind_a_precompiled_header(self):
        self.write("common.hpp", RUN + """
            inline int side() {
            #ifdef __SYCL_DEVICE_ONLY__
              return 1000;
            #else
              return 0;
            #endif
            }""")
        self.write("main.cpp", """
            int main(int count, char **) {
              const int tens = count * 10; const char unused = count; const long ones = count * 3;
            #ifndef __SYCL_DEVICE_ONLY__
              [] {}();
            #endif
              return 1013 != on_device([=] {
            #ifndef __SYCL_DEVICE_ONLY__
                return int(unused + tens + ones);
            #else
                return int(ones + tens + side());
            #endif
              });
            }""")
        self.compile("common.hpp", "-o", "common.pch")
        self.compile("-include-pch", "common.pch", "main.cpp", "-o", "main")
        self.succeed("./main")

    def test_targets_narrow_what_is_embedded_and_saved(self):
        self.write("main.cpp", MAIN)
        self.compile("-fsycl-targets= Cuda ", "--cuda-arch=SM_80, 8.6", "--save-device-code=a b",
                     "main.cpp", "-o", "main")
        self.assertEqual(sorted(path.name for path in (self.folder / "a b").glob("*.ptx")),
                         ["main.sm_80.ptx", "main.sm_86.ptx"])
        self.assertIn("-fsycl-targets", self.refuse("./main"))

    def test_a_file_whose_only_barriers_are_a_hierarchical_kernels_keeps_them_whole(self):
        self.write("main.cpp", RUN + """#include <sycl/h_item.hpp>
            int main() {
              sycl::queue queue;
              int *runs = sycl::malloc_shared<int>(1, queue), zero = 0;
              queue.copy(&zero, runs, 1).wait();
              queue.submit([&](sycl::handler &h) {
                h.parallel_for_work_group(sycl::range(1, 1), sycl::range(3, 3), [=](auto group) {
                  sycl::range<2> size;
                  for (int i = 0; i < 2; ++i) size[i] = group.get_group_id()[i] + 2;
                  group.parallel_for_work_item(size, [&](auto) { __sync_fetch_and_add(runs, 1); });
                });
              });
              queue.wait_and_throw();
              return *runs != 4;
            }""")
        self.compile("main.cpp", "-o", "main")
        self.succeed("./main", SPOKE_CHECK="1")

    def test_bad_options_name_the_cause(self):
        self.assertIn("cuda, opencl and host", self.refuse(COMPILER, "-fsycl-targets=gpu"))
        self.assertIn("'12'", self.refuse(COMPILER, "--cuda-arch=12"))
        self.assertIn("needs a value", self.refuse(COMPILER, "--save-device-code"))
        self.assertIn("no input files", self.refuse(COMPILER))

    def test_the_value_of_one_of_clangs_options_is_not_taken_for_ours(self):
        self.write("main.cpp", "")
        self.compile("-c", "main.cpp", "-o", "-fsycl", "-MD", "-MF", "--launch", "-MT", "--version")
        self.assertTrue((self.folder / "-fsycl").exists())
        self.assertEqual(self.read("--launch"), "--version: main.cpp\n")
        self.assertIn('"--cuda-arch=x"',
                      self.compile("-###", "main.cpp", "-Xlinker", "--cuda-arch=x"))

    def test_dpcpps_spellings_are_taken_and_help_lists_them(self):
        options = ["-fsycl", "-fsycl-unnamed-lambda", "-fsycl-rdc", "-fsycl-device-code-split",
                   "-fsycl-device-code-split=per_kernel", "--offload-arch=sm_75",
                   "-fsycl-targets=nvptx64-nvidia-cuda-sycldevice,spir64,native_cpu",
                   "-Xsycl-target-backend", "--cuda-gpu-arch=sm_80",
                   "-Xsycl-target-backend=nvptx64-nvidia-cuda", "--cuda-gpu-arch=sm_86"]
        self.assertEqual(self.compile(*options, "--print-cuda-archs"), "sm_75,sm_80,sm_86\n")
        ours = self.compile("--help").partition("clang LLVM compiler")[0]
        for option in options:
            self.assertIn(option.partition("=")[0], ours)

    def clangs_command(self, *options, **settings):
        self.write("main.cpp", "int main() {}")
        return self.succeed(COMPILER, "-Werror", "-###", *options, "main.cpp", **settings)

    def test_options_that_need_nothing_pass_in_silence(self):
        self.write("main.cpp", "int main() {}")
        self.assertEqual(self.compile(
            "-fno-sycl-id-queries-fit-in-int", "-fsycl-dead-args-optimization", "-fno-sycl-rdc",
            "-fsycl-max-parallel-link-jobs=4", "-sycl-std=2020", "-Wno-sycl-strict", "-Xs",
            "-device pvc", "-Xsycl-target-backend=spir64_gen", "-options '-ze-opt-large'",
            "-Xsycl-target-frontend=spir64", "-O3 -mllvm -x -fno-sycl-early-optimizations",
            "-Xcuda-ptxas", "--maxrregcount=64", "-fgpu-inline-threshold=99",
            "-fp-model", "precise", "-fsycl-fp32-prec-sqrt", "-fsycl-host-compiler=g++",
            "-fsycl-targets=intel_gpu_pvc", "-fsycl-device-lib=all", "-ffp-contract=off",
            "-lsycl", "main.cpp"), "")

    def test_options_that_change_results_are_honoured(self):
        for option, effect in (("-qopenmp", "-fopenmp"), ("-fp-model=strict", "-frounding-math"),
                               ("-fsycl-host-compiler-options=-DA=1 '-DB=x y'", "B=x y"),
                               ("-fsycl-targets=spir64", "targets=opencl,host"),
                               ("-fsycl-default-sub-group-size=8", "sub-group-size=8"),
                               ("-fcuda-flush-denormals-to-zero", "flush-subnormals=true"),
                               ("-qmkl", "-lonemath"), ("-qmkl=sequential", "-L/a b/lib")):
            self.assertIn(effect, self.clangs_command(option, MKLROOT="/a b"))

    def test_options_that_cannot_be_honoured_are_errors(self):
        for options, reason in ((["-Xsycl-target-frontend", "-DA"], "'-DA' cannot apply"),
                                (["-foffload-fp32-prec-div", "-ffast-math"], "cannot hold beside"),
                                (["-fsycl-device-only"], "--save-device-code"),
                                (["-fp-model=quick"], "must be precise"),
                                (["-fsycl-default-sub-group-size=7"], "power of two"),
                                (["-fsycl-targets=spir64_fpga"], "the targets are")):
            self.assertIn(reason, self.refuse(COMPILER, *options, "main.cpp"))

    def test_preprocessing_shows_the_languages_version(self):
        self.write("main.cpp", "SYCL_LANGUAGE_VERSION")
        self.assertIn("202012", self.compile("-E", "main.cpp"))

    def test_an_installation_is_cmakes_compiler(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "prefix")
        self.write("main.cpp", MAIN)
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
                                     "add_executable(main main.cpp)\n")
        self.succeed("cmake", "-GNinja", "-Bbuild",
                     f"-DCMAKE_CXX_COMPILER={self.folder}/prefix/bin/spoke++")
        self.succeed("cmake", "--build", "build")
        self.succeed("build/main")

    def test_a_macro_makes_a_native_cuda_context_a_plain_vector(self):
        self.write("main.cpp", """#define SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL 1
            #include <sycl/ext/oneapi/experimental/backend/cuda.hpp>
            std::vector<CUcontext> (*get)(const sycl::context &) =
                sycl::get_native<sycl::backend::ext_oneapi_cuda, sycl::context>;""")
        self.compile("-c", "main.cpp")

    def test_a_native_address_is_an_integer_and_a_pointer(self):
        self.write("main.cpp", """#include <sycl/sycl.hpp>
            #include <sycl/backend/opencl.hpp>
            constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
            void take(CUdeviceptr, void *, const void *, float *, float *, void *, CUdeviceptr);
            template <typename Handle> void use(Handle *h, sycl::accessor<float> a) {
              auto p = h->template get_native_mem<cuda>(a);
              take(h->template get_native_mem<cuda>(a), h->template get_native_mem<cuda>(a),
                   h->template get_native_mem<cuda>(a), reinterpret_cast<float *>(p),
                   (float *)h->template get_native_mem<cuda>(a),
                   reinterpret_cast<std::array<int, 2> *>(h->template get_native_mem<cuda>(a)) + 1,
                   h->template get_native_mem<cuda>(a));
            }
            void f(sycl::interop_handle h, sycl::accessor<float> a) {
              use(&h, a);
              auto address = h.get_native_mem<cuda>(a);
              CUdeviceptr integer = address;
              *reinterpret_cast<int *>(4 + h.get_native_mem<cuda>(a)) = 0;
              static_cast<float *>(h.get_native_mem<cuda>(a))[integer] = 0;
              auto memories = h.get_native_mem<sycl::backend::opencl>(a);
              memories.clear();
            }""")
        self.compile("-fsyntax-only", "main.cpp")

    def test_a_file_without_kernels_compiles_with_gcc(self):
        self.write("main.cpp", "#include <sycl/sycl.hpp>\nsycl::queue queue;")
        self.succeed("g++", "-std=c++17", "-fsyntax-only", f"-I{BUILD}/include", "main.cpp")


class Backends(Workspace):
    def test_sycl_be_takes_any_case_and_explains_any_other_value(self):
        for value in ("PI_HOST", "Host", " pi_host "):
            self.assertIn("(host)", self.succeed(INFO, SYCL_BE=value))
        self.assertIn("default:", self.succeed(INFO, SYCL_BE=""))
        self.assertRegex(self.refuse(INFO, SYCL_BE="vulkan"), "vulkan.*PI_CUDA")

    def test_a_broken_plugin_is_explained_and_hides_no_other(self):
        self.write("libpi_cuda.so", "no library")
        self.write("old.c", "const int *spoke_pi_plugin(void) { static int v[3]; return v; }")
        self.compile("-x", "c", "-shared", "-fPIC", "old.c", "-o", "libpi_opencl.so")
        listing = self.succeed(INFO, SYCL_BE="", SPOKE_PLUGIN_PATH=str(self.folder))
        self.assertRegex(listing, "cuda: no device.*cannot be loaded")
        self.assertRegex(listing, "opencl: no device.*version 0.0")
        shutil.copy(PLUGINS / "libpi_host.so", self.folder / "libpi_cuda.so")
        self.assertIn("is not a plugin for the cuda backend",
                      self.refuse(INFO, SYCL_BE="cuda", SPOKE_PLUGIN_PATH=str(self.folder)))

    def test_tracing_shows_discovery_and_then_calls(self):
        self.assertNotIn("devices_get(", self.succeed(INFO, SYCL_PI_TRACE="1"))
        self.assertIn("devices_get(", self.succeed(INFO, SYCL_PI_TRACE="2"))


if __name__ == "__main__":
    unittest.main()
