"""The vendors' own tools accept the device code of the end-to-end tests."""

import re
import shutil
import unittest

from workspace import BUILD, Workspace

SAVED = BUILD / "test/device-code"


class DeviceCode(Workspace):
    def files(self, pattern):
        found = sorted(SAVED.rglob(pattern))
        self.assertTrue(found)
        return found

    @unittest.skipUnless(shutil.which("ptxas"), "ptxas is not installed")
    def test_ptxas_assembles_all_ptx(self):
        for path in self.files("*.ptx"):
            with self.subTest(path.name):
                self.succeed("ptxas", "-O1", "-arch=sm_90", path, "-o", "out.cubin")

    def test_ptx_calls_nothing_that_it_does_not_define(self):
        for path in self.files("*.ptx"):
            self.assertEqual(re.findall(r"\.extern \.func.*", path.read_text()), [], path.name)

    def test_all_spirv_is_valid(self):
        for path in self.files("*.spv"):
            with self.subTest(path.name):
                self.succeed("spirv-val", path)


if __name__ == "__main__":
    unittest.main()
