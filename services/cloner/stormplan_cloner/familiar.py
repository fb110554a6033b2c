"""The states that the traces cover, so that advice can say when it is guessing."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from stormplan_cloner.functions.piecewise import Floats

LANDMARKS = 200
MARGIN = 0.01
"""The share of its range by which a variable may pass its extremes."""


class Familiar(Struct, frozen=True, dict=True):
    names: tuple[str, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    landmarks: tuple[tuple[float, ...], ...]
    """States, each variable scaled to its range; every logged one is within `radius` of one."""
    radius: float

    @classmethod
    def of(cls, names: Sequence[str], states: Floats) -> "Familiar":
        low, high = states.min(0), states.max(0)
        scaled = ((states - low) / np.where(high > low, high - low, 1)).T.copy()
        chosen, distance = list[Floats](), np.full(len(states), np.inf)
        while len(chosen) < LANDMARKS and distance.max() > 0:
            chosen.append(far := scaled[:, distance.argmax()].round(4))
            distance = np.minimum(distance, ((scaled - far[:, None]) ** 2).sum(0))
        landmarks = tuple(tuple(one.tolist()) for one in chosen)
        radius = max(1.25 * float(np.sqrt(distance.max())), 0.1)
        return cls(tuple(names), tuple(low.tolist()), tuple(high.tolist()), landmarks, radius)

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        span = np.subtract(self.high, self.low)
        return np.array(self.low), np.where(span > 0, span, 1), np.array(self.landmarks)

    def far(self, states: Floats) -> NDArray[np.bool_]:
        """Return whether each state is unlike anything in the traces."""
        low, span, landmarks = self._arrays
        scaled = (states - low) / span
        nearest = [
            (part**2).sum(1) + ((landmarks**2).sum(1) - 2 * part @ landmarks.T).min(1)
            for part in np.array_split(scaled, 1 + len(scaled) // 5000)
        ]
        far: NDArray[np.bool_] = np.concatenate(nearest) > self.radius**2
        return far | self._beyond(states).any(1)

    def outside(self, state: Floats) -> list[str]:
        """Return how one state differs from anything in the traces."""
        reasons = [
            f"{self.names[at]} is {state[at]:.4g}, and the traces have only "
            f"{self.low[at]:.4g} to {self.high[at]:.4g}"
            for at in np.flatnonzero(self._beyond(state))
        ]
        if not reasons and self.far(state[None])[0]:
            reasons.append(f"the traces have no such combination of {', '.join(self.names)}")
        return reasons

    def _beyond(self, states: Floats) -> NDArray[np.bool_]:
        margin = MARGIN * np.subtract(self.high, self.low)
        beyond: NDArray[np.bool_] = (states < self.low - margin) | (states > self.high + margin)
        return beyond
