"""Traces: tables of states and actions, in episodes."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile
from stormplan.tables import MAX_BYTES, MISSING, Table, read_table
from stormplan_cloner.functions.piecewise import Floats, Ints

MAX_COLUMNS, MAX_ROWS, MIN_ROWS = 30, 2_000_000, 20
LARGEST = 1e15
CLOCKS = ("step", "time", "date", "timestamp")
"""A strategy is a function of the state, so time is never an input."""
_FAILED = {"0", "0.0", "false", "no", "否"}
_NUMBER = re.compile(r"[-−+]?[\d.,' ]*\d\.?(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Traces:
    name: str
    columns: tuple[str, ...]
    values: Floats
    stretch: Ints
    """The same for rows that follow each other, step by step, in one episode."""
    success: NDArray[np.bool_]
    notes: tuple[str, ...]

    def named(self, name: str) -> str:
        return named(name, self.columns, self.name)

    def take(self, names: Iterable[str]) -> Floats:
        return self.values[:, [self.columns.index(self.named(name)) for name in names]]

    def ahead(self, steps: int) -> Ints:
        """Return the rows that have a row `steps` later in their stretch."""
        return np.flatnonzero(self.stretch[steps:] == self.stretch[: -steps or None])


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def named(name: str, names: Iterable[str], where: str) -> str:
    """Return the one of `names` that is meant, whatever its case and punctuation."""
    names = list(names)
    if name in names:
        return name
    for candidate in names:
        if plain(candidate) == plain(name):
            return candidate
    raise BadInput(f"{where}: no variable named {name}; there are {', '.join(names)[:200]}")


def table_of(
    file: ClonerFile,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: dict[str, tuple[str, ...]] | None = None,
) -> Table:
    data = file.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise BadInput(f"{file.name}: the archive is damaged or cut short") from None
    table = read_table(data, file.name, required, optional, aliases)
    if len(table) > MAX_ROWS:
        raise BadInput(f"{file.name}: more than {MAX_ROWS:,} rows; use a part of it")
    return table


def numbers(table: Table, column: str, gaps: bool = True) -> Floats:
    values = np.array(table.numbers(column, gaps=gaps))
    if len(huge := np.flatnonzero(np.abs(values) > LARGEST)):
        raise table.error(int(huge[0]), column, "is too large to be a measurement")
    return values


def read_traces(file: ClonerFile, needed: Sequence[str], ignore: Sequence[str] = ()) -> Traces:
    """Read every numeric column. A row with a gap is left out, and parts its episode."""
    table = table_of(file, needed, [name for name in ("episode", "success") if name not in needed])
    ignored = {named(name, table.columns, file.name) for name in ignore} - set(needed)
    labels = {"episode", "success"} - set(needed)
    kept, unused = list[str](), list[str]()
    for name, cells in table.columns.items():
        if name in needed or not (name in labels or name in ignored):
            clock = plain(name) in CLOCKS and ("episode" in table.columns or _counts_up(cells))
            (kept if name in needed or (_numeric(cells) and not clock) else unused).append(name)
    if len(kept) > MAX_COLUMNS:
        raise BadInput(f"{file.name}: more than {MAX_COLUMNS} numeric columns; remove some")
    if len(kept) < 2:
        raise BadInput(f"{file.name}: needs at least two numeric columns")
    values = np.column_stack([numbers(table, name) for name in kept])
    whole = np.isnan(values).sum(1) == 0
    if whole.sum() < MIN_ROWS:
        raise BadInput(f"{file.name}: has {whole.sum()} complete rows; {MIN_ROWS} are needed")
    episodes = np.array(table.columns["episode"] if "episode" in labels & {*table.columns} else [])
    breaks = ~whole
    breaks[1 : len(episodes)] |= episodes[1:] != episodes[:-1]
    outcomes = table.columns.get("success") if "success" in labels else None
    success = np.array([cell.casefold() not in _FAILED for cell in outcomes or [""] * len(table)])
    notes = []
    if unused:
        notes.append(f"Not used, being time or text: {', '.join(unused)}.")
    if not whole.all():
        notes.append(f"{np.sum(~whole):,} of {len(whole):,} rows have a gap and are left out.")
    stretch = breaks.cumsum()[whole]
    return Traces(file.name, tuple(kept), values[whole], stretch, success[whole], tuple(notes))


def _counts_up(cells: list[str]) -> bool:
    try:
        return bool((np.diff(np.array(cells, float)) > 0).all())
    except ValueError:
        return True


def _numeric(cells: list[str]) -> bool:
    """Most cells decide, so that one mistyped number is an error and not a lost column."""
    given = [cell for cell in cells[:: 1 + len(cells) // 500] if cell.casefold() not in MISSING]
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in given) > len(given)
