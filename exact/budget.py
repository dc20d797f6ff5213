"""Limits on memory and work. Work is counted in operations, so that every machine gives the same answer."""

import math
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from exact.errors import InputError, TooLarge
from exact.memory import default_memory

OPERATIONS = 6 * 10**10
"""The work allowed at effort 1. An operation is weighted to cost about a nanosecond of one core."""

SLACK = Fraction(13, 10)
"""Memory is asked for by the size of the arrays. Scratch space and the allocator take up to this factor more."""


class Cost(NamedTuple):
    memory: int
    operations: int


@dataclass(frozen=True)
class Limits:
    """What one question may use.

    `max_memory` is in bytes, or text such as "3G". `effort` multiplies the work budget, and `threads` defaults to
    every core. `progress` is called now and then with the task at hand and the operations done so far.
    """

    max_memory: int | str = field(default_factory=default_memory)
    effort: float = 1
    threads: int | None = None
    progress: Callable[[str, int], None] | None = field(default=None, compare=False)
    short_of_memory: Callable[[], None] | None = field(default=None, compare=False, repr=False)
    """Called when something does not fit `max_memory`, so that a pool can try the task again with more."""

    def __post_init__(self) -> None:
        if not isinstance(self.effort, int | float) or not 0 < self.effort < 1e100:
            raise InputError(f"the effort must be a positive number, not {self.effort}")
        object.__setattr__(self, "max_memory", _bytes(self.max_memory))
        if self.threads is not None and self.threads < 1:
            raise InputError(f"the number of threads must be at least 1, not {self.threads}")

    @property
    def memory(self) -> int:
        """`max_memory`, in bytes."""
        return int(self.max_memory)

    def share(self, parts: int) -> "Limits":
        """The limits for one part of a question, so that it cannot starve the other parts."""
        return replace(self, effort=self.effort / parts)


def _bytes(size: int | str) -> int:
    """The units are powers of 1024."""
    count: object = size
    if isinstance(size, str) and (
        match := re.fullmatch(r"(\d+\.?\d*)\s*(?:([KMGT])I?)?B?", size.strip().upper())
    ):
        count = Fraction(match[1]) * 1024 ** " KMGT".index(match[2] or " ")
    if not isinstance(count, int | float | Fraction) or not 1 <= count < math.inf:
        raise InputError(
            f"the memory limit must be a number of bytes, or a size such as 500M or 4G, not {size!r}"
        )
    return int(count)


class Budget:
    """The running account of one question against its limits."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self.memory = self.limits.memory * SLACK.denominator // SLACK.numerator
        self.total = int(OPERATIONS * self.limits.effort)
        self.spent = 0
        self.kept: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        """What the question has paid for and is still using."""
        self.held: list[Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A result that is pickled needs only the limits, for the further questions that it answers."""
        return Budget, (self.limits,)

    def allows(self, *, memory: int = 0, operations: int = 0) -> bool:
        if memory > self.memory and self.limits.short_of_memory:
            self.limits.short_of_memory()
        return memory <= self.memory and self.spent + operations <= self.total

    def require(self, task: str, *, memory: int = 0, operations: int = 0) -> None:
        """Refuse a task, before it starts, if its estimate does not fit."""
        if self.allows(memory=memory, operations=operations):
            return
        if memory > self.memory:
            raise TooLarge(
                f"{task} needs about {_size(int(memory * SLACK))} of memory, "
                f"and the limit is {_size(self.limits.memory)}.",
                "Try a smaller instance, or raise --max-memory.",
            )
        needed = self.spent + operations
        effort = math.ceil(Fraction(self.limits.effort) * needed / max(self.total, 1))
        raise TooLarge(
            f"{task} needs about {rough(needed)} operations or more, and its budget is {rough(self.total)}.",
            f"Try a smaller instance, or --effort {rough(effort)} or more.",
        )

    @contextmanager
    def holding(self) -> Iterator[None]:
        """For a question that comes back to the same small things, as with another order."""
        self.held = []
        try:
            yield
        finally:
            self.held = None

    @contextmanager
    def at_most(self, parts: int) -> Iterator[None]:
        """Let the work inside use only one part of the whole budget."""
        whole = self.total
        self.total = min(whole, self.spent + whole // parts)
        try:
            yield
        finally:
            self.total = whole

    def spend(self, task: str, operations: int) -> None:
        """Book work that is about to be done, and report progress."""
        if self.spent + operations > self.total:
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
