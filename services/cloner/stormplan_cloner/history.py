"""A gauge's recent inflows and its newest reading, which the desk keeps between batches."""

import math
from datetime import UTC, datetime, timedelta
from statistics import fmean

import msgspec

from stormplan.errors import require_known
from stormplan.model.messages import GaugeReading

FORMAT = 1
KEPT_DAYS = 60
CLOCK_SLACK = timedelta(days=1)


class History(msgspec.Struct):
    """One inflow for each hour, so that a reading that comes late or again changes nothing."""

    format: int = FORMAT
    days: dict[str, dict[str, tuple[datetime, float]]] = msgspec.field(default_factory=dict)
    newest: GaugeReading | None = None

    @staticmethod
    def load(data: bytes) -> "History":
        history = msgspec.msgpack.decode(data, type=History) if data else History()
        require_known(history.format, FORMAT, "a gauge's history")
        return history

    def dump(self) -> bytes:
        return msgspec.msgpack.encode(self, order="sorted")

    def before(self, time: datetime, count: int) -> list[float]:
        """Return the mean inflow of each of the last days, NaN if there was no reading."""
        days = (self.days.get(str(time.date() - timedelta(ago))) for ago in range(count, 0, -1))
        return [fmean(flow for _, flow in hours.values()) if hours else math.nan for hours in days]

    def add(self, reading: GaugeReading, inflow: float | None) -> None:
        """A reading that is dated in the future is left out, or it would push out the rest."""
        time = reading.time
        if time > datetime.now(UTC) + CLOCK_SLACK:
            return
        if self.newest is None or time >= self.newest.time:
            self.newest = reading
        if inflow is not None:
            hours = self.days.setdefault(str(time.date()), {})
            if (hour := str(time.hour)) not in hours or hours[hour][0] <= time:
                hours[hour] = time, inflow
            if len(self.days) > KEPT_DAYS:
                del self.days[min(self.days)]
