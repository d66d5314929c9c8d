"""Run with: lit -Dbuild=BUILD_FOLDER test/lit"""

import os
import sys
from pathlib import Path

from lit.formats import ShTest

# lit runs this file with these two defined.
config, parameters = globals()["config"], globals()["lit_config"].params
build = Path(parameters["build"]).resolve()
llvm_tools = Path(sys.argv[0]).parent

config.name = "spoke"
config.test_format = ShTest()
config.suffixes = [".ll", ".test"]
config.test_exec_root = str(build / "test/lit")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(llvm_tools), str(llvm_tools / "../libexec/llvm"), os.environ["PATH"]])
if (build / "lib/spoke/libclc.bc").exists():
    config.available_features.add("libclc")
