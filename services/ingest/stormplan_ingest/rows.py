"""Posts and gauge readings from rows: of JSON Lines, of a table, or of a web request."""

import gzip
import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from itertools import islice
from typing import IO, Any, cast

from stormplan.errors import BadInput
from stormplan.model.messages import GaugeReading, Post
from stormplan.tables import MAX_BYTES, MISSING, Table, read_table
from stormplan.text import decode
from stormplan_ingest.intake import fault, storable

NAMES = {
    "id": ("id_str", "message_id", "tweet_id", "MessageSid", "编号"),
    "text": ("full_text", "body", "content", "message", "tweet_text", "内容", "正文"),
    "time": ("created_at", "timestamp", "datetime", "date", "时间", "发布时间", "日期"),
    "author": ("from", "sender", "user", "username", "作者", "用户"),
    "lat": ("latitude", "纬度"),
    "lon": ("lng", "longitude", "经度"),
    "edited": (),
    "deleted": (),
    "gauge": ("station", "site", "站名", "站号", "测站"),
}
"""Our name for each field, and the others that sources have for it, the preferred first."""
BLOCK_BYTES = 1 << 20
_ROWS = 2000
_YES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
_EPOCH = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{13})")
_TWITTER = re.compile(r"\w{3} (\w{3} \d\d) (\S+ [-+]\d{4}) (\d{4})")

Numbered = tuple[int, Any]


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
    """Whether a row's number stands for an id that it lacks."""

    def read(self, file: IO[bytes]) -> Iterator[Post | GaugeReading]:
        """Yield the items of a file, gzipped or not; JSON Lines in memory that stays flat."""
        try:
            file.seek(0)
            zipped = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            source = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if zipped else file
            for table in self._tables(source):
                yield from self._items(table)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"{self.name}: cannot be read to its end: {error}") from None

    def objects(self, rows: Sequence[Any]) -> list[Post | GaugeReading]:
        return list(self._items(self._table(enumerate(rows, 1))))

    def _tables(self, file: IO[bytes]) -> Iterator[Table]:
        start = file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
        file.seek(0)
        if not start:
            raise BadInput(f"{self.name}: the file is empty")
        if start[:1] not in b"{[":
            yield self._sheet(file.read(MAX_BYTES + 1))
            return
        if start[:1] == b"[" or start[1:].lstrip(b" ")[:1] in b"\r\n":
            whole = self._parsed(decode(self._block(file, b""), self.name), 0)
            rows: Iterator[Numbered] = enumerate(whole if isinstance(whole, list) else [whole], 1)
        else:
            rows = self._lines(file)
        if self.within:
            rows = enumerate((row for _, outer in rows for row in self._inner(outer)), 1)
        while some := list(islice(rows, _ROWS)):
            yield self._table(some)

    def _inner(self, outer: Any) -> list[Any]:
        if not isinstance(rows := _at(outer, self.within), list):
            raise BadInput(f"{self.name}: there is no list at {self.within}")
        return rows

    def _lines(self, file: IO[bytes]) -> Iterator[Numbered]:
        number = 0
        while block := file.read(BLOCK_BYTES):
            # UTF-16 cannot be cut at the byte of a line feed.
            block = self._block(file, block) if b"\0" in block else block + file.readline(MAX_BYTES)
            # Not `splitlines`, which also cuts at separators that JSON allows inside a text.
            for line in re.split(r"\r\n?|\n", decode(block, self.name).removesuffix("\n")):
                number += 1
                if line := line.strip().lstrip("\ufeff"):
                    yield number, self._parsed(line, number)

    def _block(self, file: IO[bytes], start: bytes) -> bytes:
        if len(data := start + file.read(MAX_BYTES)) >= MAX_BYTES:
            raise BadInput(f"{self.name}: over {MAX_BYTES // 10**6} MB; use JSON Lines in UTF-8")
        return data

    def _parsed(self, text: str, line: int) -> Any:
        try:
            return json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            where = f"line {line or error.lineno}, column {error.colno}"
            raise BadInput(f"{self.name}: {where}: not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise BadInput(f"{self.name}: line {line or 1}: nested or long past reason") from None

    def _table(self, rows: Iterable[Numbered]) -> Table:
        """Give JSON objects the form of a table, so that cells are read in one way."""
        numbers, cells, spellings = [], [], dict[tuple[str, ...], dict[str, str]]()
        for number, row in rows:
            if not isinstance(row, dict):
                raise BadInput(f"{self.name}: row {number} is not a JSON object")
            row = {path: _at(row, path) for path in self.fields.values() if "." in path} | row
            if (keys := tuple(row)) not in spellings:
                spellings[keys] = self._spellings(keys)
            named = {ours: row[theirs] for ours, theirs in spellings[keys].items()}
            if not (
                self.gauges or isinstance(named.get("text"), str | int) or named.get("deleted")
            ):
                found = ", ".join(keys)[:200]
                raise BadInput(f"{self.name}: row {number} has no text; its keys are {found}")
            numbers.append(number)
            cells.append(named)
        names = dict.fromkeys(name for named in spellings.values() for name in named)
        return Table(self.name, {n: [_cell(row.get(n)) for row in cells] for n in names}, numbers)

    def _sheet(self, data: bytes) -> Table:
        needed = "time" if self.gauges else "text"
        try:
            table = read_table(data, self.name, [self.fields.get(needed, needed)])
        except BadInput:
            # Only now, since a header may have both `text` and `body`.
            table = read_table(data, self.name, [needed], aliases={needed: NAMES[needed]})
        names = self._spellings(list(table.columns))
        return replace(table, columns={ours: table.columns[names[ours]] for ours in names})

    def _spellings(self, keys: Sequence[str]) -> dict[str, str]:
        """Return the row's own key for each field. Any other key of a reading is a quantity."""
        theirs = {_plain(key): key for key in reversed(keys)}
        found = {}
        for ours in ("gauge", "time") if self.gauges else NAMES:
            spellings = map(_plain, (self.fields.get(ours, ours), ours, *NAMES[ours]))
            if key := next((theirs[one] for one in spellings if one in theirs), None):
                found[ours] = key
        if self.gauges:
            renamed = {_plain(key): ours for ours, key in self.fields.items()}
            others = [key for key in keys if key not in found.values()]
            found |= {renamed.get(_plain(key), key.lower()): key for key in others}
        return found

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
                    id=f"row {number}" if unnamed else ids[at],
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
        try:
            return dict(zip(given, part.times("time", self.zone), strict=True))
        except OverflowError:
            raise BadInput(f"{self.name}: a time lies outside the calendar") from None


def _at(value: Any, path: str) -> Any:
    """Return what a path such as "user.id" leads to."""
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _plain(key: str) -> str:
    return re.sub(r"[\W_]+", "", key.casefold())


def _cell(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("id")
    return "" if value is None or isinstance(value, list | dict) else storable(str(value)).strip()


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
