"""What the code at one point of a kernel may read, write and do."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any


class Together(IntEnum):
    """Which work-items are sure to reach a point together."""
    NONE = 0
    SUB_GROUP = 1
    WORK_GROUP = 2


@dataclass(frozen=True)
class Scope:
    """Each text is a form; see forms.py."""
    ids: tuple[str, ...] = ()            # integers that count up from one work-item to the next
    uniforms: tuple[str, ...] = ()       # integers on which a work-group agrees
    values: tuple[str, ...] = ()         # any other integers
    reals: tuple[str, ...] = ()          # whole numbers of at most 256, in floating point
    variables: tuple[str, ...] = ()      # integers that may be assigned
    actions: tuple[str, ...] = ()        # statements
    views: tuple[str, ...] = ()          # pointers to four u32 that may be read
    spans: tuple[str, ...] = ()          # pointers to four u32 that may be written too
    group_actions: tuple[str, ...] = ()  # statements for the whole work-group together
    sub_group_actions: tuple[str, ...] = ()
    exits: tuple[str, ...] = ()          # jumps that a work-item may take alone
    group_exits: tuple[str, ...] = ()    # jumps that the whole work-group must take
    together: Together = Together.NONE
    nesting: int = 0                     # how many more levels of control flow may follow

    def plus(self, **more: Any) -> "Scope":
        return replace(self, **{name: getattr(self, name) + tuple(forms)
                                for name, forms in more.items()})

    def apart(self) -> "Scope":
        """Within control flow on which work-items may disagree."""
        return replace(self, together=Together.NONE, group_exits=())

    def read_only(self) -> "Scope":
        return Scope(ids=self.ids, uniforms=self.uniforms, values=self.values, reals=self.reals,
                     views=self.views, nesting=self.nesting)
