"""The published weights, probabilities and selection (Polyvyanyy, Su, Lipovetzky and Sardiña)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stormplan.model.goals import GoalSettings

MAX_WEIGHT = 2**31 - 1
"""The authors' weights are 32-bit integers, and saturate."""


def terms(before: int, count: int, delta: float) -> NDArray[np.float64]:
    """Return i^δ for the `count` events that follow the first `before`."""
    return np.array([i**delta for i in range(before + 1, before + count + 1)], np.float64)


def weight(unmatched: float, closing: float, settings: GoalSettings) -> int:
    """Return ⌊φ + λ^m · Σ i^δ⌋, given the sum over the log moves and the m that close the trace."""
    # The sum is a difference of two floats, whose rounding must not cross a whole number.
    if abs(unmatched - round(unmatched)) < 1e-6:
        unmatched = round(unmatched)
    if unmatched > 0 and closing * math.log(settings.lam) > 100:
        return MAX_WEIGHT
    penalty = settings.lam**closing * unmatched if unmatched > 0 else 0
    return int(min(settings.phi + penalty, MAX_WEIGHT))


def probabilities(weights: Sequence[int]) -> list[float]:
    beta = 1 / (1 + min(weights))
    likelihoods = [math.exp(-beta * weight) for weight in weights]
    total = sum(likelihoods)
    return [likelihood / total for likelihood in likelihoods]


def select(probabilities: Sequence[float], theta: float) -> list[int]:
    """Return the goals at least `theta` times as likely as the likeliest, which comes first."""
    floor = max(probabilities) * (theta - 1e-12)
    chosen = [goal for goal, probability in enumerate(probabilities) if probability >= floor]
    return sorted(chosen, key=probabilities.__getitem__, reverse=True)
