"""The words, ruled lines and pictures of each page.

Positions are in points, with the page turned so that its text is upright and y grows downwards.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

from stormplan.errors import BadInput, StormplanError
from stormplan_extractor.documents.blocks import MAX_PAGES, Tally

MEMORY = 1 << 30
SECONDS, SECONDS_A_PAGE = 20, 0.25
"""Of processor time."""
THIN = 3.0
DAMAGED, ENCRYPTED, TOO_LONG = 3, 4, 5
_REFUSALS = {
    DAMAGED: "the PDF is damaged or cut short; save it again",
    ENCRYPTED: "it is encrypted; save it without a password",
    TOO_LONG: f"more than {MAX_PAGES:,} pages; split it",
}

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    y: float
    """Of the baseline."""
    size: float
    bold: bool
    spaced: bool
    """Whether white space stands before it."""
    note: str
    """The mark of the footnote that it refers to."""
    link: int = 0
    """Which of the page's links to the web it is part of, from 1."""


@dataclass(slots=True)
class Page:
    number: int
    top: float
    bottom: float
    unread: bool
    struck: str
    """The characters that are struck out, and so are not among its words."""
    strokes: list[Box]
    """Level and upright lines, and specks."""
    pictures: list[Box]
    words: list[Word]


def load_pages(data: bytes, name: str) -> list[Page]:
    """Run PDFium in a process of its own: it unpacks without a bound, and is not thread-safe."""
    command = [sys.executable, "-P", "-m", f"{__package__}.child"]
    pages, tally = [], Tally(name)
    with TemporaryFile() as source, TemporaryFile() as errors:
        source.write(data)
        source.seek(0)
        with subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=errors
        ) as child:
            try:
                for line in filter(lambda line: line.endswith(b"\n"), child.stdout or ()):
                    pages.append(page := _page(*json.loads(line)))
                    tally.add(0, sum(len(word.text) for word in page.words))
                child.wait()
            finally:
                child.kill()
        errors.seek(0)
        complaint = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    if child.returncode in _REFUSALS:
        raise BadInput(f"{name}: {_REFUSALS[child.returncode]}")
    if child.returncode == 1 and "MemoryError" not in complaint:
        raise StormplanError(f"{name}: the PDF reader failed: {complaint}")
    if child.returncode:
        raise BadInput(
            f"{name}: the PDF is damaged, or takes too much memory or time; print it to a new PDF"
        )
    return pages


def _page(*fields: Any) -> Page:
    page = Page(*fields)
    page.words = [Word(*word) for word in fields[-1]]
    return page
