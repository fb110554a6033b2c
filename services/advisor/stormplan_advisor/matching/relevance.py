"""Which passages bear on the exemplar at all.

Among many segments, some one is near to any sentence by chance. So a passage is also judged by
the exemplar as a whole, and by its neighbours, since padding comes in runs.
"""

from collections.abc import Sequence

import numpy as np

from stormplan_advisor.matching.alignment import forward_backward
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats, unit

STAYS = 0.9
"""The chance that a passage is of the same sort as the one before."""
SURE = 0.6


def features(index: Index, told: Sequence[Encoded], like: Likeness) -> Floats:
    known, centre = set(index.terms), unit(index.vectors.mean(axis=0))
    size = np.log([len(passage.terms) for passage in told])
    nearest = like.nearness.max(axis=1)
    shared = np.array([np.mean([term in known for term in passage.terms]) for passage in told])
    columns = [
        nearest,
        nearest * size,
        shared,
        shared * size,
        size,
        like.soft_precision.max(axis=1),
        like.shared.max(axis=1),
        np.array([passage.vector @ centre for passage in told]),
        np.full(len(told), np.log(len(known))),
        np.ones(len(told)),
    ]
    return np.stack(columns, axis=-1)


def relevant(index: Index, told: Sequence[Encoded], like: Likeness, weights: Floats) -> list[int]:
    odds = np.exp(features(index, told, like) @ weights)
    moves = np.array([[0.5, 0.5], [STAYS, 1 - STAYS], [1 - STAYS, STAYS]])
    sorts = np.column_stack([odds, np.ones(len(told))])
    chances = forward_backward(sorts, np.zeros(len(told)), moves).links[:, 0]
    return [at for at, chance in enumerate(chances) if chance > SURE]
