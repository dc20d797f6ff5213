"""A table over graphs, q and models, for people and for other programs."""

from collections.abc import Callable, Sequence
from typing import Any

from exact.analyses.mixing import MixingTime
from exact.rationals import digits
from sweepcheck.output.page import Items, Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, capital, chain_line, plural
from sweepcheck.tables.answer import Cell, Tabulation

_MISSING = {"too-large": "out of reach", "no-state": "no state", "bad-input": "bad input"}
_REASONS_SHOWN, _COLUMNS = 5, 12


def _steps(time: MixingTime | None) -> str:
    if time is None or time.status != "bracket":
        return "" if time is None else "never" if time.steps is None else str(time.steps)
    return f"≥ {time.lower}" if time.upper is None else f"{time.lower} to {time.upper}"


def _to_eps(time: MixingTime, style: Style) -> str:
    return f"Steps to come within ε {style.equals(time.eps)}"


def _chain(result: Any, style: Style) -> dict[str, str]:
    counts = {"states": result.colorings, "classes": result.classes, "frozen": result.frozen}
    answers = {name: getattr(result, name) for name in ("stationary", "aperiodic", "reversible")}
    return {name: style.number(n) for name, n in counts.items()} | {
        name: "yes" if answer else "no" for name, answer in answers.items()
    }


def _check(result: Any, style: Style) -> dict[str, str]:
    verdict = {"verdict": result.verdict.replace("-", " ")}
    allowed = "" if result.bound_floor is None else style.number(result.bound_floor)
    return (
        verdict | {"steps allowed": allowed, "steps needed": _steps(result.mixing)} if result.eps else verdict
    )


def _bounds(result: Any, style: Style) -> dict[str, str]:
    columns = {"truth": _steps(result.mixing)}
    known = [bound for bound in result.bounds if bound.steps is not None]
    if result.instance.is_classic and result.instance.scan == "sweep":
        columns["theorem"] = next((style.number(b.steps) for b in known if b.name == "theorem"), "")
    for kind, best in ("lower", max), ("upper", min):
        proved = [bound for bound in known if (bound.kind, bound.status) == (kind, "proved")]
        found = best(proved, key=lambda bound: bound.steps, default=None)
        columns[f"best proved {kind} bound"] = f"{style.number(found.steps)} ({found.name})" if found else ""
    return columns


def _second(result: Any, style: Style) -> dict[str, str]:
    sign = "≈" if result.complete else "at least ≈"
    return {
        "modulus": "unresolved"
        if result.second is None
        else f"{sign} {result.second:.{min(style.digits, 8)}g}"
    }


def _bounds_records(result: Any) -> Records:
    return [{**row, **{b.name: b.steps for b in result.bounds}} for row in _time_records(result.mixing)]


def _time_records(time: MixingTime | None) -> Records:
    return fields([time], "eps", "steps", "lower", "upper") if time else [{}]


# For each question: the caption from one result, a result's columns on the page, and its records.
_VIEWS: dict[str, tuple[Callable[..., str], Callable[..., dict[str, str]], Callable[[Any], Records]]] = {
    "mix": (_to_eps, lambda time, _: {"steps": _steps(time)}, _time_records),
    "tv": (
        lambda *_: "Exact TV",
        lambda r, style: {"steps": str(r.curve[-1].step), "TV": style.number(r.curve[-1].tv)},
        lambda r: fields(r.curve, "step", "tv"),
    ),
    "chain": (
        lambda *_: "The states and their communicating classes",
        _chain,
        lambda r: fields([r], "colorings", "classes", "frozen", "irreducible", "stationary", "aperiodic", "reversible"),
    ),
    "check": (
        lambda r, style: f"Theorem 8.1 for {f'ε {style.equals(r.eps)}' if r.eps else 'every ε in (0, 1)'}",
        _check,
        lambda r: [{"d": r.d, "bound_floor": r.bound_floor, **_time_records(r.mixing if r.eps else None)[0]}],
    ),
    "bounds": (lambda r, style: _to_eps(r.mixing, style), _bounds, _bounds_records),
    "spectrum": (
        lambda *_: "The modulus of the second eigenvalue of P",
        _second,
        lambda r: fields([r], "second", "singular_value", "complete"),
    ),
}  # fmt: skip


def coordinates(result: Tabulation) -> list[dict[str, str]]:
    """Each cell's graph, q and model as text. The last two are left out if none was given."""
    places = [
        {
            "graph": cell.name,
            "q": "" if cell.q is None else digits(cell.q),
            "model": cell.model if isinstance(cell.model, str) else cell.model and cell.model.describe(),
        }
        for cell in result.rows
    ]
    return [{axis: text for axis, text in place.items() if text} for place in places]


