"""Makes a kernel as small as it can be while it still fails in the same way.

A build costs more than a kernel in it, so each round tries many edits side by side, and the next
one tries to combine those that kept the failure. Several kernels shrink in the same builds.
"""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from generator.kernel import Kernel
from generator.tree import Node, Role, block, converted, without_unused_declarations
from runner import Outcome
from sources import DIFFERENCE

Edit = tuple[Node, Node]  # a node, and what takes its place
Judge = Callable[[Sequence[Kernel]], list[Outcome]]
T = TypeVar("T")
Trials = Generator[list[Kernel], list[Outcome], T]  # yields kernels, and is sent their outcomes
NOTHING = block()


def symptom(outcome: Outcome) -> tuple[str, str]:
    """What stays the same while a kernel shrinks."""
    if outcome.verdict in ("wrong", "crash", "hang"):
        return outcome.verdict, ""
    return outcome.verdict, re.sub(r"\S*[\d%]\S*", "", outcome.detail)[:60]


def statement_edits(root: Node) -> Iterator[Edit]:
    for node in root.walk():
        if node.role is not Role.STATEMENT:
            continue
        yield node, NOTHING
        for text in node.simpler:
            simpler = replace(node, text=text, simpler=())
            # Without the statement around it, a jump would lead elsewhere.
            if node.text.startswith("if") or not re.search(r"\b(break|continue|goto)\b",
                                                           simpler.render()):
                yield node, simpler


def constant_edits(root: Node) -> Iterator[Edit]:
    for node in root.walk():
        if node.role is Role.INTEGER and node.children:
            for number in (0, 1) if node.label == "bool" else (1,):
                yield node, Node(Role.INTEGER, f"{node.label}({number})", label=node.label)


def operand_edits(root: Node) -> Iterator[Edit]:
    for node in root.walk():
        if node.role is Role.INTEGER:
            for child in node.children:
                if child.role is Role.INTEGER:
                    yield node, converted(child, node.label)
            if not node.children and re.search(r"\b[a-z]+_\d", node.text):
                yield node, Node(Role.INTEGER, f"{node.label}(1)", label=node.label)


def edited(node: Node, edits: dict[Node, Node]) -> Node:
    """Nodes that nothing has changed keep their identity, so other edits still find them."""
    node = edits.get(node, node)
    children = tuple(edited(child, edits) for child in node.children)
    if node.role is Role.BLOCK:
        children = tuple(child for child in children if child is not NOTHING)
    return node if children == node.children else replace(node, children=children)


class Shrinker:
    """`kernel` and `outcome` are the best so far."""

    def __init__(self, kernel: Kernel, outcome: Outcome) -> None:
        self.kernel, self.outcome = kernel, outcome
        # How many edits a round tries. Kernels that stop the compiler or hang gain nothing from
        # sharing a build.
        self.width = 2 if outcome.verdict in ("compiler", "hang") else 8
        self.refused: set[str] = set()
        if difference := DIFFERENCE.match(outcome.detail):
            self.kernel = replace(kernel, launches=(kernel.launches[int(difference["launch"])],))
            self.outcome = Outcome("wrong", re.sub(r"\d+", "0", outcome.detail, count=1))

    def body_with(self, edits: Sequence[Edit]) -> Node:
        return without_unused_declarations(edited(self.kernel.body, dict(reversed(edits))))

    def failing(self, trials: list[list[Edit]]) -> Trials[list[tuple[list[Edit], Outcome]]]:
        outcomes = yield [replace(self.kernel, body=self.body_with(edits)) for edits in trials]
        return [(edits, outcome) for edits, outcome in zip(trials, outcomes, strict=True)
                if symptom(outcome) == symptom(self.outcome)]

    def improve(self, edits_of: Callable[[Node], Iterator[Edit]]) -> Trials[bool]:
        """One round. False if there was nothing left to try."""
        def key(edit: Edit) -> str:
            return f"{edit[0].render()} -> {edit[1].render()}"

        def saving(edit: Edit) -> int:
            return len(edit[0].render()) - len(edit[1].render())

        edits = [edit for edit in edits_of(self.kernel.body)
                 if key(edit) not in self.refused and saving(edit) > 0]
        edits = sorted(edits, key=saving, reverse=True)[:self.width]
        if not edits:
            return False
        results = yield from self.failing([[edit] for edit in edits])
        good = [trial[0] for trial, _ in results]
        self.refused |= {key(edit) for edit in edits if edit not in good}
        if len(good) > 1:
            counts = {max(2, len(good) * part // 3) for part in (1, 2, 3)}
            results += yield from self.failing([good[:count] for count in sorted(counts)])
        if results:
            best, self.outcome = min(results,
                                     key=lambda each: len(self.body_with(each[0]).render()))
            self.kernel = replace(self.kernel, body=self.body_with(best))
        return True

    def trials(self) -> Trials[None]:
        size = 0
        while size != (size := len(self.kernel.function())):
            for edits_of in (statement_edits, constant_edits, operand_edits):
                while (yield from self.improve(edits_of)):
                    pass
            # What had to stay may be needless now that other parts are gone.
            self.refused = {key for key in self.refused if not key.endswith(" -> ")}


def shrink_together(shrinkers: list[Shrinker], judge: Judge) -> Iterator[None]:
    """Yields before each build, and after the last."""
    waiting: dict[Trials[None], list[Kernel]] = {
        trials: next(trials, []) for trials in (each.trials() for each in shrinkers)}
    yield
    while waiting := {trials: kernels for trials, kernels in waiting.items() if kernels}:
        batch = [kernel for kernels in waiting.values() for kernel in kernels]
        outcomes = iter(judge([replace(kernel, name=f"trial_{index}")
                               for index, kernel in enumerate(batch)]))
        for trials, kernels in waiting.items():
            try:
                waiting[trials] = trials.send([next(outcomes) for _ in kernels])
            except StopIteration:
                waiting[trials] = []
        yield
