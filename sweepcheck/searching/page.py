"""A search, and the list of claims, for people and as JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact.rationals import digits
from sweepcheck.graphs import from_graph6
from sweepcheck.output.data import to_data
from sweepcheck.output.page import Page, Table
from sweepcheck.output.words import Style, graph_line, plural
from sweepcheck.searching.claim import Claim
from sweepcheck.searching.domain import LOOKAHEAD_DIGITS, Range
from sweepcheck.searching.quantities import QUANTITIES
from sweepcheck.searching.results import Search
from sweepcheck.searching.rows import Row

_SKIPPED_SHOWN = 10
_APART = "{classes} classes, and {x} cannot reach {y}"
_WHY = {
    "theorem": "With d = {degree_bound} and ε = {eps}, the bound rounds down to {allowed} steps. "
    "The chain needs at least {needed}.",
    "irreducible-at": f"There are {_APART}.",
    "irreducibility-monotone-in-q": f"The chain is irreducible, but at q+1 there are {_APART}.",
    "reducible-implies-frozen": f"No colouring is frozen, yet there are {_APART}.",
    "reversible": "One sweep takes {x} to {y} with probability {forward}, and back with {backward}.",
    "order-independent": "Steps to ε = {eps}: {t_mix} in the order {order}, "
    "and {other_t_mix} in the order {other_order}.",
    "censoring": "From {start}, the updates {updates} leave TV at {tv}. "
    "Without update number {extra} it is {other_tv}.",
    "more-colors-never-slow": "Steps to ε = {eps}: {t_mix}, and {other_t_mix} with one more colour.",
    "more-edges-never-speed": "Steps to ε = {eps}: {t_mix}, and {other_t_mix} with the edge {edge} added.",
    "sweep-beats-random": "At m = {sweeps}, TV is {tv} for the sweep and {other_tv} for the random scan.",
    "diameter": "The diameter is {diameter}, and the matching number is {matching}.",
    "agreement-persists": "The copies {x} and {y} agree at vertex {vertex}. If it is updated next, and the "
    "permutation opens with colour {color}, only the first copy can take that colour.",
}


@to_data.register
def _(row: Row) -> Any:
    graph = from_graph6(row.graph6)
    instance = {"graph6": row.graph6, "k": graph.k, "edges": graph.edges, "d": graph.max_degree, "q": row.q}
    return to_data(
        {**instance, "order": row.order, "status": row.status, "values": row.values, "reason": row.reason}
    )


@to_data.register
def _(claim: Claim) -> Any:
    return {"name": claim.name, "statement": claim.statement, "domain": domain(claim)}


def value_text(value: Any, style: Style) -> str:
    if isinstance(value, bool | str):
        return str(value).lower() if isinstance(value, bool) else value
    return style.number(value) if isinstance(value, int | Fraction) else style.listing(value)


def _values(row: Row, style: Style) -> str:
    return "; ".join(f"{name} = {value_text(value, style)}" for name, value in row.values.items())


def _ranges(claim: Claim, eps: tuple[Fraction, ...], depth: int | None, orders: str | None) -> list[str]:
    each = {"all": ["every order up to automorphism"], "default": ["the default order only"]}.get(
        orders or "", []
    )
    return each + (
        [claim.ranges.format(eps=f"{{{', '.join(map(digits, eps))}}}", depth=depth)] if claim.ranges else []
    )


def domain(claim: Claim) -> str:
    where = (
        [f"where {claim.where if isinstance(claim.where, str) else 'a Python condition holds'}"]
        if claim.where
        else []
    )
    parts = [" ".join(["graphs with an edge and a proper colouring", *where])]
    return "; ".join(parts + _ranges(claim, claim.eps, claim.depth, claim.orders))


def _range_line(claim: Claim, span: Range) -> str:
    kind = "connected graphs" if span.connected else "graphs with an edge"
    graphs = f"all {kind}, up to isomorphism," if span.graphs == "generated" else f"the given {kind},"
    most = (
        f"{span.min_vertices} to {span.max_vertices}" if span.max_vertices else f"{span.min_vertices} or more"
    )
    most = str(span.max_vertices) if span.min_vertices == span.max_vertices else most
    degree = f", with d ≤ {span.max_degree}" if span.max_degree else ""
    colors = f"q = {span.max_q}" if span.min_q == span.max_q else f"{span.min_q} ≤ q ≤ {span.max_q}"
    colors += f" where {', and '.join(span.where)}" if span.where else ""
    if span.at_least_one_q:
        colors += f" (if that leaves a graph no q, the least one allowed up to 10^{LOOKAHEAD_DIGITS})"
    starts = {"all": ["every start up to renaming colours"], "worst": ["the worst start"]}.get(
        span.starts, []
    )
    rest = _ranges(claim, span.eps, span.depth, span.orders) + starts
    return "Range: " + "; ".join([f"{graphs} on {most} vertices{degree}", colors, *rest]) + "."


def _name(row: Row, style: Style, span: Range) -> str:
    order = f", order {style.listing(row.order)}" if row.order and span.orders != "any" else ""
    return f"g6:{row.graph6}, q = {digits(row.q)}{order}"


def _answer(result: Search, style: Style) -> str:
    checked = f"{plural(result.instances, 'instance')} on {plural(result.graphs, 'graph')}"
    skipped = plural(len(result.skipped), "instance was", "instances were")
    if result.witness:
        name = _name(result.witness, style, result.range)
        if result.smallest:
            return f"Found: the claim is false. The smallest counterexample in the range is {name}."
        return f"Found: the claim is false on {name}. A smaller instance was skipped, and may break it too."
    if result.skipped:
        decided = plural(result.instances, "instance")
        return f"Incomplete: no counterexample in {decided}, but {skipped} skipped and not checked."
    return (
        f"Exhausted: the claim holds in all {checked}."
        if result.instances > 1
        else f"Exhausted: the claim holds in {checked}."
    )


def explanation(claim: Claim, witness: Row, style: Style) -> str:
    """Why the instance refutes the claim, in a sentence."""
    if claim.kind != "shipped":
        return f"Values: {_values(witness, style)}." if witness.values else "The function returns False."
    template = next(text for name, text in _WHY.items() if claim.name.startswith(name))
    values = {"order": witness.order, **witness.values}
    return template.format_map({name: value_text(value, style) for name, value in values.items()})


def page(result: Search, style: Style) -> Page:
    blocks: Page = [f"Claim: {result.claim.statement}.", _answer(result, style)]
    if witness := result.witness:
        graph = from_graph6(witness.graph6)
        blocks.append(f"{graph_line(graph)} Edges {style.listing(f'{v}-{w}' for v, w in graph.edges)}.")
        blocks.append(explanation(result.claim, witness, style))
    elif result.tightest:
        name = _name(result.tightest, style, result.range)
        blocks.append(f"Largest w(m)/((k/d)αᵐ): {name}, with {_values(result.tightest, style)}.")
    blocks.append(_range_line(result.claim, result.range))
    if result.witness:
        blocks.append(
            "Smaller means: fewer vertices, fewer edges, listed earlier, smaller q, an earlier order."
        )
    rows = [
        [
            str(c.vertices),
            str(c.graphs),
            "…".join(map(digits, sorted({c.min_q, c.max_q}))),
            *map(str, (c.instances, c.counterexamples, c.skipped)),
        ]
        for c in result.coverage
    ]
    blocks.append(Table(["vertices", "graphs", "q", "instances checked", "counterexamples", "skipped"], rows))
    if result.skipped:
        shown = result.skipped if style.exact else result.skipped[:_SKIPPED_SHOWN]
        listed = [[_name(row, style, result.range), row.reason] for row in shown]
        blocks.append(Table(["skipped", "why"], listed))
        if hidden := len(result.skipped) - len(shown):
            blocks.append(f"And {hidden} more, which --exact or --json lists.")
    if result.resumed:
        blocks.append(f"{plural(result.resumed, 'instance')} came from the saved search.")
    return blocks


def claims_page(listing: Mapping[str, Any], style: Style) -> Page:
    blocks: Page = [
        f"{claim.name}\n    {claim.statement}.\n    Domain: {domain(claim)}.\n"
        f"    By default: up to {claim.max_vertices} vertices, q ≤ {claim.max_q}.\n"
        for claim in listing["claims"]
    ]
    rows = [[quantity.usage, quantity.meaning] for quantity in QUANTITIES.values()]
    return [
        *blocks,
        Table(["name", "meaning"], rows, 'Your own claim, such as "t_mix(1/4) <= 2*k", may use:'),
    ]
