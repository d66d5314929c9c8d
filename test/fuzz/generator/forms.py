"""Forms are C++ with holes, and a writer fills them at random.

    @u8 ... @i128, @bool   an expression of that type      @any       one of any integer type
    @index                 a u32, mostly made from an id   @uniform   a u32 the work-group agrees on
    @real                  a whole float of at most 256    @variable  an integer to assign to
    @view, @span           pointers; see scope.py          $0, $1     an earlier hole, again
    @id                    one of the work-item's ids      @steps     a quotient of an id that wraps
    ?{a b c}               one of these words
"""

import itertools
import random
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from .scope import Scope
from .tree import Node, Role

T = TypeVar("T")
HOLE = re.compile(r"@(\w+)")
CHOICE = re.compile(r"\?\{([^}]*)\}")


class Writer:
    """The dice and the features of one kernel. `holes` makes the node for each kind of hole."""

    def __init__(self, dice: random.Random, features: frozenset[str],
                 holes: Callable[["Writer", str, Scope, int], Node]) -> None:
        self.dice = dice
        self.features = features
        self._holes = holes
        self._numbers = itertools.count()
        self._loads = 0

    def has(self, feature: str) -> bool:
        return feature in self.features

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def affords_load(self) -> bool:
        """Loads get rarer as a kernel grows, since gathers take most of the compiler's time."""
        allowed = self.chance(2 / (2 + self._loads ** 2))
        self._loads += allowed
        return allowed

    def pick(self, options: Sequence[T]) -> T:
        return self.dice.choice(options)

    def pick_weighted(self, options: Sequence[tuple[float, T]]) -> T:
        return self.dice.choices(options, [weight for weight, _ in options])[0][1]

    def new_name(self, stem: str) -> str:
        return f"{stem}_{next(self._numbers)}"

    def choose_words(self, form: str) -> str:
        return CHOICE.sub(lambda match: self.pick(str(match[1]).split()), form)

    def fill(self, role: Role, form: str, scope: Scope, depth: int = 2, label: str = "",
             blocks: Sequence[Node] = (), simpler: Sequence[str] = ()) -> Node:
        """`blocks` are the first children, and the holes follow them."""
        children = list(blocks)

        def add_child(hole: re.Match[str]) -> str:
            children.append(self._holes(self, hole[1], scope, depth))
            return f"${len(children) - 1}"

        text = HOLE.sub(add_child, self.choose_words(form))
        return Node(role, text, tuple(children), label, tuple(simpler))

    def statement(self, form: str, scope: Scope, depth: int = 2) -> Node:
        return self.fill(Role.STATEMENT, form, scope, depth)

    def declaration(self, name: str, form: str, scope: Scope) -> Node:
        return self.fill(Role.DECLARATION, form, scope, 1, name)
