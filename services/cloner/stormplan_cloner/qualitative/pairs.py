"""Change vectors between pairs of examples, as published: all pairs, or near ones by weight."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from stormplan_cloner.functions.piecewise import Floats, Ints

MAX_ATTRIBUTES = 6
NEIGHBOURS = 15
THRESHOLDS = 31
STEADY = 0.01
"""A change below this share of a variable's range is no change."""


def changes(values: Floats, first: Ints, second: Ints) -> Ints:
    """Return -1, 0 or 1 for each pair and variable."""
    change = values[second] - values[first]
    signs: Ints = (np.sign(change) * (np.abs(change) > STEADY * np.ptp(values, 0))).astype(np.intp)
    return signs


def verdicts(vectors: Ints, functions: Ints) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return whether each vector (its class last) is ambiguous, and inconsistent, under each."""
    votes = vectors[:, None, :-1] * functions
    predicted = (votes > 0).any(2) * 1 - (votes < 0).any(2)
    return predicted == 0, predicted * vectors[:, -1:] < 0


class Pairs:
    """Vectors counted by their pattern of signs, from which every function is scored."""

    def __init__(self, x: Floats, y: Floats, known: Floats, every_pair: bool) -> None:
        count, width = x.shape
        self.x, self.columns = x, list(range(width))
        if every_pair:
            self.first, self.second = np.triu_indices(count, 1)
        else:
            scaled = x / np.where((span := np.ptp(x, 0)) > 0, span, 1)
            distance, near = KDTree(scaled).query(scaled, min(NEIGHBOURS + 1, count))
            self.first, self.second = (
                np.arange(count).repeat(near.shape[1] - 1),
                near[:, 1:].ravel(),
            )
        vectors = changes(np.column_stack([x, y]), self.first, self.second)
        self.pattern = (vectors + 1) @ 3 ** np.arange(width, -1, -1)
        self.weight = np.ones(len(vectors))
        if not every_pair:
            nearness = np.exp(-((distance[:, 1:] / (distance[:, -1:] + 1e-12)) ** 2))
            patterns = self.pattern.reshape(count, -1, 1)
            alike = (patterns // 3 == patterns.transpose(0, 2, 1) // 3) * nearness[:, None]
            agreeing = (patterns == patterns.transpose(0, 2, 1)) * nearness[:, None]
            self.weight = (nearness * agreeing.sum(2) / alike.sum(2)).ravel()
        functions = np.array(list(product((0, 1, -1), repeat=width)))
        self.functions = functions[(functions * known >= 0).all(1)]
        every = np.array(list(product((-1, 0, 1), repeat=width + 1)))
        self.ambiguous, self.inconsistent = (v * 1.0 for v in verdicts(every, self.functions))
        self.bits = np.log2(width) + np.abs(self.functions).sum(1) * (np.log2(width) + 1)

    def leaf(self, rows: Ints) -> tuple[float, Floats]:
        inside = self._inside(rows)
        counts = np.bincount(self.pattern[inside], self.weight[inside], len(self.ambiguous))
        costs = self._costs(counts[None].astype(float))[0]
        # A pair that a split cuts is left open, at one bit; counting from there charges for it.
        return float(costs.min()), self.functions[costs.argmin()] * 1.0

    def cuts(self, rows: Ints, column: int, cuts: Ints) -> tuple[Ints, Floats]:
        cuts = np.unique(cuts[np.linspace(0, len(cuts) - 1, THRESHOLDS).astype(np.intp)])
        inside, size = self._inside(rows), len(self.ambiguous)
        bins = np.searchsorted(self.x[rows[cuts - 1], column], self.x[:, column])
        ends = bins[self.first[inside]], bins[self.second[inside]]
        pattern, weight = self.pattern[inside], self.weight[inside]
        tops, bottoms = (
            np.bincount(end * size + pattern, weight, (len(cuts) + 1) * size).reshape(-1, size)
            for end in (np.maximum(*ends), np.minimum(*ends))
        )
        lower, upper = tops.cumsum(0)[:-1], bottoms[::-1].cumsum(0)[::-1][1:]
        return cuts, self._costs(lower * 1.0).min(1) + self._costs(upper * 1.0).min(1)

    def _inside(self, rows: Ints) -> Ints:
        member = np.zeros(len(self.x), bool)
        member[rows] = True
        return np.flatnonzero(member[self.first] & member[self.second])

    def _costs(self, counts: Floats) -> Floats:
        """Return each function's bits, counted from those of leaving every vector ambiguous."""
        decided = counts.sum(1, keepdims=True) - counts @ self.ambiguous
        # Naming each exception at log2(N) bits leaves no first split on a saddle that pays.
        rate = (counts @ self.inconsistent / np.maximum(decided, 1e-9)).clip(1e-12, 0.5)
        entropy = -rate * np.log2(rate) - (1 - rate) * np.log2(1 - rate)
        exceptions = decided * entropy + np.log2(np.maximum(decided, 1))
        costs: Floats = self.bits + exceptions - decided
        return costs
