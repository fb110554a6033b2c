"""Fitting the default method's weights by cross-validation within the history."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from stormplan_recognizer.metrics import PERCENTAGES, observe
from stormplan_recognizer.nets.kernels import Floats
from stormplan_recognizer.nets.net import Example, by_goal
from stormplan_recognizer.scoring import kernels
from stormplan_recognizer.scoring.evidence import USUAL, Calibration, Weigher

FOLDS = 4
HELD_OUT = 600
"""How many traces are scored, each at every percentage."""
PREFIXES, NOISE = 0.3, 0.04
"""The share of held-out views that are a trace's start, and of their events that are replaced."""
TOLERANCE = 1.1
"""By what factor the allowance for direct routes may worsen the held-out Brier score."""


def calibrate(examples: Sequence[Example], goals: Sequence[str]) -> Calibration:
    """Maximise the held-out likelihood of the true goals, which calibrates the probabilities."""
    views = list(_held_out(examples, goals))
    if not views or len(goals) < 2:
        return Calibration()
    sums, events, truth = (np.array(column) for column in zip(*views, strict=True))
    traces = min(len(examples), HELD_OUT)
    fitted = _fit(sums, events, truth, caution=0.0005 + 1 / traces)
    if not _has_routes(examples):
        return fitted
    coefficients = fitted.coefficients()

    def brier(direct: bool) -> float:
        shares = np.empty((len(views), len(goals)))
        for (evidence, count, _), row in zip(views, shares, strict=True):
            kernels.posterior(evidence, count, coefficients, direct, row)
        shares[np.arange(len(truth)), truth] -= 1
        return float((shares**2).sum(1).mean())

    return replace(fitted, direct=brier(True) <= TOLERANCE * brier(False))


def folds(examples: Sequence[Example], count: int) -> list[int]:
    """Cut each goal's traces into stretches, with reorderings of one trace together.

    Neighbours in a log resemble each other more than they resemble the future, so folds dealt at
    random would make the model too sure. A goal's only trace is in no fold, which is -1.
    """
    groups: dict[str, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, example in enumerate(examples):
        groups[example.goal][tuple(sorted(example.trace))].append(index)
    dealt = [-1] * len(examples)
    for by_bag in groups.values():
        hands = list(by_bag.values())
        if len(hands) < count:
            hands = [[index] for hand in hands for index in hand]
        for turn, hand in enumerate(hands if len(hands) > 1 else ()):
            for index in hand:
                dealt[index] = turn * count // len(hands)
    return dealt


def _has_routes(examples: Sequence[Example]) -> bool:
    """Whether the goals' shortest traces are routes: neither abandoned cases nor loops."""
    groups = [[example.trace for example in group] for group in by_goal(examples).values()]
    shortest = [min(traces, key=len) for traces in groups]
    steps, usual = sum(map(len, shortest)), sum(fmean(map(len, traces)) for traces in groups)
    return steps >= usual / 3 and sum(len(set(trace)) for trace in shortest) >= 0.75 * steps


def _held_out(
    examples: Sequence[Example], goals: Sequence[str]
) -> Iterator[tuple[Floats, int, int]]:
    rng = random.Random(0)
    dealt = folds(examples, FOLDS)
    columns = {goal: index for index, goal in enumerate(goals)}
    for fold in range(FOLDS):
        held = [e for e, place in zip(examples, dealt, strict=True) if place == fold and e.trace]
        if not held:
            continue
        rest = [e for e, place in zip(examples, dealt, strict=True) if place != fold]
        weigher = Weigher(rest, goals, Calibration())
        for example in rng.sample(held * 3, min(3 * len(held), HELD_OUT // FOLDS)):
            for percent in PERCENTAGES:
                seen = observe(example.trace, percent, None if rng.random() < PREFIXES else rng)
                view = [
                    rng.choice(rng.choice(held).trace) if rng.random() < NOISE else a for a in seen
                ]
                yield weigher.sums(view), len(view), columns[example.goal]


def _fit(sums: Floats, events: Floats, truth: np.ndarray, caution: float) -> Calibration:
    """Fit a conditional logit with no negative weight, drawn towards the usual weights."""
    from scipy.optimize import minimize

    rows = sums[:, list(USUAL)]
    rows = (rows - rows.mean(2, keepdims=True)).transpose(0, 2, 1)
    features = np.concatenate([rows, rows / np.sqrt(events)[:, None, None]], 2)
    scale = 1 / (features.std((0, 1)) + 1)
    flat, cases = (features * scale).reshape(-1, len(scale)), np.arange(len(truth))
    usual = np.array(Calibration().constant + Calibration().early)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        scores = (flat @ scaled).reshape(len(truth), -1)
        scores -= scores.max(1, keepdims=True)
        shares = np.exp(scores)
        totals = shares.sum(1)
        shares /= totals[:, None]
        shares[cases, truth] -= 1
        away = scaled * scale - usual
        value = (np.log(totals) - scores[cases, truth]).mean() + caution * away @ away
        return value, shares.ravel() @ flat / len(truth) + 2 * caution * away * scale

    bounds = [(0, None)] * len(usual)
    best = minimize(loss, usual / scale, jac=True, bounds=bounds, options={"maxiter": 60}).x
    weights = (best * scale).round(4).tolist()
    return Calibration(tuple(weights[: len(USUAL)]), tuple(weights[len(USUAL) :]))
