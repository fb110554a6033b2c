"""Model trees by least squares, under signs and through fixed points."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from stormplan_cloner.functions.piecewise import (
    Floats,
    Ints,
    Leaf,
    Path,
    Piecewise,
    Split,
    Term,
    between,
    expand,
)

CANDIDATES = 32
"""Thresholds tried for each input at each node."""
RIDGE = 1e-6
PINNED = 1e4
"""A fixed point's weight, as a multiple of all other rows together."""
NEAR = 1.5
"""Twice the distance, in standard deviations, within which a leaf is near a point."""
NEEDED = 1.02
WORTH = 0.002
"""The share of the variance that a split must explain."""


class Examples(NamedTuple):
    x: Floats
    y: Floats
    weight: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats, fixed: Sequence[tuple[Floats, float]] = ()) -> "Examples":
        weight = np.r_[np.ones(len(y)), np.full(len(fixed), PINNED * len(y))]
        points = np.vstack([x, *(point for point, _ in fixed)])
        return cls(points, np.r_[y, [value for _, value in fixed]], weight)


class Design:
    """The terms and the target, centred and scaled so that one ridge suits every unit."""

    def __init__(self, examples: Examples, terms: tuple[Term, ...]) -> None:
        table = np.column_stack([expand(examples.x, terms), examples.y])
        self.mean, spread = table.mean(0), table.std(0)
        self.mean[0] = 0
        self.scale = np.where(spread > 1e-12 * np.abs(self.mean), spread, 1)
        self.rows = (table - self.mean) / self.scale * np.sqrt(examples.weight)[:, None]

    def gram(self, rows: Ints | slice = slice(None)) -> Floats:
        part = self.rows[rows]
        gram: Floats = part.T @ part
        return gram

    def weights(self, solved: Floats) -> tuple[float, ...]:
        """Return a solution in the data's own units."""
        weights = solved * self.scale[-1] / self.scale[:-1]
        weights[0] += self.mean[-1] - weights @ self.mean[:-1]
        return tuple(weights.tolist())


def solve(grams: Floats, signs: Floats, ridge: float, used: Floats | None = None) -> Floats:
    """Fit each Gram matrix, whose last column is the target; return weights, then the error.

    The term that most offends its sign is dropped, until none does.
    """
    a, b = grams[:, :-1, :-1], grams[:, :-1, -1]
    free = np.ones(b.shape) * (1 if used is None else used)
    penalty = np.diag([1e-9] + [ridge] * (b.shape[1] - 1))
    while True:
        masked = a * free[:, :, None] * free[:, None, :] + penalty
        weights = np.linalg.solve(masked, (b * free)[..., None])[..., 0]
        offence = weights * signs
        if not (wrong := offence.min(1) < 0).any():
            return np.column_stack([weights, grams[:, -1, -1] - (weights * b).sum(1)])
        free[wrong, offence[wrong].argmin(1)] = 0


class Node(NamedTuple):
    """A leaf's weights, with its best split and what that would gain."""

    weights: tuple[float, ...]
    gain: float = 0.0
    split: Split = Split(0, 0.0)

    def cut(self, gain: float, column: int, values: Floats, at: int) -> "Node":
        """Return the node with a cut of the sorted `values` before `at`, if that gains more."""
        split = Split(column, between(float(values[at - 1]), float(values[at])))
        return Node(self.weights, gain, split) if gain > self.gain else self


def best_first(
    x: Floats, judge: Callable[[Ints], Node], most: int
) -> tuple[tuple[Split, ...], tuple[Leaf, ...]]:
    """Make the split that gains most, until none gains or there are `most` leaves."""
    everything, splits = np.arange(len(x)), list[Split]()
    nodes: list[tuple[Node, Path, Ints]] = [(judge(everything), (), everything)]
    while len(nodes) < most:
        at = max(range(len(nodes)), key=lambda index: nodes[index][0].gain)
        (_, gain, split), path, rows = nodes[at]
        if gain <= 0:
            break
        above = x[rows, split.column] > split.threshold
        sides = ((side, rows[above == side]) for side in (False, True))
        nodes[at : at + 1] = [(judge(r), (*path, (len(splits), side)), r) for side, r in sides]
        splits.append(split)
    return tuple(splits), tuple(Leaf(path, node.weights) for node, path, _ in nodes)


