"""The variables that a kernel declares, and what may be done with each.

All stand at the top of their function, so a pointer never outlives what it points to.
"""

import re
from collections.abc import Callable

from .expressions import any_type
from .forms import Writer
from .scope import Scope
from .tree import Node


class Frame:
    """The declarations of one function, and the scope that follows them."""

    def __init__(self, writer: Writer, scope: Scope) -> None:
        self.writer = writer
        self.scope = scope
        self.declarations: list[Node] = []
        self.summaries: list[str] = []  # statements that put the final values into `total`

    def declare(self, name: str, form: str, summary: str = "", **offers: list[str]) -> None:
        """`#` stands for the name in each form, and `offers` are added to the scope."""
        def named(text: str) -> str:
            return re.sub("#(?!pragma)", name, text)

        self.declarations.append(self.writer.declaration(name, named(form), self.scope))
        self.scope = self.scope.plus(**{kind: map(named, forms) for kind, forms in offers.items()})
        if summary:
            self.summaries.append(named(summary))

    def add(self, stem: str, form: str, summary: str = "", **offers: list[str]) -> None:
        self.declare(self.writer.new_name(stem), form, summary, **offers)


def summed(value: str) -> str:
    return f"total = total * 31 + u64({value});"


def misalignment(address: str, alignment: int) -> str:
    return summed(f"reinterpret_cast<std::uintptr_t>({address}) % {alignment}")


def add_scalar(frame: Frame) -> None:
    is_truth = frame.writer.has("truth") and frame.writer.chance(0.4)
    of_type = "bool" if is_truth else any_type(frame.writer)
    summary = summed("# ^ # >> 64" if of_type.endswith("128") else "#")
    frame.add("v", f"{of_type} # = @{of_type};", summary, values=["#", "#"], variables=["#"],
              actions=[f"# = @{of_type};"] * 2)


def add_real(frame: Frame) -> None:
    frame.add("real", "float # = @real;", summed("i32(#)"), reals=["#", "#"], actions=[
        "# = @real;", "# = sycl::fmin(sycl::fmax(# * @real + @real, -256.f), 256.f);"])


def add_array(frame: Frame, length: int = 0, alignment: int = 0) -> None:
    writer = frame.writer
    element = writer.pick(["u32", "u32", any_type(writer)])
    length = length or writer.pick([4, 5, 8, 12, 17, 24])
    at = f"#[@index % {length}]"
    actions = [f"{at} = @{element};", f"#[@uniform % {length}] ^= @{element};"]
    if length < 100 and writer.has("algorithms"):
        half = length // 2
        actions += [
            f"std::reverse(# + ?{{0 1 2}}, # + {length} - @index % {half});",
            f"std::memmove(# + @u32 % {half}, # + @u32 % {half}, @u32 % {half} * sizeof *#);",
            f"std::memmove(# + ?{{0 1}}, # + ?{{0 1}}, {length - 1} * sizeof *#);",
            f"std::memset(# + @u32 % {half}, @u8, @u32 % {half} * sizeof *#);",
            f"std::memcpy(#, in->bytes + @index % 999, @u32 % {length} * sizeof *#);",
            f"std::fill(# + @u32 % {half}, # + {length}, @{element});",
            f"std::copy_backward(#, # + @u32 % {length}, # + {length});",
            f"std::swap({at}, {at});"]
    values = [at, f"#[@uniform % {length}]"]
    if alignment:
        actions += [misalignment(f"&{at}", alignment)] * 3
    pointers = ["#", f"(# + @index % {length - 3})"] * (element == "u32")
    # Unrolled, these loops are dear to compile, but only then can the array stay in registers.
    whole = "#pragma nounroll\n" * (length > 5 and writer.chance(0.8))
    whole += f"for (u32 k = 0; k < {length}; ++k)"
    frame.add("array",
              f"alignas({alignment}) " * bool(alignment) + f"{element} #[{length}];\n"
              f"{whole} #[k] = @u32 + k * ?{{1 3 2654435761u}};",
              f"{whole} {summed('#[k]')}" if length < 100 and writer.chance(0.6) else summed(at),
              values=values, actions=actions, views=pointers, spans=pointers)
    if alignment:
        frame.summaries.append(misalignment(f"&{frame.declarations[-1].label}[n % {length}]",
                                            alignment))


