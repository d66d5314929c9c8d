"""The module of examples/python, built as its users build it, with NumPy on the host."""

import importlib.util
import sys
import unittest
from pathlib import Path

from workspace import BUILD, Workspace, do_without

SOURCE = Path(__file__).resolve().parents[2]


class Python(Workspace):
    PREFIX = "spoke test "

    def test_arrays_are_shared(self):
        if not importlib.util.find_spec("numpy"):
            do_without("NumPy")
        self.succeed("cmake", "-GNinja", "-S", SOURCE / "examples/python", "-Bbuild",
                     "-DCMAKE_CXX_COMPILER=g++", f"-DSpoke_DIR={BUILD}/lib/cmake/Spoke",
                     f"-DPython_EXECUTABLE={sys.executable}")
        self.succeed("cmake", "--build", "build")
        self.assertIn("\nOK", self.succeed(sys.executable, "-B", SOURCE / "test/python/arrays.py",
                                           "build"))


if __name__ == "__main__":
    unittest.main()
