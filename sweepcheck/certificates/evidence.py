"""The content of a certificate: only what the verifier checks, in a form that it can replay."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exact.budget import Budget
from exact.errors import InputError
from exact.instance import Instance
from sweepcheck import verifier
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import from_graph6
from sweepcheck.questions.check.answer import check
from sweepcheck.searching.results import Search
from symbolic.bounds.dobrushin import dobrushin_steps
from symbolic.bounds.theorem import Check

Fields = dict[str, Any]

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
        "format": verifier.FORMAT,
        "version": verifier.VERSION,
        "instance": {
            "vertices": labels,
            "edges": [[labels[v], labels[w]] for v, w in instance.graph.edges],
            "q": instance.q if instance.q <= 2**53 else verifier.text(instance.q),
            "order": [labels[v] for v in instance.order],
        },
        "statement": _written(statement),
        "evidence": _written(evidence),
    }


def _written(fields: Fields) -> Fields:
    """Figures become text, so that no JSON reader rounds them. Vertices and colourings stay as they are."""
    return {
        name: value if isinstance(value, tuple | str) or name == "vertex" else verifier.text(value)
        for name, value in fields.items()
    }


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
    statement = {"claim": "values", "start": start, "verdict": "holds"}
    if claim.expression:
        parts = {"condition": result.range.condition, "expression": str(claim.expression)}
        statement = {"claim": "expression", **parts, "start": start, "verdict": "fails"}
    return _certificate(chain.instance, statement, {"coloring": chain.resolve_start("worst")[0], **values})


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
    for evidence in _arguments(result):
        certificate = _certificate(result.instance, statement, evidence)
        verdict, reason = verifier.judge(certificate)
        if verdict == "valid":
            break
    if verdict == "invalid":
        raise AssertionError(f"the verifier rejects the engine's verdict: {reason}")
    return certificate


def _arguments(result: Check) -> Iterator[Fields]:
    """Evidence for the verdict, best first. The last one is sound, though it may be too large to replay."""
    instance, d, eps = result.instance, result.d, result.eps
    graph, k, q = instance.graph, instance.k, instance.q
    if result.verdict == "not-applicable":
        if d < graph.max_degree:
            yield {"method": "degree-above-bound"}
        else:
            yield {"method": "too-few-colors" if d else "d-is-zero"}
        return
    if result.verdict == "fails":
        failed = result.witness or result
        yield ({"eps": failed.eps} if result.witness else {}) | _refutation(failed)
        return
    steps = result.mixing.upper if result.mixing else None
    if eps and steps is not None:
        if result.method == "exact-tv" and Chain(graph, q).colorings * steps <= _QUICK:
            yield _exact_tv(result, steps)
        yield from _dobrushin(result, eps, steps)
        if k <= d * eps:
            yield _exact_tv(result, steps)
            return
    total, rate = verifier.dobrushin(graph.adjacency, q, instance.order, k, Fraction(1, q))
    yield {"method": "dobrushin-contraction", "tv_at_most": total, "rate": rate}


def _dobrushin(result: Check, eps: Fraction, upper: int) -> Iterator[Fields]:
    instance = result.instance
    if (
        upper * (eps.denominator.bit_length() + 1000) > 10**9
    ):  # One sweep's contraction says the same at once.
        return
    steps = upper if result.method == "dobrushin" else dobrushin_steps(instance, eps, Budget())
    for n in (steps, steps + 1) if steps else ():  # The verifier's rounding can cost a step at a tie.
        total, _ = verifier.dobrushin(instance.graph.adjacency, instance.q, instance.order, n, eps)
        yield {"method": "dobrushin", "steps": n, "tv_at_most": total}


def _refutation(result: Check) -> Fields:
    instance, allowed, eps = result.instance, result.bound_floor or 0, result.eps or Fraction(1)
    if allowed < 0:
        return {"method": "negative-bound", "steps": 0}
    if floor := verifier.unswept(instance.graph.adjacency, instance.q, instance.order[allowed:], eps):
        return {"method": "vertex-not-updated", "steps": allowed, "tv_at_least": floor}
    return _exact_tv(result, allowed)


def _exact_tv(result: Check, steps: int) -> Fields:
    graph = result.instance.graph
    chain = Chain(graph, result.instance.q, [graph.labels[v] for v in result.instance.order])
    return {"method": "exact-tv", "steps": steps, "tv": chain.tv_curve(steps=steps, start=result.start)[-1]}
