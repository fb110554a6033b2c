"""A gauge's recent inflows. If they are lost, advice assumes the usual ones and says so."""

import json
import math
from datetime import datetime
from statistics import fmean
from typing import Any, Protocol

KEPT_DAYS = 60


class Store(Protocol):
    """The part of Redis that is used."""

    def get(self, name: str, /) -> Any: ...

    def set(self, name: str, value: str, /, ex: int) -> Any: ...


class MemoryStore(dict[str, str]):
    def set(self, name: str, value: str, /, ex: int) -> None:
        self[name] = value


class History:
    """One inflow for each hour, so that a reading that comes again changes nothing."""

    def __init__(self, store: Store, gauge: str) -> None:
        self._store, self._key = store, f"cloner:1:inflows:{gauge}"
        self._days: dict[str, dict[str, float]] = json.loads(store.get(self._key) or "{}")

    def before(self, time: datetime, count: int) -> list[float]:
        """Return the mean inflow of each of the last days, NaN if there was no reading."""
        days = (self._days.get(str(time.toordinal() - ago)) for ago in range(count, 0, -1))
        return [fmean(hours.values()) if hours else math.nan for hours in days]

    def add(self, time: datetime, inflow: float) -> None:
        self._days.setdefault(str(time.toordinal()), {})[str(time.hour)] = inflow

    def save(self, time: datetime) -> None:
        """Keep the days nearest `time`, so that one wrong clock does not erase the rest."""
        if kept := sorted(self._days, key=lambda day: abs(int(day) - time.toordinal()))[:KEPT_DAYS]:
            days = json.dumps({day: self._days[day] for day in kept})
            self._store.set(self._key, days, ex=KEPT_DAYS * 86_400)
