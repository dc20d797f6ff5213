"""Limits on memory and work. Work is counted in operations, so that every machine gives the same answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import psutil

from exact.errors import InputError, TooLarge

OPERATIONS = 6 * 10**10
"""The work allowed at effort 1. An operation is weighted to cost about a nanosecond of one core."""

_HALF_THE_MACHINE: int = psutil.virtual_memory().total // 2


@dataclass(frozen=True)
class Limits:
    """What one question may use.

    `max_memory` is in bytes, `effort` multiplies the work budget, and `threads` defaults to every core.
    `progress` is called now and then with the task at hand and the operations done so far.
    """

    max_memory: int = _HALF_THE_MACHINE
    effort: float = 1
    threads: int | None = None
    progress: Callable[[str, int], None] | None = field(default=None, compare=False)
    short_of_memory: Callable[[], None] | None = field(default=None, compare=False, repr=False)
    """Called when something does not fit `max_memory`, so that a pool can try the task again with more."""

    def __post_init__(self) -> None:
        if not isinstance(self.effort, int | float) or not 0 < self.effort < 1e100:
            raise InputError(f"the effort must be a positive number, not {self.effort}")
        if not isinstance(self.max_memory, int | float) or not 1 <= self.max_memory < math.inf:
            raise InputError(f"the memory limit must be a positive number of bytes, not {self.max_memory!r}")
        object.__setattr__(self, "max_memory", int(self.max_memory))
        if self.threads is not None and self.threads < 1:
            raise InputError(f"the number of threads must be at least 1, not {self.threads}")


class Budget:
    """The running account of one question against its limits."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self.total = int(OPERATIONS * self.limits.effort)
        self.spent = 0

    def allows(self, *, memory: int = 0, operations: int = 0) -> bool:
        if memory > self.limits.max_memory and self.limits.short_of_memory:
            self.limits.short_of_memory()
        return memory <= self.limits.max_memory and self.spent + operations <= self.total

    def require(self, task: str, *, memory: int = 0, operations: int = 0) -> None:
        """Refuse a task, before it starts, if its estimate does not fit."""
        if self.allows(memory=memory, operations=operations):
            return
        if memory > self.limits.max_memory:
            raise TooLarge(
                f"{task} needs about {_size(memory)} of memory, and the limit is "
                f"{_size(self.limits.max_memory)}. Try a smaller instance, or raise --max-memory."
            )
        if not self.allows(operations=operations):
            needed = self.spent + operations
            raise TooLarge(
                f"{task} needs about {rough(needed)} operations or more, and the budget is "
                f"{rough(self.total)}. Try a smaller instance, or --effort {rough(needed // OPERATIONS + 1)}"
                " or more."
            )

    def spend(self, task: str, operations: int) -> None:
        """Book work that is about to be done, and report progress."""
        self.require(task, operations=operations)
        self.spent += operations
        if self.limits.progress:
            self.limits.progress(task, self.spent)


def rough(n: int) -> str:
    """A count for a message. It may be far beyond the range of a float."""
    if n < 10**6:
        return str(n)
    shift = max(int(math.log10(n)) - 3, 0)
    mantissa, exponent = f"{n // 10**shift:.1e}".split("e")
    return f"{mantissa}e{int(exponent) + shift}"


def _size(count: int) -> str:
    if count < 2**10:
        return f"{count} B"
    if count >= 2**60:
        return f"{rough(count >> 30)} GiB"
    power = (count.bit_length() - 1) // 10
    return f"{count / 1024**power:.1f} {' KMGTP'[power]}iB"
