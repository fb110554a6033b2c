"""Posts and gauge readings from rows: of JSON Lines, of a table, or of a web request."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import IO, Any

from stormplan.errors import BadInput
from stormplan.model.messages import GaugeReading, Post
from stormplan.tables import MISSING, Table
from stormplan.tables.rows import Rows
from stormplan_ingest.intake import fault

_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
_EPOCH = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{13})")
_TWITTER = re.compile(r"\w{3} (\w{3} \d\d) (\S+ [-+]\d{4}) (\d{4})")


@dataclass(frozen=True, slots=True)
class Reader:
    name: str
    """What errors call the file."""
    gauges: bool = False
    fields: Mapping[str, str] = field(default_factory=dict)
    zone: tzinfo = UTC
    gauge: str = ""
    within: str = ""
    numbered: bool = False
    """Whether a row's number and time stand for an id that it lacks."""

    def read(self, file: IO[bytes]) -> Iterator[Post | GaugeReading]:
        """Yield the items of a file, gzipped or not; JSON Lines in memory that stays flat."""
        for table in self._rows.tables(file):
            yield from self._items(table)

    def objects(self, rows: Sequence[Any]) -> list[Post | GaugeReading]:
        return list(self._items(self._rows.table_of(enumerate(rows, 1))))

    @property
    def _rows(self) -> Rows:
        return Rows(self.name, self.gauges, self.fields, self.within)

    def _items(self, table: Table) -> Iterator[Post | GaugeReading]:
        for index, item in self._readings(table) if self.gauges else self._posts(table):
            if cause := fault(item):
                raise BadInput(f"{self.name}: row {table.rows[index]}: {cause}")
            yield item

    def _posts(self, table: Table) -> Iterator[tuple[int, Post]]:
        blank = [""] * len(table)
        ids, texts, authors = (table.columns.get(name, blank) for name in ("id", "text", "author"))
        lats, lons = (_numbers(table, name) for name in ("lat", "lon"))
        edited, deleted = (_flags(table, name) for name in ("edited", "deleted"))
        times = self._times(table)
        for at, number in enumerate(table.rows):
            unnamed = self.numbered and not (ids[at] or deleted[at])
            yield (
                at,
                Post(
                    id=f"row {number} {times.get(at)}" if unnamed else ids[at],
                    text=texts[at],
                    time=times.get(at),
                    author=authors[at],
                    at=None if math.isnan(lats[at] + lons[at]) else (lats[at], lons[at]),
                    edited=edited[at],
                    deleted=deleted[at],
                ),
            )

    def _readings(self, table: Table) -> Iterator[tuple[int, GaugeReading]]:
        """A column without a digit at the start of any cell is a label, and is left out."""
        quantities = {
            name: _numbers(table, name)
            for name, cells in table.columns.items()
            if name not in ("gauge", "time") and any(re.match(r"[-−+.]*\d", c) for c in cells)
        }
        times, gauges = self._times(table), table.columns.get("gauge", [""] * len(table))
        for at, number in enumerate(table.rows):
            if at not in times or not (gauge := gauges[at] or self.gauge):
                missing = "gauge" if at in times else "time"
                raise BadInput(f"{self.name}: row {number} names no {missing}")
            if values := {n: v[at] for n, v in quantities.items() if not math.isnan(v[at])}:
                yield at, GaugeReading(gauge=gauge, time=times[at], values=values)

    def _times(self, table: Table) -> dict[int, datetime]:
        cells = enumerate(table.columns.get("time", ()))
        given = {at: _usual_time(cell) for at, cell in cells if cell.casefold() not in MISSING}
        part = Table(self.name, {"time": [*given.values()]}, [table.rows[at] for at in given])
        return dict(zip(given, part.times("time", self.zone), strict=True))


def _usual_time(cell: str) -> str:
    """Respell Unix times, and those of Weibo and Twitter."""
    if match := _EPOCH.fullmatch(cell):
        seconds = float(match[1]) if match[1] else int(match[2]) / 1000
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    return match.expand(r"\1 \3 \2") if (match := _TWITTER.fullmatch(cell)) else cell


def _numbers(table: Table, name: str) -> list[float]:
    return table.numbers(name, gaps=True) if name in table.columns else [math.nan] * len(table)


def _flags(table: Table, name: str) -> list[bool]:
    cells = [cell.casefold() for cell in table.columns.get(name, [""] * len(table))]
    if wrong := [index for index, cell in enumerate(cells) if cell not in _YES]:
        raise table.error(wrong[0], name, "is neither true nor false")
    return [_YES[cell] for cell in cells]
