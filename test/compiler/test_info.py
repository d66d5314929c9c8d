"""spoke-info."""

import json
import unittest

from workspace import BUILD, INFO, RUN, Workspace, needs_plugin


class Devices(Workspace):
    def test_the_default_is_marked_for_people_and_for_scripts(self):
        self.assertRegex(self.succeed(INFO, "-v"), r"(?s)host:\n\* \[0\].*aspects: cpu")
        backends = json.loads(self.succeed(INFO, "--json"))["backends"]
        self.assertEqual([(backend["name"], device["default"])
                          for backend in backends for device in backend["devices"]],
                         [("host", True)])
        self.assertIn("Usage", self.refuse(INFO, "--doctor", "program"))

    def test_the_doctor_runs_a_kernel_and_says_what_to_do(self):
        self.assertRegex(self.succeed(INFO, "--doctor"),
                         r"(?s)failed: left out by SYCL_BE.*to do: .*libpi_host.so.*a kernel ran")

    @needs_plugin("cuda")
    def test_the_doctor_notices_a_kernel_that_computes_nothing(self):
        self.assertIn("wrong results", self.refuse(
            INFO, "--doctor", SYCL_BE="cuda", LD_LIBRARY_PATH=str(BUILD / "test/fake_cuda")))


class Programs(Workspace):
    def test_kernels_are_listed_and_damage_is_explained(self):
        self.write("main.cpp", RUN + "int main() { return on_device([] { return 0; }); }")
        self.write("gpu.cpp", RUN + "void f(sycl::queue q) { q.single_task<class gpu>([] {}); }")
        self.compile("-c", "gpu.cpp", "-fsycl-targets=cuda", "--cuda-arch=80")
        self.compile("main.cpp", "gpu.o", "-fsycl-targets=host", "-o", "main")
        self.assertRegex(self.succeed(INFO, "main"),
                         r"(?s)main.cpp:.*runs on host:0.*gpu\n +images: ptx sm_80.*does not run")
        self.assertEqual(len(json.loads(self.succeed(INFO, "--json", "gpu.o"))["files"]), 1)
        self.assertIn("no kernels", self.succeed(INFO, "/bin/sh"))
        self.assertIn("not a 64-bit ELF", self.refuse(INFO, "main.cpp"))
        self.assertIn("No such file", self.refuse(INFO, "missing"))

        program = self.folder / "main"
        whole = program.read_bytes()
        start = whole.index(b"SPOKEIMG\x02\x00\x00\x00")
        for offset, message in ((40, "checksum is wrong"), (20, "cut off"), (8, "format version")):
            at = start + offset
            program.write_bytes(whole[:at] + b"\x7f" + whole[at + 1:])
            self.assertIn(message, self.refuse(INFO, "main"))
            self.assertIn(message, self.refuse("./main"))
        program.write_bytes(whole[:start + 50])
        self.assertIn("cut off", self.refuse(INFO, "main"))


if __name__ == "__main__":
    unittest.main()
