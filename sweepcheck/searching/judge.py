"""The verdict of a claim on one instance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Rational
from typing import Any

import numpy as np

from exact.budget import Limits
from exact.errors import InputError, NoColoring, TooLarge
from sweepcheck.searching.case import Case
from sweepcheck.searching.claim import Claim, Finding
from sweepcheck.searching.domain import Range
from sweepcheck.searching.enclosures import Enclosure, NoValue, Undecided
from sweepcheck.searching.expressions import Expression
from sweepcheck.searching.extremes import Contest, rounded
from sweepcheck.searching.rows import STATUSES, Point, Row

Check = Expression | Callable[[Case], Any]


@dataclass(frozen=True)
class Judge:
    """All that a worker needs to know of a search."""

    claim: Claim
    span: Range
    where: tuple[Check, ...]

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
        if self.span.starts != "all":
            return self._verdict(case, point)
        rows = []
        for start in case.starts():
            row = self._verdict(self._case(point, start, limits), point)
            kept = row.status in ("fails", "measured")
            rows.append(replace(row, values={"start": start, **row.values} if kept else {}))
            if row.status == "fails":
                break
        # A counterexample from one start stands even if another start was skipped.
        row = min(rows, key=lambda row: STATUSES.index(row.status))
        if row.status != "measured" or not self.claim.goal:
            return row
        contest = Contest(self.claim.goal)
        for each in (each for each in rows if each.status == "measured"):
            contest.add(each)
        value, row = contest.best()
        return replace(row, values=row.values | {"value": value})

    def _case(self, point: Point, start: Any, limits: Limits) -> Case:
        span, saved = self.span, point.earlier.values if point.earlier else {}
        # A shipped claim records its evidence, which need not be quantities of this chain.
        if self.claim.kind == "shipped" or saved.get("start", "worst") != start:
            saved = {}
        own: dict[str, Any] = {"start": start, "eps": span.eps, "depth": span.depth or 0, "saved": saved}
        return Case(**span.chain.arguments(point), limits=limits, **own)

    def _verdict(self, case: Case, point: Point) -> Row:
        claim, earlier, doubt = self.claim, point.earlier, None
        test: Any = claim.expression or claim.test
        for condition in self.where:
            try:
                if not _decide(condition, case).holds:
                    return point.judged("outside", {} if claim.kind == "shipped" else case.known)
            except TooLarge as error:
                doubt = doubt or str(error)
        if doubt:
            return point.judged("skipped", reason=doubt)
        if earlier and claim.kind == "shipped" and earlier.status in ("holds", "fails"):
            return earlier
        try:
            if claim.goal:
                return point.judged("measured", {"value": rounded(_measure(test, case)), **case.known})
            finding = _decide(test, case)
        except TooLarge as error:
            undefined = claim.goal and isinstance(error, NoValue)
            return point.judged("undefined" if undefined else "skipped", reason=str(error))
        return point.judged("holds" if finding.holds else "fails", finding.values or case.known)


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
