#!/usr/bin/env python3
"""Packs the runtime, the plugins, the device tests and the benchmarks for a machine that has
nothing but a driver. The archive unpacks to a folder that works anywhere."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import dependencies
from configure import configure, make_parser
from steps import SOURCE, build, run, say

BACKENDS = ("host", "cuda", "opencl")

# Every Linux machine has the first kind, and the second belongs to its driver or toolkit.
LEFT_TO_THE_MACHINE = re.compile(
    r"lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+)\.so|lib(cuda|cudart|cublas|cublasLt|mpi)\.so")


def device_tests(folder: Path) -> list[tuple[str, str, list[str]]]:
    """The backend, name and command of each test that runs a program of the build on a device."""
    listing = subprocess.run(["ctest", "--test-dir", folder, "--show-only=json-v1"],
                             capture_output=True, text=True, check=True).stdout
    tests = []
    for test in json.loads(listing)["tests"]:
        properties = {each["name"]: each["value"] for each in test["properties"]}
        command = test.get("command", [""])
        if Path(command[0]).is_relative_to(folder):
            tests += [(label, test["name"], command)
                      for label in properties.get("LABELS", []) if label in BACKENDS]
    return tests


def is_linked_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF" and path.suffix != ".o"


def programs_in(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.is_file() and is_linked_program(path)]


def needed_libraries(program: Path) -> list[Path]:
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    return [Path(path) for name, path in re.findall(r"^\s*(\S+) => (/.*) \(0x", listing, re.M)
            if not LEFT_TO_THE_MACHINE.match(name)]


def stage(folder: Path, root: Path) -> None:
    tests = device_tests(folder)
    # A test may start or load the programs that lie beside it.
    homes = {Path(command[0]).parent for _, _, command in tests} | {
        folder / "bench/apps", folder / "bench/sycl"}
    programs = [folder / "bin/spoke-info", *folder.glob("lib/spoke-*/libpi_*.so"),
                *(program for home in homes for program in programs_in(home))]

    copies = {root / program.relative_to(folder): program for program in programs}
    for program in programs:
        copies.update({root / "lib" / library.name: library
                       for library in needed_libraries(program)})
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        run("strip", "--strip-unneeded", "-o", copy, original)

    shutil.copytree(SOURCE / "bench", root / "bench", dirs_exist_ok=True)
    shutil.copy(SOURCE / "buildbot/run-tests.sh", root)
    with (root / "tests.sh").open("w") as listing:
        for backend, name, (path, *arguments) in tests:
            relative = str(Path(path).relative_to(folder))
            print(shlex.join(["check", backend, name, relative, *arguments]), file=listing)


def main() -> None:
    folder = configure(make_parser(__doc__).parse_args(), dependencies.PACK)
    build(folder, "spoke-device-tests", "spoke-benchmarks")
    root = folder / "spoke-pack"
    if root.exists():
        shutil.rmtree(root)
    stage(folder, root)

    archive = folder / "spoke-pack.tar.xz"
    run("tar", "--create", "--xz", "--file", archive, "--directory", folder, root.name,
        env={"XZ_OPT": "-1 -T0"})
    mebibytes = archive.stat().st_size / 2**20
    if mebibytes >= 50:
        sys.exit(f"error: {archive} has {mebibytes:.0f} MiB, and must stay under 50")
    say(f"Wrote {archive} ({mebibytes:.1f} MiB). Unpack it and run spoke-pack/run-tests.sh cuda")


if __name__ == "__main__":
    main()
