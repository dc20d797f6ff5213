"""The largest or smallest value of an expression over the instances of a search."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sweepcheck.searching.case import recorded, restored
from sweepcheck.searching.claim import Claim
from sweepcheck.searching.domain import Range
from sweepcheck.searching.enclosures import Enclosure
from sweepcheck.searching.results import Search, Tally
from sweepcheck.searching.rows import Row

_PLACES = 17


@dataclass(frozen=True)
class Record:
    """`value` is a number, "never" for infinity, or the two ends of an enclosure.

    `witness` is the smallest instance with that value. With an enclosure, it is the smallest that cannot be
    told from the best, and the enclosure holds both of their values.
    """

    vertices: int
    value: Any
    witness: Row


@dataclass(frozen=True)
class Extreme(Search):
    """The record over all the instances that were decided, and in `records` for each number of vertices.

    `undefined` counts the instances where the expression has no value, as with never/never. They are left out.
    """

    goal: str
    value: Any
    records: tuple[Record, ...]
    undefined: int


class Contest:
    """Keeps the rows that may hold the record, in the order in which they came."""

    def __init__(self, goal: str) -> None:
        self._least = goal == "minimize"
        self._leaders: list[tuple[Enclosure, Row]] = []

    def add(self, row: Row) -> None:
        value = Enclosure.of(restored(row.values["value"]))
        value = -value if self._least else value
        if any(other.low >= value.low and other.high >= value.high for other, _ in self._leaders):
            return  # An earlier row may be the best whenever this one may.
        self._leaders = [(other, r) for other, r in self._leaders if other.high >= value.low] + [(value, row)]

    def best(self) -> tuple[Any, Row]:
        """The record, and its witness."""
        floor, top = (max(getattr(value, end) for value, _ in self._leaders) for end in ("low", "high"))
        first, row = next(leader for leader in self._leaders if leader[0].high >= floor)
        value = Enclosure(first.low, top)
        return recorded(-value if self._least else value), row


def rounded(value: Enclosure) -> Any:
    """As a row records it. A logarithm's enclosure would fill the saved search with digits."""
    return recorded(value.widened(_PLACES))


class Records(Tally):
    def __init__(self, keep: bool, goal: str) -> None:
        super().__init__(keep)
        self._goal, self._overall, self._undefined = goal, Contest(goal), 0
        self._by_size: dict[int, Contest] = defaultdict(lambda: Contest(goal))

    def add(self, row: Row) -> None:
        super().add(row)
        self._undefined += row.status == "undefined"
        if row.status == "measured":
            self._overall.add(row)
            self._by_size[self.vertices].add(row)

    def result(self, claim: Claim, span: Range, resumed: int) -> Extreme:
        value, witness = self._overall.best() if self._by_size else (None, None)
        fields = vars(super().result(claim, span, resumed))
        fields |= {"witness": witness, "smallest": not self.skipped if witness else None}
        records = tuple(Record(k, *contest.best()) for k, contest in self._by_size.items())
        return Extreme(**fields, goal=self._goal, value=value, records=records, undefined=self._undefined)
