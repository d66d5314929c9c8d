#!/usr/bin/env python3
"""Checks all C++ with clang-format and clang-tidy, all Python with flake8 and mypy, and all shell
scripts with shellcheck."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dependencies
from configure import configure, make_parser
from steps import JOBS, SOURCE, run, say

PRECOMPILED = re.compile(r" -Winvalid-pch .*")
PRECOMPILED_SOURCE = "cmake_pch.hxx.cxx"
# For files in the build folder, which may lie anywhere.
CONFIG = f"--config-file={SOURCE}/.clang-tidy"


def sources(*patterns: str) -> list[Path]:
    listing = subprocess.run(["git", "ls-files", "-z", "--", *patterns],
                             capture_output=True, text=True, check=True).stdout
    return [SOURCE / name for name in listing.split("\0") if name]


def compile_commands(folder: Path) -> dict[Path, str]:
    database = json.loads((folder / "compile_commands.json").read_text())
    return {Path(entry["file"]): entry["command"] for entry in database}


def parse_arguments(command: str) -> list[str]:
    # Precompiled headers halve the time, but clang-tidy reads only those of its own version.
    if not shlex.split(command)[0].endswith("clang++-22"):
        command = PRECOMPILED.sub("", command)
    return ["--", *shlex.split(command)[1:]]


def precompile(folder: Path) -> dict[Path, list[str]]:
    """Builds the precompiled headers. Ours count as the system's there, and so get no checks.
    This returns commands that check them alone."""
    commands = {}
    for source, command in compile_commands(folder).items():
        if source.name != PRECOMPILED_SOURCE:
            continue
        words = shlex.split(command)
        run("cmake", "--build", folder, "--target", words[words.index("-o") + 1])
        lines = source.with_suffix("").read_text().splitlines(keepends=True)
        alone = source.with_name("our_headers.cpp")
        alone.write_text("".join(line for line in lines if line.startswith('#include "')))
        commands[alone] = [CONFIG, *parse_arguments(PRECOMPILED.sub("", command))]
    return commands


def tidy_commands(folder: Path) -> dict[Path, list[str]]:
    """How clang-tidy is to parse each source file that this build compiles."""
    commands = {source: parse_arguments(command)
                for source, command in compile_commands(folder).items()}
    # What spoke++ or a bare clang compiles is not in CMake's database; see spoke_lint_with.
    for line in (folder / "lint_commands.txt").read_text().splitlines():
        source, *flags = line.split(";")
        commands.setdefault(Path(source), ["--", f"-I{SOURCE}/include", *filter(None, flags)])
    wanted = sources("*.cpp", "*.cu")
    if unknown := [str(source) for source in wanted if source not in commands]:
        sys.exit("error: this build does not say how to parse these. Install what they need, or "
                 "give them a spoke_lint_with:\n  " + "\n  ".join(unknown))
    return {source: commands[source] for source in wanted}


def headers_command(folder: Path) -> dict[Path, list[str]]:
    """Some public headers are for users alone, and no source file includes them."""
    source = folder / "all_headers.cpp"
    source.write_text("".join(f'#include "{header}"\n' for header in
                              sources("include/sycl/*.hpp", "include/CL/*.hpp")))
    return {source: [CONFIG, "--", "-std=c++20", f"-I{SOURCE}/include"]}


def tidy(source: Path, arguments: list[str]) -> bool:
    result = subprocess.run(["clang-tidy-22", "--quiet", str(source), *arguments],
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main() -> None:
    folder = configure(make_parser(__doc__).parse_args(), dependencies.LINT)
    os.chdir(SOURCE)

    say("flake8 and mypy")
    scripts = sources("*.py")
    run("flake8", "--max-line-length=100", *scripts)
    run("mypy", "--strict", f"--cache-dir={folder / 'mypy'}",
        *(script for script in scripts if not script.is_relative_to(SOURCE / "test")))

    say("shellcheck")
    run("shellcheck", *sources("*.sh", ".ci/run"))

    say("clang-format")
    run("clang-format-22", "--dry-run", "--Werror",
        *sources("*.cpp", "*.hpp", "*.h", "*.cu", "*.cuh"))

    run("cmake", "--build", folder, "--target", "spoke_option_table")
    commands = precompile(folder) | tidy_commands(folder) | headers_command(folder)
    say(f"clang-tidy, on {len(commands)} files")
    with ThreadPoolExecutor(JOBS) as pool:
        failures = list(pool.map(tidy, commands, commands.values())).count(False)
    if failures:
        sys.exit(f"error: clang-tidy refused {failures} files")


if __name__ == "__main__":
    main()
