"""`search`: from a claim and its options to a result."""

import difflib
import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from exact.budget import Limits
from exact.errors import InputError
from exact.graph import Graph
from exact.rationals import digits
from sweepcheck.chains import inputs
from sweepcheck.graphs import as_graph, from_graph6, read_stream
from sweepcheck.output.data import to_data
from sweepcheck.searching import sources
from sweepcheck.searching.catalog import claims
from sweepcheck.searching.claim import Claim, Test, conditions, needs
from sweepcheck.searching.domain import A_FUNCTION, Range, points, q_limit, sizes
from sweepcheck.searching.expressions import MAX_LENGTH, Expression
from sweepcheck.searching.extremes import Records
from sweepcheck.searching.family import CLASSIC, Family
from sweepcheck.searching.journal import PYTHON, open_journal
from sweepcheck.searching.judge import Judge
from sweepcheck.searching.results import Search, Tally
from sweepcheck.workers import runner

Limit = int | str | None


def search(
    claim: Claim | Test | None = None,
    *,
    maximize: Test | None = None,
    minimize: Test | None = None,
    where: Test | None = None,
    min_vertices: int | None = None,
    max_vertices: int | None = None,
    connected: bool = False,
    max_degree: int | None = None,
    q: Limit = None,
    min_q: Limit = None,
    max_q: Limit = None,
    model: Any = None,
    lists: Any = None,
    rule: Any = None,
    blocks: Any = None,
    scan: str | None = None,
    orders: str | None = None,
    starts: str | None = None,
    eps: inputs.Rational | Iterable[inputs.Rational] | None = None,
    depth: int | None = None,
    graphs: str | os.PathLike[str] | Iterable[Any] | None = None,
    all: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    limits: Limits | None = None,
) -> Search:
    """Look for the smallest instance on which a claim fails, or at which a number is largest or smallest.

    `claim` is a shipped claim's name, an expression, a function of the instance, or a `Claim`. In its place
    `maximize` or `minimize` takes an expression or a function that gives a number. The limits on
    q are numbers, or expressions in the graph such as "d+2". `graphs` is a graph6 or sparse6 file, "-" for
    standard input, or a list of graphs. With `all`, the search goes on past a counterexample and keeps every
    row. The memory limit holds for all local workers together, and the work budget for each quantity.

    `model`, `lists`, `rule`, `blocks` and `scan` are those of `Chain`, with the vertices named 0, 1, 2, …
    """
    if [claim, maximize, minimize].count(None) != 2:
        raise InputError("give one of a claim, an expression to maximize, and one to minimize")
    if claim is None:
        objective: Any = minimize if maximize is None else maximize
        claim = Claim(_name(objective), objective, goal="minimize" if maximize is None else "maximize")
    claim, limits = _as_claim(claim), limits or Limits()
    family = _family(claim, model=model, lists=lists, rule=rule, blocks=blocks, scan=scan)
    least = family.least
    if least.model.fixed_values:
        if (q, min_q, max_q) != (None, None, None):
            raise InputError(f"the model {least.model.name} has two values, so it takes no q")
        q = 2
        if claim.kind == "shipped":  # Its conditions on q are meant for colours.
            kept = (str(test) for test in conditions(claim.where) if "q" not in needs(test))
            claim = replace(claim, where=" and ".join(kept) or None)
    tests = (*conditions(claim.where), *conditions(where))
    # A shipped claim's own limit on q suits its own conditions.
    own_conditions = conditions(where) if claim.kind == "shipped" else tests
    if q is not None and (min_q, max_q) != (None, None):
        raise InputError("give either one q or a range of q, not both")
    min_q, max_q = (min_q, max_q) if q is None else (q, q)
    fewest = max(_whole(min_vertices, "the least number of vertices") or 2, least.k)
    most = _whole(max_vertices, "the number of vertices")
    if least.blocks:  # They cover the vertices, and so tell how many there are.
        most = min(most or least.k, least.k)
    span = Range(
        graphs="generated" if graphs is None else "given",
        min_vertices=fewest,
        max_vertices=most or (max(claim.max_vertices, fewest) if graphs is None else None),
        connected=connected or "connected" in map(str, tests),
        max_degree=_whole(max_degree, "the maximum degree"),
        min_q=_q_text(least.q if min_q is None else min_q),
        max_q=_q_text(claim.max_q if max_q is None else max_q),
        at_least_one_q=max_q is None
        and (min_q is not None or least.q > 2 or any("q" in needs(t) for t in own_conditions)),
        where=tuple(
            str(t) if isinstance(t, Expression) else A_FUNCTION for t in tests if str(t) != "connected"
        ),
        orders=_orders(claim, family, tests, orders),
        starts=_starts(claim, starts),
        eps=_epsilons(claim, eps),
        depth=_depth(claim, depth),
        chain=family,
        expressions=tuple(t for t in tests if isinstance(t, Expression)),
    )
    runner.check_workers(workers, scheduler)
    source, digest = _graphs(graphs, span)
    tally = Records(all, claim.goal) if claim.goal else Tally(all)
    tick = _Ticker(limits, tally)
    items: Iterable[Any] = points(source, span, limits, tick)
    with ExitStack() as stack:
        journal = None
        if resume is not None:
            identity = _description(claim, tests, span, digest)
            journal = stack.enter_context(open_journal(resume, identity, limits))
            items = journal.recall(items)
        judge = Judge(claim, span, tests)
        for row in stack.enter_context(closing(runner.run(judge, items, limits, workers, scheduler, tick))):
            if journal:
                journal.record(row)
            tally.add(row)
            if tally.witness and not all:
                break
            tick()
    if not tally.instances and not tally.skipped:
        raise InputError(
            f"no instance lies in this range, so nothing was checked. An instance needs {span.requirements}"
        )
    result = tally.result(claim, span, journal.reused if journal else 0)
    if claim.goal and not result.witness and not result.skipped:
        raise InputError(f"{claim.statement} has no value at any instance in this range")
    return result


