"""The best and the worst sweep order."""

from exact.analyses.orders import Orders, extreme_orders
from exact.budget import Budget
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records
from sweepcheck.output.words import Style, instance_line, plural, steps_and_sweeps


def orders(chain: Chain, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> Orders:
    """The sweep orders with the shortest and the longest mixing time in steps, out of all k!."""
    instance = instance_of(chain, "the choice of order", any_scan=True, any_chain=True)
    if not instance.schedule.ordered:
        raise InputError(f"the {instance.scan} scan has no order to choose")
    return extreme_orders(instance, inputs.epsilon(eps), *chain.resolve_start(start), Budget(chain.limits))


def records(result: Orders) -> Records:
    return [{"which": name, **vars(getattr(result, name))} for name in ("best", "worst", "given")]


def page(result: Orders, style: Style) -> Page:
    start = style.start(result.start)
    within = f"within ε {style.equals(result.eps)} of the uniform law"
    blocks: Page = [instance_line(result.instance, style)]
    if result.limit is not None:
        return [
            *blocks,
            f"From {start} no order ever comes {within}: TV falls only to {style.number(result.limit)}.",
        ]
    k, best, worst = result.instance.k, result.best.steps or 0, result.worst.steps or 0
    if best == worst:
        blocks.append(f"From {start} every order needs exactly {steps_and_sweeps(best, k)} to come {within}.")
    else:
        blocks.append(
            f"From {start} the best order needs exactly {plural(best, 'step')} to come {within}, "
            f"and the worst {plural(worst, 'step')}."
        )
    rows = [
        [o["which"], style.listing(o["order"]), steps_and_sweeps(o["steps"], k), style.listing(o["start"])]
        for o in records(result)
    ]
    header = ("", "order", "mixing time", "a worst start" if result.start == "worst" else "start")
    return [
        *blocks,
        Table(header, rows),
        f"All {k}! orders are covered. Symmetry and commuting updates left {result.tried} to compute.",
    ]
