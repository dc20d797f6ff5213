"""The constants of Theorem 8.1: if q > 2d², then TV ≤ (k/d)·αᵐ after m ≥ 1 sweeps, where α = 2d²/q."""

from fractions import Fraction


def threshold(d: int) -> int:
    """The number that q must exceed."""
    return 2 * d * d


def applies(d: int, q: int) -> bool:
    return q > threshold(d) > 0


def alpha(d: int, q: int) -> Fraction:
    return Fraction(threshold(d), q)


def tv_bound(k: int, d: int, q: int, sweeps: int) -> Fraction:
    """(k/d)·αᵐ, for d ≥ 1."""
    return Fraction(k, d) * alpha(d, q) ** sweeps
