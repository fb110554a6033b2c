"""What interrupts a PDF's text: running headers, page numbers, contents and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator

from stormplan_extractor.documents.blocks import Aside, join_lines
from stormplan_extractor.documents.contents import contents_lines, says
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.pdf.grids import Grid, cell_text, lines_in
from stormplan_extractor.documents.pdf.lines import Line, Typography
from stormplan_extractor.documents.plain import ENDED

EDGE = 0.13
"""The share of a page's height, at its top and foot, in which headers and footers stand."""
_MARK = re.compile(r"(\d{1,3}(?!\.?\d)|[*①-⑳])(?![.)）、%])\s?")


def without_furniture(
    pages: list[list[Line | Grid]], typography: Typography
) -> tuple[list[Line | Grid], list[Aside]]:
    """Return the running text and tables of all pages, and apart from them the footnotes."""
    edges = [_at_edges(page) for page in pages]
    seen = Counter(key for edge in edges for key in {k for i in edge for k in _keys(i, typography)})
    often = 2 if len(pages) <= 4 else 3
    flow: list[Line | Grid] = []
    footnotes: list[Aside] = []
    for page, edge in zip(pages, edges, strict=True):
        dropped = {
            id(item)
            for item in edge
            if any(seen[key] >= often for key in _keys(item, typography))
            or (isinstance(item, Line) and says("page_number", item.text))
        }
        kept = [item for item in page if id(item) not in dropped]
        notes = _footnotes(kept, typography)
        kept = [item for item in kept if not any(item is note for note in notes)]
        footnotes += _referred_to(notes, list(lines_in(kept)))
        flow += kept
    contents = contents_lines([item.text if isinstance(item, Line) else "." for item in flow])
    return [
        item
        for index, item in enumerate(flow)
        if isinstance(item, Grid) or not (index in contents or says("continued", item.text))
    ], footnotes


def _at_edges(page: list[Line | Grid]) -> list[Line | Grid]:
    """Return what stands at the top or foot of a page, set off from the rest."""
    ordered = sorted(page, key=lambda item: item.depth)
    found: list[Line | Grid] = []
    for run in (ordered, ordered[::-1]):
        outer = [item for item in run[:4] if abs(item.depth - (run is not ordered)) < EDGE]
        for count in range(len(outer), 0, -1):
            last = outer[count - 1]
            gap = abs(run[count].depth - last.depth) if count < len(run) else 1
            if gap > 0.022 or (isinstance(last, Line) and says("page_number", last.text)):
                found += outer[:count]
                break
    return found


def _keys(item: Line | Grid, typography: Typography) -> list[tuple[str, int]]:
    """Return what a running header has in common with its copies on other pages."""
    if isinstance(item, Grid):
        cells = "".join(cell_text(cell) for row in item.rows for cell in row)
        return [(re.sub(r"\d+", "", cells), 0)] if len(cells) < 250 else []
    marker = marker_of(item.text)
    worded = ENDED.search(item.text) or (marker and not (marker.path or marker.division))
    if worded and EDGE / 2 < item.depth < 1 - EDGE / 2:
        return []
    place = round(item.depth * 50)
    keys = [(item.text, place)]
    # "Level 1" and "Level 2" may head successive pages, but not in the type of running text.
    if not typography.rank(item) or item.depth > 0.5 or item.size < typography.size:
        for number in re.finditer(r"\d{1,4}", item.text[:200]):
            rest = item.text[: number.start()] + item.text[number.end() :]
            keys.append((f"{rest.strip()} {int(number[0]) - item.page}", place))
    return keys


def _footnotes(page: list[Line | Grid], typography: Typography) -> list[Line]:
    small: list[Line] = []
    for item in sorted(page, key=lambda item: -item.depth):
        if isinstance(item, Grid) or item.depth < 0.6 or item.size > 0.93 * typography.size:
            break
        small.insert(0, item)
    marks = {word.note for line in lines_in(page) for word in line.words} if small else set()
    for index, line in enumerate(small):
        mark = _MARK.match(line.text)
        if mark and (mark[1] in marks or line.words[0].size < 0.8 * typography.size):
            return small[index:]
    return []


def _referred_to(notes: list[Line], lines: list[Line]) -> Iterator[Aside]:
    """Hang each note on the line that has its mark, else on the last of its page."""
    hosts = {word.note: line for line in lines for word in line.words}
    texts: dict[str, list[str]] = {}
    current = ""
    for line in notes:
        mark = _MARK.match(line.text)
        opens = mark and mark[1] not in texts and (
            not texts or mark[1] in hosts or line.words[0].size < 0.9 * line.size
        )  # fmt: skip
        current = mark[1] if mark and opens else current
        texts.setdefault(current, []).append(line.text[mark.end() if mark and opens else 0 :])
    for current, parts in texts.items():
        aside = Aside("note", join_lines(parts).strip(), notes[0].page)
        for host in [hosts[current]] if current in hosts else lines[-1:]:
            host.asides.append(aside)
        yield aside
