"""Scans: which site each step updates. Sites are numbered by their place in the sweep.

A scan may remember something of the steps so far. From each memory it takes one of some `choices` uniformly.
All memories at one step must be equally likely, and be reached in equally many ways.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from exact.spaces.layer import Site


@dataclass(frozen=True)
class Scan:
    sites: tuple[Site, ...]
    name: ClassVar[str]
    ordered: ClassVar[bool] = False
    """Whether the order of the sites matters."""

    @property
    def updates(self) -> tuple[Site, ...] | None:
        """The sites of one period, if they are fixed."""
        return None

    @property
    def period(self) -> int:
        """After so many steps the scan begins anew. They make the matrix P."""
        return len(self.updates or self.sites)

    @property
    def stride(self) -> int:
        """TV is known to fall from each multiple of this to the next, if every site's step keeps ρ."""
        return 1

    def reversed(self) -> "Scan":
        """The scan that makes a period's updates from last to first."""
        return Sweep(self.updates[::-1]) if self.updates and self.updates != self.updates[::-1] else self

    def choices(self, memory: int) -> Sequence[tuple[Site, int]]:
        """Where the updates are not fixed: each site that may be next, and the memory after it. It begins as 0."""
        raise NotImplementedError


class Sweep(Scan):
    """One order, again and again."""

    name, ordered = "sweep", True

    @property
    def updates(self) -> tuple[Site, ...]:
        return self.sites


class BackAndForth(Scan):
    """Every second sweep is in reverse order."""

    name, ordered = "back-and-forth", True

    @cached_property
    def updates(self) -> tuple[Site, ...]:
        return self.sites + self.sites[::-1]


class RandomScan(Scan):
    """Each step draws its site uniformly."""

    name = "random"

    @property
    def period(self) -> int:
        return 1

    def choices(self, memory: int) -> Sequence[tuple[Site, int]]:
        return [(site, 0) for site in self.sites]


class Permutation(Scan):
    """Each sweep draws a fresh order. The memory is the set of sites that it has updated, as bits."""

    name = "permutation"

    @property
    def stride(self) -> int:
        return len(self.sites)

    def choices(self, memory: int) -> Sequence[tuple[Site, int]]:
        everything = (1 << len(self.sites)) - 1
        return [
            (site, (memory | 1 << i) % everything) for i, site in enumerate(self.sites) if not memory >> i & 1
        ]


SCANS = {scan.name: scan for scan in (Sweep, RandomScan, Permutation, BackAndForth)}
