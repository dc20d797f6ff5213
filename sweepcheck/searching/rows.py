"""An instance of a search, and what became of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["holds", "fails", "skipped", "outside"]
STATUSES: tuple[Status, ...] = ("holds", "fails", "skipped", "outside")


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

    An instance is `outside` if it has no proper colouring or fails a condition. It is then not counted.
    """

    status: Status
    values: dict[str, Any]
    reason: str

    @property
    def point(self) -> Point:
        return Point(self.index, self.graph6, self.q, self.order)
