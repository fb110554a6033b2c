"""Which of a retelling's passages belong to the exemplar's story at all.

Among many segments, some one is near to any sentence by chance, and "she asks him for the phone"
could be in many a story. So a passage is judged by what sets it apart from commonplaces, and then
with its company: the passages on the same matter, and whether they follow the story's course.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stormplan_advisor.matching import alignment
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats, unit

NEAREST = 0.05
"""The share of a story's parts that its own passage is near to. Luck brings others near one."""
MOST_SURE = 4.0
"""The log odds that one passage can bring to its company, however sure it is."""
COURSE, USUAL_COURSE = 2.0, 0.4
"""The weight of a passage's being where the others expect it, and the level that shows nothing."""
SELF, UNLIKE, NEIGHBOUR, FADING = 0.6, 0.1, 2.0, 0.7
"""A passage's weight in its own company; the cosine from which another counts in it; and how much
more a neighbour counts, which fades with each passage between them."""
TRUSTED_ALONE, TRUSTED_IN_COMPANY = (0.5, 1.5), (0.5, 1.7)
"""Between these log odds, a passage goes from no trust to all; the lesser counts."""
STAKES, LEEWAY = (8, 20), 1.5
"""Between these numbers of segments, a passage comes to need so much less to be trusted alone."""
PLAIN = (4.0, 6.0)
"""Between these, taken alone, it comes to be trusted in any company."""
FOREIGN = (-1.0, 0.5)
"""Between these, in its company, it goes from wholly astray to only `VAGUE`."""
VAGUE = 0.08
"""How far astray one counts that is neither trusted nor foreign: loose speech has many."""


class Bearing(NamedTuple):
    """Each passage's log odds of belonging to the story."""

    alone: Floats
    in_company: Floats
    leeway: float
    """From 0, where one lucky passage would earn much of the score, to 1."""

    @property
    def trust(self) -> Floats:
        both = np.minimum(
            trust_alone(self.alone + LEEWAY * self.leeway),
            np.interp(self.in_company, TRUSTED_IN_COMPANY, [0, 1]),
        )
        return np.maximum(both, np.interp(self.alone, PLAIN, [0, 1]))

    @property
    def relevant(self) -> list[int]:
        """The passages that can be linked: also those that only their company speaks for."""
        kept = (self.trust > 0) | (self.in_company > TRUSTED_IN_COMPANY[0])
        return [at for at, one in enumerate(kept) if one]

    @property
    def astray(self) -> Floats:
        return (1 - self.trust) * np.interp(self.in_company, FOREIGN, [1, VAGUE])


class Topic:
    """What sets an exemplar apart from `commonplaces`: vectors of sentences that fit anywhere."""

    def __init__(self, index: Index, commonplaces: Floats) -> None:
        self._index, self._commonplaces = index, commonplaces
        ridge = commonplaces @ commonplaces.T + np.eye(len(commonplaces))
        self._shares = np.linalg.solve(ridge, commonplaces)
        self._segments = self._distinct(index.vectors)
        self._parts = self._distinct(_vectors(index.parts))

    def features(self, told: Sequence[Encoded], like: Likeness) -> Floats:
        known, vectors = set(self._index.terms), _vectors(told)
        distinct = self._distinct(vectors)
        parts = np.sort(distinct @ self._parts.T)[:, -max(int(NEAREST * len(self._parts)), 1) :]
        signs = np.column_stack(
            [
                like.nearness.max(axis=1),
                like.soft_precision.max(axis=1),
                [np.mean([term in known for term in passage.terms]) for passage in told],
                np.maximum(parts[:, -1], (distinct @ self._segments.T).max(axis=1)),
                parts.mean(axis=1),
                vectors @ unit(self._commonplaces.mean(axis=0)),
                np.ones(len(told)),
            ]
        )
        # Every sign means more in a longer passage.
        size = np.log([[len(passage.terms)] for passage in told])
        return np.hstack([signs, signs * size])

    def bearing(
        self, told: Sequence[Encoded], like: Likeness, weights: Mapping[str, Floats]
    ) -> Bearing:
        alone = self.features(told, like) @ weights["relevance"]
        course = alignment.on_course(alignment.pair_odds(self._index, like, weights), weights)
        signs = MOST_SURE * np.tanh((alone + COURSE * (course - USUAL_COURSE)) / MOST_SURE)
        distinct = self._distinct(_vectors(told))
        in_company = np.array([_company(distinct, at) @ signs for at in range(len(told))])
        return Bearing(alone, in_company, float(np.interp(len(self._index), STAKES, [0, 1])))

    def _distinct(self, vectors: Floats) -> Floats:
        """Return what is left of each after a ridge regression on the commonplaces."""
        return unit(vectors - vectors @ self._commonplaces.T @ self._shares)


def trust_alone(odds: Floats) -> Floats:
    return np.interp(odds, TRUSTED_ALONE, [0, 1])


def _company(distinct: Floats, at: int) -> Floats:
    """Return each passage's share in judging the one `at`."""
    alike, near = distinct @ distinct[at], FADING ** np.abs(np.arange(len(distinct)) - at)
    ties = (alike - UNLIKE).clip(0) + NEIGHBOUR * near * (alike + UNLIKE).clip(0)
    ties[at] = SELF
    shares: Floats = ties / ties.sum()
    return shares


def _vectors(passages: Sequence[Encoded]) -> Floats:
    return np.array([passage.vector for passage in passages])
