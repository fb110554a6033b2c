"""The geometry of a timeline: a row for each step, and a bar for each occurrence."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from stormplan.model.plan import Occurrence
from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.rows import Row

LEFT, WIDTH = 380, 600
LABEL_CELLS = 62
HOUR = timedelta(hours=1)
LONGEST = 96 * HOUR
"""A deadline or landfall further off than this does not stretch the chart."""


class Bar(NamedTuple):
    x: float
    width: float
    kind: str
    due: float | None


class Lane(NamedTuple):
    label: str
    bars: list[Bar]


class Chart:
    def __init__(self, briefing: Briefing, rows: Sequence[Row]) -> None:
        plan, self.phrases = briefing.plan, briefing.phrases
        timed = [
            (row, row.scheduled.occurrences)
            for row in rows
            if row.scheduled and row.scheduled.occurrences and not self.phrases.is_untimed(row.step)
        ]
        timed.sort(key=lambda entry: entry[1][0].start)
        self.start = plan.start
        marks = [plan.landfall, *(occurrences[0].due for _, occurrences in timed)]
        ends = [occurrences[0].end for _, occurrences in timed]
        ends += [mark for mark in marks if mark and mark <= plan.start + LONGEST]
        self.length = (max([plan.start + 3 * HOUR, *ends]) - plan.start) * 1.04
        self.landfall = self.x(plan.landfall)
        critical = set(plan.critical_path)
        self.lanes = [
            Lane(
                _cut(f"{row.number} {briefing.labelled(row.step.actor, row.title)}"),
                list(self._bars(occurrences, row.step.id in critical)),
            )
            for row, occurrences in timed
        ]

    def x(self, time: datetime | None) -> float | None:
        if time is None or not self.start <= time <= self.start + self.length:
            return None
        return round(LEFT + WIDTH * ((time - self.start) / self.length), 1)

    def ticks(self) -> Iterator[tuple[float | None, str, str]]:
        """Yield the place, the time of day, and the date wherever it changes."""
        days = 24 * (self.length // (12 * 24 * HOUR) + 1)
        step = HOUR * next(h for h in (1, 2, 3, 6, 12, days) if self.length <= 12 * h * HOUR)
        midnight = self.start.astimezone(self.phrases.zone).replace(hour=0, minute=0, second=0)
        time, shown = midnight + step * -((midnight - self.start) // step), ""
        while (x := self.x(time)) is not None:
            day = self.phrases.day(time)
            yield x, f"{time:%H:%M}", "" if day == shown else day
            time, shown = time + step, day

    def _bars(self, occurrences: Sequence[Occurrence], critical: bool) -> Iterator[Bar]:
        for place, occurrence in enumerate(occurrences):
            if (left := self.x(max(occurrence.start, self.start))) is not None:
                right = self.x(occurrence.end) or LEFT + WIDTH
                kind = (
                    "late" if occurrence.late else "critical" if critical and not place else "work"
                )
                due = None if place else self.x(occurrence.due)
                yield Bar(left, round(max(1.5, right - left), 1), kind, due)


def _cut(label: str) -> str:
    return label if cell_len(label) <= LABEL_CELLS else set_cell_size(label, LABEL_CELLS - 1) + "…"
