#!/usr/bin/env python3
"""Writes a test of random kernels, each of which must equal the same function run as plain C++.

They are full of what breaks code generators: divergent loops, breaks and early returns, integers of
every width, private arrays and sums that LLVM turns into formulas."""

import argparse
import random
from pathlib import Path

TYPES = ["std::uint8_t", "std::uint16_t", "unsigned", "unsigned", "std::uint64_t", "std::int8_t"]
VARIABLES = "abcd"

PROLOGUE = """#include "support/checks.hpp"

#include <bit>

namespace {

constexpr unsigned count = 203;

template <auto Function> void expect_serial_result() {
  const auto inputs = test::tabulate(256, [](unsigned i) { return i * 2654435761U >> 7; });
  sycl::queue queue;
  test::device_array<unsigned> in(queue, inputs);
  test::device_array<std::uint64_t> out(queue, count);
  queue.parallel_for(count, [from = in.data, to = out.data, n = inputs[1]](sycl::id<1> i) {
    to[i] = Function(from, i[0], n);
  });
  const auto serial = [&](unsigned i) { return Function(inputs.data(), i, inputs[1]); };
  EXPECT_EQ(out.read(), test::tabulate(count, serial));
}
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.names = [*VARIABLES, "id", "n"]

    def value(self, depth: int = 2) -> str:
        """An unsigned expression, so that no overflow is undefined."""
        dice = self.dice
        if depth == 0:
            if dice.random() < 0.2:
                return f"{dice.choice([1, 3, 16, 255, 65537])}U"
            return f"{dice.choice(['unsigned', 'std::uint64_t'])}({dice.choice(self.names)})"
        x, y = self.value(depth - 1), self.value(dice.randrange(depth))
        return dice.choice([
            f"({x} + {y})", f"({x} - {y})", f"({x} * {y})", f"({x} ^ {y})", f"({x} & {y})",
            f"({x} / ({y} | 1))", f"({x} % ({y} % 40 + 1))", f"({x} >> ({y} & 7))",
            f"({x} << ({y} & 7))", f"in[{x} & 255]", f"in[(id + {y}) % 256]", f"own[{x} % 12]",
            f"({self.condition(0)} ? {x} : {y})", f"std::rotl({x}, 5)",
            f"unsigned(std::popcount({x}) + std::countl_zero({y}))",
            f"std::min<std::uint64_t>({x}, {y})", f"unsigned(float({x} & 1023) * 0.5F)",
            f"unsigned(static_cast<unsigned __int128>({x}) * {y} >> 64)"])

    def condition(self, depth: int = 1) -> str:
        x, y = self.value(depth), self.value(0)
        place = self.dice.choice(["id", "id * 3", "id - 40", "100 - id", "std::uint64_t(id - 9)"])
        edge = f"{place} {self.dice.choice(['<', '>=', '==', '!='])} n % 150"
        return self.dice.choice([f"{x} % 3 == 0", f"({x} & 4) != 0", f"{x} % 64 < {y} % 64",
                                 f"n % 5 < {self.dice.randrange(5)}U + 1", edge])

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.dice.randint(1, 3)
        return "{ " + " ".join(self.statement(depth, in_loop) for _ in range(count)) + " }"

    def loop(self, depth: int) -> str:
        index = f"k{len(self.names)}"
        limit = self.dice.choice(["n % 7", "id % 5", "6U", "in[id] % 9"])
        self.names.append(index)
        body = self.block(depth, True)
        self.names.pop()
        return f"for (unsigned {index} = 0; {index} < {limit}; ++{index}) {body}"

    def statement(self, depth: int, in_loop: bool) -> str:
        kind = self.dice.randrange(10 if depth else 5)
        target = self.dice.choice(VARIABLES)
        if kind == 0:
            return f"own[{self.value(1)} % 12] = {self.value(1)};"
        if kind == 1:
            exits = ["break;", "continue;"] * in_loop + [f"return {self.value(1)};"]
            return f"if ({self.condition()}) {{ {self.dice.choice(exits)} }}"
        if kind == 2:
            return f"for (std::uint64_t s = 0; s < {self.value(0)} % 50; ++s) {{ total += s * s; }}"
        if kind < 5:
            return f"{target} = {self.value()};"
        if kind < 7:
            return self.loop(depth - 1)
        first, second = self.block(depth - 1, in_loop), self.block(depth - 1, in_loop)
        if kind == 7:
            return (f"switch ({self.value(1)} % 4) {{ case 0: {first} [[fallthrough]]; "
                    f"case 2: {second} break; default: ++total; }}")
        return f"if ({self.condition()}) {first} else {second}"

    def function(self, name: str) -> str:
        lines = [f"{self.dice.choice(TYPES)} {each} = {self.dice.choice(['id', 'n', 'in[id]'])};"
                 for each in VARIABLES]
        lines += ["unsigned own[12] = {}; std::uint64_t total = in[id] + n;"]
        lines += [self.statement(3, False) for _ in range(3)]
        lines += ["return total + a + 3ULL * b + 5ULL * c + 7ULL * d + own[id % 12];"]
        body = "\n  ".join(lines)
        return (f"std::uint64_t {name}(const unsigned *in, unsigned id, unsigned n) {{\n"
                f"  {body}\n}}\n"
                f"TEST(random_kernels, {name}) {{ expect_serial_result<{name}>(); }}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=16)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    functions = "\n".join(Writer(seed).function(f"seed_{seed}") for seed in seeds)
    options.output.write_text(f"{PROLOGUE}\n{functions}\n}} // namespace\n")


if __name__ == "__main__":
    main()
