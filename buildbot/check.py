#!/usr/bin/env python3
"""Builds Spoke and runs its tests, on every backend that has a device here."""

from pathlib import Path

import dependencies
from configure import cmake, configure, make_parser
from steps import JOBS, build, run, say

SANITIZERS = ("thread", "address,undefined")


def check_spirv_driver(folder: Path) -> None:
    """Debian's PoCL takes OpenCL C alone, so a newer one tests the SPIR-V form."""
    prefix = folder / "spirv-driver"
    vendors = prefix / "etc/OpenCL/vendors"
    dependencies.install_with_conda(dependencies.Packages("", "pocl-cpu=7.1"), prefix)
    say("Testing on an OpenCL driver that takes SPIR-V")
    build(folder, "check-sycl-opencl",
          env={"OCL_ICD_VENDORS": str(vendors), "SPOKE_OPENCL_IMAGE": "spirv"})


def check_sanitized(folder: Path, sanitizers: str) -> None:
    say(f"Testing the runtime under -fsanitize={sanitizers}")
    own = folder / f"sanitize-{sanitizers.split(',')[0]}"
    cmake(own, [f"SPOKE_SANITIZE={sanitizers}", "CMAKE_CXX_FLAGS_RELEASE=-O1 -g1"])
    build(own, "spoke-runtime-tests")
    run("ctest", "--test-dir", own, "--label-regex", "^runtime$", "--parallel", str(JOBS),
        "--output-on-failure", "--no-tests=error")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--sanitizers", action="store_true",
                        help="also test the runtime under TSan, and under ASan with UBSan")
    parser.add_argument("--spirv-driver", action="store_true",
                        help="also test on conda-forge's PoCL, which needs micromamba or conda")
    options = parser.parse_args()
    folder = configure(options, dependencies.TEST)
    say("Building and testing")
    build(folder, "check-sycl")
    if options.spirv_driver:
        check_spirv_driver(folder)
    if options.sanitizers:
        for sanitizers in SANITIZERS:
            check_sanitized(folder, sanitizers)
    say("All tests passed")


if __name__ == "__main__":
    main()
