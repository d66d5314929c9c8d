#!/usr/bin/env python3
"""Installs what a build of Spoke needs, and configures one."""

import argparse
from pathlib import Path

import dependencies
from steps import DEFAULT_BUILD, SOURCE, run, say

BUILD_TYPES = {name.lower(): name for name in ("Release", "Debug", "RelWithDebInfo", "MinSizeRel")}


def build_type(text: str) -> str:
    try:
        return BUILD_TYPES[text.strip().lower()]
    except KeyError:
        choices = ", ".join(BUILD_TYPES.values())
        raise argparse.ArgumentTypeError(f"'{text}' is not one of {choices}") from None


def make_parser(description: str | None) -> argparse.ArgumentParser:
    """The options of every script that configures a build. One left out keeps its last value."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    switch = argparse.BooleanOptionalAction
    add = parser.add_argument
    add("-o", "--build-dir", type=lambda text: Path(text).resolve(), default=DEFAULT_BUILD,
        help="the build folder (default: build)")
    add("-t", "--build-type", type=build_type, help="Release (the default), Debug, ...")
    add("--cuda", action=switch, help="build the CUDA plugin (the default; it needs no toolkit)")
    add("--cuda-arch", action="append", metavar="LIST",
        help="what spoke++ builds for by default: all (the default), auto, none, or a list")
    add("--opencl", action=switch, help="build the OpenCL plugin (the default)")
    add("--assertions", action=switch, help="keep Spoke's own assertions")
    add("--shared-libs", action=switch, help="build the runtime as a shared library (the default)")
    add("--werror", action=switch, help="treat warnings in Spoke's own code as errors")
    add("--packages", choices=dependencies.SOURCES, default="auto", type=str.lower,
        help="where to get what is missing (default: apt on Debian with root, or else conda)")
    add("--strict", action=switch, help="fail where a test would skip for want of a tool")
    add("-D", dest="definitions", action="append", default=[], metavar="NAME=VALUE",
        help="any other CMake setting")
    return parser


def cmake(folder: Path, definitions: list[str]) -> None:
    generator = [] if (folder / "CMakeCache.txt").exists() else ["-G", "Ninja"]
    run("cmake", "-S", SOURCE, "-B", folder, *generator, *(f"-D{each}" for each in definitions))


def configure(options: argparse.Namespace, packages: dependencies.Packages) -> Path:
    """Returns the build folder."""
    folder: Path = options.build_dir
    found = dependencies.install(packages, folder, options.packages)
    settings = {
        "CMAKE_BUILD_TYPE": options.build_type,
        "SYCL_BUILD_PI_CUDA": options.cuda,
        "SYCL_CUDA_ARCHS": options.cuda_arch and ",".join(options.cuda_arch),
        "SYCL_BUILD_PI_OPENCL": options.opencl,
        "SPOKE_ASSERTIONS": options.assertions,
        "BUILD_SHARED_LIBS": options.shared_libs,
        "SPOKE_WERROR": options.werror,
        "SPOKE_STRICT_TESTS": options.strict,
    }
    spelt = {True: "ON", False: "OFF"}
    given = [f"{name}={spelt.get(value, value)}" for name, value in settings.items()
             if value is not None]
    say(f"Configuring {folder}")
    cmake(folder, found + given + options.definitions)
    return folder


if __name__ == "__main__":
    configured = configure(make_parser(__doc__).parse_args(), dependencies.BUILD)
    say(f"Build with: cmake --build {configured}")
