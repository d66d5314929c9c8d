#!/usr/bin/env python3
"""Runs Spoke's workloads and a peer's in turn, and writes their speed ratios as a table, as JSON
and as a chart. Every program checks its own results.

Run the copy in the build folder's bench, or in that of a pack. The peers are cuda, which needs
nvcc; dpcpp and compile-time, which need icpx; and openmp. With opencl, Spoke's OpenCL backend runs
against its CUDA backend."""

import argparse
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from results import Comparison, Row

HERE = Path(__file__).resolve().parent
SPOKE = HERE.parent / "bin"

# The scale at which each program's kernels take a GPU long enough to time.
GPU_SCALES = {"stream": 32, "matmul": 8, "nbody": 20, "stencil": 16, "histogram": 32, "scan": 32,
              "blackscholes": 16}
SHAPES_GPU_SCALE = 16
DPCPP = ["icpx", "-fsycl", "-O2", "-fp-model=precise", "-w",
         *shlex.split(os.environ.get("DPCPP_FLAGS", ""))]

Command = list[str | Path | int]
Times = dict[str, float]


@dataclass
class Pair:
    """Two ways to get the times of the same workloads."""
    group: str
    spoke: Callable[[], Times]
    peer: Callable[[], Times]


def run(command: Command, **settings: str) -> str:
    result = subprocess.run([str(word) for word in command], env={**os.environ, **settings},
                            stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"error: {command[0]} failed:\n{result.stdout}")
    return result.stdout


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def timed(command: Command, wanted: str = r"\w+", **settings: str) -> Callable[[], Times]:
    return lambda: {name: float(seconds) for name, seconds in re.findall(
        rf"^({wanted}) seconds=(\S+)$", run(command, **settings), re.M)}


def against_cuda(folder: Path, tiny: bool) -> list[Pair]:
    builds = [subprocess.Popen(["nvcc", "-O3", "-std=c++17", "-arch=native", "--extended-lambda",
                                HERE / f"cuda/{name}.cu", "-lcuda", "-lcublas",
                                "-o", folder / name])
              for name in ("twins", "shapes", "overheads", "images", "matrix_product")]
    if any([build.wait() for build in builds]):
        sys.exit("error: nvcc could not build the twins")
    scales = {name: 1 if tiny else scale for name, scale in GPU_SCALES.items()}
    scale = 0 if tiny else SHAPES_GPU_SCALE
    products: dict[str, list[str]] = {"wmma": [], "cublas": ["cublas"]}
    return [Pair("apps", timed([HERE / "apps" / name, size], name, SYCL_BE="cuda"),
                 timed([folder / "twins", name, size])) for name, size in scales.items()] + [
            Pair(name, timed([HERE / "sycl" / name, scale], SYCL_BE="cuda"),
                 timed([folder / name, scale])) for name in ("shapes", "overheads", "images")] + [
            Pair(peer, timed([HERE / "sycl/matrix_product", scale], SYCL_BE="cuda"),
                 timed([folder / "matrix_product", scale, *choice]))
            for peer, choice in products.items()]


def opencl_against_cuda(folder: Path, tiny: bool) -> list[Pair]:
    def on(backend: str, name: str) -> Callable[[], Times]:
        return timed([HERE / "apps" / name, 1 if tiny else GPU_SCALES[name]], name, SYCL_BE=backend)

    def has_its_aspects(name: str) -> bool:
        errors = subprocess.run([HERE / "apps" / name, "1"], capture_output=True, text=True,
                                env={**os.environ, "SYCL_BE": "opencl"}).stderr
        if lacking := re.search(r"has no aspect::\w+", errors):
            print(f"{name} is left out: the OpenCL device {lacking[0]}", file=sys.stderr)
        return not lacking

    return [Pair("apps", on("opencl", name), on("cuda", name))
            for name in filter(has_its_aspects, GPU_SCALES)]


