"""How NVIDIA architectures are chosen, and which image a GPU of the fake driver then gets."""

import re
import shutil
import unittest

from workspace import BUILD, COMPILER, INFO, RUN, Workspace, need_program, needs_plugin

FAKE = {"LD_LIBRARY_PATH": str(BUILD / "test/fake_cuda"), "SYCL_BE": "cuda", "FAKE_CUDA_LOG": "1"}

# The lowest PTX that knows each architecture, from NVIDIA's release notes; we need 6.3 ourselves.
LOWEST_PTX = {
    "6.3": "35 37 50 52 53 60 61 62 70 72 75", "7.0": "80", "7.1": "86", "7.4": "87",
    "7.8": "89 90", "8.0": "90a", "8.6": "100 100a 101 101a", "8.7": "120 120a",
    "8.8": "100f 101f 103 103a 103f 120f 121 121a 121f", "9.0": "88 110 110a 110f"}

ON_EVERY_GPU = RUN + """#include <sycl/platform.hpp>
#include <cstdio>
int main() {
  for (const sycl::device &device : sycl::device::get_devices()) try {
    sycl::queue(device).single_task([] {});
  } catch (const sycl::exception &error) { std::puts(error.what()); }
}"""


class Spellings(Workspace):
    def chosen(self, *options, **settings):
        return self.succeed(COMPILER, *options, "--print-cuda-archs", **settings).strip()

    def test_lists_are_read_as_people_type_them(self):
        for text in ("70,80", "70;80", "7.0 8.0", " SM_80 , compute_70,80", "sm70;8.0+PTX"):
            self.assertEqual(self.chosen(f"--cuda-arch={text}"), "sm_70,sm_80", text)
            self.assertEqual(self.chosen(SPOKE_CUDA_ARCHS=text), "sm_70,sm_80", text)
        self.assertEqual(self.chosen("--cuda-arch=ALL,Sm_90A"), "all,sm_90a")

    def test_options_add_up_and_come_before_the_environment(self):
        self.assertEqual(
            self.chosen("--cuda-gpu-arch=sm_75", "--offload-arch=sm_86", "--cuda-arch=75",
                        "-fsycl-targets=nvidia_gpu_sm_80,spir64,native_cpu", SPOKE_CUDA_ARCHS="90"),
            "sm_75,sm_80,sm_86")
        for triple in ("nvptx64-nvidia-cuda", "nvptx64-nvidia-cuda-sycldevice"):
            self.assertEqual(self.chosen(f"-fsycl-targets={triple}", "-Xsycl-target-backend",
                                         "--cuda-gpu-arch=sm_80"), "sm_80")

    def test_empty_and_none_mean_no_code(self):
        for text in ("", " ", "None"):
            self.assertEqual(self.chosen("--cuda-arch=80", f"--cuda-arch={text}"), "none")
            self.assertEqual(self.chosen(SPOKE_CUDA_ARCHS=text), "none")

    def test_anything_else_is_refused_with_the_valid_values(self):
        for text in ("30", "sm_122", "80a", "8.x", "gfx90a", "9" * 30):
            self.assertRegex(self.refuse(COMPILER, f"--cuda-arch={text}"), "sm_35.*sm_121f")
        self.assertIn("SPOKE_CUDA_ARCHS", self.refuse(COMPILER, SPOKE_CUDA_ARCHS="8O"))

    @needs_plugin("cuda")
    def test_auto_means_this_machines_gpus(self):
        self.assertEqual(self.chosen("--cuda-arch=auto", **FAKE), "sm_60,sm_90")
        self.assertEqual(self.chosen("--cuda-arch=Native", **FAKE, FAKE_CUDA_SM0="150"),
                         "sm_60,sm_121")
        self.assertIn("no NVIDIA GPU was found",
                      self.refuse(COMPILER, "--cuda-arch=auto", **FAKE, FAKE_CUDA_INIT="100"))

    def test_each_architecture_gets_its_lowest_ptx_and_a_cubin_where_ptxas_knows_it(self):
        self.write("k.cpp", RUN + "int one() { return on_device([] { return 1; }); }")
        self.compile("-c", "k.cpp", "-fsycl-targets=cuda", "--save-device-code=.",
                     f"--cuda-arch={' '.join(LOWEST_PTX.values())}")
        usage = self.succeed("ptxas", "--help") if shutil.which("ptxas") else ""
        for version, names in LOWEST_PTX.items():
            for name in names.split():
                text = (self.folder / f"k.sm_{name}.ptx").read_text()
                self.assertRegex(text, rf"\.version {version}\n\.target sm_{name}\n")
                if f"'sm_{name}'" in usage:
                    self.assertTrue((self.folder / f"k.sm_{name}.cubin").exists(), name)


