"""Review files: rows to edit, then the review that they were written from."""

import base64
import binascii
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from stormplan.archives import ZIP, Archive
from stormplan.errors import BadInput, require_known
from stormplan.model.correction import ReviewFormat
from stormplan.model.language import lexicon
from stormplan.model.review import Review
from stormplan.model.script import as_usual, as_written
from stormplan_compiler.reviewing import cells as cell
from stormplan_compiler.reviewing.rows import Placed, Row, Source, review_of, rows_of
from stormplan_compiler.reviewing.sheets import read_sheet, write_csv, write_xlsx
from stormplan_compiler.reviewing.yamls import read_yaml, write_yaml

FORMAT, VERSION = "stormplan-review", 1
MAX_BYTES = 64_000_000
"""Of a file, and of its source once unpacked."""
MAX_ROWS = 200_000
SUFFIXES: dict[str, ReviewFormat] = {
    ".xlsx": "xlsx", ".xlsm": "xlsx", ".xls": "xlsx",
    ".csv": "csv", ".tsv": "csv", ".yaml": "yaml", ".yml": "yaml",
}  # fmt: skip

_CHUNK = 16_000
_ENCODED = [FORMAT.encode(encoding) for encoding in ("ascii", "utf-16-le", "utf-32-le")]


def is_review_file(data: bytes, name: str) -> bool:
    if data.startswith(ZIP):
        return "xl/workbook.xml" in Archive(data, name).parts
    marked = any(mark in data for mark in _ENCODED) and b"%PDF" not in data[:1024]
    return marked or PurePath(name).suffix.lower() in SUFFIXES


def write_review(source: Source, packed: bytes, format: str, *, doubtful_first: bool) -> bytes:
    """Return a file of `source`, which `packed` holds as bytes."""
    reading = source.review.reading
    guide = lexicon(reading.language, "review")["guide"]
    writers: dict[str, Callable[[list[Row]], bytes]] = {
        "xlsx": partial(write_xlsx, guide=guide),
        "csv": write_csv,
        "yaml": write_yaml,
    }
    if format not in writers:
        raise cell.unknown("format", format, writers)
    # Base 32 survives a change of letter case, and never looks like a number or a formula.
    text = base64.b32encode(zlib.compress(packed)).decode().rstrip("=").lower()
    chunks = [text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK)]
    tail: list[Row] = [
        {
            "kind": "source",
            "id": f"part {number} of {len(chunks)}",
            "actor": f"{FORMAT} {VERSION}",
            "object": "The plan as it was read. Leave this as it is.",
            "quote": f"z{chunk}",
        }
        for number, chunk in enumerate(chunks, 1)
    ]
    script, rows = reading.script, rows_of(source, doubtful_first=doubtful_first)
    shown = ({column: as_written(text, script) for column, text in row.items()} for row in rows)
    return writers[format]([*shown, *tail])


def read_review(data: bytes, name: str, unpack: Callable[[bytes], Source]) -> Review:
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: a review file may have {MAX_BYTES // 10**6} MB at most")
    is_yaml = SUFFIXES.get(PurePath(name).suffix.lower()) == "yaml" or re.search(
        rb"(?m)^duties:", data
    )
    rows = read_yaml(data, name) if is_yaml else read_sheet(data, name)
    if len(rows) > MAX_ROWS:
        raise BadInput(f"{name}: a review file may have {MAX_ROWS:,} rows at most")
    parts: dict[bool, list[Placed]] = {True: [], False: []}
    for place, row in rows:
        parts[cell.key(row["kind"]) == "source"].append((place, row))
    source = unpack(_packed(parts[True], name))
    return review_of(source, _in_usual_characters(parts[False], source), name)


def _in_usual_characters(rows: list[Placed], source: Source) -> list[Placed]:
    """A cell that is as it was written gives back exactly what it was written from."""
    if not (script := source.review.reading.script):
        return rows
    back = {as_written(text, script): text for row in rows_of(source) for text in row.values()}
    return [
        (place, {column: back.get(text) or as_usual(text, script) for column, text in row.items()})
        for place, row in rows
    ]


def _packed(rows: list[Placed], name: str) -> bytes:
    remedy = "copy the rows of kind source from the file as it was exported"
    chunks, count = dict[int, str](), 1
    for place, row in rows:
        mark = re.fullmatch(rf"{cell.key(FORMAT)}(\d+)", cell.key(row["actor"]))
        require_known(mark and mark[1], VERSION, name)
        if not mark or not (part := re.fullmatch(r"part(\d{1,5})of(\d{1,5})", cell.key(row["id"]))):
            raise BadInput(f"{name}: {place}: this source row was changed; {remedy}")
        count, chunk = int(part[2]), cell.key(row["quote"])[1:]
        if chunks.setdefault(int(part[1]), chunk) != chunk:
            raise BadInput(f"{name}: {place}: the file holds rows of two different reviews")
    if sorted(chunks) != list(range(1, count + 1)):
        raise BadInput(f"{name}: is cut short, or not from `stormplan review export`; {remedy}")
    text = "".join(chunks[number] for number in sorted(chunks))
    unpacker = zlib.decompressobj()
    try:
        compressed = base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)
        packed = unpacker.decompress(compressed, MAX_BYTES)
    except (binascii.Error, ValueError, zlib.error):
        packed = b""
    if not unpacker.eof:
        raise BadInput(f"{name}: its source rows are damaged or cut short; {remedy}")
    return packed
