"""The rows of a CSV file, under each separator that it may have."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.text import decode

MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 10_000_000
MAX_LINE = 1_000_000
SEPARATORS = ",;\t|，"

Row = tuple[int, list[str]]
"""Its number in the file, from 1, and its cells, of which one at least is filled."""


class Sheet(NamedTuple):
    rows: Iterator[Row]
    separator: str = ""
    title: str = ""
    """Only a workbook's visible sheets have one."""


def csv_sheets(data: bytes, name: str) -> Iterator[Sheet]:
    """Yield the rows under each separator, the commonest first."""
    text = decode(data, name)
    if text.count("\n") > MAX_ROWS:
        raise BadInput(f"{name}: more than {MAX_ROWS:,} rows; split it")
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_LINE:
        raise BadInput(f"{name}: a line has more than {MAX_LINE:,} characters; it is no table")
    separators = sorted(SEPARATORS, key=text[:20_000].count, reverse=True)
    del text
    for separator in separators:
        yield Sheet(_rows(lines, separator, name), separator)


def _rows(lines: list[str], separator: str, name: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            # Left to itself, a quote that is never closed swallows the rows after it.
            if reader.line_num > start + 1:
                own = io.StringIO("\n".join(map(str.rstrip, lines[start : reader.line_num])))
                next(csv.reader(own, reader.dialect, strict=True))
            if len(cells) > MAX_COLUMNS:
                raise BadInput(f"{name}: more than {MAX_COLUMNS:,} columns; remove some")
            if any(map(str.strip, cells)):
                yield start + 1, cells
            start = reader.line_num
    except csv.Error:
        raise BadInput(
            f"{name}: row {start + 1}: a quote is never closed, or a cell has more than "
            f"{csv.field_size_limit():,} characters"
        ) from None
