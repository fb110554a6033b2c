"""Change vectors along one attribute at a time, from each example's nearest neighbours.

Between two examples every attribute changes at once, so half of all pairs are ambiguous and an
irrelevant attribute can hide exceptions. A weighted local fit holds the other attributes fixed.
"""

from collections.abc import Iterable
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
INDEPENDENT, CLEAR = 30, 4.0
"""Neighbours share their noise, so a neighbourhood counts as this many vectors, unless its
slope is more than this many standard errors."""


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
        fits = [local.fit(self.columns, rows, count) for rows in chunks]
        residuals = local.y - np.concatenate([fit.value for fit in fits])
        t = np.vstack([fit.t for fit in fits]) * _independence(residuals[np.argsort(moments)])
        sure = t**2 / (t**2 + 4)
        weight = (INDEPENDENT / count * np.maximum(1, (t / CLEAR) ** 2)).clip(max=1)
        # No change counts against a sign only if the attribute's usual effect would have shown.
        usual = np.quantile(np.abs(t), 0.75, axis=0)
        level = (unchanged - 1) * (INDEPENDENT / count * (usual / CLEAR) ** 2).clip(max=0.2)
        for side, sign in enumerate((1, -1)):
            saved = weight * (1 - np.where(t * sign > 0, CONSISTENT, INCONSISTENT))
            self.savings[:, self.columns, side] = sure * saved - (1 - sure) * level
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


def _independence(residuals: Floats) -> float:
    """Return what a t value shrinks by when each row's noise lingers into the next."""
    signs = np.sign(residuals)
    lingering = float(np.clip((signs[1:] * signs[:-1]).mean(), 0, 0.8))
    return float(np.sqrt((1 - lingering) / (1 + lingering)))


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

        def best(tried: Iterable[list[int]]) -> tuple[float, list[int]]:
            near = sorted((min(self.error(c, 30), self.error(c, 120)), c) for c in tried)
            return min((min(error, self.error(c, 480)), c) for error, c in near[:2])

        while len(chosen) < min(MAX_ATTRIBUTES, self.x.shape[1]):
            others = [column for column in range(self.x.shape[1]) if column not in chosen]
            error, columns = best([*chosen, column] for column in others)
            if error >= least * enough and 2 <= len(others) <= (5 if chosen else 12):
                # In a product neither factor helps alone.
                error, columns = best([*chosen, *two] for two in combinations(others, 2))
            if error >= least * enough:
                break
            chosen, least = columns, error
        for column in chosen[:-1]:
            error, columns = best([[other for other in chosen if other != column]])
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
