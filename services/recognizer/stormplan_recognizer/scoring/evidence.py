"""The default method: evidence from a history, weighed as cross-validation found best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from stormplan_recognizer.nets.alignment import Encoder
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


@dataclass(slots=True)
class Evidence:
    """What a case's events say so far. Its size does not depend on the trace."""

    sums: Floats
    seen: Flags
    place: Ints


class Weigher:
    def __init__(
        self, examples: Sequence[Example], goals: Sequence[str], calibration: Calibration
    ) -> None:
        self._counts = counts = Counts(examples, goals)
        self._coefficients, self._direct = calibration.coefficients(), calibration.direct
        self._stranger = lru_cache(1024)(counts.stranger)
        self._tables, self._encode = counts.tables[:], Encoder(counts.ids).encode
        self._no_strangers = np.empty((0, kernels.ROWS, len(goals)))

    def start(self) -> Evidence:
        counts = self._counts
        sums = np.zeros((kernels.EVIDENCE, len(counts.prior)))
        sums[kernels.PRIOR] = counts.prior
        size = len(counts.ids)
        return Evidence(sums, np.zeros(size, np.bool_), np.array([size, 0], np.int32))

    def advance(self, evidence: Evidence, activities: Sequence[str]) -> Evidence:
        known, e = self._counts.ids, evidence
        ids = self._encode(activities)
        new = [self._stranger(activity) for activity in activities if activity not in known]
        strangers = np.array(new) if new else self._no_strangers
        kernels.gather(self._tables, strangers, e.sums, e.seen, e.place, ids)
        return evidence

    def probabilities(self, evidence: Evidence, events: int) -> list[float]:
        shares = kernels.posterior(evidence.sums, events, self._coefficients, self._direct)
        return list(shares.tolist())

    def fits(self, evidence: Evidence, events: int) -> bool:
        """Whether some goal's history knows at least half of the events, in their order."""
        return bool(2 * min(evidence.sums[kernels.ODD].tolist()) <= events)
