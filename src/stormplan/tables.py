"""CSV, TSV and XLSX tables as people save them, read into named columns."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from itertools import compress, islice
from typing import TypeVar

from stormplan.errors import BadInput
from stormplan.text import decode

T = TypeVar("T")
Row = tuple[int, list[str]]

MAX_BYTES = 200_000_000
"""Of a file, and of an archive once unpacked."""
HEADER_WITHIN = 50
"""How many rows with content may stand above the header."""
SEPARATORS = ",;\t|，"
MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "#n/a"}
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: dict[str, list[str]]
    """Trimmed cells by column: under the name asked for, else under the file's own."""
    rows: list[int]
    """Each row's number in the file, from 1."""
    separator: str = ","

    def __len__(self) -> int:
        return len(self.rows)

    def error(self, index: int, column: str, cause: str) -> BadInput:
        """Return the error for one cell; `index` counts data rows from 0."""
        value = self.columns[column][index][:60]
        return BadInput(f'{self.name}: row {self.rows[index]}, {column}: "{value}" {cause}')

    def numbers(self, column: str, *, gaps: bool = False) -> list[float]:
        """Return a column's numbers; with `gaps`, an empty or "NA" cell is NaN."""
        if self.separator != ";":
            with suppress(ValueError):
                plain = list(map(float, self.columns[column]))
                if all(map(math.isfinite, plain)):
                    return plain
        mark = _decimal_mark(self.columns[column])
        return self._parsed(column, lambda cell: _number(cell, mark, self.separator, gaps))

    def times(self, column: str, zone: tzinfo = UTC) -> list[datetime]:
        """Return a column's times in UTC; one without a zone is taken to be in `zone`."""
        return [
            (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)
            for time in self._written_times(column)
        ]

    def dates(self, column: str) -> list[date]:
        """Return a column's dates, as written."""
        return [time.date() for time in self._written_times(column)]

    def _written_times(self, column: str) -> list[datetime]:
        with suppress(ValueError):
            return list(map(datetime.fromisoformat, self.columns[column]))
        day_first = _day_first(self.columns[column])
        return self._parsed(column, lambda cell: _time(cell, day_first))

    def _parsed(self, column: str, parse: Callable[[str], T]) -> list[T]:
        values = []
        for index, cell in enumerate(self.columns[column]):
            try:
                values.append(parse(unicodedata.normalize("NFKC", cell)))
            except ValueError as cause:
                raise self.error(index, column, str(cause)) from None
        return values


