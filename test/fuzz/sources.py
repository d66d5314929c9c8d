"""The C++ files that hold kernels."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from generator.kernel import Kernel
from generator.library import definitions_for

HARNESS = Path(__file__).resolve().parent / "harness"
DIFFERENCE = re.compile(r"launch (?P<launch>\d+), width (?P<width>\d+): "
                        r"(?P<element>\S+) is \S+, not (?P<wanted>\S+)")


def functions_of(kernels: Sequence[Kernel]) -> str:
    code = "\n".join(kernel.function() for kernel in kernels)
    return f"namespace {{\n\n{definitions_for(code)}\n{code}\n}} // namespace\n"


def device_source(kernels: Sequence[Kernel]) -> str:
    entries = "".join(f'    {{"{kernel.name}", {kernel.name}}},\n' for kernel in kernels)
    return (f'#include "device.hpp"\n\n{functions_of(kernels)}\n'
            f"static const fuzz::device_kernel kernels[] = {{\n{entries}}};\n")


def reference_source(kernels: Sequence[Kernel]) -> str:
    entries = ""
    for kernel in kernels:
        takes_locks = str("lock_of" in kernel.function()).lower()
        launches = ", ".join(launch.initialiser() for launch in kernel.launches)
        entries += (f'    {{"{kernel.name}", {kernel.name}, '
                    f"{{{kernel.sub_group_size}, {takes_locks}}}, {{{launches}}}}},\n")
    return ('#include "registry.hpp"\n#include "serial_functions.hpp"\n\n'
            + "#include <memory>\n\n" * any("assumptions" in each.features for each in kernels)
            + f"namespace sycl = serial;\n\n{functions_of(kernels)}\n"
            f"static const fuzz::serial_kernel kernels[] = {{\n{entries}}};\n")


def stand_alone(kernel: Kernel, heading: str, detail: str) -> str:
    """A program that needs only Spoke. It checks the element that `detail` says was wrong."""
    launches, check = kernel.launches, ""
    if difference := DIFFERENCE.match(detail):
        launches = (launches[int(difference["launch"])],)
        element, wanted = f"got.{difference['element']}", difference["wanted"]
        if "sub_group_width" in kernel.function() and not kernel.sub_group_size:
            check = (f"  if (got.sub_group_width[0] != {difference['width']}) return 77;"
                     " // the expected value is for this width\n")
        check += (f"  std::cout << +{element} << \", expected {wanted}\\n\";\n"
                  f"  return {element} != {wanted}{'u' * wanted.isdigit()};\n")
    comment = textwrap.fill(heading, 100, initial_indent="// ", subsequent_indent="// ")
    declarations = (HARNESS / "launch.hpp").read_text().partition("#pragma once\n\n")[2]
    return f"""{comment}
#include <sycl/sycl.hpp>

#include <iostream>
#include <memory>
{declarations}
{functions_of([kernel])}
int main() {{
  sycl::queue queue{{sycl::property::queue::in_order()}};
  static inputs given;
  static outputs got;
  given.fill();
  auto *in = sycl::aligned_alloc_device<inputs>(alignof(inputs), 1, queue);
  auto *out = sycl::malloc_device<outputs>(1, queue);
  queue.copy(&given, in, 1);
  for (launch l : {{{", ".join("launch" + each.initialiser() for each in launches)}}}) {{
    l.in = in, l.out = out;
    queue.memset(out, 0, sizeof got);
    queue.submit([&](sycl::handler &h) {{ {kernel.name}(h, l); }});
    queue.copy(out, &got, 1).wait_and_throw();
  }}
{check}}}
"""