class _Ticker:
    """Reports progress, a few times a second at most."""

    def __init__(self, limits: Limits, tally: Tally) -> None:
        self._progress, self._tally, self._last = limits.progress, tally, 0.0

    def __call__(self) -> None:
        if self._progress and time.monotonic() > self._last + 0.1:
            self._last, tally = time.monotonic(), self._tally
            skipped = f", {len(tally.skipped):,} skipped" if tally.skipped else ""
            self._progress(f"searching at {tally.vertices} vertices: {tally.instances:,} checked{skipped}", 0)


def _description(claim: Claim, tests: Iterable[Any], span: Range, graphs: str) -> dict[str, Any]:
    """What a saved search must share with the one that resumes it."""
    if span.chain.has_function:
        raise InputError(
            "a search with your own model or rule cannot be resumed: nothing shows that it is unchanged"
        )
    model, described = span.chain.least.model, to_data(span)
    return {
        "claim": claim.name if claim.kind == "shipped" else _identity(claim.expression),
        **described.pop("chain"),
        "model": model.text or repr(model),
        **described,
        "where": list(map(_identity, tests)),
        "graphs": graphs,
        "goal": claim.goal,
    }


def _family(claim: Claim, **given: Any) -> Family:
    own = CLASSIC | claim.about
    family = Family.read(**own | {name: value for name, value in given.items() if value is not None})
    model, rule = family.least.model, family.least.rule
    chosen = family.as_data() | {"model": model.name, "rule": rule.name if rule.reversible else "your own"}
    for name, value in claim.about.items():
        if chosen[name] != (value and value.partition(":")[0]):
            only = (
                f"is about the {name} {value.partition(':')[0]}, not {chosen[name]}"
                if value
                else f"takes no {name}"
            )
            raise InputError(f"the claim {claim.name} {only}")
    return family


