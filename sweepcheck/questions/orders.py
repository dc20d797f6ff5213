"""The best and the worst sweep order."""

from collections.abc import Hashable, Sequence

from exact.analyses.orders import Orders, extreme_orders
from exact.budget import Budget
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records
from sweepcheck.output.words import Style, duration, instance_line, is_matrix, plural, site_name, target


def orders(chain: Chain, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> Orders:
    """The sweep orders with the shortest and the longest mixing time in steps, out of all orders of the sites."""
    instance = instance_of(chain, "the choice of order", any_scan=True, any_chain=True)
    if is_matrix(instance):
        raise InputError("a chain that is given by its matrix has no order to choose")
    if not instance.schedule.ordered:
        raise InputError(f"the {instance.scan} scan has no order to choose")
    return extreme_orders(instance, inputs.epsilon(eps), *chain.resolve_start(start), Budget(chain.limits))


def records(result: Orders) -> Records:
    rows = [{"which": name, **vars(getattr(result, name))} for name in ("best", "worst", "given")]
    if result.instance.blocks:
        return [row | {"order": _order(result, row["order"], Style(exact=True))} for row in rows]
    return rows


def page(result: Orders, style: Style) -> Page:
    instance, start = result.instance, style.start(result.start)
    within = f"within ε {style.equals(result.eps)} of {target(instance)}"
    blocks: Page = [instance_line(instance, style)]
    if result.status == "never":
        limit = "" if result.limit is None else f": TV falls only to {style.number(result.limit)}"
        return [*blocks, f"From {start} no order ever comes {within}{limit}."]
    best, worst = result.best.steps or 0, result.worst.steps
    if best == worst:
        blocks.append(f"From {start} every order needs exactly {duration(best, instance)} to come {within}.")
    else:
        blocks.append(
            f"From {start} the best order needs exactly {plural(best, 'step')} to come {within}, "
            f"and the worst {'never does' if worst is None else plural(worst, 'step')}."
        )
    rows = [
        [
            name,
            _order(result, o.order, style),
            "never" if o.steps is None else duration(o.steps, instance),
            style.listing(o.start),
        ]
        for name, o in (("best", result.best), ("worst", result.worst), ("given", result.given))
    ]
    header = ("", "order", "mixing time", "a worst start" if result.start == "worst" else "start")
    return [
        *blocks,
        Table(header, rows),
        f"All {instance.sweep}! orders are covered. Symmetry and commuting updates left {result.tried} to compute.",
    ]


def _order(result: Orders, order: Sequence[Hashable], style: Style) -> str:
    if not result.instance.blocks:
        return style.listing(order)
    return " ".join(site_name(result.instance, block, style) for block in order)
