"""What every format is read into, and the limits on a document."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from stormplan.errors import BadInput
from stormplan.model.language import HAN

MAX_BYTES = 100_000_000
MAX_UNPACKED = 300_000_000
MAX_PAGES = 2_000
MAX_CHARACTERS = 5_000_000
MAX_COLUMNS = 100
MAX_CELLS = 1_000_000
MAX_DEPTH = 200

EMPHASISED = 50
"""The rank of a line that only its bold type marks as a heading."""

WIDE = f"{HAN}\u3000-\u303f\uff00-\uffef"
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ufffe\ud800-\udfff]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    """One line, with its bullet or number."""
    page: int | None = None
    rank: int | None = None
    """Set where its style marks it as a heading; the lower, the more important."""
    indent: float = 0
    """In characters."""
    lead: str = ""
    """The words in bold or italics that it opens with."""
    lines: tuple[str, ...] = ()
    """The lines that it was mended from, if more than one."""


Cell = list[Paragraph]


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[Cell]]
    """A merged cell is the same object at every place that it covers."""


Block = Paragraph | Table


@dataclass(frozen=True, slots=True)
class Document:
    blocks: list[Block]
    title: str = ""
    unread_pages: list[int] = field(default_factory=list)
    """Pages that show something and have no text to read."""


def tidy(text: str) -> str:
    """Return `text` on one line, with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).translate(_LIGATURES).split())


def join_lines(lines: list[str]) -> str:
    """Join wrapped lines: with a space, except beside Chinese and after a hyphen."""
    parts = lines[:1]
    for before, line in pairwise(lines):
        tight = re.search(f"[{WIDE}]", before[-1:] + line[:1]) or re.match(r"\w-$", before[-2:])
        parts.append(line if tight else f" {line}")
    return "".join(parts)


def paragraphs_of(block: Block) -> list[Paragraph]:
    """Return a block's paragraphs in reading order, those of a merged cell once."""
    if isinstance(block, Paragraph):
        return [block]
    cells = {id(cell): cell for row in block.rows for cell in row}
    return [paragraph for cell in cells.values() for paragraph in cell]


def check_length(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInput(f"{name}: more than {MAX_CHARACTERS:,} characters of text; split it")


def check_table(rows: int, columns: int, name: str) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise BadInput(
            f"{name}: a table has more than {MAX_COLUMNS} columns or {MAX_CELLS:,} cells; split it"
        )