def _identity(test: Any) -> str:
    return "".join(str(test).split()) if isinstance(test, Expression) else PYTHON


def _name(test: Test) -> str:
    name = test if isinstance(test, str) else getattr(test, "__name__", "<lambda>")
    return name.replace("<lambda>", "a Python function")


def _as_claim(claim: Claim | Test) -> Claim:
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        return Claim(_name(claim), claim)
    shipped = claims()
    if claim.strip() in shipped:
        return shipped[claim.strip()]
    try:
        return Claim(claim, claim)
    except InputError as error:
        if not re.fullmatch(r"[\w+-]*", claim):
            raise
        guess = "".join(f" Is it {name}?" for name in difflib.get_close_matches(claim, shipped, 1))
        raise InputError(
            f"{claim!r} is not a claim.{guess} The claims are {', '.join(shipped)}. As an expression: {error}"
        ) from None


def _whole(value: int | None, name: str) -> int | None:
    return None if value is None else inputs.integer(value, name, 1)


def _q_text(limit: int | str) -> str:
    if isinstance(limit, str) and re.search("[a-df-z]|edges", limit):
        return str(q_limit(limit))
    if len(text := digits(inputs.integer(limit, "q", 1))) > MAX_LENGTH:
        raise InputError(f"in a search, q may have at most {MAX_LENGTH} digits")
    return text


def _orders(claim: Claim, family: Family, tests: Iterable[Any], asked: str | None) -> str:
    if asked not in ("all", "default", None):
        raise InputError(f"the orders must be all or default, not {asked!r}")
    if not family.ordered:
        if asked:
            raise InputError("blocks, and the random and permutation scans, leave no order to vary")
        return "any"
    if claim.kind != "shipped":
        tests = [*tests, claim.expression or claim.test]
    # Under a user's rule even the classes may depend on the order.
    if claim.orders != "all" and family.least.rule.reversible and not any("order" in needs(t) for t in tests):
        return "any"
    return asked or claim.orders or "all"


def _starts(claim: Claim, asked: str | None) -> str:
    if asked not in ("all", "worst", None):
        raise InputError(f"the starts must be worst or all, not {asked!r}")
    if asked and claim.kind == "shipped":
        raise InputError(f"the claim {claim.name} sets its own starts")
    return "own" if claim.kind == "shipped" else asked or "worst"


def _epsilons(claim: Claim, asked: Any) -> tuple[Any, ...]:
    if asked is None:
        return claim.eps
    if not claim.eps:
        raise InputError(f"the claim {claim.name} takes no list of ε")
    listed = asked.split(",") if isinstance(asked, str) else asked if isinstance(asked, Iterable) else [asked]
    if not (found := tuple(sorted(set(map(inputs.epsilon, listed)), reverse=True))):
        raise InputError("the list of ε is empty")
    return found


def _depth(claim: Claim, asked: int | None) -> int | None:
    if asked is not None and claim.depth is None:
        raise InputError(f"the claim {claim.name} takes no depth")
    return _whole(asked, "the depth") or claim.depth


def _graphs(graphs: Any, span: Range) -> tuple[Iterator[Graph], str]:
    """The graphs, and text that tells this source from any other."""
    if graphs is None:
        if span.chain.has_own_weights:
            raise InputError("weights by vertex or edge belong to particular graphs, so give the graphs")
        if any(k > sources.ATLAS_VERTICES for k, _ in sizes(span)):
            sources.geng()  # Say at once if it is missing.
        return sources.generated(sizes(span), span.connected, span.max_degree), "generated"
    if not isinstance(graphs, Iterable | os.PathLike) or hasattr(graphs, "adjacency"):
        graphs = [graphs]
    listed = read_stream(Path(graphs)) if isinstance(graphs, str | os.PathLike) else graphs
    lines = sources.given(span.chain.require_numbered(as_graph(graph)) for graph in listed)
    if not lines:
        raise InputError("no graph was given, so nothing was checked")
    return map(from_graph6, lines), hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