@needs_plugin("cuda")
class FakeGpus(Workspace):
    def build(self, *options):
        self.write("main.cpp", ON_EVERY_GPU)
        self.compile("main.cpp", "-fsycl-targets=cuda", *options, "-o", "main")

    def outcome(self, first, second, **settings):
        return self.succeed("./main", **FAKE, FAKE_CUDA_SM0=str(first), FAKE_CUDA_SM1=str(second),
                            **settings)

    def loaded(self, *gpus, **settings):
        return re.findall(r"loaded (\w+)", self.outcome(*gpus, **settings))

    def test_all_fits_old_new_and_unknown_gpus(self):
        self.build("--cuda-arch=all")
        self.assertEqual(self.loaded(50, 86), ["sm_50", "sm_70"])
        self.assertEqual(self.loaded(107, 150, FAKE_CUDA_VERSION="16020"), ["sm_90", "sm_90"])
        self.assertEqual(self.loaded(37, 75), ["sm_70"])

    def test_a_misfit_names_the_gpu_the_driver_the_images_and_the_flag(self):
        self.build("--cuda-arch=120", "--cuda-path=none")
        self.assertRegex(self.outcome(75, 75),
                         r"(?s)Fake GPU \(sm_75\), driver .*12\.0.*ptx sm_120.*--cuda-arch=75")
        self.assertIn("version 8.7, which this driver cannot load", self.outcome(120, 120))
        self.assertEqual(self.loaded(120, 121, FAKE_CUDA_VERSION="12080"), ["sm_120", "sm_120"])

    def test_a_cubin_serves_its_own_generation_and_ptx_when_it_is_refused(self):
        need_program("ptxas")
        self.build("--cuda-arch=80")
        self.assertEqual(self.loaded(86, 90), ["cubin", "sm_80"])
        self.assertEqual(self.loaded(80, 86, FAKE_CUDA_REFUSES_CUBINS="1"), ["sm_80", "sm_80"])

    def test_each_failure_to_start_says_what_to_do_and_leaves_the_host(self):
        remedies = {34: "stub", 36: "Update", 46: "compute mode", 100: "CUDA_VISIBLE_DEVICES",
                    802: "fabricmanager", 803: "different versions", 804: "cuda-compat"}
        settings = {**FAKE, "SYCL_BE": "", "ONEAPI_DEVICE_SELECTOR": "!opencl:*"}
        for code, remedy in remedies.items():
            listing = self.succeed(INFO, **settings, FAKE_CUDA_INIT=str(code))
            self.assertRegex(listing, f"(?s)cuda: no device.*{remedy}.*default: .*host")
        self.assertIn("CUDA 11.8; Spoke needs version 525",
                      self.succeed(INFO, **settings, FAKE_CUDA_VERSION="11080"))
        self.assertIn("compute capability 5.0", self.succeed(INFO, **settings, FAKE_CUDA_SM0="35"))

    def test_the_device_selector_narrows_what_sycl_be_allows(self):
        def listed(selector, backend=""):
            listing = self.attempt(INFO, **{**FAKE, "SYCL_BE": backend},
                                   ONEAPI_DEVICE_SELECTOR=selector).stdout
            return re.findall(r"\[(\d)\] Fake", listing), bool(re.search(r"host:\n", listing))

        self.assertEqual(listed("cuda:1"), (["1"], False))
        self.assertEqual(listed("CUDA:0,1; host:*"), (["0", "1"], True))
        self.assertEqual(listed("*:cpu"), ([], True))
        self.assertEqual(listed("*:gpu;!cuda:0"), (["1"], False))
        self.assertEqual(listed("*:*", backend="host"), ([], True))
        self.assertIn("'cdua' is not", self.refuse(INFO, ONEAPI_DEVICE_SELECTOR="cdua:0"))


if __name__ == "__main__":
    unittest.main()
