#!/usr/bin/env python3
"""Shows how spoke++'s processor time grows when a source has ten times as much of one thing.

Run the copy in the build folder's bench."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from compare import SPOKE, processor_seconds

KERNEL = """
  queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<float> tile(64, group);
    group.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      const size_t i = item.get_local_id(0);
      float x = data[i];
      %s
      data[i] = x;
    });
  });
"""


def repeated(text: str) -> Callable[[int], str]:
    """One kernel that has the text so many times, each with another number for N."""
    return lambda count: KERNEL % "\n".join(text.replace("N", str(n + 1)) for n in range(count))


# What grows: the lesser count, and the kernels' text for a count.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "barriers": (20, repeated(
        "tile[i] = x; group_barrier(item.get_group());"
        "x = x * N.5F + tile[(i + N) % 64]; group_barrier(item.get_group());")),
    "statements": (300, repeated("x = x * x * N.25F + float(i ^ N);")),
    "accesses": (100, repeated("data[i + 64 * N] = x += data[(i * N) % 4096];")),
    "branches": (30, repeated("if (x > N.5F) data[i + 64 * N] = x *= 0.5F; else x += N;")),
    "loops": (10, repeated("for (size_t k = i; k < N + size_t(x); k += 7) x -= data[k];")),
    "kernels": (10, lambda count: "".join(KERNEL % f"x = x * {n}.5F + data[i + {n}];"
                                          for n in range(count))),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--targets", default="all", help="as for -fsycl-targets")
    parser.add_argument("--scale", type=int, default=1, help="multiplies both counts")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    if min(options.scale, options.rounds) < 1:
        parser.error("--scale and --rounds must be at least 1")

    def seconds(kernels: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "source.cpp"
            source.write_text("#include <sycl/sycl.hpp>\n"
                              f"void run(sycl::queue &queue, float *data) {{{kernels}}}\n")
            return median(processor_seconds(
                [SPOKE / "spoke++", "-O2", f"-fsycl-targets={options.targets}", "-c", source,
                 "-o", source.with_suffix(".o")]) for _ in range(options.rounds))

    empty = seconds(KERNEL % "")
    print(f"An empty kernel takes {empty:.1f} s.\n")
    print("| What grows | Counts | Seconds | Ratio | Beyond the empty kernel |")
    print("|---|---|---|---:|---:|")
    for name in options.shapes:
        count, write = SHAPES[name]
        count *= options.scale
        few, many = seconds(write(count)), seconds(write(10 * count))
        print(f"| {name} | {count}, {10 * count} | {few:.1f}, {many:.1f} | {many / few:.1f} "
              f"| {(many - empty) / (few - empty):.1f} |", flush=True)


if __name__ == "__main__":
    main()
