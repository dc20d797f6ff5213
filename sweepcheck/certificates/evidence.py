"""The content of a certificate. Every figure comes from the engine, and none from the verifier that checks it."""

import ast
from contextlib import suppress
from fractions import Fraction
from typing import Any

from exact.analyses.events import steps_before_all_are_updated
from exact.analyses.mixing import MixingTime
from exact.budget import Budget, Limits
from exact.errors import InputError, TooLarge
from exact.instance import Instance
from exact.rationals import digits
from sweepcheck.chains import parts
from sweepcheck.chains.chain import Chain
from sweepcheck.questions.check.answer import check
from sweepcheck.searching.case import recorded, restored
from sweepcheck.searching.conjectures import ising_with
from sweepcheck.searching.enclosures import Enclosure
from sweepcheck.searching.expressions import Expression
from sweepcheck.searching.family import CLASSIC, Family
from sweepcheck.searching.quantities import Subject
from sweepcheck.searching.results import Search
from symbolic.bounds.dobrushin import dobrushin_steps
from symbolic.bounds.theorem import Check

Fields = dict[str, Any]

FORMAT, VERSION = "sweepcheck-certificate", 2
_MARGIN = 1 - Fraction(1, 2**20)
"""The verifier rounds Dobrushin's recurrence, and encloses t_rel, in its own way. This leaves it room."""
_ENCLOSED = {"t_rel", "t_rel_random"}
_REPLAYABLE = Limits(effort=0.03)
"""What takes the engine longer than this is too slow for the verifier."""
_QUICK = 40_000
"""Up to this many colourings times steps, exact TV replays in a moment."""


def certificate_of(result: Check | MixingTime | Search) -> Fields:
    for kind, write in (Check, _of_check), (MixingTime, _of_mixing_time), (Search, _of_search):
        if isinstance(result, kind):
            return write(result)  # type: ignore[arg-type]
    raise InputError("a certificate needs the result of `check` on one q, of `mixing_time` or of `search`")


def _certificate(instance: Instance, statement: Fields, evidence: Fields) -> Fields:
    body = {"instance": _chain(instance), "statement": _written(statement), "evidence": _written(evidence)}
    return {"format": FORMAT, "version": VERSION, **body}


def _chain(instance: Instance) -> Fields:
    """The optional fields are left out where they say nothing."""
    if Family(instance).has_function:
        raise InputError("the verifier runs no code, so it knows only the built-in models and rules")
    graph, model, lists = instance.graph, instance.model, dict(instance.lists)
    labels = [label if type(label) is int else str(label) for label in graph.labels]
    sites = [[labels[v] for v in site] for site in instance.sites]
    fields: Fields = {
        "vertices": labels,
        "edges": [[labels[v], labels[w]] for v, w in graph.edges],
        "q": instance.q if instance.q <= 2**53 else digits(instance.q),
        **({"blocks": sites} if instance.blocks else {"order": [v for (v,) in sites]}),
    }
    names = {"model": model.name, "rule": instance.rule.name, "scan": instance.scan}
    fields |= {part: name for part, name in names.items() if name != CLASSIC[part]}
    if model.name in ("potts", "ising"):
        usual, own = model.edges(graph)
        each = [digits(own.get(edge, usual).equal) for edge in graph.edges]
        fields["edge_weights"] = each if own else digits(usual.equal)
    common, special = model.vertices(graph)
    if common or special:
        tables = (special.get(v, common).items() for v in range(graph.k))
        fields["vertex_weights"] = [{str(c): digits(b) for c, b in table} for table in tables]
    return fields | ({"lists": [lists.get(v) for v in range(graph.k)]} if lists else {})


def _written(fields: Fields) -> Fields:
    """Figures become text, so that no JSON reader rounds them. Vertices and states stay as they are."""
    return {
        name: value if isinstance(value, tuple) or name == "vertex" else _text(value)
        for name, value in fields.items()
    }


def _text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool | str) else digits(value)


def _of_mixing_time(time: MixingTime) -> Fields:
    if time.status == "bracket":
        raise InputError("a certificate holds an exact mixing time or never, and this one is only bracketed")
    statement = {
        "claim": "mixing-time",
        "eps": time.eps,
        "start": "worst" if time.worst else time.start,
        "steps": "never" if time.steps is None else time.steps,
        "verdict": "holds",
    }
    return _certificate(time.instance, statement, {"x": time.start})


def _of_search(result: Search) -> Fields:
    witness, claim = result.witness, result.claim
    if witness is None:
        raise InputError("the search found no counterexample, so there is nothing to certify")
    chain, values = Subject(**result.range.chain.arguments(witness)), dict(witness.values)
    # Two claims choose a part of the chain themselves.
    if "lists" in values:
        chain = chain.but(lists=dict(enumerate(values.pop("lists"))))
    if "powers" in values:
        edges, powers, raised = chain.instance.graph.edges, values.pop("powers"), values.pop("edge")
        heavier = ising_with(chain, tuple(n + (e == raised) for e, n in zip(edges, powers, strict=True)))
        values["heavier"] = tuple(digits(weight) for _, weight in heavier.weight.special)
        chain = chain.but(model=ising_with(chain, powers))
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
        statement = {
            "claim": "expression",
            "condition": " and ".join(dict.fromkeys(conditions)) or "edges > 0",
            "expression": str(claim.expression),
            "start": start,
            "verdict": "fails",
        }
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
    if not instance.is_classic or instance.scan != "sweep":
        return {"method": "other-chain"}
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
            enough = dobrushin_steps(instance, eps * _MARGIN, Budget(_REPLAYABLE))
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
    try:
        tv = Chain(**parts.arguments(result.instance), limits=_REPLAYABLE).tv_curve(
            steps=steps, start=result.start
        )[-1]
    except TooLarge:
        basis = result.mixing.method if result.mixing else result.method
        raise TooLarge(
            f"no certificate was written: the verdict rests on {basis}, "
            "which the verifier cannot replay on a chain of this size."
        ) from None
    return {"method": "exact-tv", "steps": steps, "tv": tv}
