"""The rows of an Excel workbook, sheet by sheet."""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from stormplan.archives import Archive
from stormplan.errors import BadInput
from stormplan.tables.sheets import MAX_CELLS, Row, Sheet
from stormplan.xml import check_entities, check_nodes, nodes

LAST_ROW = 1_048_576
MAX_NODES = 10_000_000
"""Of all sheets and their strings: about 1,500,000 cells."""
MAX_HELD = 1_000_000
"""Of what openpyxl holds whole: a row, what follows the rows, or any other part."""

_STREAMED = re.compile(r"xl/(?:worksheets/[^/]+|sharedStrings)\.xml", re.IGNORECASE)
_UNUSED = re.compile("xl/(?:calcChain|pivotCache|externalLinks)")
_ITEM_END = re.compile(rb"</(?:\w{1,9}:)?(?:row|si)>")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_FORMULA = re.compile(rb"<(?:\w{1,9}:)?f[ >]")
_NO_RESULT = ((None, "n"), ("#NAME?", "e"))

warnings.filterwarnings("ignore", module="openpyxl")


def workbook_sheets(data: bytes, name: str) -> Iterator[Sheet]:
    """Yield each sheet, the hidden ones last."""
    parts = _parts(Archive(data, name))
    if "xl/workbook.xml" not in parts:
        raise BadInput(f"{name}: not an Excel workbook; save the table as .xlsx or CSV")
    # openpyxl is given only what was checked, and so never a part that lies about its size.
    with zipfile.ZipFile(checked := io.BytesIO(), "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    with _damage(name):
        book = load_workbook(checked, read_only=True, data_only=True, keep_links=False)
        for sheet in sorted(book.worksheets, key=lambda one: one.sheet_state != "visible"):
            content = parts[sheet._worksheet_path]  # type: ignore[attr-defined]
            sheet.reset_dimensions()
            values = _results(sheet, checked) if _FORMULA.search(content) else sheet.values
            rows = _rows(values, _MERGED.findall(content), name)
            yield Sheet(rows, title=sheet.title if sheet.sheet_state == "visible" else "")


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception as cause:  # openpyxl lets through whatever its parsers raise
        brief = " ".join(str(cause).split())[:100]
        raise BadInput(f"{name}: the workbook is damaged ({brief}); save it again") from None


def _parts(archive: Archive) -> dict[str, bytes]:
    parts, streamed, whole = {}, 0, 0
    for part in archive.parts:
        if not part.lower().endswith((".xml", ".rels")) or _UNUSED.match(part):
            continue
        content = parts[part] = archive.read(part)
        check_entities(content.replace(b"\0", b""), archive.name)
        if _STREAMED.fullmatch(part):
            check_nodes(streamed := streamed + nodes(content), archive.name, MAX_NODES)
            long = (item for item in _ITEM_END.split(content) if len(item) > MAX_HELD)
            check_nodes(max(map(nodes, long), default=0), archive.name, MAX_HELD)
        else:
            check_nodes(whole := whole + nodes(content), archive.name, MAX_HELD)
    return parts


def _results(sheet: Any, file: io.BytesIO) -> Iterator[list[object]]:
    """Give a formula that has no result as its text, so that it is never taken for a gap."""
    source: Any = load_workbook(file, read_only=True, keep_links=False)[sheet.title]
    source.reset_dimensions()
    for cells, formulas in zip(sheet.rows, source.values, strict=True):
        pairs = zip(cells, formulas, strict=True)
        yield [text if (c.value, c.data_type) in _NO_RESULT else c.value for c, text in pairs]


def _rows(values: Iterable[Iterable[object]], merged: list[bytes], name: str) -> Iterator[Row]:
    """A cell that is merged down several rows holds for each of them."""
    spans: dict[int, dict[int, int]] = {}
    held: dict[int, tuple[int, str]] = {}
    count = 0
    with _damage(name):
        for area in merged:
            left, top, _, bottom = (edge or 1 for edge in range_boundaries(area.decode()))
            spans.setdefault(top, {})[left - 1] = bottom
        for number, row in enumerate(values, 1):
            cells = ["" if v is None else unicodedata.normalize("NFC", str(v)) for v in row]
            if number > LAST_ROW or (count := count + len(cells) + len(held)) > MAX_CELLS:
                raise BadInput(f"{name}: more than {MAX_CELLS:,} cells; delete the empty ones")
            held = {column: span for column, span in held.items() if span[0] >= number}
            held |= {c: (end, cells[c]) for c, end in spans.get(number, {}).items() if cells[c:]}
            if any(map(str.strip, cells)):
                for column, (_, text) in held.items():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
                yield number, cells
