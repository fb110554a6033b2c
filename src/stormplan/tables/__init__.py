"""CSV, TSV and XLSX tables as people save them, read into named columns."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from stormplan.archives import MAX_BYTES, OLE, ZIP, gunzipped
from stormplan.errors import BadInput
from stormplan.model.language import pattern
from stormplan.tables.numbers import MISSING, looks_numeric
from stormplan.tables.sheets import MAX_CELLS, Row, Sheet, csv_sheets
from stormplan.tables.table import Table
from stormplan.tables.times import MONTHS, written_time
from stormplan.text import key

__all__ = ["MAX_BYTES", "MISSING", "MONTHS", "Table", "read_table", "written_time"]

HEADER_WITHIN = 50
"""How many rows with content may stand above the header."""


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

    Names match whatever their case, spacing and punctuation. A column that is absent under its
    own name takes the first of its `aliases` that is there. Without `others`, columns that were
    not asked for are dropped, which saves memory.
    """
    asked = {column: (aliases or {}).get(column, ()) for column in (*required, *optional)}
    found: list[tuple[Table, str]] = []
    closest: list[str] = []
    for sheet in _sheets(gunzipped(data, name), name):
        if found and not sheet.title:
            break
        for _, cells in islice(sheet.rows, HEADER_WITHIN):
            written = [cell.strip() for cell in cells]
            header = renamed(written, asked)
            if set(required) <= set(header):
                kept = [c if others or c in asked else "" for c in header]
                if table := _table(name, written, kept, sheet):
                    found.append((table, sheet.title))
                closest = header
                break
            closest = max(closest, header, key=lambda h: (len(set(required) & set(h)), len(h)))
        if found[1:]:
            titles = " and ".join(title for _, title in found)
            raise BadInput(f"{name}: the sheets {titles} both hold rows; join them, or hide one")
    if found:
        return found[0][0]
    if not closest:
        raise BadInput(f"{name}: the file is empty")
    if not (absent := ", ".join(column for column in required if column not in closest)):
        raise BadInput(f"{name}: there are no rows under the header")
    listed = " ".join(", ".join(closest)[:200].split())
    raise BadInput(f"{name}: no column named {absent}; its columns are {listed}")


def renamed(written: Sequence[str], asked: Mapping[str, Sequence[str]]) -> list[str]:
    """Return a header with our name in place of each column that was asked for."""
    keys = list(map(key, written))
    ours = {key(column): column for column in asked if key(column) in keys}
    for column, spellings in asked.items():
        free = (one for one in map(key, spellings) if one in keys and one not in ours)
        if key(column) not in keys and (spelling := next(free, None)):
            ours[spelling] = column
    return [ours.get(one, own) if own else "" for one, own in zip(keys, written, strict=True)]


def _sheets(data: bytes, name: str) -> Iterator[Sheet]:
    if data.startswith(OLE):
        raise BadInput(f"{name}: an old or encrypted Excel or WPS file; save it as .xlsx or CSV")
    if not data.startswith(ZIP):
        return csv_sheets(data, name)
    from stormplan.tables.workbook import workbook_sheets

    return workbook_sheets(data, name)


def _table(name: str, written: list[str], header: list[str], sheet: Sheet) -> Table:
    if twice := [column for column, count in Counter(header).items() if column and count > 1]:
        raise BadInput(f"{name}: two columns are named {twice[0]}; rename or remove one")
    width, places = len(header), [place for place, column in enumerate(header) if column]
    most, repeated = MAX_CELLS // max(1, len(places)), list(map(key, written))
    first = written[0].lower()
    body: list[Row] = []
    for number, cells in sheet.rows:
        if len(cells) != width:
            if sheet.separator and any(map(str.strip, cells[width:])):
                raise BadInput(
                    f"{name}: row {number} has {len(cells)} cells and the header has {width}; "
                    f'put quotes around values that hold "{sheet.separator}"'
                )
            cells = (cells + [""] * width)[:width]
        # Files joined end to end repeat their header.
        if cells[0].strip("\ufeff ").lower() == first and list(map(key, cells)) == repeated:
            continue
        if len(body) == most:
            raise BadInput(f"{name}: more than {MAX_CELLS:,} cells; split it")
        if any(kept := [cells[place].strip() for place in places]):
            body.append((number, kept))
    body = _without_margins(body)
    columns = {header[place]: [row[i] for _, row in body] for i, place in enumerate(places)}
    return Table(name, columns, [number for number, _ in body], sheet.separator)


def _without_margins(body: list[Row]) -> list[Row]:
    """Drop a row of units or dashes under the header, and a row of totals at the foot."""
    columns = list(zip(*(cells for _, cells in body[:6]), strict=True))
    if body[1:] and columns[1:] and all(_is_unit(*column) for column in columns):
        body = body[1:]
    while body[1:]:
        label, *totals = (cell for cell in body[-1][1] if cell)
        named = any(pattern(one, "layout", "total").fullmatch(label) for one in ("en", "zh"))
        if not (named and totals and all(map(looks_numeric, totals))):
            break
        body.pop()
    return body


def _is_unit(cell: str, *below: str) -> bool:
    """Whether a cell is as "m3/s" or "--" is above figures, and not as "about 3"."""
    if not cell.strip("-:"):
        return True
    figured = all(looks_numeric(other[:4]) for other in below)
    return figured and len(cell) < 24 and not re.search(r"(?<![\w^])\d", cell)
