"""Plain text, and the mending of lines where nothing but their words shows the layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from stormplan.model.language import HAN, pattern
from stormplan_extractor.documents.blocks import (
    EMPHASISED,
    Block,
    Document,
    Paragraph,
    Table,
    Tally,
    join_lines,
    tidy,
)
from stormplan_extractor.documents.contents import says
from stormplan_extractor.documents.markers import is_bare_marker, marker_of

ENDED = re.compile(r"""[.。!！?？:：;；][”’"')）]*$""")
_HAN = re.compile(f"[{HAN}]")
_RULE = re.compile(r"[-=_*~+|: ─━═]{3,}")
_LABEL = re.compile(r"[^，。；：:]{2,20}[：:]")


def read_plain(text: str, name: str) -> Document:
    tally = Tally(name)
    tally.add(text.count("\f") + sum(map(bool, text.splitlines())))
    lines = _without_page_furniture(text)
    width = wrap_width(lines)
    blocks: list[Block] = []
    for tabular, group in groupby(lines, key=lambda line: len(_cells(line)) > 1):
        run = list(group)
        if tabular and len(run) > 1:
            rows = [_cells(line) for line in run if not _RULE.fullmatch(line.strip())]
            columns = max(map(len, rows), default=0)
            tally.add_cells(columns, len(rows) * columns)
            padded = [row + [""] * (columns - len(row)) for row in rows]
            blocks.append(Table([[[Paragraph(c)] if c else [] for c in row] for row in padded]))
        else:
            blocks += mend(run, width)
    return Document(blocks)


def _without_page_furniture(text: str) -> list[str]:
    """Return the lines, less the headers and numbers at the edges of form-fed pages."""
    pages = [page.strip("\r\n").splitlines() for page in text.split("\f")]
    if len(pages) == 1:
        return pages[0]
    edges = [[i for i, line in enumerate(page) if line.strip()] for page in pages]
    edges = [[*filled[:1], *filled[-1:]] for filled in edges]
    seen = Counter(tidy(page[i]) for page, at in zip(pages, edges, strict=True) for i in set(at))
    lines = []
    for page, at in zip(pages, edges, strict=True):
        for index, line in enumerate(page):
            words = tidy(line)
            running = seen[words] >= max(2, len(pages) / 2) and not ENDED.search(words)
            if index not in at or not (running or says("page_number", words)):
                lines.append(line)
    return lines


def _cells(line: str) -> list[str]:
    if line.strip().startswith("|") or " | " in line:
        return [tidy(cell) for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]
    cells = [tidy(cell) for cell in line.split("\t")]
    filled = [cell for cell in cells if cell]
    # A tab also follows an item's number, and stands before a contents entry's page.
    marker = marker_of(f"{filled[0]} A") if filled else None
    numbered = marker is not None and marker.end > len(filled[0])
    if len(filled) - numbered < 2 or (filled[-1].isdecimal() and len(filled) - numbered == 2):
        return []
    return cells


def _width(line: str) -> int:
    if line.isascii():
        return len(line)
    return len(line) + sum(unicodedata.east_asian_width(c) in "WF" for c in line)


def wrap_width(lines: Sequence[str]) -> int | None:
    """Return the column at which the text was wrapped, if it was."""
    filled = [line.rstrip() for line in lines if line.strip()]
    if not filled or max(map(len, filled)) > 400:
        return None
    widths = sorted(map(_width, filled))
    width = widths[-1 - len(widths) // 50]
    # Chinese is cut at the very column, and English before a word in lower case.
    cut = sum(
        _width(line) >= width - 2 if _HAN.search(line) else after.lstrip()[0].islower()
        for line, after in pairwise(filled)
        if _width(line) >= 0.8 * width and not ENDED.search(line)
    )
    full = sum(other >= 0.8 * width for other in widths)
    return width if 30 <= width <= 140 and cut >= max(2, 0.25 * full) else None


def mend(lines: Sequence[str], width: int | None = None) -> Iterator[Paragraph]:
    """Yield the paragraphs that `lines` were broken from."""
    held: list[str] = []
    indent, last, gap = 0, "", False
    for raw in lines:
        line = tidy(raw)
        if not line:
            gap = True
        elif _RULE.fullmatch(line):
            underlined = len(held) == 1 and not gap and not ENDED.search(held[0])
            if held:
                rank = EMPHASISED - 1 - (line[0] == "=") if underlined else None
                yield replace(_paragraph(held, indent), rank=rank)
            held = []
        elif line[0] in "-—–Pp第" and says("page_number", line):
            continue
        else:
            if held and not _goes_on(held, last, raw, gap, width):
                yield _paragraph(held, indent)
                held = []
            if not held:
                indent = _indent(raw)
            held.append(line)
            last, gap = raw, False
    if held:
        yield _paragraph(held, indent)


def _indent(line: str) -> int:
    return _width(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _paragraph(lines: list[str], indent: int) -> Paragraph:
    return Paragraph(join_lines(lines), indent=indent, lines=tuple(lines) * (len(lines) > 1))


def _goes_on(held: list[str], last: str, raw: str, gap: bool, width: int | None) -> bool:
    before, line = held[-1], tidy(raw)
    ended = ENDED.search(before[-6:])
    unfinished = says("unfinished", before[-12:], whole=False)
    first_word = line[:1] if _HAN.search(line[:8]) else line.split()[0]
    full = width is not None and _width(last.rstrip()) + _width(first_word) + 3 > width
    if marker := marker_of(line):
        # A wrapped line can open with "(2) hours" or "4.2.2条规定".
        return bool(full and not ended and not gap and not marker.bullet and _in_passing(line))
    if len(held) == 1 and is_bare_marker(before):
        return True
    if _HAN.search(before):
        return _chinese_goes_on(held, line, full and _indent(raw) <= _indent(last))
    if line[0].islower():
        return not ended or (not gap and (full or before[-1] == "."))
    if gap:
        return unfinished and not before.endswith(",")
    if ended:
        return full and before[-1] != ":"
    return unfinished or (full and not before.isupper())


def _in_passing(line: str) -> bool:
    marker = marker_of(line)
    rest = line[marker.end :] if marker else line
    return bool(re.match("[条款节项章]|[，。、,]", rest))


def _chinese_goes_on(held: list[str], line: str, full: bool) -> bool:
    before = held[-1]
    marker = marker_of(held[0])
    if before[-1] in "；;":
        return full or (marker is not None and not marker.bullet and not marker.path)
    if ENDED.search(before[-6:]):
        return line[0] in "）)”"
    if says("unfinished", before[-1], whole=False) or line[0] in "，。、；）)”":
        return True
    if _LABEL.match(line) and _LABEL.match(held[0]):
        return False
    # Only the last of several headings on a line can be cut short.
    tail = re.split(f"(?<=[{HAN}]) (?=[{HAN}（(]|\\d+\\.\\d)", before)[-1]
    if len(held) == 1 and marker_of(tail) and not re.search("[，。；,;]", tail):
        marker = marker_of(tail)
        if marker and (marker.path or marker.division):
            return full and len(tail) > 30
    if full or re.search("[，。；,;]", tail):
        return True
    titled = pattern("zh", "layout", "ends_title").search(tail)
    return len(tail) >= 18 and not titled and bool(re.search("[，。；,;]", line))
