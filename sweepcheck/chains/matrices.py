"""A chain that is given by its transition matrix."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exact.analyses.classes import Classes
from exact.analyses.stationarity import stationary_laws
from exact.budget import Budget, Limits
from exact.dynamics.custom import CustomRule
from exact.errors import InputError
from exact.graph import Graph
from exact.instance import Instance
from exact.models.matrix import MatrixModel, MatrixRows
from exact.models.model import weight
from exact.rationals import digits


def _law(entries: Any, size: int, name: str) -> tuple[Fraction, ...]:
    if isinstance(entries, str) or not isinstance(entries, Iterable) or len(entries := list(entries)) != size:
        raise InputError(f"{name} must list {size} probabilities, one for each row of the matrix")
    law = tuple(weight(p, f"entry {j} of {name}") for j, p in enumerate(entries))
    if sum(law) != 1:
        hint = ". A float is read as it is written, so give a third as '1/3'" * any(
            isinstance(p, float) for p in entries
        )
        raise InputError(f"{name} adds up to {digits(sum(law, Fraction(0))):.60}, not 1{hint}")
    return law


def matrix_arguments(rows: Any, target: Any, limits: Limits | None) -> dict[str, Any]:
    """For `Chain`. The one vertex has a row's number as its value, so a step is a sweep, and a state is (i,) or i."""
    rows = rows.tolist() if hasattr(rows, "tolist") else getattr(rows, "rows", rows)
    if isinstance(rows, str) or not isinstance(rows, Iterable) or not (rows := list(rows)):
        raise InputError("the matrix must be a list of rows, with at least one")
    size, graph, choices = len(rows), Graph((0,), ((),)), 1
    laws = [_law(row, size, f"row {i}") for i, row in enumerate(rows)]
    rule = MatrixRows(tuple(tuple((j, p) for j, p in enumerate(law) if p) for law in laws))
    if target is None:
        instance = Instance(
            graph, size, (0,), model=MatrixModel((Fraction(1),) * size), rule=CustomRule(rule)
        )
        stationary = stationary_laws(Classes(instance, Budget(limits)))
        # Their mean will do for the structure, which is the same for each mixture of them all.
        choices = len(stationary)
        mean = {x: p / len(stationary) for law in stationary for x, p in law.items()}
        target = [mean.get((i,), 0) for i in range(size)]
    model = MatrixModel(_law(target, size, "the target"), choices)
    return {"graph": graph, "q": size, "model": model, "rule": rule, "limits": limits}
