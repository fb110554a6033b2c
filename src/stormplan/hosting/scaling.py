"""How many replicas a backlog calls for: more soon, and fewer only slowly."""

import math
from dataclasses import dataclass

LONGEST_CALM = 12
"""The most by which premature removals stretch `calm`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    fewest: int = 1
    most: int = 4
    backlog: int = 2000
    """The waiting messages that one replica answers for."""
    rise: int = 20
    """Seconds for which the backlog must be too large before replicas are added."""
    calm: int = 300
    """Seconds for which it must be small before one is removed."""


class Policy:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._calm = limits.calm
        self._state = (0, 0)
        """The direction that the backlog points in, and the replicas that it had."""
        self._since = 0.0
        self._removed_at: float | None = None

    def decide(self, now: float, lag: int | None, replicas: int) -> int:
        """Return how many replicas there should be. A lag that is unknown changes nothing."""
        limits = self._limits
        direction = self._direction(lag, replicas)
        if (direction, replicas) != self._state:
            self._state, self._since = (direction, replicas), now
        if not limits.fewest <= replicas <= limits.most:
            return min(max(replicas, limits.fewest), limits.most)
        held = now - self._since
        if lag and direction > 0 and held >= limits.rise and replicas < limits.most:
            self._learn(now)
            self._since = now
            return min(math.ceil(lag / limits.backlog), 2 * replicas, limits.most)
        if direction < 0 and held >= self._calm and replicas > limits.fewest:
            self._since = self._removed_at = now
            return replicas - 1
        return replicas

    def _direction(self, lag: int | None, replicas: int) -> int:
        if lag is None:
            return 0
        if lag > self._limits.backlog * replicas:
            return 1
        return -1 if lag <= self._limits.backlog * (replicas - 1) / 4 else 0

    def _learn(self, now: float) -> None:
        """Replicas that just keep up have no backlog either, which only removing one shows."""
        if self._removed_at is not None:
            longest = LONGEST_CALM * self._limits.calm
            premature = now - self._removed_at < longest
            self._calm = min(2 * self._calm, longest) if premature else self._limits.calm
            self._removed_at = None
