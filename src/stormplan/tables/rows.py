"""Messages and readings in any form that they are kept in: JSON Lines, JSON or a table."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import IO, Any, cast

from stormplan.archives import GZIP, MAX_BYTES
from stormplan.errors import BadInput
from stormplan.tables import Table, read_table, renamed
from stormplan.text import decode, key, storable

MESSAGE = {
    "id": ("id_str", "message_id", "tweet_id", "MessageSid", "编号"),
    "text": ("full_text", "body", "content", "message", "tweet_text", "内容", "正文"),
    "time": ("created_at", "timestamp", "datetime", "date", "时间", "发布时间", "日期"),
    "author": ("from", "sender", "user", "username", "作者", "用户"),
    "lat": ("latitude", "纬度"),
    "lon": ("lng", "longitude", "经度"),
    "edited": (),
    "deleted": (),
}
"""Our name for each field, and the others that sources have for it, the preferred first."""
READING = {"gauge": ("station", "site", "站名", "站号", "测站"), "time": MESSAGE["time"]}
MAX_JSON = 32_000_000
"""Bytes of one JSON value, or of a file of lines in UTF-16, which is read whole."""
MAX_RATIO = 100
"""How many times its own size a gzipped file may hold, once past the usual limit."""
BLOCK_BYTES = 1 << 20

_AT_ONCE = 2000
_REMARKS = ("#", "//", "```")
_OPENING = re.compile(rb"\s*(?:(?:#|//|```)[^\r\n]*[\r\n]\s*)*")

Numbered = tuple[int, Any]


@dataclass(frozen=True, slots=True)
class Rows:
    name: str
    """What errors call the file."""
    gauges: bool = False
    """Whether the rows are readings, whose other fields are kept under their own names."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The file's own name for each of ours, where it is none of the usual ones."""
    within: str = ""
    """Where in a JSON object the list of rows is: "data.items"."""

    def tables(self, file: IO[bytes]) -> Iterator[Table]:
        """Yield a file, gzipped or not, in parts; JSON Lines in memory that stays flat."""
        try:
            size = file.seek(0, 2)
            file.seek(0)
            zipped = file.read(2) == GZIP
            file.seek(0)
            source = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if zipped else file
            yield from self._tables(source, max(MAX_BYTES, MAX_RATIO * size))
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"{self.name}: cannot be read to its end: {error}") from None

    def table_of(self, objects: Iterable[Numbered]) -> Table:
        """Give JSON objects the form of a table, so that cells are read in one way."""
        numbers, rows, headers = [], [], dict[tuple[str, ...], dict[str, str]]()
        for number, row in objects:
            if not isinstance(row, dict):
                raise BadInput(f"{self.name}: row {number} is not a JSON object")
            row = {path: _at(row, path) for path in self.fields.values() if "." in path} | row
            if (keys := tuple(row)) not in headers:
                headers[keys] = self._header(keys)
            named = {ours: row[theirs] for ours, theirs in headers[keys].items()}
            worded = isinstance(named.get("text"), str | int) or named.get("deleted")
            if not (self.gauges or worded):
                found = storable(", ".join(keys)[:200])
                raise BadInput(f"{self.name}: row {number} has no text; its keys are {found}")
            numbers.append(number)
            rows.append(named)
        names = dict.fromkeys(name for header in headers.values() for name in header)
        if len(names) > _AT_ONCE:
            raise BadInput(f"{self.name}: its rows have more than {_AT_ONCE:,} different keys")
        typed = {name: [row.get(name) for row in rows] for name in names}
        columns = {name: list(map(_cell, values)) for name, values in typed.items()}
        return Table(self.name, columns, numbers, typed=typed)

    def _tables(self, file: IO[bytes], limit: int) -> Iterator[Table]:
        opening = file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff")
        file.seek(0)
        start = _OPENING.sub(b"", opening, count=1)
        if not start or start[:1] not in b"{[":
            yield self._sheet(file.read(MAX_BYTES + 1))
            return
        if start[:1] == b"[" or start[1:].lstrip(b" ")[:1] in b"\r\n":
            whole = self._parsed(decode(self._bounded(file.read(MAX_JSON + 1)), self.name), 0)
            rows: Iterator[Numbered] = enumerate(whole if isinstance(whole, list) else [whole], 1)
        else:
            rows = self._lines(file, limit)
        if self.within:
            rows = enumerate((row for _, outer in rows for row in self._inner(outer)), 1)
        while some := list(islice(rows, _AT_ONCE)):
            yield self.table_of(some)

    def _inner(self, outer: Any) -> list[Any]:
        if not isinstance(rows := _at(outer, self.within), list):
            raise BadInput(f"{self.name}: there is no list at {self.within}")
        return rows

    def _lines(self, file: IO[bytes], limit: int) -> Iterator[Numbered]:
        count = 0
        while block := file.read(BLOCK_BYTES):
            # UTF-16 cannot be cut at the byte of a line feed.
            block += (file.read if block.count(0) * 8 > len(block) else file.readline)(MAX_JSON)
            if file.tell() > limit:
                raise BadInput(f"{self.name}: unpacks to over {MAX_RATIO} times its size")
            # Not `splitlines`, which also cuts at separators that JSON allows inside a text.
            lines = decode(self._bounded(block), self.name).removesuffix("\n").split("\n")
            for number, line in enumerate(lines, count + 1) if any(lines) else ():
                if (line := line.strip().strip("\ufeff,")) and not line.startswith(_REMARKS):
                    yield number, self._parsed(line, number)
            count += len(lines)

    def _bounded(self, data: bytes) -> bytes:
        if len(data) > MAX_JSON:
            raise BadInput(
                f"{self.name}: over {MAX_JSON // 10**6} MB in one piece; use JSON Lines in UTF-8"
            )
        return data

    def _parsed(self, text: str, line: int) -> Any:
        try:
            return json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            where = f"line {line or error.lineno}, column {error.colno}"
            raise BadInput(f"{self.name}: {where}: not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise BadInput(f"{self.name}: line {line or 1}: nested or long past reason") from None

    def _sheet(self, data: bytes) -> Table:
        needed = "time" if self.gauges else "text"
        column = self.fields.get(needed, needed)
        table = read_table(data, self.name, [column], aliases={column: (needed, *MESSAGE[needed])})
        header = self._header(list(table.columns))
        return replace(table, columns={ours: table.columns[header[ours]] for ours in header})

    def _header(self, keys: Sequence[str]) -> dict[str, str]:
        """Return the row's own key for each field."""
        given = {key(theirs): ours for ours, theirs in self.fields.items()}
        header = {given[key(one)]: one for one in reversed(keys) if key(one) in given}
        rest = [one for one in keys if key(one) not in given]
        usual = READING if self.gauges else MESSAGE
        for ours, theirs in zip(renamed(rest, usual), rest, strict=True):
            if ours in usual or self.gauges:
                header.setdefault(storable(ours.lower()), theirs)
        return header


def _at(value: Any, path: str) -> Any:
    """Return what a path such as "user.id" leads to."""
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _cell(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("id")
    return "" if value is None or isinstance(value, list | dict) else storable(str(value)).strip()
