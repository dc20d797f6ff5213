"""The verdict of a claim on one instance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from exact.budget import Limits
from exact.errors import InputError, NoColoring, TooLarge
from sweepcheck.searching.case import Case
from sweepcheck.searching.claim import Finding
from sweepcheck.searching.enclosures import Enclosure, NoValue, Undecided
from sweepcheck.searching.expressions import Expression
from sweepcheck.searching.extremes import Contest, rounded
from sweepcheck.searching.family import Family
from sweepcheck.searching.rows import STATUSES, Point, Row

Check = Expression | Callable[[Case], Any]


@dataclass(frozen=True)
class Judge:
    """All that a worker needs to know of a search."""

    family: Family
    test: Check
    where: tuple[Check, ...]
    each_start: bool
    eps: tuple[Fraction, ...]
    depth: int | None
    shipped: bool
    goal: str | None

    def __call__(self, point: Point, limits: Limits) -> Row:
        try:
            return self._row(point, limits)
        except TooLarge as error:
            return point.judged("skipped", reason=str(error))

    def lost(self, point: Point, reason: str) -> Row:
        return point.judged("skipped", reason=reason)

    def _row(self, point: Point, limits: Limits) -> Row:
        try:
            case = self._case(point, "worst", limits)
        except NoColoring:
            return point.judged("outside")
        if point.order is None:
            raise TooLarge("only the default order was tried, as the others are too many")
        if not self.each_start:
            return self._from(case, point)
        rows = []
        for start in case.starts():
            rows.append(self._from(self._case(point, start, limits), point))
            if rows[-1].status == "fails":
                break
        # A counterexample from one start stands even if another start was skipped.
        row = min(rows, key=lambda row: STATUSES.index(row.status))
        if row.status == "measured" and self.goal and len(rows) > 1:
            contest = Contest(self.goal)
            for each in (each for each in rows if each.status == "measured"):
                contest.add(each)
            value, row = contest.best()
            return point.judged("measured", row.values | {"value": value})
        return row

    def _case(self, point: Point, start: Any, limits: Limits) -> Case:
        earlier = point.earlier
        # A shipped claim records its evidence, which need not be quantities of this chain.
        same = earlier and not self.shipped and earlier.values.get("start", "worst") == start
        saved = earlier.values if earlier and same else {}
        options: dict[str, Any] = {"start": start, "eps": self.eps, "depth": self.depth or 0, "saved": saved}
        return Case(**self.family.arguments(point), limits=limits, **options)

    def _from(self, case: Case, point: Point) -> Row:
        earlier, start, doubt = point.earlier, case.start, None
        for condition in self.where:
            try:
                if not _decide(condition, case).holds:
                    return point.judged("outside", {} if self.each_start or self.shipped else case.known)
            except TooLarge as error:
                doubt = doubt or str(error)
        if doubt:
            return point.judged("skipped", reason=doubt)
        if self.shipped and earlier and earlier.status in ("holds", "fails"):
            return earlier
        try:
            if self.goal:
                values = {"value": rounded(_measure(self.test, case)), **case.known}
                return point.judged("measured", {"start": start, **values} if self.each_start else values)
            finding = _decide(self.test, case)
        except NoValue as error:
            return point.judged("undefined" if self.goal else "skipped", reason=str(error))
        except TooLarge as error:
            return point.judged("skipped", reason=str(error))
        values = finding.values or case.known
        if self.each_start:
            values = {} if finding.holds else {"start": start, **values}
        return point.judged("holds" if finding.holds else "fails", values)


def _measure(objective: Check, case: Case) -> Enclosure:
    if isinstance(objective, Expression):
        case.doubts.clear()
        value = objective.value(case.enclosure)
        if case.doubts and not value.exact:
            raise Undecided(" ".join(case.doubts))
        return value
    answer = objective(case)
    if not (isinstance(answer, Rational | Enclosure) or answer in (math.inf, -math.inf)):
        raise InputError(
            f"the function must return an exact number, and it returned {answer!r:.80}. Divide with Fraction(a, b)"
        )
    return Enclosure.of(answer)


def _decide(test: Check, case: Case) -> Finding:
    if isinstance(test, Expression):
        case.doubts.clear()
        if not (truth := test.value(case.enclosure)).exact:
            raise Undecided(" ".join(case.doubts) or f"the sides of {test} are too close to tell apart")
        return Finding(bool(truth))
    answer = test(case)
    if isinstance(answer, bool | np.bool_):
        return Finding(bool(answer))
    if not isinstance(answer, Finding):
        raise InputError(f"a claim's function must return True or False, and it returned {answer!r:.80}")
    return answer
