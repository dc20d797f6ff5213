"""How small the bound could be: better bounds beside the truth, the spectrum, and the choice of order."""

from typing import TYPE_CHECKING

from exact.analyses.orders import Orders, extreme_orders
from exact.budget import Budget
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of

if TYPE_CHECKING:
    from exact.analyses.spectrum import Spectrum
    from symbolic.bounds.table import Bounds


def bounds(chain: Chain, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> "Bounds":
    """The sweep's mixing time, and what each known technique gives for it. The random scan has its own part.

    A technique that does not apply, or is out of reach, says so in its row. `result["dobrushin-graph"]` is a row.
    """
    from symbolic.bounds import table as techniques

    instance_of(chain, "the table of bounds")
    return techniques.bounds(chain.instance, inputs.epsilon(eps), *chain.resolve_start(start), chain.limits)


def spectrum(chain: Chain, count: int | str = 6) -> "Spectrum":
    """Up to `count` leading eigenvalues of P and its second singular value.

    A tiny chain also gets its characteristic polynomial, exact and factored. For the random scan, P is one step.
    """
    from exact.analyses import spectrum as eigenvalues

    instance = instance_of(chain, "the spectrum", any_scan=True)
    return eigenvalues.spectrum(instance, inputs.integer(count, "the count", 1), chain.limits)


def orders(chain: Chain, eps: inputs.Rational = "1/4", start: inputs.Start = "worst") -> Orders:
    """The sweep orders with the shortest and the longest mixing time in steps, out of all k!."""
    instance_of(chain, "the choice of order")
    return extreme_orders(
        chain.instance, inputs.epsilon(eps), *chain.resolve_start(start), Budget(chain.limits)
    )
