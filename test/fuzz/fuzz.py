#!/usr/bin/env python3
"""Compares random kernels with the same text as plain C++. See docs/testing.md."""

import argparse
import itertools
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import configurations
import runner
import sources
from campaign import Work, run_campaign
from generator.kernel import FEATURES, Kernel, choose_features, generate
from shrinker import Shrinker, shrink_together

HERE = Path(__file__).resolve().parent


def seeds_of(options: argparse.Namespace) -> list[int]:
    def suits(seed: int) -> bool:
        features = choose_features(random.Random(seed))
        return features.issuperset(options.having) and features.isdisjoint(options.without)

    return list(filter(suits, range(options.first, options.first + options.count)))


def campaign(options: argparse.Namespace, work: Work, names: list[str]) -> bool:
    return run_campaign(work, names, seeds_of(options), options.batch, options.jobs, options.log)


def run(options: argparse.Namespace, tools: runner.Toolchain) -> bool:
    """compare kernels on this machine's devices"""
    chosen = configurations.choose(options.on, dict(options.driver))
    work = partial(runner.compare, tools, tools.build_harness("check_device"), chosen)
    return campaign(options, work, [each.name for each in chosen])


def sanitize(options: argparse.Namespace, tools: runner.Toolchain) -> bool:
    """check the kernels themselves for undefined behaviour and races"""
    harness = tools.build_harness("check_generator", *runner.SANITIZERS)
    return campaign(options, partial(runner.sanitize, tools, harness), ["sanitizers"])


def build(options: argparse.Namespace, tools: runner.Toolchain) -> bool:
    """fill a folder with programs that check themselves, for a GPU machine with no compiler"""
    chosen = configurations.ALL["cuda" if options.target == "cuda" else "opencl-source"]
    libraries = tools.compiler.resolve().parent.parent / "lib"
    # The runtime under its soname, and the plugin in the same place beside it.
    for library in (*libraries.glob("libspoke.so.?"),
                    *libraries.rglob(f"libpi_{chosen.target}.so")):
        copy = options.folder / "lib" / library.relative_to(libraries)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)
    shutil.copy(HERE / "run-programs.sh", options.folder)
    work = partial(runner.build_program, tools, tools.build_harness("check_device"),
                   chosen, options.folder)
    return campaign(options, work, [chosen.name])


def shrink(options: argparse.Namespace, tools: runner.Toolchain) -> bool:
    """write a small stand-alone program for each seed that fails"""
    chosen = configurations.choose(options.on, dict(options.driver))
    harness = tools.build_harness("check_device")

    def judge(on: configurations.Configuration, kernels: Sequence[Kernel]) -> list[runner.Outcome]:
        report = runner.compare(tools, harness, [on], kernels)
        return [report.outcomes[kernel.name][on.name] for kernel in kernels]

    options.folder.mkdir(parents=True, exist_ok=True)
    kernels = [generate(seed) for seed in options.seeds]
    for on in chosen:
        outcomes = list(zip(kernels, judge(on, kernels))) if kernels else []
        kernels = [kernel for kernel, outcome in outcomes if not outcome.is_finding]
        shrinkers = {options.folder / f"{kernel.name}.cpp": Shrinker(kernel, outcome)
                     for kernel, outcome in outcomes if outcome.is_finding}
        builds = shrink_together(list(shrinkers.values()), partial(judge, on))
        for _ in itertools.islice(builds, options.builds + 1):
            for path, best in shrinkers.items():
                heading = f"On {on.describe()}: {': '.join(best.outcome)}"
                path.write_text(sources.stand_alone(best.kernel, heading, best.outcome.detail))
        for path in shrinkers:
            print(f"wrote {path}", flush=True)
    for kernel in kernels:
        print(f"{kernel.name} does not fail")
    return not kernels


def write(options: argparse.Namespace, _: runner.Toolchain) -> bool:
    """write the two C++ files of some kernels, for another build system or to read"""
    kernels = [generate(seed) for seed in seeds_of(options)]
    options.device_file.write_text(sources.device_source(kernels))
    options.reference_file.write_text(sources.reference_source(kernels))
    return True


def make_parser() -> argparse.ArgumentParser:
    def words(text: str) -> list[str]:
        return text.split(",")

    tools, seeds, batches, devices = (argparse.ArgumentParser(add_help=False) for _ in range(4))
    tools.add_argument("--compiler", type=Path, default=HERE.parents[1] / "build/bin/spoke++")
    tools.add_argument("--clang", default="clang++-22", help="compiles the plain C++")
    tools.add_argument("--cuda-arch", default="70", help="as for spoke++ (default: %(default)s)")
    tools.add_argument("--option", action="append", default=[], help="another one for spoke++")
    tools.add_argument("--work", type=Path, help="a folder that keeps the compiled harness for "
                       "later runs; empty it when the harness or Spoke's headers change")
    seeds.add_argument("--first", type=int, default=0, help="the first seed")
    seeds.add_argument("--count", type=int, default=200, help="how many seeds")
    for name, verb in (("--having", "take only"), ("--without", "pass over")):
        seeds.add_argument(name, action="append", default=[], choices=FEATURES, metavar="FEATURE",
                           help=f"{verb} the seeds with this feature, one of: %(choices)s")
    batches.add_argument("--batch", type=int, default=50, help="kernels in a file")
    batches.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    batches.add_argument("--log", type=Path, help="gets each result; seeds in it do not run again")
    devices.add_argument("--on", type=words, default="host,opencl-source", metavar="LIST",
                         help=f"targets, or any of {', '.join(configurations.ALL)}; each may end "
                         "in @DRIVER (default: %(default)s)")
    devices.add_argument("--driver", type=configurations.parse_driver, action="append", default=[],
                         metavar="NAME=VENDORS[:LIBRARIES]",
                         help="an OpenCL driver: the folder of its .icd file, and of its libraries")

    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    made = {}
    for command, parents in ((run, [seeds, batches, devices]), (sanitize, [seeds, batches]),
                             (build, [seeds, batches]), (shrink, [devices]), (write, [seeds])):
        made[command] = commands.add_parser(command.__name__, help=command.__doc__,
                                            parents=[tools, *parents])
        made[command].set_defaults(command=command)
    made[build].add_argument("folder", type=Path)
    made[build].add_argument("--target", choices=("cuda", "opencl"), default="cuda")
    made[shrink].add_argument("seeds", type=int, nargs="+")
    made[shrink].add_argument("--folder", type=Path, default=Path(), help="gets seed_N.cpp")
    made[shrink].add_argument("--builds", type=int, default=100, help="the most to spend")
    made[write].add_argument("device_file", type=Path)
    made[write].add_argument("reference_file", type=Path)
    return parser


def main() -> None:
    options = make_parser().parse_args()
    with tempfile.TemporaryDirectory(prefix="spoke-fuzz-") as folder:
        tools = runner.Toolchain(options.compiler, options.clang, options.work or Path(folder),
                                 (f"--cuda-arch={options.cuda_arch}", *options.option))
        try:
            sys.exit(0 if options.command(options, tools) else 1)
        except (runner.SetupError, ValueError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    main()
