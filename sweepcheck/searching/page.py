"""A search, and the list of claims, for people and as JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact.rationals import digits
from sweepcheck.graphs import from_graph6
from sweepcheck.output.data import to_data
from sweepcheck.output.page import Page, Table
from sweepcheck.output.words import Style, chain_line, graph_line, plural
from sweepcheck.searching.case import recorded, restored
from sweepcheck.searching.claim import Claim
from sweepcheck.searching.domain import LOOKAHEAD_DIGITS, Range
from sweepcheck.searching.enclosures import Enclosure
from sweepcheck.searching.extremes import Extreme
from sweepcheck.searching.quantities import QUANTITIES
from sweepcheck.searching.results import Search
from sweepcheck.searching.rows import Row

_SKIPPED_SHOWN = 10
_ORDERS = {"all": "every order up to automorphism", "default": "the default order only"}
_STARTS = {"all": "every start up to renaming interchangeable values", "worst": "the worst start"}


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
    if isinstance(value, int | Fraction):
        return style.number(value)
    if all(type(item) is int for item in value):
        return style.listing(value)
    if all(type(item) is tuple for item in value):
        return " ".join(f"{v}={style.listing(item)}" for v, item in enumerate(value))
    # The two ends of an enclosure, rounded outwards.
    ends = Enclosure.of(restored(value))
    ends = ends if style.exact else ends.widened(style.digits + 1)
    shown = Style(digits=max(style.digits + 3, 40 * style.exact))
    low, high = (end if isinstance(end, str) else shown.decimal(end)[0] for end in recorded(ends))
    return f"[{low}, {high}]"


def _values(row: Row, style: Style) -> str:
    shown = {name: x for name, x in row.values.items() if name != "value"}
    shown |= {name: "infinite" for name in ("girth", "diameter") if shown.get(name) == "never"}
    return "; ".join(f"{name} = {value_text(x, style)}" for name, x in shown.items())


def _ranges(claim: Claim, eps: tuple[Fraction, ...], depth: int | None, orders: str | None) -> list[str]:
    own = claim.ranges.format(eps=f"{{{', '.join(map(digits, eps))}}}", depth=depth)
    return [*filter(None, [_ORDERS.get(orders or ""), own])]


def domain(claim: Claim) -> str:
    where = claim.where if isinstance(claim.where, str) else claim.where and "a Python condition holds"
    graphs = "graphs with an edge and a state" + (f" where {where}" if where else "")
    fixed = ", ".join(f"{name} {value}" if value else f"no {name}" for name, value in claim.about.items())
    return "; ".join([graphs, *filter(None, [fixed]), *_ranges(claim, claim.eps, claim.depth, claim.orders)])


def _range_line(result: Search) -> str:
    claim, span, least = result.claim, result.range, result.range.chain.least
    kind = "connected graphs" if span.connected else "graphs with an edge"
    graphs = f"all {kind}, up to isomorphism," if span.graphs == "generated" else f"the given {kind},"
    ends = dict.fromkeys([span.min_vertices, span.max_vertices])
    size = " to ".join(map(str, ends)) if span.max_vertices else f"{span.min_vertices} or more"
    graphs += f" on {size} vertices" + (f", with d ≤ {span.max_degree}" if span.max_degree else "")
    if span.graphs == "generated" and any(mark is not None for mark in span.chain.marks(least.k)):
        graphs += ", in every numbering that changes the chain"
    q = f"q = {span.max_q}" if span.min_q == span.max_q else f"{span.min_q} ≤ q ≤ {span.max_q}"
    colors = [q] * (not least.model.fixed_values) + [f"where {', and '.join(span.where)}"] * bool(span.where)
    if span.at_least_one_q:
        colors.append(f"(if that leaves a graph no q, the least one allowed up to 10^{LOOKAHEAD_DIGITS})")
    parts = [
        graphs,
        " ".join(colors),
        *_ranges(claim, span.eps, span.depth, span.orders),
        _STARTS.get(span.starts),
    ]
    return f"Range: {'; '.join(filter(None, parts))}."


def _chain_lines(result: Search, style: Style) -> Page:
    least = result.range.chain.least
    return (
        []
        if least.is_classic and least.scan == "sweep"
        else [chain_line(least, style, without=("q", "order"))]
    )


def setting(row: Row, style: Style, span: Range) -> list[str]:
    """An instance's q and order, where they matter."""
    q = [f"q = {digits(row.q)}"] * (not span.chain.least.model.fixed_values)
    return q + ([f"order {style.listing(row.order)}"] if row.order and span.orders != "any" else [])


