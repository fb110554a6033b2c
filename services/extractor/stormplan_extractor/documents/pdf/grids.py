"""Ruled tables: cells from the lines drawn on a page, joined from page to page."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from stormplan.model.language import HAN
from stormplan_extractor.documents.blocks import MAX_COLUMNS
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.pdf.lines import Line, lines_of
from stormplan_extractor.documents.pdf.pages import THIN, Box, Page, Word
from stormplan_extractor.documents.plain import ENDED

NEAR = 3.0
MAX_RULES = 1_500

Rule = tuple[float, float, float]
"""Its position across, and where it starts and ends along."""


@dataclass(slots=True)
class Grid:
    rows: list[list[list[Line]]]
    xs: list[float]
    page: int
    """The last that it reaches."""
    depth: float


def lay_out(page: Page) -> list[Line | Grid]:
    """Return a page's lines and tables in reading order."""
    frames = [frame for frame in _frames(page.strokes) if frame.holds_a_table(page.words)]
    height = max(page.bottom - page.top, 1)
    items: list[Line | Grid] = []
    inside: dict[int, list[Word]] = defaultdict(list)

    def frame_of(word: Word) -> int | None:
        return next((i for i, frame in enumerate(frames) if frame.cell_of(word)), None)

    for index, words in groupby(page.words, key=frame_of):
        if index is None:
            items += lines_of(words, page.number)
        else:
            inside[index] += words
    lines = [item for item in items if isinstance(item, Line)]
    specks = [
        b for b in page.strokes if 1.5 < b[2] - b[0] < 7 and abs(b[2] - b[0] - b[3] + b[1]) < 1
    ]
    _add_drawn_bullets(lines, specks)
    _set_margins(lines)
    for line in lines:
        line.depth = (line.y - page.top) / height
    for index in sorted(inside, key=lambda i: frames[i].ys[0]):
        frame = frames[index]
        depth = (frame.ys[0] - page.top) / height
        grid = Grid(frame.fill(inside[index], page.number, specks), frame.xs, page.number, depth)
        above = [i for i, item in enumerate(items) if item.depth <= depth]
        items.insert(max(above, key=lambda i: (items[i].depth, i), default=-1) + 1, grid)
    return items


def _add_drawn_bullets(lines: list[Line], specks: list[Box]) -> None:
    """Browsers draw a list's bullets as shapes."""
    for line in lines if len(specks) < 300 else ():
        for left, top, right, bottom in specks:
            level = line.y - 0.7 * line.size < top and bottom < line.y + 0.5
            if level and 0 < line.left - right < 1.5 * line.size and not marker_of(line.text):
                line.text, line.left = f"• {line.text}", left


def _set_margins(lines: list[Line]) -> None:
    """A line can run to the edge of the page's text, or of its own column."""
    if not lines:
        return
    edge = max(line.right for line in lines)
    by_height = sorted(lines, key=lambda line: line.y)
    ys = [line.y for line in by_height]
    for line in lines:
        start, end = (
            bisect_left(ys, line.y - 8 * line.size),
            bisect_right(ys, line.y + 8 * line.size),
        )
        near = by_height[start:end][:200]
        beside = [o.left for o in near if o.left > line.right and abs(o.y - line.y) < line.size]
        column = [o.right for o in near if beside and o.right < min(beside)]
        line.margin = max(column, default=edge)


class _Frame:
    """Rules that touch one another, and the cells that they enclose."""

    def __init__(self, level: list[Rule], upright: list[Rule]) -> None:
        self.level, self.upright = level, upright
        # A table may lack its outer rules, or be cut open by the end of the page.
        self.xs = _distinct([r[0] for r in upright], [end for r in level for end in r[1:]])
        self.ys = _distinct([r[0] for r in level], [end for r in upright for end in r[1:]])

    def cell_of(self, word: Word) -> tuple[int, int] | None:
        row = bisect_right(self.ys, word.y - 0.3 * word.size)
        column = bisect_right(self.xs, word.left + min(word.size, word.right - word.left) / 2)
        return (row, column) if 0 < row < len(self.ys) and 0 < column < len(self.xs) else None

    def holds_a_table(self, words: list[Word]) -> bool:
        if not 2 < len(self.xs) <= MAX_COLUMNS or len(self.ys) < 2:
            return False
        return any(map(self.cell_of, words))

    def fill(self, words: list[Word], page: int, specks: list[Box]) -> list[list[list[Line]]]:
        owner: dict[tuple[int, int], tuple[int, int]] = {}
        places = [[(r, c) for c in range(1, len(self.xs))] for r in range(1, len(self.ys))]
        for row, column in (place for places_in_row in places for place in places_in_row):
            x, y = sum(self.xs[column - 1 : column + 1]) / 2, sum(self.ys[row - 1 : row + 1]) / 2
            if column > 1 and not _ruled(self.upright, self.xs[column - 1], y):
                owner[row, column] = owner[row, column - 1]
            elif row > 1 and not _ruled(self.level, self.ys[row - 1], x):
                owner[row, column] = owner[row - 1, column]
            else:
                owner[row, column] = row, column
        held: dict[tuple[int, int], list[Word]] = {cell: [] for cell in owner.values()}
        for word in words:
            if place := self.cell_of(word):
                held[owner[place]].append(word)
        right = {cell: self.xs[column] for (_, column), cell in owner.items()}
        cells = {cell: lines_of(own, page) for cell, own in held.items()}
        for cell, lines in cells.items():
            _add_drawn_bullets(lines, specks)
            padding = min((line.left - self.xs[cell[1] - 1] for line in lines), default=0)
            for line in lines:
                line.margin = right[cell] - min(padding, 6)
        rows = [[cells[owner[place]] for place in row] for row in places]
        return [row for row in rows if any(row)]