def read_table(
    data: bytes,
    name: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    *,
    others: bool = True,
) -> Table:
    """Return the rows under the first header that holds every `required` column.

    Names match whatever their case, spacing and punctuation, or by one of their `aliases`.
    Without `others`, columns that were not asked for are dropped, which saves memory.
    """
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: larger than {MAX_BYTES // 10**6} MB; split it")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{name}: an old or encrypted Excel file; save it as .xlsx or CSV")
    known = {
        _key(spelling): column
        for column in (*required, *optional)
        for spelling in (column, *(aliases or {}).get(column, ()))
    }
    closest: list[str] = []
    try:
        for separator, rows in (
            _sheets(data, name) if data[:4] == b"PK\3\4" else _splits(data, name)
        ):
            for _, cells in islice(rows, HEADER_WITHIN):
                header = [known.get(_key(cell), cell) for cell in cells]
                if set(required) <= set(header):
                    kept = header if others else (*required, *optional)
                    return _table(name, header, kept, rows, separator)
                closest = max(closest, header, key=lambda h: (len(set(required) & set(h)), len(h)))
    except csv.Error as cause:
        raise BadInput(f"{name}: not a readable table ({cause}); check its quotes") from None
    if not closest:
        raise BadInput(f"{name}: the file is empty")
    absent = ", ".join(column for column in required if column not in closest)
    raise BadInput(f"{name}: no column named {absent}; its columns are {', '.join(closest)[:200]}")


def check_archive(data: bytes, name: str, limit: int = MAX_BYTES) -> list[str]:
    """Return the files in an Office archive, refusing one that unpacks past `limit` bytes."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadInput(f"{name}: the file is damaged or cut short; save it again") from None
    if sum(member.file_size for member in members) > limit:
        raise BadInput(f"{name}: unpacks to more than {limit // 10**6} MB; split it")
    return [member.filename for member in members]


def _key(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def _splits(data: bytes, name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """Yield the rows under each separator, the commonest first."""
    text = decode(data, name)

    def rows(separator: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells

    for separator in sorted(SEPARATORS, key=text[:20_000].count, reverse=True):
        yield separator, rows(separator)


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    from openpyxl import load_workbook

    if "xl/workbook.xml" not in check_archive(data, name):
        raise BadInput(f"{name}: not an Excel workbook; save the table as .xlsx or CSV")
    try:
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            cells = [["" if v is None else str(v).strip() for v in row] for row in sheet.values]
            yield "", (row for row in enumerate(cells, 1) if any(row[1]))
    except Exception as cause:  # openpyxl lets through whatever its parsers raise
        raise BadInput(f"{name}: the workbook is damaged ({cause}); save it again") from None


def _table(
    name: str, header: list[str], kept: Sequence[str], rows: Iterator[Row], separator: str
) -> Table:
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise BadInput(f"{name}: two columns are named {twice[0]}; rename or remove one")
    width, first = len(header), _key(header[0])
    wanted = [bool(column) and column in kept for column in header]
    narrow = not all(wanted)
    numbers, body = [], []
    for number, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                raise BadInput(
                    f"{name}: row {number} has {len(cells)} cells and the header has {width}; "
                    f'put quotes around values that hold "{separator}"'
                )
            cells = (cells + [""] * width)[:width]
        # Files joined end to end repeat their header.
        if cells[0].lower() == first and list(map(_key, cells)) == list(map(_key, header)):
            continue
        numbers.append(number)
        body.append(list(compress(cells, wanted)) if narrow else cells)
    if not body:
        raise BadInput(f"{name}: there are no rows under the header")
    columns = {
        column: [row[i] for row in body] for i, column in enumerate(compress(header, wanted))
    }
    return Table(name, columns, numbers, separator)


_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"[-+]?(\d{{1,3}}([{other}' ]\d{{2,3}})*[{other}' ]\d{{3}})(\{mark}\d*)?")
    for mark, other in (".,", ",.")
}


def _decimal_mark(cells: list[str]) -> str | None:
    """Return the mark that the first cell which can be read only one way uses."""
    for cell in cells:
        if (marks := re.findall("[.,]", cell)) and not _THOUSANDS.fullmatch(cell):
            repeated = marks.count(marks[-1]) > 1
            return ",."[marks[-1] == ","] if repeated else str(marks[-1])
    return None


def _number(cell: str, mark: str | None, separator: str, gaps: bool) -> float:
    if cell.casefold() in MISSING:
        if gaps:
            return math.nan
        raise ValueError("is not a number; fill it in or remove the row")
    cell = cell.replace("−", "-").replace("’", "'")
    if mark is None and _THOUSANDS.fullmatch(cell) and ("," in cell or separator == ";"):
        raise ValueError("could be thousands or a decimal; write it as 1234 or 1.2340")
    mark = mark or "."
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-+\d{mark}]", "", cell)
    with suppress(ValueError):
        if not (mark == "," and "." in cell) and math.isfinite(n := float(cell.replace(mark, "."))):
            return n
    raise ValueError(f"is not a number; write it like 1234{mark}5, without a unit")


_CLOCK = re.compile(
    r"[T,\s]*(?<![\d:])(\d{1,2})[:时](\d\d)?(?:[:分](\d\d(?:\.\d+)?)?秒?)?\s*([AP]M)?"
    r"\s*(Z|UTC|GMT)?([-+]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/. ](\d{1,2})[-/. ]\d{4}")


def written_time(text: str) -> datetime:
    """Read one date and time, with a zone only if it has one; a ValueError gives the cause."""
    return _time(text, _day_first([text]))


def _day_first(cells: list[str]) -> bool | None:
    for cell in cells:
        if (match := _YEAR_LAST.match(cell)) and max(pair := list(map(int, match.groups()))) > 12:
            return pair[0] > 12
    return None


def _time(cell: str, day_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    clock = _CLOCK.search(cell)
    day = cell[: clock.start()] if clock else cell
    parts = re.findall(r"\d+", day)
    named = [
        MONTHS.index(w) + 1 for w in re.findall(r"(?<![a-z])[a-z]{3}", day.lower()) if w in MONTHS
    ]
    lengths = [len(part) == 4 for part in parts]
    numbers = list(map(int, parts))
    if named and sorted(lengths) == [False, True]:
        ymd = [max(numbers), named[0], min(numbers)]
    elif lengths == [True, False, False]:
        ymd = numbers
    elif lengths == [False, False, True]:
        if day_first is None and numbers[0] != numbers[1]:
            raise ValueError("could be day/month or month/day; write dates like 2024-09-06")
        ymd = numbers[::-1] if day_first else [numbers[2], *numbers[:2]]
    else:
        raise ValueError("is not a date with a four-digit year; write it like 2024-09-06")
    hour, minute, second, half, _, offset = clock.groups("") if clock else [""] * 6
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour or 0)
    try:
        return datetime.fromisoformat(
            "{:04}-{:02}-{:02}".format(*ymd)
            + f"T{hours:02}:{minute or '00'}:{second or '00'}{offset}"
        )
    except ValueError:
        raise ValueError("is no date or time in the calendar; write it like 2024-09-06") from None