def _name(row: Row, style: Style, span: Range) -> str:
    return ", ".join([f"g6:{row.graph6}", *setting(row, style, span)])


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
    return f"Exhausted: the claim holds in {'all ' * (result.instances > 1)}{checked}."


def explanation(claim: Claim, witness: Row, style: Style) -> str:
    """Why the instance refutes the claim, in a sentence."""
    if claim.kind != "shipped":
        listed = _values(witness, style)
        return f"Values: {listed}." if listed else "" if claim.goal else "The claim is false there."
    values = {"order": witness.order, **witness.values}
    return claim.why.format_map({name: value_text(value, style) for name, value in values.items()})


def _witness(claim: Claim, witness: Row, style: Style) -> Page:
    graph = from_graph6(witness.graph6)
    edges = style.listing(f"{v}-{w}" for v, w in graph.edges)
    return [f"{graph_line(graph)} Edges {edges}.", *filter(None, [explanation(claim, witness, style)])]


def headline(result: Search, style: Style) -> str:
    if not isinstance(result, Extreme):
        return f"False: {result.claim.statement}"
    best = "largest" if result.goal == "maximize" else "smallest"
    if isinstance(result.value, tuple):
        return f"The {best} value of {result.claim.statement} lies in {value_text(result.value, style)}"
    return f"The {best} value of {result.claim.statement} is {_size(result.value, style)}"


def _size(value: Any, style: Style) -> str:
    text = {"never": "infinite", "-never": "minus infinity"}.get(value) or value_text(value, style)
    return f"{text} ≈ {style.decimal(value)[0]}" if "/" in text and style.decimal(value)[1] else text


def extreme_page(result: Extreme, style: Style) -> Page:
    blocks = _chain_lines(result, style)
    if result.witness:
        near = " comes that close" if isinstance(result.value, tuple) else " has it"
        name = _name(result.witness, style, result.range)
        blocks += [f"{headline(result, style)}.", f"The smallest instance that{near} is {name}."]
        blocks += _witness(result.claim, result.witness, style)
    if result.skipped:
        skipped = plural(len(result.skipped), "instance was", "instances were")
        blocks.append(f"Incomplete: {skipped} skipped, and the record may lie there.")
    if result.undefined:
        blocks.append(f"It has no value at {result.undefined} of the instances, as with never/never or 1/0.")
    records = {record.vertices: record for record in result.records}
    rows = [
        [
            *map(str, (size.vertices, size.instances, size.skipped)),
            *([_size(r.value, style), _name(r.witness, style, result.range)] if r else ["", ""]),
        ]
        for size in result.coverage
        for r in [records.get(size.vertices)]
    ]
    table = Table(["vertices", "instances", "skipped", "record", "smallest witness"], rows)
    return [*blocks, _range_line(result), table, *_ending(result, style)]


def page(result: Search, style: Style) -> Page:
    blocks = [*_chain_lines(result, style), f"Claim: {result.claim.statement}.", _answer(result, style)]
    if result.witness:
        blocks += _witness(result.claim, result.witness, style)
    elif result.tightest:
        name = _name(result.tightest, style, result.range)
        blocks.append(f"Largest w(m)/((k/d)αᵐ): {name}, with {_values(result.tightest, style)}.")
    blocks.append(_range_line(result))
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
    return blocks + _ending(result, style)


def _ending(result: Search, style: Style) -> Page:
    blocks: Page = []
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
