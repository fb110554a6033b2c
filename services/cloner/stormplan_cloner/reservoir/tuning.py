"""Fitting a reservoir's rule in closed loop, by Levenberg-Marquardt under the rule's signs.

A rule that predicts each day's release well can still drift for months on its own storage.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from stormplan_cloner.functions.piecewise import Floats, Piecewise, expand, linear
from stormplan_cloner.reservoir.balance import INPUTS, STORED
from stormplan_cloner.reservoir.records import Days
from stormplan_cloner.reservoir.sensitivity import trajectory

ROUNDS = 12
ONE_STEP = 0.5
"""The weight of the error at the operator's own storages, beside the two of the closed loop."""
STAY, SHRINK = 0.1, 0.003
"""The weights of leaving the one-step fit, and of steep slopes."""
_NO_SLOPES = np.zeros((0, 0, 0))


class _Problem:
    def __init__(self, function: Piecewise, empty: Floats, days: Days, capacity: float) -> None:
        rows, splits, leaves = days.whole, function.splits, function.leaves
        self.empty, self.capacity = empty[rows], capacity
        self.logged = np.array([days.release[rows], days.storage[rows]])
        self.restarts = np.where(np.diff(rows, prepend=-2) > 1, self.logged[1], np.nan)
        spread = self.logged.std(1, keepdims=True)
        spread = np.maximum(spread, 0.01 * np.abs(self.logged).mean(1, keepdims=True)) + 1e-9
        self.scale = 1 / spread / np.sqrt(len(rows))
        self.columns = np.array([split.column for split in splits], np.intp)
        self.blends = np.array([split.blend for split in splits], float)
        self.sides = np.zeros((len(leaves), len(splits)), np.intp)
        for sides, leaf in zip(self.sides, leaves, strict=True):
            for index, above in leaf.path:
                sides[index] = 1 if above else -1

        # The kernel has a weight for every input; those that the function lacks stay at zero.
        every = linear(range(len(INPUTS)))
        self.used = np.array([term in function.terms for term in every])
        weights = np.zeros((len(leaves), len(every)))
        weights[:, self.used] = function.weights
        self.start = np.r_[weights.ravel(), function.thresholds]
        self.nested = [
            (weights.size + inner, weights.size + outer, 1 if above else -1)
            for leaf in leaves
            for (outer, above), (inner, _) in combinations(leaf.path, 2)
            if splits[outer].column == splits[inner].column
        ]

        x = self.empty + self.logged[1, :, None] * STORED
        terms, variances = expand(x, every), np.r_[0, x.var(0) + 1e-6 * (x**2).mean(0) + 1e-12]
        overall = 0.1 * terms.T @ terms / len(x) + 1e-3 * np.diag(variances)
        self.distance = np.diag(np.r_[np.zeros(weights.size), 1 / variances[1 + self.columns]])
        for at, share in enumerate(function.shares(x).T):
            own, block = terms[share > 0.5], slice(at * len(every), (at + 1) * len(every))
            self.distance[block, block] = (own.T @ own / max(len(own), 1) + overall) / spread[
                0
            ] ** 2
        self.distance /= len(leaves)
        self.steepness = SHRINK * self.spread(variances / spread[0] ** 2, 0)

    def spread(self, of_terms: Floats, of_splits: float) -> Floats:
        """Return a value for each number of the rule."""
        return np.append(np.tile(of_terms, len(self.sides)), np.full(len(self.columns), of_splits))

    def errors(self, numbers: Floats, restarts: Floats, slopes: Floats = _NO_SLOPES) -> Floats:
        values, inflow = np.zeros(self.logged.shape), self.empty[:, 2].copy()
        tree = self.columns, self.blends, self.sides, numbers
        trajectory(self.empty, STORED, restarts, inflow, self.capacity, *tree, values, slopes)
        errors: Floats = (values - self.logged) * self.scale
        return errors

    def loss(self, numbers: Floats) -> float:
        if any((numbers[inner] - numbers[outer]) * side <= 0 for inner, outer, side in self.nested):
            return np.inf
        moved = numbers - self.start
        return float(
            (self.errors(numbers, self.restarts) ** 2).sum()
            + ONE_STEP * (self.errors(numbers, self.logged[1])[0] ** 2).sum()
            + STAY * moved @ self.distance @ moved
            + self.steepness @ numbers**2
        )

    def local(self, numbers: Floats) -> tuple[Floats, Floats]:
        """Return half the loss's gradient, and of its Gauss-Newton curvature."""
        gradient = STAY * self.distance @ (numbers - self.start) + self.steepness * numbers
        curvature = STAY * self.distance + np.diag(self.steepness)
        slopes = np.zeros((*self.logged.shape, len(numbers)))
        for restarts, weights in ((self.restarts, (1.0, 1.0)), (self.logged[1], (ONE_STEP,))):
            errors = self.errors(numbers, restarts, slopes)
            for part, weight in enumerate(weights):
                gradient += weight * self.scale[part] * (errors[part] @ slopes[part])
                curvature += weight * self.scale[part] ** 2 * (slopes[part].T @ slopes[part])
        return gradient, curvature


def tune(
    function: Piecewise,
    signs: Floats,
    empty: Floats,
    days: Days,
    capacity: float,
    check: Callable[[], None],
) -> Piecewise:
    """Return the function with the weights and thresholds that best repeat the operator's run."""
    problem = _Problem(function, empty, days, capacity)
    signs, free = problem.spread(np.r_[0, signs], 0), problem.spread(problem.used * 1.0, 1) > 0
    numbers, least, damping = problem.start, problem.loss(problem.start), 0.1
    for _ in range(ROUNDS):
        check()
        gradient, curvature = problem.local(numbers)
        moving = free & ~((numbers * signs <= 0) & (gradient * signs > 0))
        for _ in range(6):
            tried = _step(numbers, gradient, curvature + damping * problem.distance, signs, moving)
            if (loss := problem.loss(tried)) < least:
                numbers, least, damping = tried, loss, damping / 3
                break
            damping *= 5
        else:
            break
    weights, thresholds = np.split(numbers, [len(numbers) - len(function.splits)])
    return function.with_numbers(
        weights.reshape(-1, len(problem.used))[:, problem.used], thresholds
    )


def _step(
    numbers: Floats, gradient: Floats, curvature: Floats, signs: Floats, moving: NDArray[np.bool_]
) -> Floats:
    """Take a Newton step, holding at zero each weight that would change its sign."""
    while True:
        step = np.where(moving, 0, -numbers)
        pull = (gradient + curvature @ step)[moving]
        step[moving] = -np.linalg.solve(curvature[np.ix_(moving, moving)], pull)
        if not (wrong := moving & ((numbers + step) * signs < 0)).any():
            return numbers + step
        moving = moving & ~wrong
