"""Change vectors along one attribute at a time, from each example's nearest neighbours.

Between two examples every attribute changes at once, so half of all pairs are ambiguous and an
irrelevant attribute can hide exceptions. A weighted local fit holds the other attributes fixed.
"""

from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from stormplan_cloner.functions.piecewise import Floats, Ints

MAX_ATTRIBUTES, MOST_STEPS = 8, 7
PROBES = 300
"""Examples that are left out in turn, to judge attributes and neighbourhoods."""
ADJACENT = 0.005
EXCEPTION = 0.1
"""The share of exceptions that the code expects under a sign."""
CONSISTENT, INCONSISTENT, UNCHANGED = -np.log2(1 - EXCEPTION), -np.log2(EXCEPTION), 1.4
"""Bits for a vector under a sign; an ambiguous one costs 1."""
INDEPENDENT = 30
"""Neighbours share their evidence, so each neighbourhood counts as this many vectors at most."""


class Slopes:
    """For each example and attribute, the bits that a rising or a falling sign saves."""

    def __init__(self, x: Floats, y: Floats, known: Floats, moments: Floats) -> None:
        """`moments` are the examples' places in their table, from 0 to 1."""
        self.x, local = x, _Local(x, y, moments)
        self.columns = local.relevant()
        self.savings = np.zeros((*x.shape, 2))
        self.sign_bits = np.log2(x.shape[1]) + 1
        if not self.columns:
            return
        count, unchanged = local.best_size(self.columns), UNCHANGED
        if len(np.unique(y)) <= MOST_STEPS:
            # A switch is level nearly everywhere; its signs show only across its steps.
            count, unchanged = max(count, len(y) // 8), 1.0
        chunks = np.array_split(np.arange(len(y)), 1 + len(y) * count // 200_000)
        t = np.vstack([local.fit(self.columns, rows, count).t for rows in chunks])
        sure = t**2 / (t**2 + 4)
        for side, sign in enumerate((1, -1)):
            bits = sure * np.where(t * sign > 0, CONSISTENT, INCONSISTENT) + (1 - sure) * unchanged
            self.savings[:, self.columns, side] = (1 - bits) * min(1, INDEPENDENT / count)
            self.savings[:, known == -sign, side] = 0

    def leaf(self, rows: Ints) -> tuple[float, Floats]:
        saved = self.savings[rows].sum(0)
        signs = np.where(saved.argmax(1), -1.0, 1.0) * (saved.max(1) > self.sign_bits)
        return float(self._cost(saved)), signs

    def cuts(self, rows: Ints, column: int, cuts: Ints) -> tuple[Ints, Floats]:
        lower = self.savings[rows].cumsum(0)
        return cuts, self._cost(lower[cuts - 1]) + self._cost(lower[-1] - lower[cuts - 1])

    def _cost(self, saved: Floats) -> Floats:
        """Return the bits, counted from those of leaving every vector ambiguous."""
        cost: Floats = -(saved.max(-1) - self.sign_bits).clip(0).sum(-1)
        return cost


class _Fit(NamedTuple):
    value: Floats
    t: Floats
    """Each slope over its standard error."""


class _Local:
    def __init__(self, x: Floats, y: Floats, moments: Floats) -> None:
        self.x, self.y, self.moments = x, (y - y.mean()) / (y.std() or 1), moments
        # Nearness is by rank, since signs do not depend on an attribute's scale or skew.
        self.ranks = np.column_stack([np.searchsorted(np.sort(c), c) for c in x.T]) / len(y)
        self.probes = np.random.default_rng(0).permutation(len(y))[:PROBES]

    def relevant(self) -> list[int]:
        """Add attributes while they help to predict examples that are left out."""
        enough = 1 - max(0.015, 2 / len(self.probes))
        chosen, least = list[int](), float(np.abs(self.y - self.y.mean())[self.probes].mean())

        def judged(columns: list[int]) -> tuple[float, list[int]]:
            return min(self.error(columns, count) for count in (30, 120, 480)), columns

        while len(chosen) < min(MAX_ATTRIBUTES, self.x.shape[1]):
            others = [column for column in range(self.x.shape[1]) if column not in chosen]
            error, columns = min(judged([*chosen, column]) for column in others)
            if error >= least * enough and 2 <= len(others) <= 10:
                # In a product neither factor helps alone.
                error, columns = min(judged([*chosen, *two]) for two in combinations(others, 2))
            if error >= least * enough:
                break
            chosen, least = columns, error
        for column in chosen[:-1]:
            error, columns = judged([other for other in chosen if other != column])
            if error * enough <= least:
                chosen, least = columns, error
        return sorted(chosen)

    def best_size(self, columns: list[int]) -> int:
        """Return the largest neighbourhood that predicts about as well as any."""
        sizes = sorted({self._size(columns, size) for size in (15, 30, 60, 120, 240, 480)})
        errors = [self.error(columns, size) for size in sizes]
        return max(s for s, e in zip(sizes, errors, strict=True) if e <= min(errors) * 1.01)

    def error(self, columns: list[int], count: int) -> float:
        predicted = self.fit(columns, self.probes, count, leave_out=True).value
        # The floor keeps rounding from deciding between fits that are both exact.
        return float(np.abs(predicted.clip(*self._range) - self.y[self.probes]).mean()) + 1e-4

    @property
    def _range(self) -> tuple[float, float]:
        return self.y.min(), self.y.max()

    def _products(self, width: int) -> list[tuple[int, ...]]:
        if len(self.y) < 12 * width:
            return []
        products = combinations_with_replacement(range(width), 2)
        return [(i, j) for i, j in products if i == j or width <= 4]

    def _size(self, columns: list[int], count: int) -> int:
        terms = 1 + len(columns) + len(self._products(len(columns)))
        return min(max(count, 3 * terms), len(self.y) - 1)

    def fit(self, columns: list[int], rows: Ints, count: int, leave_out: bool = False) -> _Fit:
        """Fit a quadratic around each of `rows`, weighting neighbours by a Gaussian."""
        x, ranks, width = self.x[:, columns], self.ranks[:, columns], len(columns)
        distance, near = KDTree(ranks).query(ranks[rows], self._size(columns, count) + 1)
        weight = np.exp(-2 * (distance / (distance[:, -1:] + 1e-12)) ** 2)
        if leave_out:
            # Adjacent steps of a trace share their noise, and would predict each other by it.
            weight[np.abs(self.moments[near] - self.moments[rows, None]) <= ADJACENT] = 0
        change = (x[near] - x[rows, None]).transpose(2, 0, 1)
        reach = np.abs(change).max(2, keepdims=True)
        change = change / np.where(reach > 0, reach, 1)
        products = (change[i] * change[j] for i, j in self._products(width))
        terms = np.stack([np.ones_like(weight), *change, *products], axis=1)
        ridge = np.diag([1e-9] + [1e-7] * width + [1e-5] * (terms.shape[1] - 1 - width))
        weighted = terms * weight[:, None]
        smoother = np.linalg.inv(weighted @ terms.transpose(0, 2, 1) + ridge) @ weighted
        solved = (smoother @ self.y[near][..., None])[..., 0]
        residual = self.y[near] - (solved[:, None] @ terms)[:, 0]
        spare = max(near.shape[1] - 1.5 * terms.shape[1], 1) / near.shape[1]
        noise = (weight * residual**2).sum(1) / (weight.sum(1) + 1e-12) / spare + 1e-10
        variance = noise[:, None] * (smoother[:, 1 : 1 + width] ** 2).sum(2) + 1e-12
        return _Fit(solved[:, 0], solved[:, 1 : 1 + width] / np.sqrt(variance))
