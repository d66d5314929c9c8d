"""The Debian 12 packages that each job needs, and their installation."""

import os
import shutil
import subprocess
import sys

from steps import run, say

BUILD = """
    cmake ninja-build g++ clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libclc-22
    libomp-22-dev libboost-dev libboost-filesystem-dev nlohmann-json3-dev libxxhash-dev
    ocl-icd-opencl-dev libgtest-dev libgmock-dev libboost-context-dev
""".split()
TEST = BUILD + """
    pocl-opencl-icd spirv-tools libclang-rt-22-dev gdb graphviz pkgconf libopenmpi-dev openmpi-bin
    llvm-22-tools ccache oclgrind
""".split()
LINT = BUILD + "libopenmpi-dev clang-format-22 clang-tidy-22 flake8 mypy git".split()


def installed_packages() -> set[str]:
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"],
        capture_output=True, text=True, check=True).stdout
    return {line.split()[1] for line in listing.splitlines() if line.startswith("installed ")}


def install(packages: list[str]) -> None:
    """Installs those of the packages that are missing."""
    if not shutil.which("apt-get"):
        say(f"This system has no apt. Spoke needs the equivalents of: {' '.join(packages)}")
        return
    missing = sorted(set(packages) - installed_packages())
    if not missing:
        return

    say(f"Installing {' '.join(missing)}")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if as_root and not shutil.which("sudo"):
        sys.exit(f"error: sudo is missing. As root, run: apt-get install {' '.join(missing)}")
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    # An unrelated source that is out of reach fails the update, yet the packages may be there.
    if subprocess.run([*apt, "update", "--quiet"]).returncode != 0:
        say("apt-get update failed; going on with the package lists that are here")
    run(*apt, "install", "--quiet", "--yes", "--no-install-recommends", *missing)
