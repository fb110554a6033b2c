"""A page's words, sorted into lines and tables; and tables joined from page to page."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from stormplan.model.language import HAN
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.pdf.columns import implied_frames
from stormplan_extractor.documents.pdf.lines import Line, lines_of
from stormplan_extractor.documents.pdf.pages import Box, Page, Word
from stormplan_extractor.documents.pdf.rules import NEAR, Frame, Place, ruled_frames, rules_of
from stormplan_extractor.documents.plain import ENDED


@dataclass(slots=True)
class Grid:
    rows: list[list[list[Line]]]
    xs: list[float]
    page: int
    """The last that it reaches."""
    depth: float


def lines_in(items: Iterable[Line | Grid]) -> Iterator[Line]:
    for item in items:
        if isinstance(item, Line):
            yield item
        else:
            yield from (line for row in item.rows for cell in row for line in cell)


def lay_out(pages: list[Page]) -> Iterator[list[Line | Grid]]:
    """Yield each page's lines and tables in reading order."""
    carried: list[float] = []
    for page in pages:
        level, upright = rules_of(page.strokes)
        frames = [f for f in ruled_frames(level, upright) if f.holds_a_table(page.words)]
        free = [word for word in page.words if not any(f.cell_of(word) for f in frames)]
        level = [rule for rule in level if not any(rule in frame.level for frame in frames)]
        implied = [f for f in implied_frames(free, level, carried) if f.holds_a_table(free)]
        low = page.top + 0.8 * (page.bottom - page.top)
        carried = next((frame.xs for frame in implied if frame.ys[-1] > low), [])
        yield _items(page, frames + implied)


def _items(page: Page, frames: list[Frame]) -> list[Line | Grid]:
    height = max(page.bottom - page.top, 1)
    lines: list[Line] = []
    inside: dict[int, list[Word]] = defaultdict(list)

    def frame_of(word: Word) -> int | None:
        return next((i for i, frame in enumerate(frames) if frame.cell_of(word)), None)

    for index, words in groupby(page.words, key=frame_of):
        if index is None:
            lines += lines_of(words, page.number)
        else:
            inside[index] += words
    items: list[Line | Grid] = [*_in_reading_order(lines)]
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
        grid = Grid(_fill(frame, inside[index], page.number, specks), frame.xs, page.number, depth)
        above = [i for i, item in enumerate(items) if item.depth <= depth]
        items.insert(max(above, key=lambda i: (items[i].depth, i), default=-1) + 1, grid)
    return items


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """Keep the order of drawing, but move a box drawn late above the text that it stands over."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and line.y > runs[-1][-1].y - line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    ordered: list[Line] = []
    for run in runs:
        left, right = min(line.left for line in run), max(line.right for line in run)
        at, top, bottom = len(ordered), run[0].y - run[0].size, run[-1].y + run[-1].size
        column = any(top < other.y < bottom for other in ordered[-200:])
        for other in reversed(ordered[-200:]):
            if other.y < run[0].y or (column and (other.right < left or other.left > right)):
                break
            at -= 1
        ordered[at:at] = run
    return ordered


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


def _fill(frame: Frame, words: list[Word], page: int, specks: list[Box]) -> list[list[list[Line]]]:
    owner = frame.owners()
    held: dict[Place, list[Word]] = {cell: [] for cell in owner.values()}
    for word in words:
        if place := frame.cell_of(word):
            held[owner[place]].append(word)
    right = {cell: frame.xs[column] for (_, column), cell in owner.items()}
    cells = {cell: lines_of(own, page) for cell, own in held.items()}
    for cell, lines in cells.items():
        _add_drawn_bullets(lines, specks)
        padding = min((line.left - frame.xs[cell[1] - 1] for line in lines), default=0)
        for line in lines:
            line.margin = right[cell] - (12 if frame.implied else min(padding, 6))
    columns = range(1, len(frame.xs))
    rows = [[cells[owner[row, column]] for column in columns] for row in range(1, len(frame.ys))]
    return [row for row in rows if any(row)]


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
    for header in takewhile(lambda row: sum(map(len, row)) <= 4 * len(row), grid.rows[:3]):
        pairs = list(zip(rows[0], header, strict=True)) if rows else []
        if pairs and all(
            cell_text(cell[: len(title)]) == cell_text(title) for cell, title in pairs
        ):
            for cell, title in {id(pair[0]): pair for pair in pairs}.values():
                del cell[: len(title)]
            rows = rows if any(rows[0]) else rows[1:]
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
    if len(filled) == 1 or (
        not row[0]
        and any(cell[0].text[:2].isalpha() and cell[0].text[0].islower() for cell, _ in filled)
    ):
        return True
    cell, upper = max(filled, key=lambda pair: len(cell_text(pair[1])))
    if not upper or marker_of(cell[0].text) or ENDED.search(upper[-1].text):
        return False
    cut = upper[-1].right + 2 * upper[-1].size > upper[-1].margin and not row[0]
    return cell[0].text[0].islower() or (cut and bool(re.match(f"[{HAN}]", cell[0].text)))