def _ruled(rules: list[Rule], across: float, along: float) -> bool:
    near = rules[
        bisect_left(rules, (across - 2 * NEAR,)) : bisect_left(rules, (across + 2 * NEAR,))
    ]
    return any(start <= along <= end for _, start, end in near)


def _distinct(positions: list[float], ends: list[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted([*positions, min(ends), max(ends)]):
        if not kept or position - kept[-1] > 2 * NEAR:
            kept.append(position)
    return kept


def _rules(pieces: list[Rule]) -> list[Rule]:
    """Join the pieces that lie on one line and touch."""
    bands: list[list[Rule]] = []
    for piece in sorted(pieces):
        if bands and piece[0] - bands[-1][0][0] < 1.5:
            bands[-1].append(piece)
        else:
            bands.append([piece])
    rules: list[Rule] = []
    for band in bands:
        across = band[0][0]
        for _, start, end in sorted(band, key=lambda piece: piece[1]):
            if rules and rules[-1][0] == across and start <= rules[-1][2] + NEAR:
                rules[-1] = (across, rules[-1][1], max(end, rules[-1][2]))
            else:
                rules.append((across, start, end))
    return [rule for rule in rules if rule[2] - rule[1] > 8]


def _frames(strokes: list[Box]) -> Iterator[_Frame]:
    level = _rules([((t + b) / 2, a, z) for a, t, z, b in strokes if b - t <= THIN])
    upright = _rules([((a + z) / 2, t, b) for a, t, z, b in strokes if z - a <= THIN])
    if len(level) + len(upright) > MAX_RULES:
        return
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for rule in upright:
        x, top, bottom = rule
        crossed = {
            r
            for r in level
            if top - NEAR <= r[0] <= bottom + NEAR and r[1] - NEAR <= x <= r[2] + NEAR
        }
        joined = [group for group in groups if group[0] & crossed]
        if crossed:
            groups = [group for group in groups if not group[0] & crossed]
            uprights = [rule, *(other for group in joined for other in group[1])]
            groups.append((crossed.union(*(group[0] for group in joined)), uprights))
    for levels, uprights in groups:
        yield _Frame(sorted(levels), sorted(uprights))


def cell_text(cell: list[Line]) -> str:
    return re.sub(r"\W+", "", "".join(line.text for line in cell))


def continue_grid(grid: Grid, following: Grid) -> bool:
    """Add `following` to `grid` if it is the same table on the next page."""
    if following.page != grid.page + 1 or not grid.rows:
        return False
    rows = following.rows
    if len(following.xs) != len(grid.xs):
        # A page may lack a column that only other pages divide.
        shift = grid.xs[0] - following.xs[0]
        shifted = [x + shift for x in following.xs]
        if not all(any(abs(x - other) < 2 * NEAR for other in grid.xs) for x in shifted):
            return False
        columns = [min(bisect_right(shifted, x + 2 * NEAR), len(shifted) - 1) for x in grid.xs[:-1]]
        rows = [[row[column - 1] for column in columns] for row in rows]
    for header in grid.rows[:3]:
        if rows and list(map(cell_text, rows[0])) == list(map(cell_text, header)):
            rows = rows[1:]
    if rows and _is_rest_of(rows[0], grid.rows[-1]):
        above = {id(cell): upper for cell, upper in zip(rows[0], grid.rows[-1], strict=True)}
        for cell in {id(cell): cell for cell in rows[0]}.values():
            above[id(cell)].extend(cell)
        rows = [[above.get(id(cell), cell) for cell in row] for row in rows[1:]]
    grid.rows += rows
    grid.page = following.page
    return True


def _is_rest_of(row: list[list[Line]], above: list[list[Line]]) -> bool:
    filled = [(cell, upper) for cell, upper in zip(row, above, strict=True) if cell]
    if len(filled) == 1:
        return True
    cell, upper = max(filled, key=lambda pair: len(cell_text(pair[1])))
    if not upper or marker_of(cell[0].text) or ENDED.search(upper[-1].text):
        return False
    cut = upper[-1].right + 2 * upper[-1].size > upper[-1].margin and not row[0]
    return cell[0].text[0].islower() or (cut and bool(re.match(f"[{HAN}]", cell[0].text)))
