"""Advice that a refusal can give only by looking at another instance."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from exact.arithmetic.integers import checked_run
from exact.budget import Budget, Limits
from exact.errors import TooLarge
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.compile import from_start


def chequerboard_advice(instance: Instance, start: Coloring | None, steps: range, limits: Limits) -> str:
    """A sentence, if exact distances after these steps would fit in chequerboard order."""
    if start and steps[-1] and instance.shortcuts.reordering and not instance.blocks and instance.k <= 200:
        other = instance.but(order=instance.graph.chequerboard)
        with suppress(TooLarge):
            if other != instance:
                checked_run(
                    from_start(other, other.schedule, start, Budget(limits), last=steps[-1]),
                    steps[1:] or steps,
                )
                return "With --order chequerboard, which is a different chain, exact distances would fit."
    return ""


@contextmanager
def suggesting_chequerboard(
    instance: Instance, start: Coloring | None, steps: range, limits: Limits
) -> Iterator[None]:
    try:
        yield
    except TooLarge as refusal:
        advice = chequerboard_advice(instance, start, steps, limits)
        raise TooLarge(refusal.cause, f"{refusal.advice} {advice}".strip()) from None
