#!/usr/bin/env python3
"""Builds Spoke, lists the devices, and draws the Mandelbrot set on the best one."""

import dependencies
from configure import configure, make_parser
from steps import build, run, say


def main() -> None:
    folder = configure(make_parser(__doc__).parse_args(), dependencies.BUILD)
    say("Building Spoke and examples/mandelbrot.cpp")
    build(folder, "example_mandelbrot")
    say("The devices of this machine")
    run(folder / "bin/spoke-info")
    say("Running the example")
    run(folder / "examples/mandelbrot", folder / "mandelbrot.ppm")


if __name__ == "__main__":
    main()
