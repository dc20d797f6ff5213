"""An instance of a search, and what became of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Status = Literal["fails", "skipped", "holds", "measured", "undefined", "outside"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""Where the starts of one instance differ, the first of these is the instance's."""


@dataclass(frozen=True)
class Point:
    """`index` is the instance's place in the search. `order` is None for orders too many to try."""

    index: int = field(repr=False)
    graph6: str
    q: int
    order: tuple[int, ...] | None
    earlier: "Row | None" = field(default=None, repr=False, compare=False, kw_only=True)
    """What a saved search recorded, where a Python function has to be run again."""

    def judged(self, status: Status, values: dict[str, Any] | None = None, reason: str = "") -> "Row":
        return Row(self.index, self.graph6, self.q, self.order, status, values or {}, reason)


@dataclass(frozen=True)
class Row(Point):
    """`values` holds the evidence, and `reason` says why an instance was skipped.

    An instance is `outside` if it has no state or fails a condition. It is then not counted.
    In a search for a record it is `measured`, with its `value` among the values, or `undefined`.
    """

    status: Status
    values: dict[str, Any]
    reason: str

    @property
    def point(self) -> Point:
        return Point(self.index, self.graph6, self.q, self.order)
