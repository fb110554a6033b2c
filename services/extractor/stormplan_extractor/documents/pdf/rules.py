"""The lines drawn on a page, and the cells that they enclose."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import product

from stormplan_extractor.documents.blocks import MAX_COLUMNS
from stormplan_extractor.documents.pdf.pages import THIN, Box, Word

NEAR = 3.0
MAX_RULES = 1_500
"""On one page. Past this it is a drawing."""

Rule = tuple[float, float, float]
"""Its position across, and where it starts and ends along."""
Place = tuple[int, int]


class Frame:
    """Rules that touch one another, and the cells that they enclose."""

    def __init__(self, level: list[Rule], upright: list[Rule], implied: bool = False) -> None:
        self.level, self.upright, self.implied = level, upright, implied
        # A table may lack its outer rules, or be cut open by the end of the page.
        self.xs = _distinct([r[0] for r in upright], [end for r in level for end in r[1:]])
        self.ys = _distinct([r[0] for r in level], [end for r in upright for end in r[1:]])

    def cell_of(self, word: Word) -> Place | None:
        row = bisect_right(self.ys, word.y - 0.3 * word.size)
        column = bisect_right(self.xs, word.left + min(word.size, word.right - word.left) / 2)
        return (row, column) if 0 < row < len(self.ys) and 0 < column < len(self.xs) else None

    def holds_a_table(self, words: list[Word]) -> bool:
        if not 2 < len(self.xs) <= MAX_COLUMNS or len(self.ys) < 2:
            return False
        return any(map(self.cell_of, words))

    def owners(self) -> dict[Place, Place]:
        """Return, for each place of the grid, the first place of the cell that covers it."""
        owner: dict[Place, Place] = {}
        for row, column in product(range(1, len(self.ys)), range(1, len(self.xs))):
            x, y = sum(self.xs[column - 1 : column + 1]) / 2, sum(self.ys[row - 1 : row + 1]) / 2
            if column > 1 and not _ruled(self.upright, self.xs[column - 1], y):
                owner[row, column] = owner[row, column - 1]
            elif row > 1 and not _ruled(self.level, self.ys[row - 1], x):
                owner[row, column] = owner[row - 1, column]
            else:
                owner[row, column] = row, column
        return owner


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


def rules_of(strokes: list[Box]) -> tuple[list[Rule], list[Rule]]:
    """Return the level rules and the upright ones."""
    level = _rules([((t + b) / 2, a, z) for a, t, z, b in strokes if b - t <= THIN])
    upright = _rules([((a + z) / 2, t, b) for a, t, z, b in strokes if z - a <= THIN])
    return (level, upright) if len(level) + len(upright) <= MAX_RULES else ([], [])


def ruled_frames(level: list[Rule], upright: list[Rule]) -> Iterator[Frame]:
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
        yield Frame(sorted(levels), sorted(uprights))
