"""A chain that is given by its transition matrix: one vertex, whose values are the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exact.errors import InputError
from exact.models.model import Model
from exact.models.state import State


@dataclass(frozen=True)
class MatrixModel(Model):
    """`target` gives each row's weight, which may be 0. It is the mean of this many stationary laws, or `choices`."""

    target: tuple[Fraction, ...]
    choices: int = 1
    name = "matrix"
    keeps_zeros = True

    def values(self, q: int) -> Sequence[int]:
        return range(q)

    def whole(self, x: State) -> Fraction:
        return self.target[x.coloring[0]]

    def require_target(self) -> None:
        if self.choices > 1:
            raise InputError(
                f"the matrix has {self.choices} closed classes, each with a stationary law, so there is no one law to "
                "measure distances to. Give from_matrix a target; structure().stationary_laws lists them"
            )

    def describe(self) -> str:
        return f"a transition matrix on {len(self.target)} states"


@dataclass(frozen=True)
class MatrixRows:
    """The matrix as a user's rule."""

    rows: tuple[tuple[tuple[int, Fraction], ...], ...]
    __name__ = "matrix"

    def __call__(self, x: State, v: object) -> Mapping[int, Fraction]:
        return dict(self.rows[x.coloring[0]])
