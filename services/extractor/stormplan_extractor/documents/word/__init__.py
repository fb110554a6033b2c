"""Word documents, as Word shows them with every tracked change accepted."""

from collections.abc import Iterator
from typing import Any

from stormplan.archives import ZIP
from stormplan_extractor.documents.blocks import (
    EMPHASISED,
    Aside,
    Asides,
    Block,
    Document,
    Paragraph,
    Tally,
    join_lines,
    paragraphs_of,
    table_blocks,
    tidy,
)
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.plain import mend
from stormplan_extractor.documents.word.numbering import Numbering
from stormplan_extractor.documents.word.parts import (
    Parts,
    R,
    Styles,
    W,
    count,
    setting,
    shown,
    value,
)
from stormplan_extractor.documents.word.runs import Runs, runs_of

_TWIPS_A_CHARACTER = 110


def read_word(data: bytes, name: str) -> Document:
    parts = Parts(data, name)
    body = _Body(parts)
    blocks = list(body.blocks(parts.body))
    return Document(blocks, body.title, body.asides.all)


class _Body:
    def __init__(self, parts: Parts) -> None:
        self.parts, self.title = parts, ""
        self.asides, self.tally = Asides(), Tally(parts.name)
        self.styles = Styles(parts.children("styles"))
        self.numbering = Numbering(parts.children("numbering"))
        self.notes = {
            (kind, note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            for note in parts.children(f"{kind}s")
        }

    def blocks(self, element: Any) -> Iterator[Block]:
        carried = ""
        children = list(shown(element, f"{W}p", f"{W}tbl", f"{W}altChunk"))
        self.tally.add(len(children))
        for child, after in zip(children, [*children[1:], None], strict=False):
            if child.tag == f"{W}tbl":
                yield from self._table(child)
            elif child.tag == f"{W}altChunk":
                yield from self._pasted(child)
            else:
                chain = self.styles.chain(value(child, "pPr/pStyle"))
                runs = runs_of(child, chain, self.styles)
                runs.text, carried = carried + runs.text, ""
                # With its end deleted, a paragraph runs on into the next.
                ended = all(value(child, f"pPr/rPr/{tag}") is None for tag in ("del", "moveFrom"))
                if ended or after is None or after.tag != f"{W}p":
                    yield from map(self.asides.following, self._paragraphs(child, chain, runs))
                else:
                    carried = runs.text
                yield from self._beside(runs)

    def _beside(self, runs: Runs) -> Iterator[Block]:
        for kind in runs.unread:
            self.asides.add(Aside(kind))
        for reference in runs.notes:
            if (note := self.notes.pop(reference, None)) is not None:
                host = self.asides.last
                # A note refers to no other, and so never to itself.
                notes, self.notes = self.notes, {}
                texts = [p.text for block in self.blocks(note) for p in paragraphs_of(block)]
                self.notes, self.asides.last = notes, host
                self.asides.add(Aside("note", join_lines(texts)))
        for box in runs.boxes:
            yield from self.blocks(box)

    def _paragraphs(self, element: Any, styles: list[Any], runs: Runs) -> Iterator[Paragraph]:
        chain, text, lead = [element, *styles], runs.text, runs.lead
        number = setting(chain, "pPr/numPr/numId") or ""
        styled = self.numbering.depth_of(number, value(element, "pPr/pStyle"))
        depth = count(setting(chain, "pPr/numPr/ilvl"), styled)
        label = self.numbering.next(number, depth)
        style_name = (setting(styles, "name") or "").lower()
        if not text.strip() or style_name.startswith("toc"):
            return
        outline = count(setting(chain, "pPr/outlineLvl"), 9)
        rank = outline + 1 if outline < 9 else 0 if style_name == "title" else None
        if rank == 0:
            self.title = self.title or tidy(text)
        marker = marker_of(tidy(text))
        if rank is None and lead and lead.endswith(tidy(text)[marker.end if marker else 0 :]):
            rank = EMPHASISED
        placed = [element, self.numbering.level(number, depth), *styles]
        left = setting(placed, "pPr/ind", "left") or setting(placed, "pPr/ind", "start")
        indent = count(left, 4 * depth * _TWIPS_A_CHARACTER) / _TWIPS_A_CHARACTER
        lines = f"{label} {text}".split("\n") if rank is None else [tidy(f"{label} {text}")]
        self.tally.add(len(lines) - 1, len(text))
        for paragraph in mend(lines):
            yield Paragraph(paragraph.text, None, rank, indent, lead, paragraph.lines)
            lead = ""

    def _table(self, element: Any) -> list[Block]:
        rows: list[list[list[Block]]] = []
        for source in shown(element, f"{W}tr"):
            if value(source, "trPr/del") is not None:
                continue
            skipped = count(value(source, "trPr/gridBefore"), 0)
            self.tally.add_cells(skipped, skipped + 1)
            row: list[list[Block]] = [[] for _ in range(skipped)]
            for place in shown(source, f"{W}tc"):
                cell = list(self.blocks(place))
                if rows and len(row) < len(rows[-1]) and _continues(place, "vMerge"):
                    rows[-1][len(row)].extend(cell)
                    cell = rows[-1][len(row)]
                elif row and _continues(place, "hMerge"):
                    row[-1].extend(cell)
                    cell = row[-1]
                span = max(1, count(value(place, "tcPr/gridSpan"), 1))
                self.tally.add_cells(len(row) + span, span)
                row += [cell] * span
            rows.append(row)
        return table_blocks(rows, self.tally)

    def _pasted(self, element: Any) -> list[Block]:
        """Read a web page that a site's "export to Word" has put into the file as it is."""
        from stormplan_extractor.documents.web import read_html

        _, part = self.parts.links.pop(element.get(f"{R}id"), ("", ""))
        data = self.parts.archive.read(part) if part else b""
        if data.startswith((ZIP, b"{\\rtf")) or not data:
            self.asides.add(Aside("object"))
            return []
        page = read_html(data, self.parts.name, self.tally)
        self.asides.all += page.asides
        return page.blocks


def _continues(cell: Any, merge: str) -> bool:
    return value(cell, f"tcPr/{merge}") in ("", "continue")
