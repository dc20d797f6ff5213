"""What a search found, and the count of what it went through."""

from dataclasses import dataclass, field
from typing import Literal

from exact.shown import Shown
from sweepcheck.graphs import from_graph6
from sweepcheck.searching.claim import Claim
from sweepcheck.searching.domain import Range
from sweepcheck.searching.rows import Row


@dataclass
class Coverage:
    """The instances on graphs with one number of vertices."""

    vertices: int
    min_q: int
    max_q: int
    graphs: int = 0
    instances: int = 0
    counterexamples: int = 0
    skipped: int = 0


@dataclass(frozen=True)
class Search(Shown):
    """`instances` counts those that were decided, each a graph, a q and an order. Skipped ones are not in it.

    `smallest` is false if an instance before the witness was skipped. `tightest` is the instance with the
    largest `ratio` among its values, for claims that report one. `rows` is filled only by `all=True`.
    """

    status: Literal["found", "exhausted", "incomplete"]
    claim: Claim
    range: Range
    instances: int
    graphs: int
    counterexamples: int
    witness: Row | None
    smallest: bool | None
    skipped: tuple[Row, ...]
    tightest: Row | None
    coverage: tuple[Coverage, ...]
    resumed: int = field(compare=False)
    rows: tuple[Row, ...] = field(repr=False)


class Tally:
    """Takes the rows in the search's order."""

    def __init__(self, keep: bool) -> None:
        self._keep = keep
        self._rows: list[Row] = []
        self._coverage: list[Coverage] = []
        self._graph6 = ""
        self._tightest: Row | None = None
        self.skipped: list[Row] = []
        self.witness: Row | None = None

    def add(self, row: Row) -> None:
        if row.status == "outside":
            return
        if row.graph6 != self._graph6:
            self._graph6, k = row.graph6, from_graph6(row.graph6).k
            if not self._coverage or self._coverage[-1].vertices != k:
                self._coverage.append(Coverage(k, row.q, row.q))
            self._coverage[-1].graphs += 1
        size = self._coverage[-1]
        size.min_q, size.max_q = min(size.min_q, row.q), max(size.max_q, row.q)
        if row.status == "skipped":
            size.skipped += 1
            self.skipped.append(row)
        else:
            size.instances += 1
        if row.status == "fails":
            size.counterexamples += 1
            self.witness = self.witness or row
        if row.values.get("ratio", 0) > (self._tightest.values["ratio"] if self._tightest else 0):
            self._tightest = row
        if self._keep:
            self._rows.append(row)

    @property
    def instances(self) -> int:
        return sum(size.instances for size in self._coverage)

    @property
    def vertices(self) -> int:
        return self._coverage[-1].vertices if self._coverage else 2

    def result(self, claim: Claim, span: Range, resumed: int) -> Search:
        witness = self.witness
        return Search(
            status="found" if witness else "incomplete" if self.skipped else "exhausted",
            claim=claim,
            range=span,
            instances=self.instances,
            graphs=sum(size.graphs for size in self._coverage),
            counterexamples=sum(size.counterexamples for size in self._coverage),
            witness=witness,
            smallest=all(row.index > witness.index for row in self.skipped) if witness else None,
            skipped=tuple(self.skipped),
            tightest=self._tightest,
            coverage=tuple(self._coverage),
            resumed=resumed,
            rows=tuple(self._rows),
        )
