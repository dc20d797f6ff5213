"""The number of states and their total weight, as pages and JSON give them."""

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.budget import Budget
from exact.errors import TooLarge
from sweepcheck.output.words import Style, is_matrix

if TYPE_CHECKING:
    from exact.instance import Instance


def total_weight(instance: "Instance", states: int) -> Fraction | None:
    """Z, for a result that has counted the states. None for a matrix, and where it is out of reach."""
    if instance.model.name == "colorings":
        return Fraction(states)
    from exact.spaces.space import partition_function

    with suppress(TooLarge):
        return None if is_matrix(instance) else partition_function(instance.weights, Budget())
    return None


def states_line(instance: "Instance", states: int, style: Style) -> str:
    if instance.model.name == "colorings":
        return f"Proper colourings: {style.number(states)}."
    total = total_weight(instance, states)
    return f"States: {style.number(states)}{f', of total weight Z {style.equals(total)}' if total else ''}."
