"""A whole kernel: the features that a seed chooses, and the function that submits it."""

import random
from dataclasses import dataclass, replace

from . import global_memory
from .expressions import fill_hole
from .forms import Writer
from .groups import add_group_features
from .hierarchical import GroupBody
from .launches import Launch, choose_launches
from .objects import Frame, add_variables
from .scope import Scope, Together
from .statements import statements
from .tree import Node, Role, block, indented, without_unused_declarations

# The share of kernels that have each feature. A kernel with few features uses each of them often,
# and so finds more than one that has a little of everything.
OF_ARITHMETIC = {
    "signed": .5, "narrow": .5, "truth": .3, "wrapping": .4, "edges": .4, "division": .3,
    "builtins": .12, "reals": .15, "conversions": .15, "rounding": .03, "int128": .06,
    "tables": .12, "stores": .4, "offset": .15, "jumps": .5, "records": .25, "streamed": .1}
OF_LONGER_KERNELS = {
    "loops": .6, "switch": .15, "goto": .12, "calls": .15, "streams": .12, "atomics": .15,
    "arrays": .3, "algorithms": .12, "aligned": .08, "large": .015, "structures": .15,
    "unions": .06, "pointers": .25, "pointer_tables": .1, "null": .12, "closures": .1,
    "linked_table": .01, "assumptions": .01, "locks": .01, "tickets": .06, "last_sums": .1,
    "sweeps": .2, "guarded": .15}
OF_KIND: dict[str, dict[str, float]] = {
    "range": {},
    "nd_range": {"barriers": .6, "collectives": .3, "sub_groups": .45, "sub_group_size": .15,
                 "local": .4, "own_local": .2, "tiles": .15},
    "hierarchical": {"private_memory": .4, "logical_ranges": .4, "closures": .3, "calls": .3,
                     "pointers": .4}}
# CUDA can fold a kernel that has no more than these, and a loop whose loads its items share.
OF_FOLDED = {"loops", "switch", "goto", "streams", "sweeps", "barriers", "local", "own_local",
             "tiles"}
FEATURES = sorted({"short", "folded", *OF_ARITHMETIC, *OF_LONGER_KERNELS, *OF_KIND,
                   *(name for shares in OF_KIND.values() for name in shares)})


@dataclass(frozen=True)
class Kernel:
    name: str
    features: frozenset[str]
    body: Node
    launches: tuple[Launch, ...]
    sub_group_size: int

    def function(self) -> str:
        code = self.body.render().replace("KERNEL_NAME", f"class {self.name}_kernel")
        return indented(f"void {self.name}(sycl::handler &h, const launch &l) {{\n{code}\n}}")


def choose_features(dice: random.Random) -> frozenset[str]:
    # A short kernel is a range kernel of which CUDA can run four items in a thread.
    kind = dice.choices(["short", "range", "nd_range", "hierarchical"], [22, 30, 36, 12])[0]
    shares = OF_ARITHMETIC | ({} if kind == "short" else OF_LONGER_KERNELS | OF_KIND[kind])
    features = {kind} | {name for name, share in shares.items() if dice.random() < share}
    if kind == "short":
        features.add("range")
    if kind in ("range", "nd_range") and dice.random() < 0.2:
        features = features & {kind, *OF_ARITHMETIC, *OF_FOLDED} | {"folded"}
    if kind == "hierarchical":
        features -= {"offset", "locks", "records", "sweeps"}
    if "sub_group_size" in features:
        features.add("sub_groups")
    return frozenset(features)


def spelled(template: str, form: str, dimensions: int) -> str:
    arguments = ", ".join(form.replace("#", str(axis)) for axis in range(dimensions))
    return f"sycl::{template}<{dimensions}>({arguments})"


def declare_captures(outside: Frame) -> None:
    outside.declare("in", "const inputs *# = l.in;", views=["(in->words + @index % 4096)"])
    outside.declare("out", "outputs *# = l.out;", views=["digits", "(digits + @u32 % 13)"])
    outside.declare("n", "const u32 # = l.global[0] * l.global[1] * l.global[2];", uniforms=["#"])
    outside.declare("streamed", "u32 *# = l.out->streamed;")
    for index in range(3):
        outside.declare(f"p{index}", f"const u32 # = l.parameters[{index}];", uniforms=["#"])
        outside.declare(f"offset{index}", f"const u64 # = l.offset[{index}];")


def declare_ids(frame: Frame, dimensions: int, get_id: str, get_range: str) -> None:
    writer, linear = frame.writer, ""
    for axis, name in enumerate("zyx"[-dimensions:]):
        frame.declare(name, f"const u64 # = it.{get_id}({axis});", ids=["#"])
        place = f"({name} - offset{axis})" if writer.has("offset") else name
        linear = f"({linear}) * it.{get_range}({axis}) + {place}" if linear else place
    frame.declare("i", f"const ?{{u32 i32 u64}} # = {linear};", ids=["#"])