def varying(places: Sequence[dict[str, str]]) -> list[str]:
    return [axis for axis in places[0] if len({place[axis] for place in places}) > 1] or ["graph"]


def label(place: dict[str, str], axes: Sequence[str]) -> str:
    return ", ".join(f"q = {place[axis]}" if axis == "q" else place[axis] for axis in axes)


def chain_words(result: Tabulation, style: Style) -> list[str]:
    """The model, rule and scan, as far as the cells share them."""
    instances = [cell.result.instance for cell in result.rows if cell.result]
    without = ["q", "order"] + ["model"] * ("model" in varying(coordinates(result)))
    return [chain_line(instance, style, without) for instance in instances[:1]]


def caption(result: Tabulation, style: Style) -> str:
    answered = next((cell.result for cell in result.rows if cell.result), None)
    if not answered:
        return "No cell is within reach"
    start = result.start if isinstance(result.start, str | None) else style.listing(result.start)
    where = {None: "", "worst": " from the worst start", "first": " from the first state"}
    return _VIEWS[result.question][0](answered, style) + where.get(start, f" from the start {start}")


def page(result: Tabulation, style: Style) -> Page:
    places, columns = coordinates(result), _VIEWS[result.question][1]
    axes, entries = (
        varying(places),
        [columns(cell.result, style) if cell.result else {} for cell in result.rows],
    )
    header = list(dict.fromkeys(name for entry in entries for name in entry)) or ["answer"]
    texts = [
        [entry.get(name, "") for name in header]
        if entry
        else [_MISSING[cell.status]] + [""] * (len(header) - 1)
        for cell, entry in zip(result.rows, entries, strict=True)
    ]
    shared = [label(places[0], [axis]) for axis in places[0] if axis not in (*axes, "model")]
    order = result.settings.get("order")
    shared += [] if order is None else [f"order {order if isinstance(order, str) else style.listing(order)}"]
    opening = plural(len(places), "chain") + ": " * bool(shared) + ", ".join(shared)
    blocks: Page = [" ".join([f"{opening}.", *chain_words(result, style)]), f"{caption(result, style)}."]
    if len(header) == 1 and len(axes) > 1:
        blocks.append(_grid(places, axes, [text for (text,) in texts]))
    else:
        rows = [[*map(place.__getitem__, axes), *text] for place, text in zip(places, texts, strict=True)]
        blocks.append(Table([*axes, *header], rows))
    models = dict.fromkeys(cell.result.instance.model.describe() for cell in result.rows if cell.result)
    if "model" in axes and len(models) <= _COLUMNS:
        blocks.append(Items([[capital(model) + "."] for model in models]))
    if any(cell.status == "bracket" for cell in result.rows):
        blocks.append("A range of steps is a proved bracket, where the exact number is out of reach.")
    gaps = [
        [f"{label(place, axes)}: {cell.reason}"]
        for cell, place in zip(result.rows, places, strict=True)
        if cell.status in ("too-large", "bad-input")
    ]
    shown = gaps if style.exact else gaps[:_REASONS_SHOWN]
    blocks += [Items(shown)] * bool(shown)
    return blocks + [f"And {len(gaps) - len(shown)} more, which --exact lists."] * (len(gaps) > len(shown))


def _grid(places: Sequence[dict[str, str]], axes: Sequence[str], texts: Sequence[str]) -> Table:
    """The last axis runs across, unless it is too long for a page and the first is shorter."""
    size = {axis: len({place[axis] for place in places}) for axis in axes}
    across = axes[-1] if size[axes[-1]] <= _COLUMNS else min(axes, key=size.__getitem__)
    down = [axis for axis in axes if axis != across]
    rows: dict[tuple[str, ...], list[str]] = {}
    for place, text in zip(places, texts, strict=True):
        rows.setdefault(tuple(place[axis] for axis in down), []).append(text)
    header = dict.fromkeys(label(place, [across]) for place in places)
    return Table([*down, *header], [[*key, *row] for key, row in rows.items()])


def records(result: Tabulation) -> Records:
    def of(cell: Cell, place: dict[str, str]) -> Records:
        known = {**place, **({} if cell.q is None else {"q": cell.q})}
        known |= {"vertices": cell.result and cell.result.instance.k, "status": cell.status}
        return [known | row for row in (_VIEWS[result.question][2](cell.result) if cell.result else [{}])]

    return [
        row for cell, place in zip(result.rows, coordinates(result), strict=True) for row in of(cell, place)
    ]
