"""Traces: tables of states and actions, in episodes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile
from stormplan.tables import Table, read_table
from stormplan.text import key
from stormplan_cloner.functions.piecewise import Floats, Ints

MAX_COLUMNS, MIN_ROWS = 30, 20
LARGEST = 1e15
CLOCKS = ("step", "time", "date", "timestamp")
"""A strategy is a function of the state, so time is never an input."""
_OUTCOMES = {
    **dict.fromkeys(("", "1", "1.0", "true", "yes", "y", "ok", "success", "是", "成功"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "fail", "failed", "否", "失败"), False),
}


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


def named(name: str, names: Iterable[str], where: str) -> str:
    """Return the one of `names` that is meant, whatever its case and punctuation."""
    names = list(names)
    if name in names:
        return name
    for candidate in names:
        if key(candidate) == key(name):
            return candidate
    raise BadInput(f"{where}: no variable named {name}; there are {', '.join(names)[:200]}")


def numbers(table: Table, column: str, gaps: bool = True) -> Floats:
    values = np.array(table.numbers(column, gaps=gaps))
    if len(huge := np.flatnonzero(np.abs(values) > LARGEST)):
        raise table.error(int(huge[0]), column, "is too large to be a measurement")
    return values


def read_traces(file: ClonerFile, needed: Sequence[str], ignore: Sequence[str] = ()) -> Traces:
    """Read every numeric column. A row with a gap is left out, and parts its episode."""
    optional = [name for name in ("episode", "success") if name not in needed]
    table = read_table(file.data, file.name, needed, optional)
    ignored = {named(name, table.columns, file.name) for name in ignore} - set(needed)
    labels = {"episode", "success"} - set(needed)
    kept, unused = list[str](), list[str]()
    for name, cells in table.columns.items():
        if name in needed or not (name in labels or name in ignored):
            clock = key(name) in CLOCKS and ("episode" in table.columns or _counts_up(cells))
            used = name in needed or (table.is_numeric(name) and not clock)
            (kept if used else unused).append(name)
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
    success = _successes(table) if "success" in labels & {*table.columns} else whole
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


def _successes(table: Table) -> NDArray[np.bool_]:
    cells = table.columns["success"]
    meant = {cell: _OUTCOMES.get(cell.casefold()) for cell in dict.fromkeys(cells)}
    if unknown := [cell for cell, outcome in meant.items() if outcome is None]:
        raise table.error(cells.index(unknown[0]), "success", "is neither 1 nor 0")
    return np.array([meant[cell] for cell in cells])
