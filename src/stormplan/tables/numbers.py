"""Numbers as spreadsheets write them, in any country."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "—", "/", "#n/a"}

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"[-+]?(\d{{1,3}}([{other}' ]\d{{2,3}})*[{other}' ]\d{{3}})(\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_FIGURES = re.compile(r"[-−+(]?[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?[-)]?", re.IGNORECASE)


def looks_numeric(cell: str) -> bool:
    return bool(_FIGURES.fullmatch(cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that the first cell which can be read only one way uses."""
    for cell in map(_signed, cells):
        if (marks := re.findall("[.,]", cell)) and not _THOUSANDS.fullmatch(cell):
            repeated = marks.count(marks[-1]) > 1
            return ",."[marks[-1] == ","] if repeated else str(marks[-1])
    return None


def number(cell: str, mark: str | None, separator: str, gaps: bool) -> float:
    """Read a cell; a ValueError gives the cause."""
    if cell.casefold() in MISSING:
        if gaps:
            return math.nan
        raise ValueError("is not a number; fill it in or remove the row")
    cell = _signed(cell).replace("’", "'")
    if mark is None and _THOUSANDS.fullmatch(cell) and ("," in cell or separator == ";"):
        raise ValueError("could be thousands or a decimal; write it as 1234 or 1.2340")
    mark = mark or "."
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-+\d{mark}]", "", cell)
    with suppress(ValueError):
        if not (mark == "," and "." in cell) and math.isfinite(n := float(cell.replace(mark, "."))):
            return n
    raise ValueError(f"is not a number; write it like 1234{mark}5, without a unit")


def _signed(cell: str) -> str:
    """Accounts put the minus last. Their brackets are not read: gauges' mark an estimate."""
    return f"-{cell[:-1]}" if cell.endswith("-") else cell.replace("−", "-")
