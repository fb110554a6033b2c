"""A tree with a polynomial in each leaf: the one form that every numeric strategy takes."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Path = tuple[tuple[int, bool], ...]
"""The splits above a leaf, each with whether the leaf lies on its upper side."""
Term = tuple[int, ...]
"""The inputs that are multiplied; none for the constant."""


class Split(Struct, frozen=True):
    column: int
    threshold: float
    blend: float = 0.0
    """The width of the band around the threshold in which both sides are mixed."""


class Leaf(Struct, frozen=True):
    path: Path
    weights: tuple[float, ...]
    """One for each term."""


class Piecewise(Struct, frozen=True, dict=True):
    terms: tuple[Term, ...]
    """The constant is first."""
    splits: tuple[Split, ...]
    leaves: tuple[Leaf, ...]

    @cached_property
    def weights(self) -> Floats:
        return np.array([leaf.weights for leaf in self.leaves])

    @cached_property
    def thresholds(self) -> Floats:
        return np.array([split.threshold for split in self.splits])

    def shares(self, x: Floats, thresholds: Floats | None = None) -> Floats:
        """Return each leaf's share in each row of `x`; a row may have `thresholds` of its own."""
        thresholds = self.thresholds if thresholds is None else thresholds
        gates = []
        for index, split in enumerate(self.splits):
            over = x[:, split.column] - thresholds[..., index]
            upper = (over / split.blend + 0.5).clip(0, 1) if split.blend else (over > 0) * 1.0
            gates.append((1 - upper, upper))
        shares = np.ones((len(self.leaves), len(x)))
        for share, leaf in zip(shares, self.leaves, strict=True):
            for index, above in leaf.path:
                share *= gates[index][above]
        return shares.T

    def __call__(
        self, x: Floats, weights: Floats | None = None, thresholds: Floats | None = None
    ) -> Floats:
        """Return the value at each row, which may have `weights` and `thresholds` of its own."""
        terms = expand(x, self.terms)
        by_leaf = (
            terms @ self.weights.T if weights is None else np.einsum("nt,nlt->nl", terms, weights)
        )
        values: Floats = (by_leaf * self.shares(x, thresholds)).sum(1)
        return values

    def with_numbers(self, weights: Floats, thresholds: Floats) -> "Piecewise":
        splits = zip(self.splits, thresholds.tolist(), strict=True)
        leaves = zip(self.leaves, weights.tolist(), strict=True)
        return Piecewise(
            self.terms,
            tuple(Split(split.column, threshold, split.blend) for split, threshold in splits),
            tuple(Leaf(leaf.path, tuple(row)) for leaf, row in leaves),
        )


def expand(x: Floats, terms: tuple[Term, ...]) -> Floats:
    """Return the value of each term at each row."""
    values = np.ones((len(terms), len(x)))
    for value, term in zip(values, terms, strict=True):
        for column in term:
            value *= x[:, column]
    return values.T


def linear(columns: Iterable[int]) -> tuple[Term, ...]:
    return ((), *((column,) for column in columns))


def between(low: float, high: float) -> float:
    """Return a number with few digits that is at least `low`, and below `high`."""
    if low <= 0 < high:
        return 0.0
    middle = low / 2 + high / 2
    short = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((value for value in short if low <= value < high), low)


def merged(leaves: Iterable[Leaf]) -> tuple[Leaf, ...]:
    """Join sibling leaves that say the same."""
    kept: list[Leaf] = []
    for leaf in leaves:
        while kept and (kept[-1].path[:-1], kept[-1].weights) == (leaf.path[:-1], leaf.weights):
            leaf = Leaf(kept.pop().path[:-1], leaf.weights)
        kept.append(leaf)
    return tuple(kept)
