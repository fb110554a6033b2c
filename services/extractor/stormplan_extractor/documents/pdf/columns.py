"""Tables without upright rules, whose columns show only as gaps between the words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from stormplan.model.language import pattern
from stormplan_extractor.documents.blocks import join_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.pdf.pages import Word
from stormplan_extractor.documents.pdf.rules import NEAR, Frame, Rule

Span = tuple[float, float]
Baseline = list[Word]


def implied_frames(words: list[Word], level: list[Rule], carried: list[float]) -> Iterator[Frame]:
    """Yield the tables among `words`; `carried` holds the columns of one that the last page cut."""
    rest = _baselines(words)
    for rules in _stacks(level):
        if carried and rest and rest[0][0].y < rules[0][0] and _starts_columns(rest[0], carried):
            rules.insert(0, (rest[0][0].y - rest[0][0].size, *rules[0][1:]))
        for ys, lines in _banded(rules, rest):
            # Three rules mark off only the header; more mark off each row.
            yield _frame(lines, ys if len(ys) > 3 else [*ys, *_row_tops(lines)])
            carried = []
            rest = [line for line in rest if not ys[0] < line[0].y < ys[-1]]
    start = 0
    while start < len(rest):
        header = _is_header(rest[start])
        going_on = bool(carried) and start < 3 and _starts_columns(rest[start], carried)
        lines = (
            _while_in_columns(rest[start:], None if header else carried)
            if header or going_on
            else []
        )
        if len(lines) > header:
            top, bottom = lines[0][0].y - lines[0][0].size, lines[-1][0].y + 1
            yield _frame(lines, [top, bottom, *_row_tops(lines)])
            carried = []
        start += max(len(lines), 1)


def _baselines(words: list[Word]) -> list[Baseline]:
    lines: list[Baseline] = []
    for word in sorted(words, key=lambda word: word.y):
        if lines and word.y - lines[-1][0].y < 0.4 * word.size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _spans(lines: Sequence[Baseline]) -> list[Span]:
    """Return the stretches across the page that the words cover."""
    spans: list[Span] = []
    reach = 0.0
    for word in sorted((word for line in lines for word in line), key=lambda word: word.left):
        if spans and word.left < reach:
            spans[-1] = (spans[-1][0], max(spans[-1][1], word.right))
        else:
            spans.append((word.left, word.right))
            reach = word.right
        # A bullet belongs to the text after it, across the gap.
        bullet = len(word.text) == 1 and not word.text.isalnum()
        reach = max(reach, word.right + word.size * (2.5 if bullet else 0.7))
    return spans


def _stacks(level: list[Rule]) -> Iterator[list[Rule]]:
    """Yield each set of three or more wide rules that start and end at the same places."""
    stacks: list[list[Rule]] = []
    for rule in (rule for rule in level if rule[2] - rule[1] > 150):
        alike = (s for s in stacks if abs(s[0][1] - rule[1]) + abs(s[0][2] - rule[2]) < 2 * NEAR)
        if stack := next(alike, None):
            stack.append(rule)
        else:
            stacks.append([rule])
    return (stack for stack in stacks if len(stack) > 2)


def _banded(
    rules: list[Rule], lines: list[Baseline]
) -> Iterator[tuple[list[float], list[Baseline]]]:
    """Yield the runs of bands between rules that have the same gaps."""
    ys: list[float] = []
    held: list[Baseline] = []
    for (top, left, right), (bottom, _, _) in pairwise(rules):
        band = [line for line in lines if top < line[0].y < bottom]
        inside = all(left - NEAR < line[0].left and line[-1].right < right + NEAR for line in band)
        spans = _spans(held + band)
        # The rest of a row from the page before may fill only one cell.
        narrow = bool(spans) and spans[0][1] - spans[0][0] < (right - left) / 2
        if inside and (len(spans) > 1 or narrow):
            ys, held = [*(ys or [top]), bottom], held + band
            continue
        if len(ys) > 2:
            yield ys, held
        ys, held = [], []
    if len(ys) > 2:
        yield ys, held


def _cells(line: Baseline, spans: list[Span]) -> list[str]:
    return [join_lines([w.text for w in line if a <= w.left <= z]) for a, z in spans]


def _is_header(line: Baseline) -> bool:
    spans = _spans([line]) if len(line) < 40 else []
    if len(spans) < 2:
        return False
    known = [
        role
        for title in _cells(line, spans)
        for role in ("actor", "action", "topic", "level", "time", "trigger")
        if pattern("en", "outline", f"{role}_column").fullmatch(title)
        or pattern("zh", "outline", f"{role}_column").fullmatch(title)
    ]
    # The words of a justified line stand apart too, and all equally.
    apart = all(b[0] - a[1] > 1.2 * line[0].size for a, b in pairwise(spans))
    return apart and len(set(known)) > 1


def _starts_columns(line: Baseline, xs: list[float]) -> bool:
    starts = [any(abs(a - 2 - x) < 2 * NEAR for x in xs[1:-1]) for a, _ in _spans([line])]
    return starts[-1] and all(starts[1:])


def _while_in_columns(lines: list[Baseline], xs: list[float] | None) -> list[Baseline]:
    """Return the first lines that keep the gaps of their header, or of the page before."""
    held, wanted = lines[:1], len(_spans(lines[:1]))
    for line in lines[1:400]:
        if line[0].y - held[-1][0].y > 3.5 * line[0].size:
            break
        if xs and any(a < x - NEAR and x + NEAR < z for a, z in _spans([line]) for x in xs[1:-1]):
            break
        if not xs and len(_spans([*held[:1], *held[-8:], line])) < wanted:
            break
        held.append(line)
    return held


def _row_tops(lines: list[Baseline]) -> Iterator[float]:
    """Yield where rows begin: at a line with text in one of the first columns, and a new start."""
    spans = _spans(lines)
    steps = [b[0].y - a[0].y for a, b in pairwise(lines)]
    spaced = bool(steps) and max(steps) > 1.25 * min(steps)
    for index, (above, line) in enumerate(pairwise(lines)):
        upper, cells = _cells(above, spans), _cells(line, spans)
        filled = [column for column, cell in enumerate(cells) if cell]
        if len(filled) < 2 or cells[filled[-1]][0].islower():
            continue
        # Where rows are not set apart, only a full stop or an empty cell parts them.
        ended = upper[filled[-1]].endswith((".", "。")) and not marker_of(cells[filled[-1]])
        parted = steps[index] > 1.2 * min(steps) if spaced else ended or not upper[filled[0]]
        if parted or (not index and _is_header(above)):
            yield line[0].y - line[0].size


def _frame(lines: list[Baseline], ys: list[float]) -> Frame:
    spans = _spans(lines)
    xs = [*(left - 2 for left, _ in spans), spans[-1][1] + 2]
    level = sorted((y, xs[0], xs[-1]) for y in ys)
    return Frame(level, [(x, min(ys), max(ys)) for x in xs], implied=True)
