"""Traditional characters, and digits and letters of full width, read as their usual forms."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from stormplan.model import script
from stormplan.model.duty import Duty
from stormplan.model.language import HAN, lexicon
from stormplan.model.reading import Reading
from stormplan_extractor.documents.blocks import Block, Cell, Document, Paragraph, Table

TRADITIONAL = 0.05
"""The share of a plan's characters that differ from the simplified ones, if it is traditional."""
LONGEST_SEARCH = 1_000_000

_WIDE = re.compile("[０-９Ａ-Ｚａ-ｚ]|(?<=\\d)．(?=\\d)")
_WORDED = ("actor", "action", "object", "recipient", "condition", "exception")


class Script:
    """Folds a document one character for one, and gives any part of it back as it was written."""

    def __init__(self, written: str) -> None:
        sample = "".join(re.findall(f"[{HAN}]+", written))
        sample = sample[:: 1 + len(sample) // 5000]
        changed = sum(map(str.__ne__, sample, _simplifier()(sample))) if sample else 0
        self._traditional = changed > TRADITIONAL * len(sample)
        self._written, self._folded, self._at = written, self.fold(written), 0
        self.way_back = _way_back(self._folded, written) if self._traditional else None

    @property
    def is_usual(self) -> bool:
        return self._written == self._folded

    def fold(self, text: str) -> str:
        text = _WIDE.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text)
        simple = _simplifier()(text) if self._traditional else text
        return simple if len(simple) == len(text) else text

    def _unfold(self, text: str, *, moving: bool = False) -> str:
        """Look from where the last text that was `moving` stood, since plans repeat themselves."""
        for start in (self._at, 0) if len(self._folded) <= LONGEST_SEARCH else ():
            if (at := self._folded.find(text, start)) >= 0:
                self._at = at if moving else self._at
                return self._written[at : at + len(text)]
        return script.as_written(text, self.way_back)

    def as_written(self, reading: Reading) -> Reading:
        """Return the reading with the plan's own characters in its duties and unread clauses."""
        if self.is_usual:
            return reading

        def restored(duty: Duty) -> Duty:
            quote = self._unfold(duty.quote, moving=True)
            own: dict[str, Any] = {
                name: self._unfold(text) for name in _WORDED if (text := getattr(duty, name))
            }
            return replace(duty, quote=quote, timing=tuple(map(self._unfold, duty.timing)), **own)

        duties = tuple(map(restored, reading.duties))
        unread = tuple(replace(one, quote=self._unfold(one.quote)) for one in reading.unread)
        return replace(reading, title=self._unfold(reading.title), duties=duties, unread=unread)

    def folded(self, document: Document) -> Document:
        if self.is_usual:
            return document
        done: dict[int, Block] = {}

        def paragraph(old: Paragraph) -> Paragraph:
            text, lead, *lines = map(self.fold, (old.text, old.lead, *old.lines))
            within = old.within and table(old.within)
            return replace(old, text=text, lead=lead, lines=tuple(lines), within=within)

        def table(old: Table) -> Table:
            if not isinstance(new := done.get(id(old)), Table):
                cells = {id(cell): cell for row in old.rows for cell in row}
                own: dict[int, Cell] = {at: list(map(paragraph, c)) for at, c in cells.items()}
                new = done[id(old)] = Table([[own[id(cell)] for cell in row] for row in old.rows])
            return new

        for aside in document.asides:
            aside.text = self.fold(aside.text)
        blocks = [table(b) if isinstance(b, Table) else paragraph(b) for b in document.blocks]
        return replace(document, blocks=blocks, title=self.fold(document.title))


def _way_back(folded: str, written: str) -> script.Script:
    """Learn from the plan, and from the words that a checklist puts around it."""
    from opencc import OpenCC

    tables = (lexicon("zh", "plan"), lexicon("zh", "force")["messages"])
    ours = "\n".join(re.findall(f"[{HAN}]+", repr(tables)))
    return script.script_of(folded + ours, written + str(OpenCC("s2tw").convert(ours)))


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    taiwan, hong_kong = OpenCC("tw2s"), OpenCC("hk2s")
    return lambda text: str(hong_kong.convert(taiwan.convert(text)))