def against_openmp(folder: Path, tiny: bool) -> list[Pair]:
    return [Pair("apps", timed([HERE / "apps" / name], name, SYCL_BE="host"),
                 timed([HERE / "openmp/twins", name])) for name in GPU_SCALES] + [
            Pair("shapes", timed([HERE / "sycl/shapes", int(not tiny)], SYCL_BE="host"),
                 timed([HERE / "openmp/shapes", int(not tiny)]))]


def against_dpcpp(folder: Path, tiny: bool, backend: str = "host") -> list[Pair]:
    def pair(group: str, program: str, wanted: str, scale: int = 1) -> Pair:
        theirs = folder / Path(program).name
        run([*DPCPP, HERE / f"{program}.cpp", "-o", theirs])
        return Pair(group, timed([HERE / program, scale], wanted, SYCL_BE=backend),
                    timed([theirs, scale], wanted, ONEAPI_DEVICE_SELECTOR="opencl:cpu"))

    return [*(pair("apps", f"apps/{name}", name) for name in [*GPU_SCALES, "pipeline", "legacy"]),
            pair("shapes", "sycl/shapes", r"\w+", int(not tiny)),
            pair("overheads", "apps/launch", r"launch_\w+")]


def compile_times(folder: Path, tiny: bool) -> list[Pair]:
    def processor_time(compiler: Command, source: Path) -> Callable[[], Times]:
        return lambda: {source.stem: processor_seconds([*compiler, source, "-o", folder / "out"])}

    return [Pair(group, processor_time([SPOKE / "spoke++", "-O2"], source),
                 processor_time([*DPCPP], source))
            for group in ("apps", "unrolled") for source in sorted(HERE.glob(f"{group}/*.cpp"))]


PEERS: dict[str, tuple[Callable[[Path, bool], list[Pair]], str, str]] = {
    "cuda": (against_cuda, "plain CUDA", "cuda"),
    "dpcpp": (against_dpcpp, "DPC++", "host"),
    "dpcpp-opencl": (lambda folder, tiny: against_dpcpp(folder, tiny, "opencl"), "DPC++",
                     "opencl"),
    "opencl": (opencl_against_cuda, "Spoke's CUDA backend", "opencl"),
    "openmp": (against_openmp, "OpenMP", "host"),
    "compile-time": (compile_times, "DPC++'s compiler", "host")}


def measure(pair: Pair, rounds: int) -> list[Row]:
    runs = [(pair.peer(), pair.spoke()) for _ in range(rounds)]
    if not runs[0][0] or runs[0][0].keys() != runs[0][1].keys():
        sys.exit(f"error: the peer timed {list(runs[0][0])}, and Spoke {list(runs[0][1])}")
    return [Row(name, pair.group, [ours[name] for _, ours in runs],
                [theirs[name] for theirs, _ in runs]) for name in runs[0][0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=str.lower, choices=PEERS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--groups", nargs="+",
                        choices=["apps", "shapes", "overheads", "images", "wmma", "cublas",
                                 "unrolled"])
    parser.add_argument("--tiny", action="store_true", help="the smallest sizes, for correctness")
    parser.add_argument("--output", type=Path, default=Path("results"),
                        help="the folder for PEER.json, PEER.md and PEER.svg")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.output.mkdir(parents=True, exist_ok=True)

    make_pairs, peer, backend = PEERS[options.peer]
    device = run([SPOKE / "spoke-info"], SYCL_BE=backend).rpartition("default: ")[2].strip()
    try:
        with tempfile.TemporaryDirectory() as folder:
            rows = [row for pair in make_pairs(Path(folder), options.tiny)
                    if not options.groups or pair.group in options.groups
                    for row in measure(pair, options.rounds)]
    except FileNotFoundError as error:
        sys.exit(f"error: cannot run {error.filename}")
    comparison = Comparison(peer, device, rows)
    for ending, text in (("json", comparison.as_json()), ("md", comparison.as_table()),
                         ("svg", comparison.as_chart())):
        (options.output / f"{options.peer}.{ending}").write_text(text)
    print(comparison.as_table())


if __name__ == "__main__":
    main()
