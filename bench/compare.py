#!/usr/bin/env python3
"""Runs Spoke's workloads and a peer's twins of them in turn, and prints the ratios of their speeds.

Run the copy in the build folder's bench, or in that of a pack. The cuda peer needs nvcc. The
dpcpp peer needs icpx, and both sides then run on OpenCL."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
Results = dict[str, tuple[float, float]]


def measure(program: Path, backend: str, workloads: list[str]) -> Results:
    """The seconds and the checksum of each workload."""
    output = subprocess.run([str(program), *workloads], env={**os.environ, "SYCL_BE": backend},
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    return {name: (float(seconds), float(checksum))
            for name, seconds, checksum in map(str.split, output.splitlines())}


def build_cuda_twin(folder: Path) -> Path:
    program = folder / "workloads_cuda"
    subprocess.run(["nvcc", "-O3", "-std=c++17", "-arch=native", str(HERE / "workloads_cuda.cu"),
                    "-lcuda", "-o", str(program)], check=True)
    return program


def build_with_dpcpp(folder: Path) -> Path:
    program = folder / "workloads_dpcpp"
    subprocess.run(["icpx", "-fsycl", "-O2", "-fp-model=precise", str(HERE / "workloads_sycl.cpp"),
                    "-o", str(program)], check=True)
    return program


def compare(peer: Path, backend: str, workloads: list[str], rounds: int) -> None:
    runs = []
    for _ in range(rounds):
        theirs = measure(peer, backend, workloads)
        if not theirs:
            sys.exit(f"error: the peer has none of the workloads {' '.join(workloads)}")
        runs.append((measure(HERE / "workloads_sycl", backend, list(theirs)), theirs))
    print(f"{'workload':14}{'Spoke ms':>12}{'peer ms':>12}{'speed ratio':>13}  range over rounds")
    for name in runs[0][1]:
        if not all(math.isclose(ours[name][1], theirs[name][1], rel_tol=1e-4)
                   for ours, theirs in runs):
            sys.exit(f"error: the results of {name} differ")
        own, other = (statistics.median(run[side][name][0] for run in runs) for side in (0, 1))
        ratios = [theirs[name][0] / ours[name][0] for ours, theirs in runs]
        print(f"{name:14}{own * 1e3:12.4g}{other * 1e3:12.4g}{other / own:13.2f}"
              f"  {min(ratios):.2f} to {max(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=str.lower, choices=["cuda", "dpcpp", "openmp"])
    parser.add_argument("workloads", nargs="*", help="the default is all that the peer has")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        if options.peer == "cuda":
            compare(build_cuda_twin(Path(folder)), "cuda", options.workloads, options.rounds)
        elif options.peer == "dpcpp":
            compare(build_with_dpcpp(Path(folder)), "opencl", options.workloads, options.rounds)
        else:
            compare(HERE / "workloads_openmp", "host", options.workloads, options.rounds)


if __name__ == "__main__":
    main()
