"""The CUDA plugin's own kernels, which only a driver would otherwise compile."""

import re
import unittest
from pathlib import Path

from workspace import Workspace, need_program

HEADER = Path(__file__).parents[2] / "plugins/cuda/own_kernels.hpp"


class OwnKernels(Workspace):
    @classmethod
    def setUpClass(cls):
        need_program("ptxas")

    def test_they_assemble_and_store_as_much_as_the_plugin_passes(self):
        text = HEADER.read_text()
        [ptx] = re.findall(r'(?s)R"\((.*)\)";', text)
        self.write("own.ptx", ptx)
        for architecture in "sm_75", "sm_90":
            self.succeed("ptxas", "--warning-as-error", f"-arch={architecture}", "own.ptx")
        self.assertEqual(re.findall(r"\.b8 bytes\[(\d+)\]", ptx),
                         re.findall(r"stored_bytes = (\d+)", text))


if __name__ == "__main__":
    unittest.main()