def grow(
    examples: Examples,
    terms: tuple[Term, ...],
    columns: Sequence[int],
    signs: Floats,
    leaves: int,
    smallest: int,
    ridge: float = RIDGE,
) -> Piecewise:
    """Split on `columns`, the most useful split first, into leaves of at least `smallest` rows."""
    design, x, count = Design(examples, terms), examples.x, len(examples.y)

    def judge(rows: Ints) -> Node:
        whole = design.gram(rows)
        fit = solve(whole[None], signs, ridge * count)[0]
        best = Node(design.weights(fit[:-1]))
        for column in columns:
            order = rows[np.argsort(x[rows, column], kind="stable")]
            values = x[order, column]
            if not len(cuts := _cuts(values, smallest)):
                continue
            lower = np.cumsum([design.gram(part) for part in np.split(order, cuts)[:-1]], axis=0)
            errors = (
                solve(np.r_[lower, whole - lower], signs, ridge * count)[:, -1]
                .reshape(2, -1)
                .sum(0)
            )
            gain = fit[-1] - errors.min() - WORTH * count
            best = best.cut(gain, column, values, cuts[errors.argmin()])
        return best

    return Piecewise(terms, *best_first(x, judge, leaves))


def fill(shape: Piecewise, examples: Examples, known: Floats) -> Piecewise:
    """Fit a tree whose weights are signs.

    A leaf may owe a missing sign to noise, and a controller fails without the feedback, so a term
    with no sign there, and none `known`, is kept if the fit is clearly worse without it.
    """
    design, leaves, ridge = Design(examples, shape.terms), [], RIDGE * len(examples.y)
    # A fixed point binds the leaves near it too, since the loop hovers round it and enters them.
    shares, pinned, spread = shape.shares(examples.x), examples.weight > 1, examples.x.std(0)
    wide = tuple(Split(s.column, s.threshold, NEAR * spread[s.column]) for s in shape.splits)
    shares[pinned] = Piecewise(shape.terms, wide, shape.leaves).shares(examples.x[pinned])
    for leaf, share in zip(shape.leaves, shares.T, strict=True):
        signs = np.r_[0, np.where(known, known, leaf.weights[1:])]
        fit = _pruned(design.gram(np.flatnonzero(share)), signs, ridge)
        leaves.append(Leaf(leaf.path, design.weights(fit)))
    return Piecewise(shape.terms, shape.splits, tuple(leaves))


def _pruned(gram: Floats, signs: Floats, ridge: float) -> Floats:
    """Drop unsigned terms one by one, since two that repeat each other are each unneeded."""
    used = np.ones(len(signs))
    while True:
        unsigned = np.flatnonzero(used * (signs == 0))[1:]
        tried = np.vstack([used, used - np.eye(len(signs))[unsigned]])
        fits = solve(np.tile(gram, (len(tried), 1, 1)), signs, ridge, tried)
        if not len(unsigned) or fits[1:, -1].min() > NEEDED * fits[0, -1]:
            return fits[0, :-1]
        used = tried[1 + fits[1:, -1].argmin()]


def _cuts(values: Floats, smallest: int) -> Ints:
    """Return places at which to cut sorted values, more finely towards the rare extremes."""
    if len(values) < 2 * smallest:
        return np.zeros(0, np.intp)
    shares = (1 - np.cos(np.linspace(0, np.pi, CANDIDATES))) / 2
    wanted = (smallest - 1 + shares * (len(values) - 2 * smallest)).astype(np.intp)
    cuts = np.unique(np.searchsorted(values, values[wanted], side="right"))
    return cuts[cuts <= len(values) - smallest]