def declare_group(frame: Frame) -> None:
    frame.declare("size", "const u32 # = group.get_local_linear_range();", uniforms=["#"])
    frame.scope = frame.scope.plus(uniforms=["u32(group.get_group_linear_id())"])


def item_body(frame: Frame) -> list[Node]:
    """The rest of a range or nd_range kernel, once `frame` has its ids."""
    writer = frame.writer
    frame.scope = global_memory.with_own_row(global_memory.with_own_elements(
        writer, frame.scope, global_memory.own_elements(writer)))
    add_variables(frame)
    if writer.has("folded"):
        frame.declarations.append(writer.statement(global_memory.SHARED_LOADS, frame.scope, 1))
    scope = replace(frame.scope, nesting=1 if writer.has("short") else 2)
    if writer.has("locks") and writer.has("range"):
        scope = scope.plus(actions=[global_memory.retry_lock("!done")] * 3)
    count = writer.dice.randint(*((1, 3) if writer.has("short") else (2, 4)))
    code: list[Node] = []
    if scope.group_actions or scope.sub_group_actions:
        code += statements(writer, replace(scope, together=Together.WORK_GROUP), count).children
        count = writer.pick([0, 0, 1])
    # Only now that no barrier follows may a work-item leave.
    leaving = scope.plus(exits=["{\nout->totals[i] = ~total;\nreturn;\n}"])
    code += statements(writer, leaving, count).children
    ending = [*frame.summaries, "out->totals[i] = total;"]
    ending += [writer.pick(["", "if (@bool) "]) + "streamed[i] = total;"] * writer.has("streamed")
    ending += [writer.pick(global_memory.TICKETS)] * writer.has("tickets")
    ending += global_memory.LAST_SUMS * writer.has("last_sums")
    return [*frame.declarations, *code, *(writer.statement(form, scope, 0) for form in ending)]


def submission(outside: Frame, dimensions: int, sub_group_size: int) -> Node:
    writer = outside.writer
    frame = Frame(writer, outside.scope)
    extent, local = (spelled("range", f"l.{name}[#]", dimensions) for name in ("global", "local"))
    offset = f", {spelled('id', 'l.offset[#]', dimensions)}" * writer.has("offset")
    if writer.has("range"):
        call = f"parallel_for<KERNEL_NAME>({extent}{offset},\n[=](sycl::item<{dimensions}> it)"
        declare_ids(frame, dimensions, "get_id", "get_range")
        code = item_body(frame)
    elif writer.has("nd_range"):
        space = f"sycl::nd_range<{dimensions}>{{{extent}, {local}{offset}}}"
        call = (f"parallel_for<KERNEL_NAME>({space},\n[=](sycl::nd_item<{dimensions}> it)"
                + f" [[sycl::reqd_sub_group_size({sub_group_size})]]" * bool(sub_group_size))
        declare_ids(frame, dimensions, "get_global_id", "get_global_range")
        frame.declare("group", "const auto # = it.get_group();")
        frame.declare("local", "const u32 # = group.get_local_linear_id();",
                      ids=["#", f"it.get_local_id({dimensions - 1})"])
        declare_group(frame)
        add_group_features(frame, outside)
        code = item_body(frame)
    else:
        groups = spelled("range", "l.global[#] / l.local[#]", dimensions)
        call = (f"parallel_for_work_group<KERNEL_NAME>({groups}, {local},\n"
                f"[=](sycl::group<{dimensions}> group)")
        declare_group(frame)
        frame.declare("first", "const u32 # = group.get_group_linear_id() * size;")
        frame.declare("i", "const u32 # = first;", ids=["#"])
        code = frame.declarations + GroupBody(writer, frame.scope, dimensions).write()
    return Node(Role.OTHER, f"h.{call} {{\n$0\n}});", (block(*code),))


def generate(seed: int) -> Kernel:
    dice = random.Random(seed)
    writer = Writer(dice, choose_features(dice), fill_hole)
    dimensions = dice.choice([1, 1, 1, 2, 2, 3])
    sub_group_size = dice.choice([8, 16, 32, 32, 64]) * writer.has("sub_group_size")
    outside = Frame(writer, Scope())
    declare_captures(outside)
    call = submission(outside, dimensions, sub_group_size)
    launches = choose_launches(dice, dimensions, not writer.has("range"), writer.has("offset"),
                               sub_group_size, writer.has("folded"))
    body = without_unused_declarations(block(*outside.declarations, call))
    return Kernel(f"seed_{seed}", writer.features, body, launches, sub_group_size)
