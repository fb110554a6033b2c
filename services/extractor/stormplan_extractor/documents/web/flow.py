"""The elements of a page, read into paragraphs and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import (
    EMPHASISED,
    MAX_COLUMNS,
    MAX_DEPTH,
    Aside,
    Asides,
    Block,
    Tally,
    table_blocks,
    tidy,
)
from stormplan_extractor.documents.markers import marker_of, roman
from stormplan_extractor.documents.plain import mend
from stormplan_extractor.documents.site import links_alone

_SKIPPED = {"head", "title", "script", "style", "nav", "noscript", "template", "select", "svg",
            "del", "s", "strike", "rt", "rp", "xml"}  # fmt: skip
_EMPHASIS = {"b", "strong", "em", "i", "u"}
_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
BLOCKS = {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd",
           "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
           "header", "hr", "html", "legend", "li", "main", "ol", "p", "pre", "section", "summary",
           "table", "td", "th", "tr", "ul", *_HEADINGS}  # fmt: skip
_HIDDEN = re.compile(r"display\s*:\s*none|text-decoration[-\w]{0,5}\s*:\s*line-through", re.I)
_FOLDED = re.compile("accordion|collaps|tab.?(pan|con)|until-found", re.IGNORECASE)
_BOLD = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)", re.IGNORECASE)
_FILE = re.compile(r"\.(pdf|docx?|wps|xlsx?|ofd|zip|rar)($|[?#&])", re.IGNORECASE)
_SENTENCES = re.compile(r"。|[a-z]{2}\.(\s|$)")
_SMALL = 120
"""Pixels. A picture that is narrower is an icon or a seal."""


@dataclass(slots=True)
class Page:
    tally: Tally
    asides: Asides
    notes: dict[Any, str]
    """The text of each footnote, by the link to it."""


class _Run(NamedTuple):
    text: str = ""
    bold: bool = False
    pre: bool = False
    link: str = ""
    """The address of the other page that it is a link to."""


class Flow:
    """Gathers inline text until an element that is a block ends the paragraph."""

    def __init__(self, page: Page, width: int | None) -> None:
        self.page, self.width = page, width
        self.blocks: list[Block] = []
        self.runs: list[_Run] = []
        self.waiting: list[Aside] = []
        self.marker = ""
        self.rank: int | None = None
        self.indent = 0

    def read(self, element: Any, depth: int, outer: _Run = _Run()) -> None:  # noqa: B008
        if depth > MAX_DEPTH:
            name = self.page.tally.name
            raise BadInput(f"{name}: nested more than {MAX_DEPTH} deep; save it as .docx")
        tag = element.tag
        if not isinstance(tag, str) or self._is_skipped(element):
            return
        if tag == "br":
            self.runs.append(_Run("\n"))
        if tag in BLOCKS:
            self.end_paragraph()
        if tag == "table" and self._read_table(element, depth):
            return
        self.waiting += _unread(element, outer)
        self.rank = _HEADINGS.get(tag, self.rank)
        self.indent += 4 * (tag in ("ul", "ol"))
        inner = _styled(element, outer)
        self._add(element.text, inner)
        number = _whole(element.get("start"), 1) - 1
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                number = _whole(child.get("value"), number + 1)
                self.marker = _label(element.get("type"), number) if tag == "ol" else "•"
            self.read(child, depth + 1, inner)
            self._add(child.tail, inner)
        if tag in BLOCKS:
            self.end_paragraph()
            self.rank = None if tag in _HEADINGS else self.rank
            self.marker = "" if tag == "li" else self.marker
        self.indent -= 4 * (tag in ("ul", "ol"))

    def _is_skipped(self, element: Any) -> bool:
        tag, get = element.tag, element.get
        if tag in _SKIPPED or get("role") in ("navigation", "contentinfo", "search", "dialog"):
            return True
        if tag == "footer":
            return next(element.iterancestors("main", "article", "blockquote"), None) is None
        # A button in a heading opens a folded section, and holds its title.
        if tag == "button":
            return self.rank is None and get("aria-expanded") is None
        if element in self.page.notes:
            self.waiting.append(Aside("note", self.page.notes[element]))
            return True
        if tag == "sup" and re.fullmatch(r"[\[〔]\d{1,3}[\]〕]", element.text or ""):
            return True
        hidden = _HIDDEN.search(get("style") or "")
        if not hidden and get("hidden") is None:
            return False
        if hidden and "line-through" in hidden[0].lower():
            return True
        if _FOLDED.search(" ".join(get(name, "") for name in ("class", "role", "id", "hidden"))):
            return False
        words = tidy("".join(element.xpath(".//text()[not(parent::script or parent::style)]")))
        if len(words) > 20 and _SENTENCES.search(words):
            self.waiting.append(Aside("hidden", words[:80]))
        return True

    def _add(self, text: str | None, style: _Run) -> None:
        if text:
            self.runs.append(style._replace(text=text if style.pre else re.sub(r"\s+", " ", text)))

    def end_paragraph(self) -> None:
        runs, self.runs = self.runs, []
        if (text := "".join(run.text for run in runs)).strip():
            self.page.tally.add(1 + text.count("\n"), len(text))
            self._add_paragraphs(text, runs)
        for aside in self.waiting:
            self.page.asides.add(aside)
        self.waiting = []

    def _add_paragraphs(self, text: str, runs: list[_Run]) -> None:
        if self.marker and not marker_of(tidy(text)):
            text = f"{self.marker} {text.lstrip()}"
        self.marker = ""
        lines = [text.replace("\n", " ")] if self.rank else text.split("\n")
        lead_of = {tidy(line): lead for line, lead in zip(lines, _leads(runs), strict=False)}
        links = links_alone([(run.text, run.link) for run in runs])
        for paragraph in mend(lines, self.width):
            lead = lead_of.get(paragraph.lines[0] if paragraph.lines else paragraph.text, "")
            marker = marker_of(paragraph.text)
            whole = lead and lead.endswith(paragraph.text[marker.end if marker else 0 :])
            rank = self.rank or (EMPHASISED if whole else None)
            paragraph = replace(paragraph, rank=rank, indent=self.indent, lead=lead, links=links)
            self.blocks.append(self.page.asides.following(paragraph))

    def _read_table(self, element: Any, depth: int) -> bool:
        """Read a table of data, but not one that only lays out the page."""
        rows = [row.xpath("td|th") for row in element.xpath("tr|*/tr")]
        if max(map(len, rows), default=0) < 2 or _is_layout(element, rows):
            return False
        for caption in element.xpath("caption"):
            self.read(caption, depth + 1)
        grid: list[dict[int, list[Block]]] = [{} for _ in rows]
        for top, row in enumerate(rows):
            left = 0
            for source in row:
                flow = Flow(self.page, None)
                flow.read(source, depth + 3)
                while left in grid[top]:
                    left += 1
                right = left + min(max(1, _whole(source.get("colspan"), 1)), MAX_COLUMNS)
                for covered in grid[top : top + max(1, _whole(source.get("rowspan"), 1))]:
                    self.page.tally.add_cells(right, right - left)
                    covered.update(dict.fromkeys(range(left, right), flow.blocks))
        cells = [[row.get(c, []) for c in range(max(row, default=-1) + 1)] for row in grid]
        self.blocks += table_blocks(cells, self.page.tally)
        return True


def _is_layout(table: Any, rows: list[list[Any]]) -> bool:
    if table.get("role") == "presentation" or next(table.iter("h1", "h2"), None) is not None:
        return True
    titles = [cell.text_content().strip() for cell in rows[0] if cell.find(".//a") is None]
    if rows[1:] and len(titles) == len(rows[0]) > 1 and all(0 < len(t) < 30 for t in titles):
        return False
    menu = len(rows) <= 3 and table.xpath("count(.//a[@href])") >= 4
    return bool(menu) or table.find(".//table") is not None


def _styled(element: Any, outer: _Run) -> _Run:
    tag, address = element.tag, element.get("href") or "#"
    leaves = tag == "a" and not address.startswith(("#", "javascript:", "mailto:", "tel:"))
    return _Run(
        bold=outer.bold or tag in _EMPHASIS or bool(_BOLD.search(element.get("style") or "")),
        pre=outer.pre or tag == "pre",
        link=address if leaves and not _FILE.search(address) else outer.link,
    )


def _unread(element: Any, outer: _Run) -> list[Aside]:
    tag, get = element.tag, element.get
    if tag == "img" and not outer.link and _whole(get("width"), _SMALL) >= _SMALL:
        return [Aside("picture")]
    if tag in ("iframe", "embed", "object", "frame"):
        return [Aside("object")]
    if tag == "a" and _FILE.search(get("href", "")):
        return [Aside("attachment", tidy("".join(element.itertext()))[:80])]
    return []


def _leads(runs: list[_Run]) -> Iterator[str]:
    """Yield, for each line, the emphasised words that follow its marker."""
    lead, plain, open_ = "", "", True
    for run in runs:
        for index, part in enumerate(run.text.split("\n")):
            if index:
                yield tidy(lead)
                lead, plain, open_ = "", "", True
            if open_ and (run.bold or (lead and not part.strip())):
                lead += part
            elif open_:
                plain += part.strip()
                open_ = not lead and len(plain) <= 8
    yield tidy(lead)


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


def _label(kind: str | None, number: int) -> str:
    letter = chr(ord("a") + (number - 1) % 26)
    labels = {"a": letter, "A": letter.upper(), "i": roman(number).lower(), "I": roman(number)}
    return f"{labels.get(kind or '', number)}."
