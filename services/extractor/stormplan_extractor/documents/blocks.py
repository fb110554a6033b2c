"""What every format is read into, and the limits on a document."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from stormplan.errors import BadInput
from stormplan.model.language import HAN

MAX_BYTES = 100_000_000
"""Of a file, and of a Word file's text once unpacked."""
MAX_PAGES = 2_000
MAX_CHARACTERS = 5_000_000
MAX_PARAGRAPHS = 200_000
MAX_COLUMNS = 100
MAX_CELLS = 1_000_000
MAX_DEPTH = 200

PICTURE_AREA = 20_000
"""In square points, 25 cm². A smaller picture is an emblem, a seal or a signature."""
EMPHASISED = 50
"""The rank of a line that only its bold type marks as a heading."""

WIDE = f"{HAN}\u3000-\u303f\uff00-\uffef"
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ufffe\ud800-\udfff]")
# A PDF gives back a ligature as one sign, and a character as the radical that shares its glyph.
_GLYPHS = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FD6))
} | dict(
    zip(
        map(ord, "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳⼾"),
        "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟户",
        strict=True,
    )
)

AsideKind = Literal[
    "note", "page", "picture", "object", "formula", "attachment", "hidden", "struck", "links"
]


@dataclass(slots=True, eq=False)
class Aside:
    """What stands beside the running text: a note, or something that cannot be read."""

    kind: AsideKind
    text: str = ""
    page: int | None = None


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
    links: int = 0
    """How many links to other pages it holds, if it holds nothing else."""
    asides: list[Aside] = field(default_factory=list, compare=False)
    """Those that it refers to, or that follow it."""
    within: "Table | None" = field(default=None, compare=False, repr=False)
    """The table, inside a cell, that it is part of."""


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
    asides: list[Aside] = field(default_factory=list)


@dataclass(slots=True)
class Asides:
    """Gathers a document's asides, and hangs each on the paragraph before it."""

    all: list[Aside] = field(default_factory=list)
    last: Paragraph | None = None

    def following(self, paragraph: Paragraph) -> Paragraph:
        self.last = paragraph
        return paragraph

    def add(self, aside: Aside) -> None:
        self.all.append(aside)
        if self.last:
            self.last.asides.append(aside)


@dataclass(slots=True)
class Tally:
    """Counts what a reader has made so far, to stop it as soon as it passes a limit."""

    name: str
    paragraphs: int = 0
    characters: int = 0
    cells: int = 0

    def add(self, paragraphs: int, characters: int = 0) -> None:
        self.paragraphs += paragraphs
        self.characters += characters
        if self.characters > MAX_CHARACTERS:
            raise BadInput(
                f"{self.name}: more than {MAX_CHARACTERS:,} characters of text; split it"
            )
        if self.paragraphs > MAX_PARAGRAPHS:
            raise BadInput(f"{self.name}: more than {MAX_PARAGRAPHS:,} paragraphs; split it")

    def add_cells(self, columns: int, cells: int) -> None:
        self.cells += cells
        if columns > MAX_COLUMNS or self.cells > MAX_CELLS:
            raise BadInput(
                f"{self.name}: a table has more than {MAX_COLUMNS} columns or {MAX_CELLS:,} cells; "
                "split it"
            )


def tidy(text: str) -> str:
    """Return `text` on one line, with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).translate(_GLYPHS).split())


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


def table_blocks(rows: list[list[list[Block]]], tally: Tally) -> list[Block]:
    """Return a table of these cells or, if it is only a frame around one, what that one holds."""
    filled = {id(cell): cell for row in rows for cell in row if cell}
    if len(filled) < 2:
        return next(iter(filled.values()), [])
    cells = {at: [p for block in cell for p in _in_cell(block)] for at, cell in filled.items()}
    columns = max(map(len, rows))
    nested = sum(p.within is not None for cell in cells.values() for p in cell)
    tally.add_cells(columns, nested + sum(columns - len(row) for row in rows))
    padded = (row + [[]] * (columns - len(row)) for row in rows)
    return [Table([[cells.get(id(cell), []) for cell in row] for row in padded])]


def _in_cell(block: Block) -> list[Paragraph]:
    if isinstance(block, Paragraph):
        return [block]
    return [replace(paragraph, within=block) for paragraph in paragraphs_of(block)]


def weight(block: Block) -> int:
    """Return how many characters it gives. A cell merged down a table counts in every row."""
    if isinstance(block, Paragraph):
        return len(block.text)
    known: dict[int, int] = {}
    for cell in (cell for row in block.rows for cell in row if id(cell) not in known):
        parts = {id(p.within or p): p.within or p for p in cell}
        known[id(cell)] = sum(map(weight, parts.values()))
    return sum(known[at] for row in block.rows for at in set(map(id, row)))


def lines_of(block: Block) -> list[str]:
    """Return a block as plain text: a line for a paragraph and each note, or for each row."""
    notes = [a.text for p in paragraphs_of(block) for a in p.asides if a.kind == "note"]
    if isinstance(block, Paragraph):
        return [block.text, *notes]
    rows = (paragraphs_of(Table([row])) for row in block.rows)
    return [*(" ".join(paragraph.text for paragraph in row) for row in rows if row), *notes]
