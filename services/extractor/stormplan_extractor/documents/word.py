"""Word documents, with the numbers that Word works out as it shows them."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE

from stormplan.archives import Archive
from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import (
    EMPHASISED,
    MAX_UNPACKED,
    Block,
    Cell,
    Document,
    Paragraph,
    Table,
    check_table,
    paragraphs_of,
    tidy,
)
from stormplan_extractor.documents.markers import chinese, marker_of, roman
from stormplan_extractor.documents.plain import mend

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NOT_SHOWN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}txbxContent"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SIGNS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_TWIPS_A_CHARACTER = 110


def read_word(data: bytes, name: str) -> Document:
    if not any(part.startswith("word/") for part in Archive(data, name, MAX_UNPACKED).parts):
        raise BadInput(f"{name}: not a Word document; save the plan as .docx or PDF")
    try:
        source = docx.Document(io.BytesIO(data))
        parts = {r.reltype: r.target_part for r in source.part.rels.values() if not r.is_external}
        numbering = getattr(parts.get(RELATIONSHIP_TYPE.NUMBERING), "element", None)
        body = _Body(name, source.styles.element, numbering)
        blocks = list(body.blocks(source.element.body))
    except BadInput:
        raise
    except Exception as cause:  # python-docx lets through whatever its parsers raise
        raise BadInput(f"{name}: the document is damaged; open it and save it again") from cause
    if not blocks and RELATIONSHIP_TYPE.IMAGE in parts:
        raise BadInput(f"{name}: it holds only pictures; run OCR first (for example ocrmypdf)")
    return Document(blocks, body.title)


def _value(element: Any, path: str, attribute: str = "val") -> str | None:
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else str(found.get(W + attribute, ""))


def _on(value: str | None) -> bool:
    return value not in (None, "0", "false", "none")


def _children(element: Any, *tags: str) -> Iterator[Any]:
    """Yield the children with one of `tags`, also from inside content controls and insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _children(child, *tags)


