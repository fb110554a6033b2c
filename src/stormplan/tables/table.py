"""Named columns of text, and what they say as numbers and times."""

import math
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from typing import Any, TypeVar

from stormplan.errors import BadInput
from stormplan.tables.numbers import MISSING, decimal_mark, looks_numeric, number
from stormplan.tables.times import day_first, time

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: dict[str, list[str]]
    """Trimmed cells by column: under the name asked for, else under the file's own."""
    rows: list[int]
    """Each row's number in the file, from 1."""
    separator: str = ","
    typed: dict[str, list[Any]] = field(default_factory=dict)
    """The cells as JSON gave them, if it did."""

    def __len__(self) -> int:
        return len(self.rows)

    def error(self, index: int, column: str, cause: str) -> BadInput:
        """Return the error for one cell; `index` counts data rows from 0."""
        cell = " ".join(f'{column}: "{self.columns[column][index][:60]}"'.split())
        return BadInput(f"{self.name}: row {self.rows[index]}, {cell} {cause}")

    def is_numeric(self, column: str) -> bool:
        """Most cells decide, so that one mistyped number is an error and not a lost column."""
        sample = self.columns[column][:: 1 + len(self) // 500]
        given = [cell for cell in sample if cell.casefold() not in MISSING]
        return 2 * sum(map(looks_numeric, given)) > len(given)

    def numbers(self, column: str, *, gaps: bool = False) -> list[float]:
        """Return a column's numbers; with `gaps`, an empty or "NA" cell is NaN."""
        if self.separator != ";":
            with suppress(ValueError):
                plain = list(map(float, self.columns[column]))
                if all(map(math.isfinite, plain)):
                    return plain
        mark = decimal_mark(self.columns[column])
        return self._parsed(column, lambda cell: number(cell, mark, self.separator, gaps))

    def times(self, column: str, zone: tzinfo = UTC) -> list[datetime]:
        """Return a column's times in UTC; one without a zone is taken to be in `zone`."""
        try:
            return [
                (one if one.tzinfo else one.replace(tzinfo=zone)).astimezone(UTC)
                for one in self._written_times(column)
            ]
        except OverflowError:
            raise BadInput(f"{self.name}: {column}: a time lies outside the calendar") from None

    def dates(self, column: str) -> list[date]:
        """Return a column's dates, as written."""
        return [one.date() for one in self._written_times(column)]

    def _written_times(self, column: str) -> list[datetime]:
        with suppress(ValueError):
            return list(map(datetime.fromisoformat, self.columns[column]))
        order = day_first(self.columns[column])
        return self._parsed(column, lambda cell: time(cell, order))

    def _parsed(self, column: str, parse: Callable[[str], T]) -> list[T]:
        cells, values = self.columns[column], {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = parse(unicodedata.normalize("NFKC", cell))
            except ValueError as cause:
                raise self.error(cells.index(cell), column, str(cause)) from None
        return [values[cell] for cell in cells]
