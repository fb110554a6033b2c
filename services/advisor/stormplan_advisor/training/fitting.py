"""Maximum-likelihood weights for the alignment and for the logistic decisions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from stormplan_advisor.matching import alignment
from stormplan_advisor.networks.encoders import Floats

RIDGE = 1.0


class Chain(NamedTuple):
    features: Floats
    allowed: Floats
    """1 where a rater linked the passage's segment to the exemplar's."""


def chain_weights(chains: Sequence[Chain]) -> dict[str, Floats]:
    """Fit the chain as a conditional random field, over every alignment that the raters allow."""
    width = chains[0].features.shape[-1]

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = RIDGE * float(weights @ weights) / 2, RIDGE * weights
        for features, allowed in chains:
            odds, jumps = (
                np.exp(features @ weights[:width]),
                alignment.jump_features(len(allowed.T)),
            )
            moves = alignment.transitions(len(allowed.T), weights[width:])
            free = alignment.forward_backward(odds, np.ones(len(odds)), moves)
            held = alignment.forward_backward(odds * allowed, 1 - allowed.max(axis=1), moves)
            total += free.evidence - held.evidence
            centred = jumps - np.einsum("ab,abf->af", moves, jumps)[:, None]
            slope[:width] += np.tensordot(free.links - held.links, features, 2)
            slope[width:] += np.tensordot(free.jumps - held.jumps, centred, 2)
        return total, slope

    start = np.zeros(width + alignment.jump_features(1).shape[-1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    return {"pairs": best[:width], "jumps": best[width:]}


def logistic_weights(features: Floats, truth: Floats) -> Floats:
    """Fit by Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(12):
        chances = alignment.logistic(features @ weights)
        curvature = features.T * (chances * (1 - chances)) @ features
        slope = features.T @ (chances - truth) + RIDGE * weights
        weights -= np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), slope)
    return weights