class _Numbering:
    """The counters of a document's lists (ECMA-376, part 1, 17.9)."""

    def __init__(self, element: Any) -> None:
        children = [] if element is None else list(element)
        self.abstract = {c.get(f"{W}abstractNumId"): c for c in children}
        self.lists = {c.get(f"{W}numId"): c for c in children if c.tag == f"{W}num"}
        self.counters: dict[str | None, dict[int, int]] = {}
        self.started: set[tuple[str, int]] = set()

    def level(self, number: str | None, depth: int) -> Any:
        if (instance := self.lists.get(number)) is None:
            return None
        path = f".//{W}lvl[@{W}ilvl='{depth}']"
        own, shared = instance.find(path), self.abstract.get(_value(instance, "abstractNumId"))
        return own if own is not None or shared is None else shared.find(path)

    def next(self, number: str, depth: int) -> str:
        """Count one more item, and return its label."""
        level, instance = self.level(number, depth), self.lists[number]
        if _value(level, "numFmt") == "bullet":
            return "•"
        counters = self.counters.setdefault(_value(instance, "abstractNumId"), {})
        restart = _value(instance.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (number, depth) not in self.started:
            counters[depth] = int(restart) - 1
        self.started.add((number, depth))
        counters[depth] = counters.get(depth, int(_value(level, "start") or 1) - 1) + 1
        for deeper in [d for d in counters if d > depth]:
            del counters[deeper]

        def shown(place: re.Match[str]) -> str:
            at = self.level(number, int(place[1]) - 1)
            count = counters.get(int(place[1]) - 1, int(_value(at, "start") or 1))
            legal = _on(_value(level, "isLgl"))
            return _formatted(count, "decimal" if legal else _value(at, "numFmt") or "")

        return re.sub(r"%(\d)", shown, _value(level, "lvlText") or "")


def _formatted(count: int, style: str) -> str:
    if style.endswith(("Letter", "Roman")):
        label = roman(count) if style.endswith("Roman") else chr(ord("A") + (count - 1) % 26)
        return label.lower() if style.startswith("lower") else label
    if style.startswith("decimalEnclosedCircle") and 0 < count <= 20:
        return chr(ord("①") + count - 1)
    return chinese(count) if "Counting" in style else str(count)


class _Body:
    def __init__(self, name: str, styles: Any, numbering: Any) -> None:
        self.name, self.title = name, ""
        self.styles = {style.get(f"{W}styleId"): style for style in styles}
        self.numbering = _Numbering(numbering)

    def blocks(self, element: Any) -> Iterator[Block]:
        for child in _children(element, f"{W}p", f"{W}tbl"):
            if child.tag == f"{W}tbl":
                yield self._table(child)
                continue
            yield from self._paragraphs(child)
            for box in child.iter(f"{W}txbxContent"):
                if next(box.iterancestors(_FALLBACK, f"{W}txbxContent"), None) is None:
                    yield from self.blocks(box)

    def _paragraphs(self, element: Any) -> Iterator[Paragraph]:
        chain, style = [element], self.styles.get(_value(element, "pPr/pStyle") or "")
        while style is not None and style not in chain:
            chain.append(style)
            style = self.styles.get(_value(style, "basedOn") or "")

        def setting(path: str, attribute: str = "val") -> str | None:
            return next(filter(None, (_value(e, path, attribute) for e in chain)), None)

        style_name = (setting("name") or "").lower()
        text, lead = _text(element, any(_on(_value(e, "rPr/b")) for e in chain[1:2]))
        number, depth = setting("pPr/numPr/numId"), int(setting("pPr/numPr/ilvl") or 0)
        level = self.numbering.level(number, depth)
        deleted = _value(element, "pPr/rPr/del") is not None
        label = self.numbering.next(number, depth) if number and level is not None and not (
            deleted) else ""  # fmt: skip
        if not text.strip() or style_name.startswith("toc"):
            return
        outline = int(setting("pPr/outlineLvl") or 9)
        rank = outline + 1 if outline < 9 else 0 if style_name == "title" else None
        if rank == 0:
            self.title = self.title or tidy(text)
        marker = marker_of(tidy(text))
        if rank is None and lead and lead.endswith(tidy(text)[marker.end if marker else 0 :]):
            rank = EMPHASISED
        left = _value(element, "pPr/ind", "left") or _value(level, "pPr/ind", "left")
        left = left or setting("pPr/ind", "left") or ""
        indent = int(left) / _TWIPS_A_CHARACTER if left.isdecimal() else 4 * depth
        lines = f"{label} {text}".split("\n") if rank is None else [tidy(f"{label} {text}")]
        for paragraph in mend(lines):
            yield Paragraph(paragraph.text, None, rank, indent, lead, paragraph.lines)
            lead = ""

    def _table(self, element: Any) -> Table:
        rows: list[list[Cell]] = []
        for source in _children(element, f"{W}tr"):
            if _value(source, "trPr/del") is not None:
                continue
            skipped = int(_value(source, "trPr/gridBefore") or 0)
            check_table(len(rows), skipped, self.name)
            row: list[Cell] = [[] for _ in range(skipped)]
            for place in _children(source, f"{W}tc"):
                cell = [p for block in self.blocks(place) for p in paragraphs_of(block)]
                merged = _value(place, "tcPr/vMerge") in ("", "continue")
                if merged and rows and len(row) < len(rows[-1]):
                    rows[-1][len(row)].extend(cell)
                    cell = rows[-1][len(row)]
                span = int(_value(place, "tcPr/gridSpan") or 1)
                check_table(len(rows), len(row) + span, self.name)
                row += [cell] * span
            rows.append(row)
        columns = max(map(len, rows), default=0)
        return Table([row + [[] for _ in range(columns - len(row))] for row in rows])


def _text(paragraph: Any, bold_style: bool) -> tuple[str, str]:
    """Return a paragraph's text with tracked changes accepted, and its emphasised opening."""
    parts, lead, open_ = [], "", True
    for run in _children(paragraph, f"{W}r"):
        if _on(_value(run, "rPr/vanish")) or _on(_value(run, "rPr/strike")):
            continue
        words = "".join(c.text or "" if c.tag == f"{W}t" else _SIGNS.get(c.tag, "") for c in run)
        parts.append(words)
        if open_ and (bold_style or any(_on(_value(run, f"rPr/{mark}")) for mark in "biu")):
            lead += words
        elif open_ and words.strip():
            open_ = not lead and len("".join(parts).strip()) <= 8
        elif open_ and lead:
            lead += words
    return "".join(parts), tidy(lead)
