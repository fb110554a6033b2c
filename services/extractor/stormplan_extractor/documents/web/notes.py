"""Footnotes, which a page keeps at its end, under whatever heading came last."""

import re
from typing import Any

from stormplan_extractor.documents.blocks import tidy
from stormplan_extractor.documents.web.flow import BLOCKS

LONGEST = 5000
_NOTE = re.compile(r"#[\w-]{0,20}?(?:ftn|edn|footnote|endnote|fn|cite_note)", re.IGNORECASE)


def take_notes(root: Any) -> dict[Any, str]:
    """Take each note out of the page, and return its text by each link to it."""
    marks = [link for link in root.iter("a") if _NOTE.match(link.get("href", ""))]
    named = root.xpath("//*[@id or @name]") if marks else []
    targets = {f"#{one.get(key)}": one for one in named for key in ("id", "name")}
    notes: dict[Any, str] = {}
    texts: dict[Any, str | None] = {}
    for mark in marks:
        above = set(mark.iterancestors())
        # A note links back to its mark, in the same way.
        if root not in above or (target := targets.get(mark.get("href"))) is None:
            continue
        note = next((one for one in (target, *target.iterancestors()) if one.tag in BLOCKS), root)
        if note in above or len(mark.text_content().strip()) > 6:
            continue
        if note not in texts:
            texts[note] = _taken(note)
        if (text := texts[note]) is not None:
            notes[mark] = text
    return notes


def _taken(note: Any) -> str | None:
    if len(note.text_content()) > LONGEST:
        return None
    for back in note.xpath(".//a[starts-with(@href, '#') and string-length() < 7]"):
        back.drop_tree()
    note.drop_tree()
    return tidy(note.text_content())
