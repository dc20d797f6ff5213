"""`table`: one question, asked of each chain in a range."""

import inspect
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import product
from pkgutil import resolve_name
from typing import Any

from exact.budget import Limits
from exact.errors import InputError, NoColoring, TooLarge
from exact.shown import Shown
from sweepcheck.chains.chain import Chain
from sweepcheck.graphs import as_graph
from sweepcheck.graphs.names import is_name
from sweepcheck.output.data import to_data
from sweepcheck.tables import ranges
from sweepcheck.workers import runner

QUESTIONS = {
    "mix": "chains.chain:Chain.mixing_time",
    "tv": "chains.chain:Chain.tv",
    "chain": "chains.chain:Chain.structure",
    "check": "questions.check.answer:check",
    "bounds": "questions.bounds:bounds",
    "spectrum": "questions.spectrum:spectrum",
}
"""By name, so that a table loads only what it asks."""


@dataclass(frozen=True)
class Cell:
    """`result` is what the question gives for this chain alone, and `status` its status or verdict.

    Without a result the status is too-large, no-state or bad-input, and `reason` says why.
    """

    name: str
    q: int | None
    model: Any
    status: str = ""
    result: Any = None
    reason: str = ""


@dataclass(frozen=True)
class Tabulation(Shown):
    """`rows` has a cell for each graph, then each q, then each model.

    `status` is fails if a check does, incomplete if a cell has no answer though its chain may exist, and
    otherwise complete.
    """

    question: str
    status: str
    rows: tuple[Cell, ...]
    start: Any = field(repr=False)
    settings: dict[str, Any] = field(repr=False)
    """The keywords of `Chain` that all cells share."""

    def as_data(self) -> dict[str, Any]:
        """Every row has the same keys. Those of a missing result are null."""
        rows = [
            {"name": cell.name, "q": cell.q, "status": cell.status}
            | (to_data(cell.result) if cell.result else {"error": cell.reason})
            for cell in self.rows
        ]
        blank = dict.fromkeys(key for row in rows for key in row)
        return {"question": self.question, "status": self.status, "rows": [blank | row for row in rows]}


def _function(question: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(f"sweepcheck.{QUESTIONS[question]}")
    return function


@dataclass(frozen=True)
class _Job:
    question: str
    settings: dict[str, Any]
    options: dict[str, Any]

    def __call__(self, task: tuple[Cell, Any], limits: Limits) -> Cell:
        cell, graph = task
        model = {} if cell.model is None else {"model": cell.model}
        try:
            chain = Chain(graph, cell.q, limits=limits, **model, **self.settings)
            result = _function(self.question)(chain, **self.options)
        except TooLarge as error:
            return replace(cell, status="too-large", reason=str(error))
        except InputError as error:
            return replace(
                cell, status="no-state" if isinstance(error, NoColoring) else "bad-input", reason=str(error)
            )
        main = getattr(result, "mixing", None) or result
        status = getattr(result, "verdict", None) or getattr(main, "status", "exact")
        return replace(cell, status=status, result=result)

    def lost(self, task: tuple[Cell, Any], reason: str) -> Cell:
        return replace(task[0], status="too-large", reason=reason)


def table(
    question: str,
    graph: Any,
    q: Any = None,
    *,
    model: Any = None,
    workers: int | None = None,
    scheduler: str | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Tabulation:
    """Ask mix, tv, chain, check, bounds or spectrum of each graph, q and model.

    Each of the three is one value, a list, or a range such as "cycle:4..12", "3..9" or "potts:1..4". The other
    keywords are those of `Chain` and of the question. Each cell has the whole work budget, and one that is out
    of reach says so.
    """
    if question not in QUESTIONS:
        raise InputError(f"a table's question is one of {', '.join(QUESTIONS)}, not {question!r}")
    runner.check_workers(workers, scheduler)
    of_chain, asked = (inspect.signature(f).parameters for f in (Chain, _function(question)))
    if unknown := options.keys() - of_chain.keys() - asked.keys():
        raise InputError(f"a table of {question} takes no {', '.join(sorted(unknown))}")
    if question == "tv" and all(options.get(length) is None for length in ("sweeps", "steps", "updates")):
        options["sweeps"] = 5
    settings = {name: options.pop(name) for name in options.keys() & of_chain.keys()}
    start = options.get("start", asked["start"].default) if "start" in asked else None
    graphs, colors, models = _named(graph), ranges.colors(q), ranges.models(model)
    ranges.require_cells(total := len(graphs) * len(colors) * len(models))
    tasks = ((Cell(name, *rest), graphs[name]) for name, *rest in product(graphs, colors, models))
    cells, limits = list[Cell](), limits or Limits()

    def tick() -> None:
        if limits.progress:
            limits.progress(f"filling the table: {len(cells):,} of {total:,} cells", 0)

    with closing(
        runner.run(_Job(question, settings, options), tasks, limits, workers, scheduler, tick)
    ) as run:
        cells.extend(run)
    statuses = {cell.status for cell in cells}
    if statuses <= {"no-state", "bad-input"}:
        first = min(cells, key=lambda cell: cell.status == "no-state")
        error = NoColoring if first.status == "no-state" else InputError
        raise error(f"no cell has an answer. On {first.name}, {first.reason}")
    gaps = statuses & {"too-large", "bad-input", "undecided", "not-applicable"}
    status = "fails" if "fails" in statuses else "incomplete" if gaps else "complete"
    return Tabulation(question, status, tuple(cells), start, settings)


def _named(value: Any) -> dict[str, Any]:
    """The graphs, by the names of their rows. A file is read here, once. A family's member is left to its cell."""
    if not isinstance(value, dict):
        value = {g if isinstance(g, str) else f"graph {i}": g for i, g in enumerate(ranges.graphs(value), 1)}
    if not value:
        raise InputError("a table needs at least one graph")
    return {str(name): g if isinstance(g, str) and is_name(g) else as_graph(g) for name, g in value.items()}
