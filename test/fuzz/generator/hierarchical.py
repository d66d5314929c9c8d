"""The body of a hierarchical kernel.

Code of work-group scope owns what the group's first work-item does. In a parallel_for_work_item,
either one work-item acts as that scope would, or all only read that scope's variables.
"""

from collections.abc import Callable
from dataclasses import replace

from . import global_memory
from .forms import Writer
from .objects import Frame, add_variables, summed
from .scope import Scope
from .statements import compound, statement, statements
from .tree import Node, Role, block

LOCAL_ID = "const u32 local = it.get_local().get_linear_id();"


class GroupBody:
    def __init__(self, writer: Writer, scope: Scope, dimensions: int) -> None:
        self.writer = writer
        self.dimensions = dimensions
        self.elements = global_memory.own_elements(writer)
        self.frame = Frame(writer, scope)
        add_variables(self.frame)
        # Each work-item writes its own element of `slots`, so they must not read the others'.
        self.frame.declare("slots", "u32 #[128] = {};", summed("#[@u32 % size]"))
        self.frame.declare("kept", f"sycl::private_memory<u32, {dimensions}> #(group);\n"
                           + self.for_items("#(it) = it.get_local_id(0);"))
        self.readable = self.frame.scope.read_only()
        self.scope = global_memory.with_own_elements(
            writer, self.frame.scope, self.elements).plus(values=["slots[@u32 % 128]"])

    def for_items(self, code: str, logical_range: str = "") -> str:
        return (f"group.parallel_for_work_item({logical_range}"
                f"[&](sycl::h_item<{self.dimensions}> it) {{\n{code}\n}});")

    def item_code(self, frame: Frame, result: str) -> Node:
        frame.scope = frame.scope.plus(ids=["local", f"it.get_local_id({self.dimensions - 1})"],
                                       values=["slots[local]"], actions=["slots[local] = @u32;"])
        add_variables(frame, share=0.3)
        scope = replace(frame.scope, nesting=1)
        ending = [self.writer.statement(form, scope, 0) for form in [*frame.summaries, result]]
        return block(Node(Role.DECLARATION, LOCAL_ID, label="local"), *frame.declarations,
                     *statements(self.writer, scope, self.writer.pick([1, 2])).children, *ending)

    def all_items(self) -> Node:
        frame = Frame(self.writer, self.readable)
        frame.declare("i", "const u32 # = first + local;")
        frame.scope = global_memory.with_own_elements(self.writer, frame.scope, self.elements)
        if self.writer.has("private_memory"):
            frame.scope = frame.scope.plus(values=["kept(it)"] * 2, variables=["kept(it)"],
                                           actions=["kept(it) += @u32;"] * 2)
        code = self.item_code(frame, "out->totals[i] = out->totals[i] * 7 + total;")
        return Node(Role.STATEMENT, self.for_items("$0"), (code,))

    def logical_items(self) -> Node:
        frame = Frame(self.writer, global_memory.with_atomics(self.writer, self.readable))
        sizes = ["1 + @uniform % 2"] * (self.dimensions - 1) + ["1 + @uniform % 32"]
        form = self.for_items("$0", f"sycl::range<{self.dimensions}>({', '.join(sizes)}), ")
        return self.writer.fill(Role.STATEMENT, form, self.scope, 0,
                                blocks=[self.item_code(frame, "slots[local] += total;")])

    def one_item(self) -> Node:
        code = statements(self.writer, replace(self.scope, nesting=1), self.writer.pick([1, 2, 3]))
        form = self.for_items(f"{LOCAL_ID}\nif (local == @uniform % size) {{\n$0\n}}")
        return compound(self.writer, form, self.scope, [code])

    def step(self, nests: bool = True) -> Node:
        writer = self.writer

        def nested() -> Node:
            form = writer.pick(["if (@bool) {\n$0\n}",
                                "for (u32 round = 0; round < @u32 % 4; ++round) {\n$0\n}"])
            return compound(writer, form, self.scope, [block(self.step(False), self.step(False))])

        steps: list[tuple[float, Callable[[], Node]]] = [
            (3, lambda: statement(writer, replace(self.scope, nesting=1))), (1, self.all_items),
            (2, self.one_item), (2 * writer.has("logical_ranges"), self.logical_items),
            (nests, nested)]
        return writer.pick_weighted(steps)()

    def write(self) -> list[Node]:
        steps = [self.step() for _ in range(self.writer.pick([1, 2, 3]))] + [self.all_items()]
        ending = [*self.frame.summaries, "out->totals[i] ^= total;"]
        return [*self.frame.declarations, *steps,
                *(self.writer.statement(form, self.scope, 0) for form in ending)]