def add_structure(frame: Frame) -> None:
    kind, start, members, more = frame.writer.pick([
        ("record", "{@i8, @u64, {1, @u16, 3}, @bool, @u32}",
         ["tag", "key", "parts[@index % 3]", "flag", "count"],
         ["# = advance(#, @u32);", "if (@bool) # = record{};"]),
        ("tight", "{@u8, @u64, @i16, 4}", ["tag", "key", "part", "count"],
         ["std::memcpy(&#, in->bytes + @index % 999, sizeof #);"]),
        ("fields", "{3, -5, 7, @bool}", ["tag", "part", "key", "flag"], ["#.key += @u64;"])])
    summary = summed(" + ".join(f"u64(#.{member})" for member in members))
    if frame.writer.chance(0.6):
        places = [f"#.{member}" for member in members]
        frame.add(kind, f"{kind} # = {start};", summary, values=places,
                  actions=[f"{place} = @any;" for place in places] + more)
        return
    places = [f"#[@index % 3].{member}" for member in members]
    frame.add(kind, f"{kind} #[3] = {{{start}, {{}}, {start}}};", summary.replace("#", "#[i % 3]"),
              values=places,
              actions=[f"{place} = @any;" for place in places] + ["#[@u32 % 3] = #[@index % 3];"])


def add_union(frame: Frame) -> None:
    value = "(#.is_whole ? #.whole : u64(#.parts[@index % 4]))"
    frame.add("either", "either # = {true, {@u64}};", summed(value), values=[value], actions=[
        "# = either{true, {@u64}};", "# = either{.is_whole = false, .parts = {@i16, 2, @i16, 4}};",
        "if (!#.is_whole) #.parts[@index % 4] = @i16;"])


def add_pointer(frame: Frame) -> None:
    if frame.scope.spans and frame.writer.chance(0.6):
        frame.add("span", "u32 *# = @span;", summed("*#"), views=["#"], spans=["#"],
                  values=["#[@index % 4]", "*#"],
                  actions=["# = @span;", "# = @bool ? @span : @span;", "#[@index % 4] = @u32;",
                           "*# += @u32;", "add_to(# + @u32 % 4, @u32);", "total += # == @view;",
                           "std::memmove(#, @view, @u32 % 5 * sizeof(u32));"])
    else:
        frame.add("view", "const u32 *# = @view;", summed("#[3]"), views=["#"],
                  values=["#[@index % 4]", "*#"],
                  actions=["# = @view;", "# = @bool ? @view : @view;"])


def add_pointer_table(frame: Frame) -> None:
    hole, constant = ("@span", "") if frame.scope.spans else ("@view", "const ")
    entry = "#[@index % 3]"
    frame.add("pointers", f"{constant}u32 *#[3] = {{{hole}, {hole}, {hole}}};",
              summed("*#[i % 3]"), values=[f"{entry}[@u32 % 4]"],
              actions=[f"{entry} = {hole};"] + [f"{entry}[@u32 % 4] = @u32;"] * (not constant))


def add_nullable(frame: Frame) -> None:
    frame.add("maybe", "const u32 *# = @bool ? @view : nullptr;", summed("# ? *# : 3"),
              values=["(# ? *# : 5u)", "(# == nullptr)"],
              actions=["# = nullptr;", "# = @view;", "# = find_above(@view, @u32 % 5, @u32);"])


def add_closure(frame: Frame) -> None:
    if frame.writer.chance(0.5):
        frame.add("counter", "auto # = [sum = @u32](u32 more) mutable { return sum += more; };",
                  summed("#(0)"), actions=["#(@u32);", "@variable = #(@u32);"])
    else:
        # Nothing that it reads may be a work-item's own, if another work-item can call it.
        frame.add("getter", "const auto # = [&](u32 k) { return u32(@variable) * 3 + k; };",
                  values=["#(@u32)"])


# In an order in which pointers follow what they may point to.
OF_FEATURE: dict[str, Callable[[Frame], None]] = {
    "reals": add_real,
    "arrays": add_array,
    "algorithms": add_array,
    "aligned": lambda frame: add_array(frame, alignment=frame.writer.pick([64, 256, 512, 2048])),
    "large": lambda frame: add_array(frame, length=frame.writer.pick([300, 1024, 4096])),
    "structures": add_structure,
    "unions": add_union,
    "pointers": add_pointer,
    "pointer_tables": add_pointer_table,
    "null": add_nullable,
    "closures": add_closure,
}


def add_variables(frame: Frame, share: float = 1) -> None:
    """Declares `total`, some integers, and this share of the objects that the features name."""
    writer = frame.writer
    frame.declare("total", "u64 # = 1;",
                  actions=[summed("@any")] * 2 + [summed("@steps")] * 3 * writer.has("wrapping"))
    for _ in range(writer.dice.randint(1, 1 if writer.has("short") or share < 1 else 3)):
        add_scalar(frame)
    for feature, add in OF_FEATURE.items():
        if writer.has(feature) and writer.chance(share):
            add(frame)
