"""The syntax tree of a kernel.

Whatever makes an operation safe (a modulus, a guard, a barrier) stands in its node's own text and
never in a child. So any statement may be dropped, and any integer replaced by a constant or by one
of its operands, and the kernel is still valid. The shrinker relies on that.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto


class Role(Enum):
    INTEGER = auto()      # an expression without side effects, whose type is `label`
    STATEMENT = auto()
    DECLARATION = auto()  # introduces the name `label`, and stays as long as that is used
    BLOCK = auto()        # a list of statements and declarations
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Node:
    role: Role
    text: str = ""                   # $0 is the first child, and so on
    children: tuple["Node", ...] = ()
    label: str = ""
    simpler: tuple[str, ...] = ()    # other valid texts over the same children

    def render(self) -> str:
        parts = [child.render() for child in self.children]
        if self.role is Role.BLOCK:
            return "\n".join(parts)
        return re.sub(r"\$(\d+)", lambda match: parts[int(match[1])], self.text)

    def walk(self) -> Iterator["Node"]:
        """Itself, and then the nodes that its text shows."""
        yield self
        for index, child in enumerate(self.children):
            if self.role is Role.BLOCK or re.search(rf"\${index}(?!\d)", self.text):
                yield from child.walk()


def block(*members: Node) -> Node:
    return Node(Role.BLOCK, children=members)


def converted(value: Node, to: str) -> Node:
    return value if value.label == to else Node(Role.INTEGER, f"{to}($0)", (value,), to)


def names_in(text: str) -> set[str]:
    """The identifiers, but for those of members."""
    return set(re.findall(r"(?<![\w.])(?<!->)[A-Za-z_]\w*", text))


def without_unused_declarations(node: Node) -> Node:
    children = [without_unused_declarations(child) for child in node.children]
    if node.role is Role.BLOCK:
        used: set[str] = set()
        for child in children[::-1]:
            if child.role is Role.DECLARATION and child.label not in used:
                children.remove(child)
            else:
                used |= names_in(child.render())
    return replace(node, children=tuple(children))


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
