"""A chain's structure, for people."""

from exact.analyses.structure import Structure
from exact.budget import Budget
from exact.graph import Coloring
from exact.spaces.space import partition_function
from sweepcheck.output.page import Block, Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.totals import states_line
from sweepcheck.output.words import (
    Style,
    instance_line,
    is_matrix,
    period_name,
    site_name,
    state_word,
    target,
)

_LISTED = 40


def page(result: Structure, style: Style) -> Page:
    instance, witnesses = result.instance, _witnesses(result, style)
    frozen = f", such as {style.listing(x)}" if (x := result.witnesses.frozen) else ""
    counts = [] if is_matrix(instance) else [states_line(instance, result.colorings, style)]
    counts.append(f"Classes: {style.number(result.classes)}.")
    counts += [f"Transient {state_word(instance)}s: {style.number(result.transient)}."] * bool(
        result.transient
    )
    counts.append(f"Frozen {state_word(instance)}s: {style.number(result.frozen)}{frozen}.")
    sizes = [
        [style.number(c.size), style.number(c.count), style.listing(c.example)] for c in result.class_sizes
    ]
    kept = f"{target(instance)} is {'' if result.stationary else 'not '}stationary"
    if is_matrix(instance) and result.stationary:  # As a rule its target was found, not given.
        closed = len(result.stationary_laws or ())
        kept = (
            "it has one stationary law" if closed == 1 else "it has many stationary laws" if closed else kept
        )
        del witnesses["stationary"]
    return [
        instance_line(instance, style),
        f"The chain is {'irreducible' if result.irreducible else 'reducible'}, "
        f"{'aperiodic' if result.aperiodic else 'periodic'} and {'' if result.reversible else 'not '}reversible, "
        f"and {kept}.",
        Table(
            ["property", "answer", "witness"],
            [[name, "yes" if getattr(result, name) else "no", text] for name, text in witnesses.items()],
        ),
        " ".join(counts),
        Table(["class size", "classes", "example"], sizes),
        *_what_it_keeps(result, style),
    ]


def _witnesses(result: Structure, style: Style) -> dict[str, str]:
    instance, found, show = result.instance, result.witnesses, style.listing
    texts = dict.fromkeys(["stationary", "irreducible", "aperiodic", "reversible"], "")
    if x := found.not_stationary:
        texts["stationary"] = (
            f"{period_name(instance)} takes the probability of {show(x)} "
            f"from {_rho(result, x, style)} to {style.number(result.witness_mass or 0)}"
        )
    if found.reducible:
        texts["irreducible"] = " cannot reach ".join(map(show, found.reducible))
    if found.periodic:
        texts["aperiodic"] = f"{show(found.periodic)} is periodic; the chain's period is {result.period}"
    if pair := found.irreversible:
        forward, backward = f"P(x, y) {style.equals(pair.forward)}", f"P(y, x) {style.equals(pair.backward)}"
        first, second = (instance.weights.of(state) for state in (pair.x, pair.y))
        flow = f"{forward} but {backward}"
        if first != second:
            flow = f"weights {style.number(first)} and {style.number(second)}, but {forward} and {backward}"
        texts["reversible"] = f"x = {show(pair.x)} and y = {show(pair.y)} have {flow}"
    return texts


def _rho(result: Structure, x: Coloring, style: Style) -> str:
    weights = result.instance.weights
    return style.number(weights.of(x) / partition_function(weights, Budget(result.limits)))


def _what_it_keeps(result: Structure, style: Style) -> Page:
    instance, blocks = result.instance, list[Block]()
    if result.unbalanced and not is_matrix(instance):
        sites = " ".join(site_name(instance, site, style) for site in result.unbalanced)
        blocks.append(f"The step at each of these does not keep ρ: {sites}.")
    if not (laws := result.stationary_laws):
        return blocks + ["The law that the chain does keep is out of reach."] * (not result.stationary)
    lines = [(i, x, p) for i, law in enumerate(laws, 1) for x, p in sorted(law.items()) if p]
    shown = lines if style.exact else lines[:_LISTED]
    columns = {
        "law": [str(i) for i, _, _ in shown] if laws[1:] else [],
        state_word(instance): [style.listing(x) for _, x, _ in shown],
        "probability": [style.number(p) for _, _, p in shown],
        "under ρ": [] if result.stationary else [_rho(result, x, style) for _, x, _ in shown],
    }
    columns = {name: column for name, column in columns.items() if column}
    title = "The stationary laws are the mixtures of these" if laws[1:] else "The law that the chain keeps"
    blocks.append(Table(list(columns), list(zip(*columns.values(), strict=True)), title))
    return blocks + [f"And {len(lines) - len(shown)} more, in stationary_laws."] * (len(shown) < len(lines))


def records(result: Structure) -> Records:
    return fields(result.class_sizes, "size", "count", "example")
