"""Which passages bear on the exemplar at all.

Among many segments, some one is near to any sentence by chance. So a passage is also judged by
the exemplar as a whole, and by other passages: its neighbours, since padding comes in runs, and
those most like it, so that moving it among better neighbours cannot save it.
"""

from collections.abc import Sequence

import numpy as np

from stormplan_advisor.matching.alignment import forward_backward, logistic
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats, unit

STAYS = 0.9
"""The chance that a passage is of the same sort as the one before."""
SWAY, ROUNDS = 3.0, 5
"""How far like passages can move a passage's log odds, and how often that is passed on."""
SHARPNESS, UNLIKE = 12, 0.2
"""How much more the likest count, and the cosine under which a passage stands alone."""
SURE = 0.6
ALIKE, VOUCHES, TAINTS = 0.3, 7.5, 8.0
"""For `astray`: the cosine from which passages are tied, and the weights of the closest ties to a
surely relevant one and to a doubtful one. Chosen on recalls of films padded with others."""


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


def relevant(own: Floats, told: Sequence[Encoded]) -> list[int]:
    """`own` holds each passage's log odds of being relevant, taken alone."""
    chances = np.minimum(_by_neighbours(own), _by_likes(own, told))
    return [at for at, chance in enumerate(chances) if chance > SURE]


def astray(own: Floats, told: Sequence[Encoded]) -> Floats:
    """Return how far each passage digresses, from 0 to 1.

    Order plays no part, and a doubtful passage that is added can only raise the others' values.
    """
    vectors = np.array([passage.vector for passage in told], float)
    ties = (vectors @ vectors.T - ALIKE).clip(0) * (1 - np.eye(len(told)))
    vouched = (ties * np.interp(own, [2, 4], [0, 1])).max(axis=1)
    tainted = (ties * np.interp(own, [-2, 1], [1, 0])).max(axis=1)
    found: Floats = np.interp(own / 2 + VOUCHES * vouched - TAINTS * tainted, [-1.5, 0.5], [1, 0])
    return found


def _by_neighbours(own: Floats) -> Floats:
    moves = np.array([[0.5, 0.5], [STAYS, 1 - STAYS], [1 - STAYS, STAYS]])
    sorts = np.column_stack([np.exp(own), np.ones(len(own))])
    return forward_backward(sorts, np.zeros(len(own)), moves).links[:, 0]


def _by_likes(own: Floats, told: Sequence[Encoded]) -> Floats:
    odds = own
    vectors = np.array([passage.vector for passage in told], float)
    ties = np.exp(SHARPNESS * (vectors @ vectors.T - UNLIKE)) * (1 - np.eye(len(told)))
    ties /= ties.sum(axis=1, keepdims=True) + 1
    for _ in range(ROUNDS):
        odds = own + SWAY * ties @ np.tanh(odds / 2)
    return logistic(odds)
