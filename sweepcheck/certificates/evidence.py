"""The content of a certificate. Every figure comes from the engine, and none from the verifier that checks it."""

import ast
from contextlib import suppress
from fractions import Fraction
from typing import Any

from exact.analyses.events import steps_before_all_are_updated
from exact.budget import Budget, Limits
from exact.errors import InputError, TooLarge
from exact.instance import Instance
from exact.rationals import digits
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import from_graph6
from sweepcheck.questions.check.answer import check
from sweepcheck.searching.case import recorded, restored
from sweepcheck.searching.enclosures import Enclosure
from sweepcheck.searching.expressions import Expression
from sweepcheck.searching.results import Search
from symbolic.bounds.dobrushin import dobrushin_steps
from symbolic.bounds.theorem import Check

Fields = dict[str, Any]

FORMAT, VERSION = "sweepcheck-certificate", 2
_MARGIN = 1 - Fraction(1, 2**20)
"""The verifier rounds Dobrushin's recurrence, and encloses t_rel, in its own way. This leaves it room."""
_ENCLOSED = {"t_rel", "t_rel_random"}
_RECURRENCE_EFFORT = 0.03
"""A longer recurrence is slow to replay, and one sweep's contraction says the same at once."""
_QUICK = 40_000
"""Up to this many colourings times steps, exact TV replays in a moment."""


def certificate_of(result: Check | Search) -> Fields:
    if isinstance(result, Check):
        return _of_check(result)
    if isinstance(result, Search):
        return _of_search(result)
    raise InputError("a certificate needs the result of `check` on one q, or of `search`")


def _certificate(instance: Instance, statement: Fields, evidence: Fields) -> Fields:
    labels = [label if type(label) is int else str(label) for label in instance.graph.labels]
    return {
        "format": FORMAT,
        "version": VERSION,
        "instance": {
            "vertices": labels,
            "edges": [[labels[v], labels[w]] for v, w in instance.graph.edges],
            "q": instance.q if instance.q <= 2**53 else digits(instance.q),
            "order": [labels[v] for v in instance.order],
        },
        "statement": _written(statement),
        "evidence": _written(evidence),
    }


def _written(fields: Fields) -> Fields:
    """Figures become text, so that no JSON reader rounds them. Vertices and states stay as they are."""
    return {
        name: value if isinstance(value, tuple) or name == "vertex" else _text(value)
        for name, value in fields.items()
    }


def _text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool | str) else digits(value)


def _of_search(result: Search) -> Fields:
    witness, claim = result.witness, result.claim
    if witness is None:
        raise InputError("the search found no counterexample, so there is nothing to certify")
    chain, values = Chain(from_graph6(witness.graph6), witness.q, witness.order), dict(witness.values)
    if claim.kind == "shipped" and "degree_bound" in values:
        return _of_check(check(chain, values["eps"], values["degree_bound"]))
    if claim.kind == "shipped":
        return _certificate(chain.instance, {"claim": claim.name, "verdict": "fails"}, values)
    start = values.pop("start", "worst")
    values.pop("value", None)
    for name in values.keys() & _ENCLOSED:
        ends = Enclosure.of(restored(values[name]))
        wider = Enclosure(ends.low * _MARGIN, ends.high / _MARGIN).widened(7)
        values[name] = tuple(_text(recorded(end)) for end in (wider.low, wider.high))
    statement = {"claim": "values", "start": start, "verdict": "holds"}
    if claim.expression and not claim.goal:
        conditions = ["connected"] * result.range.connected + [*map(_bracketed, result.range.expressions)]
        parts = {
            "condition": " and ".join(dict.fromkeys(conditions)) or "edges > 0",
            "expression": str(claim.expression),
        }
        statement = {"claim": "expression", **parts, "start": start, "verdict": "fails"}
    return _certificate(chain.instance, statement, {"coloring": chain.resolve_start("worst")[0], **values})


def _bracketed(condition: Expression) -> str:
    return f"({condition})" if isinstance(condition.tree, ast.BoolOp) else str(condition)


def _of_check(result: Check) -> Fields:
    if result.verdict == "undecided":
        raise InputError("the check is undecided, so there is nothing to certify")
    statement = {
        "claim": "theorem",
        "degree_bound": result.d,
        "eps": result.eps or "every",
        "start": result.start,
        "verdict": result.verdict,
    }
    return _certificate(result.instance, statement, _argument(result))


def _argument(result: Check) -> Fields:
    """The most direct evidence for the verdict that is quick to replay, or failing that any evidence."""
    instance, d, eps = result.instance, result.d, result.eps
    if result.verdict == "not-applicable":
        loose = d >= instance.graph.max_degree
        return {"method": "degree-above-bound" if not loose else "too-few-colors" if d else "d-is-zero"}
    if result.verdict == "fails":
        failed = result.witness or result
        return ({"eps": failed.eps} if result.witness else {}) | _refutation(failed)
    if eps and result.mixing and (steps := result.mixing.upper) is not None:
        if result.method == "exact-tv" and Chain(instance.graph, instance.q).colorings * steps <= _QUICK:
            return _exact_tv(result, steps)
        with suppress(TooLarge):
            enough = dobrushin_steps(instance, eps * _MARGIN, Budget(Limits(effort=_RECURRENCE_EFFORT)))
            if enough is not None and enough <= (result.bound_floor or 0):
                return {"method": "dobrushin", "steps": enough}
        if instance.k <= d * eps:
            return _exact_tv(result, steps)
    return {"method": "dobrushin-contraction"}


def _refutation(result: Check) -> Fields:
    allowed = result.bound_floor or 0
    if allowed < 0:
        return {"method": "negative-bound", "steps": 0}
    if allowed < steps_before_all_are_updated(result.instance, result.eps or Fraction(1)):
        return {"method": "vertex-not-updated", "steps": allowed}
    return _exact_tv(result, allowed)


def _exact_tv(result: Check, steps: int) -> Fields:
    graph = result.instance.graph
    chain = Chain(graph, result.instance.q, [graph.labels[v] for v in result.instance.order])
    return {"method": "exact-tv", "steps": steps, "tv": chain.tv_curve(steps=steps, start=result.start)[-1]}
