"""The packages that each job needs, from Debian 12 or from conda-forge, and their installation."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from steps import run, say


@dataclass(frozen=True)
class Packages:
    """Each is a list of names with spaces between them."""
    debian: str
    conda: str

    def __add__(self, other: "Packages") -> "Packages":
        return Packages(f"{self.debian} {other.debian}", f"{self.conda} {other.conda}")


# conda-forge has no libclc, so NVIDIA's libdevice takes its place.
BUILD = Packages(
    """cmake ninja-build g++ clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libclc-22
    libomp-22-dev libboost-dev libboost-filesystem-dev nlohmann-json3-dev libxxhash-dev
    ocl-icd-opencl-dev libgtest-dev libgmock-dev libboost-context-dev""",
    """cmake ninja gxx clangxx=22.1 llvmdev=22.1 clangdev=22.1 lld=22.1 cuda-nvvm-tools llvm-openmp
    libboost-devel nlohmann_json xxhash ocl-icd opencl-headers gtest gmock zlib python""")
PYTHON = Packages("python3-dev python3-numpy pybind11-dev", "numpy pybind11")
TEST = BUILD + PYTHON + Packages(
    """pocl-opencl-icd spirv-tools libclang-rt-22-dev gdb graphviz pkgconf libopenmpi-dev
    openmpi-bin llvm-22-tools ccache oclgrind clang-tidy-22 clangd-22""",
    "spirv-tools compiler-rt=22.1 gdb graphviz pkg-config lit ccache")
LINT = BUILD + PYTHON + Packages(
    "libopenmpi-dev clang-format-22 clang-tidy-22 flake8 mypy shellcheck git",
    "flake8 mypy shellcheck git")
PACK = BUILD + Packages("xz-utils", "xz")

SOURCES = ("auto", "apt", "conda", "none")


def missing_from_debian(packages: Packages) -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"],
        capture_output=True, text=True, check=True).stdout
    present = {line.split()[1] for line in listing.splitlines() if line.startswith("installed ")}
    return sorted(set(packages.debian.split()) - present)


def missing_from_conda(packages: Packages, prefix: Path) -> list[str]:
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    versions = {record["name"]: record["version"] for record in records}

    def is_present(name: str, version: str = "") -> bool:
        return name in versions and versions[name].startswith(version)

    return sorted({each for each in packages.conda.split() if not is_present(*each.split("="))})


def can_be_root() -> bool:
    if os.geteuid() == 0:
        return True
    if not shutil.which("sudo"):
        return False
    # Without a password, sudo's answer does not tell whether one would help.
    groups = subprocess.run(["id", "-Gn"], capture_output=True, text=True).stdout.split()
    return bool({"sudo", "wheel", "admin"} & set(groups)) or subprocess.run(
        ["sudo", "--non-interactive", "true"], capture_output=True).returncode == 0


def apt_serves(packages: Packages) -> bool:
    if not shutil.which("apt-get") or platform.freedesktop_os_release().get("ID") != "debian":
        return False
    return not missing_from_debian(packages) or can_be_root()


def install_with_apt(packages: Packages) -> None:
    missing = missing_from_debian(packages)
    if not missing:
        return
    say(f"Installing {' '.join(missing)}")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    # An unrelated source that is out of reach fails the update, yet the packages may be there.
    if subprocess.run([*apt, "update", "--quiet"]).returncode != 0:
        say("apt-get update failed; going on with the package lists that are here")
    run(*apt, "install", "--quiet", "--yes", "--no-install-recommends", *missing)


def find_conda() -> str | None:
    named = (os.environ.get("MAMBA_EXE"), "micromamba", "mamba", os.environ.get("CONDA_EXE"),
             "conda")
    return next(filter(None, (shutil.which(name) for name in named if name)), None)


def install_with_conda(packages: Packages, prefix: Path) -> None:
    missing = missing_from_conda(packages, prefix)
    if not missing:
        return
    conda = find_conda()
    if not conda:
        sys.exit("error: there is no micromamba, mamba or conda on the PATH, to install "
                 f"{' '.join(missing)}")
    say(f"Installing {' '.join(missing)} from conda-forge, into {prefix}")
    run(conda, "install" if (prefix / "conda-meta").exists() else "create", "--yes", "--quiet",
        "--prefix", prefix, "--override-channels", "--channel", "conda-forge",
        *sorted(set(packages.conda.split())))


def earlier_conda_prefix(folder: Path) -> Path | None:
    """A build folder keeps the compiler that it began with."""
    cache = folder / "CMakeCache.txt"
    found = cache.exists() and re.search(r"^SPOKE_CLANG:\w+=(.*)", cache.read_text(), re.M)
    prefix = Path(found[1]).parents[1] if found else folder / "conda"
    return prefix if (prefix / "conda-meta").exists() else None


def install(packages: Packages, folder: Path, source: str = "auto") -> list[str]:
    """Installs what is missing, and puts it on the PATH. Returns the settings that CMake needs."""
    if source == "none":
        return []
    prefix = earlier_conda_prefix(folder)
    if source == "apt" or (source == "auto" and not prefix and apt_serves(packages)):
        install_with_apt(packages)
        return ["Python3_EXECUTABLE=/usr/bin/python3"]

    active = os.environ.get("CONDA_PREFIX")
    if not prefix and active and not missing_from_conda(packages, Path(active)):
        prefix = Path(active)
    if source == "auto" and not prefix and not find_conda():
        say("Neither Debian's apt nor conda can install packages here. Spoke needs the equivalents "
            f"of: {' '.join(packages.debian.split())}")
        return []
    prefix = prefix or folder / "conda"
    install_with_conda(packages, prefix)
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # Libraries of the system's would not fit conda's own copy of glibc.
    return [f"CMAKE_PREFIX_PATH={prefix}", f"Python3_EXECUTABLE={prefix}/bin/python3",
            "CMAKE_IGNORE_PREFIX_PATH=/usr/local;/usr;/"]
