"""The default method: evidence from a history, weighed as cross-validation found best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stormplan_recognizer.nets.alignment import encode
from stormplan_recognizer.nets.kernels import Flags, Floats, Ints
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.scoring import kernels
from stormplan_recognizer.scoring.counts import Counts

USUAL = {
    kernels.COUNT: 0.15,
    kernels.FIRST: 0.25,
    kernels.WORDS: 0.2,
    kernels.NEW_WORDS: 0.1,
    kernels.REPEAT: 0.05,
    kernels.COMPANY: 0.05,
    kernels.ORDER: 0.3,
    kernels.SURE_ORDER: 0.1,
    kernels.LOOSE_SEQUEL: 0.2,
    kernels.SEQUEL: 0.2,
    kernels.PRIOR: 1.0,
}
"""The rows that are weighed, and their weights where a history is too short to fit its own."""


@dataclass(frozen=True, slots=True)
class Calibration:
    constant: tuple[float, ...] = tuple(USUAL.values())
    early: tuple[float, ...] = (0.0,) * len(USUAL)
    """Added to `constant` after division by the root of the number of events."""
    direct: bool = False
    """Whether to allow for a case that takes the shortest known route."""

    def __post_init__(self) -> None:
        weights = self.constant + self.early
        if {len(self.constant), len(self.early)} != {len(USUAL)} or not all(
            0 <= weight < 1e6 for weight in weights
        ):
            raise ValueError("its calibration is out of range")

    def coefficients(self) -> Floats:
        coefficients = np.zeros((2, kernels.EVIDENCE))
        coefficients[:, list(USUAL)] = self.constant, self.early
        return coefficients


class Evidence(NamedTuple):
    """What a case's events say so far. Its size does not depend on the trace."""

    sums: Floats
    seen: Flags
    place: Ints


class Weigher:
    def __init__(
        self, examples: Sequence[Example], goals: Sequence[str], calibration: Calibration
    ) -> None:
        counts = Counts(examples, goals)
        self.ids = counts.ids
        self.arrays = counts.tables[:], calibration.coefficients(), calibration.direct
        self._stranger = lru_cache(1024)(counts.stranger)
        self._sums = np.zeros((kernels.EVIDENCE, len(goals)))
        self._sums[kernels.PRIOR] = counts.prior
        self._no_strangers = np.empty((0, kernels.ROWS, len(goals)))
        self._place = np.array([len(self.ids), 0], np.int32)

    def start(self) -> Evidence:
        return Evidence(self._sums.copy(), np.zeros(len(self.ids), np.bool_), self._place.copy())

    def encode(self, trace: Sequence[str]) -> tuple[Ints, Floats]:
        """Return the activities' ids, and the rows of those that the history lacks."""
        new = [self._stranger(activity) for activity in trace if activity not in self.ids]
        return encode(self.ids, trace), np.array(new) if new else self._no_strangers

    def sums(self, trace: Sequence[str]) -> Floats:
        evidence, (ids, strangers) = self.start(), self.encode(trace)
        kernels.gather(self.arrays[0], strangers, *evidence, ids)
        return evidence.sums

    def probabilities(self, trace: Sequence[str]) -> list[float]:
        shares = np.empty(self._sums.shape[1])
        kernels.posterior(self.sums(trace), len(trace), *self.arrays[1:], shares)
        return list(shares.tolist())

    def fits(self, evidence: Evidence, events: int) -> bool:
        """Whether some goal's history knows at least half of the events, in their order."""
        return bool(2 * min(evidence.sums[kernels.ODD].tolist()) <= events)
