"""HTML, and Markdown by way of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree, html

from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import (
    EMPHASISED,
    MAX_COLUMNS,
    MAX_DEPTH,
    Block,
    Cell,
    Document,
    Table,
    check_table,
    paragraphs_of,
    tidy,
)
from stormplan_extractor.documents.markers import marker_of, roman
from stormplan_extractor.documents.plain import mend, wrap_width

MAX_MARKDOWN_DEPTH = 30

_SKIPPED = {"head", "script", "style", "nav", "footer", "noscript", "template", "select", "button",
            "svg", "del", "s", "strike", "iframe"}  # fmt: skip
_EMPHASIS = {"b", "strong", "em", "i", "u"}
_INLINE = {"a", "span", "font", "sub", "sup", "code", "abbr", "small", "big", "mark", "ins", "img",
           "label", "cite", "q", "time", "wbr", "nobr", "o:p", *_EMPHASIS}  # fmt: skip
_HIDDEN = re.compile(r"display\s*:\s*none")
_BOLD = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)")


def read_markdown(text: str, name: str) -> Document:
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\r?\n(?:\w[\w -]*:.*\n)+---\r?\n", "", text)
    # Indented paragraphs are prose in a plan, never code.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_MARKDOWN_DEPTH + 2})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(text.replace("\xa0", " ").replace("#\u3000", "# "))
    for token in tokens:
        # Past its own limit the parser drops text without a word.
        if token.level > MAX_MARKDOWN_DEPTH:
            raise BadInput(f"{name}: lists or quotes are nested too deep; flatten them")
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
    page = parser.renderer.render(tokens, parser.options, {})
    return read_html(page, name, wrap_width(text.splitlines()))


def read_html(text: str, name: str, width: int | None = None) -> Document:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(text.encode("utf-8", "replace"), parser) if text.strip() else None
    if root is None:
        return Document([])
    # Old pages never close these, so they nest without end.
    etree.strip_tags(root, "font")
    flow = _Flow(name, width)
    flow.read(root, 0)
    flow.end_paragraph()
    return Document(flow.blocks, tidy(root.findtext(".//h1") or root.findtext(".//title") or ""))


class _Flow:
    """Gathers inline text until an element that is a block ends the paragraph."""

    def __init__(self, name: str, width: int | None) -> None:
        self.name, self.width = name, width
        self.blocks: list[Block] = []
        self.runs: list[tuple[str, bool]] = []
        self.marker = ""
        self.rank: int | None = None
        self.indent = 0

    def read(self, element: Any, depth: int, bold: bool = False, pre: bool = False) -> None:
        if depth > MAX_DEPTH:
            raise BadInput(f"{self.name}: nested more than {MAX_DEPTH} deep; save it as .docx")
        tag, style = element.tag, element.get("style") or ""
        if not isinstance(tag, str) or tag in _SKIPPED or _HIDDEN.search(style):
            return
        if tag == "br":
            self.runs.append(("\n", False))
            return
        if tag not in _INLINE:
            self.end_paragraph()
        if tag == "table" and (table := self._table(element, depth)):
            self.blocks.append(table)
            return
        if re.fullmatch("h[1-6]", tag):
            self.rank = int(tag[1])
        bold, pre = bold or tag in _EMPHASIS or bool(_BOLD.search(style)), pre or tag == "pre"
        self.indent += 4 * (tag in ("ul", "ol"))
        self._add(element.text, bold, pre)
        number = _whole(element.get("start"), 1) - 1
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                number = _whole(child.get("value"), number + 1)
                self.marker = _label(element.get("type"), number) if tag == "ol" else "•"
            self.read(child, depth + 1, bold, pre)
            self._add(child.tail, bold, pre)
        if tag not in _INLINE:
            self.end_paragraph()
            self.rank = None if re.fullmatch("h[1-6]", tag) else self.rank
            self.marker = "" if tag == "li" else self.marker
        self.indent -= 4 * (tag in ("ul", "ol"))

    def _add(self, text: str | None, bold: bool, pre: bool) -> None:
        if text:
            self.runs.append((text if pre else re.sub(r"\s+", " ", text), bold))

    def end_paragraph(self) -> None:
        runs, self.runs = self.runs, []
        text = "".join(words for words, _ in runs)
        if not text.strip():
            return
        if self.marker and not marker_of(tidy(text)):
            text = f"{self.marker} {text.lstrip()}"
        self.marker = ""
        leads = list(_leads(runs))
        lines = [text.replace("\n", " ")] if self.rank else text.split("\n")
        lead_of = {tidy(line): lead for line, lead in zip(lines, leads, strict=False)}
        for paragraph in mend(lines, self.width):
            lead = lead_of.get(paragraph.lines[0] if paragraph.lines else paragraph.text, "")
            marker = marker_of(paragraph.text)
            whole = lead and lead.endswith(paragraph.text[marker.end if marker else 0 :])
            rank = self.rank or (EMPHASISED if whole else None)
            self.blocks.append(replace(paragraph, rank=rank, indent=self.indent, lead=lead))

    def _table(self, element: Any, depth: int) -> Table | None:
        """Return a table of data, or None for one that only lays out the page."""
        rows = [row.xpath("td|th") for row in element.xpath("tr|*/tr")]
        if max(map(len, rows), default=0) < 2 or element.xpath(".//table|.//h1|.//h2"):
            return None
        if caption := element.xpath("caption"):
            self.read(caption[0], depth + 1)
        grid: list[dict[int, Cell]] = [{} for _ in rows]
        for top, row in enumerate(rows):
            left = 0
            for source in row:
                flow = _Flow(self.name, None)
                flow.read(source, depth + 2)
                cell = [paragraph for block in flow.blocks for paragraph in paragraphs_of(block)]
                while left in grid[top]:
                    left += 1
                right = left + min(max(1, _whole(source.get("colspan"), 1)), MAX_COLUMNS)
                check_table(len(rows), right, self.name)
                for covered in grid[top : top + max(1, _whole(source.get("rowspan"), 1))]:
                    covered.update(dict.fromkeys(range(left, right), cell))
        columns = 1 + max(max(row, default=0) for row in grid)
        return Table([[row.get(column, []) for column in range(columns)] for row in grid])


def _leads(runs: list[tuple[str, bool]]) -> Iterator[str]:
    """Yield, for each line, the emphasised words that follow its marker."""
    lead, plain, open_ = "", "", True
    for words, bold in runs:
        for index, part in enumerate(words.split("\n")):
            if index:
                yield tidy(lead)
                lead, plain, open_ = "", "", True
            if open_ and (bold or (lead and not part.strip())):
                lead += part
            elif open_:
                plain += part
                open_ = not lead and len(plain.strip()) <= 8
    yield tidy(lead)


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


def _label(kind: str | None, number: int) -> str:
    letter = chr(ord("a") + (number - 1) % 26)
    labels = {"a": letter, "A": letter.upper(), "i": roman(number).lower(), "I": roman(number)}
    return f"{labels.get(kind or '', number)}."
