"""Control flow. Every loop is short, and a barrier stands only where its whole group arrives."""

from collections.abc import Callable
from dataclasses import replace

from .forms import Writer
from .scope import Scope, Together
from .sweeps import sweep
from .tree import Node, Role, block

# The first child is the body, and `#` the counter.
LOOPS = (
    "for (u32 # = 0; # < BOUND % ?{3 5 7}; ++#) {\n$0\n}",
    "for (u32 # = 0; # < ?{2 3 3 4}; ++#) {\n$0\n}",
    "for (u32 # = ?{4 8 16}; # > 0; # /= 2) {\n$0\n}",
    "for (u32 # = BOUND % 6; #-- > 0;) {\n$0\n}",
    "for (u32 # = BOUND % 8, step = 2 + BOUND % 3; # < 11; # += step) {\n$0\n}",
    "{\nu32 # = 0;\ndo {\n$0\n} while (++# < BOUND % 4);\n}")


def body(writer: Writer, scope: Scope) -> Node:
    inner = replace(scope, nesting=scope.nesting - 1)
    return statements(writer, inner, writer.pick([1, 1, 1, 2, 2]))


def compound(writer: Writer, form: str, scope: Scope, blocks: list[Node], prefix: str = "") -> Node:
    simpler = [f"{{\n{prefix}${index}\n}}" if prefix else f"${index}"
               for index in range(len(blocks))]
    return writer.fill(Role.STATEMENT, form, scope, 1, blocks=blocks, simpler=simpler)


def branch(writer: Writer, scope: Scope) -> Node:
    test, inner = "@bool", scope.apart()
    if scope.together and writer.chance(0.4):
        test, inner = "@uniform ?{& % <} ?{2 3 5}", scope
        if scope.sub_group_actions and writer.chance(0.5):
            test = "(sub.get_group_linear_id() + @uniform) % 2"
            inner = replace(inner.apart(), together=Together.SUB_GROUP)
    blocks = [body(writer, inner) for _ in range(writer.pick([1, 1, 2]))]
    form = f"if ({test}) {{\n$0\n}}" + " else {\n$1\n}" * (len(blocks) == 2)
    return compound(writer, form, scope, blocks)


def set_on_one_way(writer: Writer, scope: Scope) -> Node:
    """A variable that has no value where nothing reads it."""
    name = writer.new_name("late")
    ways = [f"{name} = @u32;\n$0", "$1"]
    sign = writer.pick(["", "!"])
    first, second = reversed(ways) if sign else ways
    form = (f"{{\nu32 {name};\nconst bool has_{name} = @bool;\n"
            f"if ({sign}has_{name}) {{\n{first}\n}} else {{\n{second}\n}}\n$2\n"
            f"if (has_{name}) total = total * 31 + {name};\n}}")
    inner = replace(scope.apart(), nesting=0)
    return compound(writer, form, scope, [statements(writer, inner, 1) for _ in range(3)])


def loop(writer: Writer, scope: Scope) -> Node:
    counter, jumps = writer.new_name("k"), ("break;", "continue;")
    if scope.together and writer.chance(0.6):
        bound = "@uniform"
        inner = replace(scope, group_exits=jumps).plus(uniforms=[counter])
    else:
        bound, inner = "@?{uniform u32 index}", scope.apart().plus(exits=jumps)
    form = writer.pick(LOOPS).replace("#", counter).replace("BOUND", bound)
    return compound(writer, form, scope, [body(writer, inner.plus(values=[counter] * 2))],
                    f"const u32 {counter} = 1;\n")


def switch(writer: Writer, scope: Scope) -> Node:
    form = ("switch (@?{u32 index uniform} % ?{4 6}) {\n"
            "case 0: {\n$0\n} ?{break [[fallthrough]]};\n"
            "case 2: case ?{1 3 5}: {\n$1\n} break;\ndefault: {\n$2\n}\n}")
    inner = replace(scope.apart(), nesting=0)
    return compound(writer, form, scope, [statements(writer, inner, 1) for _ in range(3)])


def goto(writer: Writer, scope: Scope) -> Node:
    label = writer.new_name("label")
    if writer.chance(0.6):
        inner = scope.apart().plus(exits=[f"goto {label};"] * 2)
        return compound(writer, f"{{\n$0\nif (@bool) goto {label};\n$1\n}}\n{label}:;", scope,
                        [body(writer, inner), body(writer, inner)])
    # A loop with two entries.
    form = (f"{{\nu32 rounds = 0;\nif (@bool) goto {label};\n{label}_top: {{\n$0\n}}\n"
            f"{label}: {{\n$1\n}}\nif (++rounds < @u32 % 4) goto {label}_top;\n}}")
    return compound(writer, form, scope, [body(writer, scope.apart()) for _ in range(2)])


def statement(writer: Writer, scope: Scope) -> Node:
    def one_of(forms: tuple[str, ...], around: str = "{}") -> Callable[[Writer, Scope], Node]:
        depth = 1 if writer.has("short") else writer.pick([1, 2, 2])
        return lambda *_: writer.statement(around.format(writer.pick(forms)), scope, depth)

    nests, whole = scope.nesting > 0, scope.together is Together.WORK_GROUP
    make = writer.pick_weighted([
        (8, one_of(scope.actions)),
        (5 * (whole and bool(scope.group_actions)), one_of(scope.group_actions)),
        (5 * bool(scope.together and scope.sub_group_actions), one_of(scope.sub_group_actions)),
        (2 * (writer.has("jumps") and bool(scope.exits)), one_of(scope.exits, "if (@bool) {}")),
        (writer.has("jumps") and whole and bool(scope.group_exits),
         one_of(scope.group_exits, "if (@uniform % 3 == 0) {}")),
        (5 * writer.has("sweeps"), sweep),
        (3 * nests, branch),
        (0.5 * (nests and not writer.has("short")), set_on_one_way),
        (3 * (nests and writer.has("loops")), loop),
        (1.5 * (nests and writer.has("switch")), switch),
        (1.5 * (nests and writer.has("goto")), goto)])
    return make(writer, scope)


def statements(writer: Writer, scope: Scope, count: int) -> Node:
    return block(*(statement(writer, scope) for _ in range(count)))
