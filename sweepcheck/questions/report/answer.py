"""Everything that sweepcheck can say of one instance, as one HTML page."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from exact.analyses.mixing import MixingTime
from exact.budget import Limits
from exact.errors import InputError, TooLarge
from exact.instance import Instance
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, Curve, instance_of
from sweepcheck.output.files import require_writable, write_whole
from sweepcheck.output.words import Style
from sweepcheck.questions.audit.answer import audit
from sweepcheck.questions.bounds import bounds
from sweepcheck.questions.check.answer import check, is_the_theorems
from sweepcheck.questions.proof.answer import derive
from sweepcheck.questions.report.page import as_html
from sweepcheck.questions.report.result import Report
from symbolic.proof.derivation import Derivation

T = TypeVar("T")

_TINY = 150
"""Up to this many states, the report shows the matrix and the graph of moves."""


def report(
    chain: Chain,
    path: str | os.PathLike[str] | None = None,
    *,
    eps: inputs.Rational = "1/100",
    start: inputs.Start = "worst",
    sweeps: int = 5,
    exact: bool = False,
    digits: int = 6,
) -> Report:
    """The graph, verdict, structure, curve, bounds, audit and derivation, in one page that needs no network.

    The verdict, audit and derivation are about Theorem 8.1, so only its own chain has them.

    With a `path`, the page is written there. The curve and the audit run for `sweeps` sweeps. Each section has
    the chain's limits to itself, and says so if they do not suffice. `exact` and `digits` set how numbers show.
    """
    instance, epsilon = instance_of(chain, "the report", any_scan=True, any_chain=True), inputs.epsilon(eps)
    style = Style(exact, inputs.integer(digits, "digits", 1))
    sweeps = inputs.integer(sweeps, "the number of sweeps", 1)
    if path is not None:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"the report is an HTML page, so its name must end in .html, and {path} does not"
            )
        require_writable(Path(path))
    out_of_reach: dict[str, str] = {}

    def attempt(section: str, compute: Callable[[], T]) -> T | None:
        try:
            return compute()
        except TooLarge as refusal:
            out_of_reach[section] = str(refusal)
            return None

    # The verdict is for every ε and needs no mixing time, so only the table of bounds computes one.
    verdict, table = check(chain, start=start), bounds(chain, epsilon, start)
    structure = attempt("structure", chain.structure)
    curve = attempt("curve", lambda: _curve(chain, sweeps, start, table.mixing))
    ladder = derivation = matrix = None
    if is_the_theorems(instance):
        ladder = attempt("audit", lambda: audit(chain, sweeps, table.mixing.start))
        derivation = attempt("derivation", lambda: _derivation(instance, epsilon, chain.limits))
    if structure and structure.colorings <= _TINY:
        with suppress(TooLarge):
            matrix = chain.matrix()
    name = None if path is None else os.fspath(path)
    result = Report(
        instance, epsilon, name, verdict.verdict, table.mixing, out_of_reach,
        verdict, table, structure, matrix, curve, ladder, derivation,
    )  # fmt: skip
    result = replace(result, html=as_html(result, style))
    if path is not None:
        write_whole(path, result.html)
    return result


def _curve(chain: Chain, sweeps: int, start: inputs.Start, mixing: MixingTime) -> Curve:
    """Where the worst start is out of reach, from the slowest start known."""
    if mixing.worst:
        with suppress(TooLarge):
            return chain.tv(sweeps=sweeps, start=start)
    return chain.tv(sweeps=sweeps, start=mixing.start)


def _derivation(instance: Instance, eps: Fraction, limits: Limits) -> Derivation:
    return derive(k=instance.k, d=instance.graph.max_degree, q=instance.q, eps=eps, limits=limits)
