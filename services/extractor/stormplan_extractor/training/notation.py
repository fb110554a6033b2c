"""Read the line notation of `labels/README.md` into character spans."""

import re
from collections.abc import Iterator, Sequence

from stormplan_extractor.tagging.scheme import Frame, Mark

Span = tuple[int, int]

KINDS = {"?": "may", "!": "must_not", ":": "lead"}
EXTRAS = {"R": "recipient", "C": "condition", "T": "time", "X": "exception"}


def paragraphs(source: str) -> Iterator[tuple[int, str, list[str]]]:
    """Yield each paragraph's line number, its text and the lines under it."""
    current: tuple[int, str, list[str]] | None = None
    for number, line in enumerate(source.splitlines(), 1):
        if line.startswith("> "):
            if current:
                yield current
            current = (number, line[2:].strip(), [])
        elif line.strip() and current:
            current[2].append(line.strip())
    if current:
        yield current


def frames(text: str, lines: list[str]) -> list[Frame]:
    """Place each line's spans in `text`, or raise ValueError naming the line."""
    found: list[Frame] = []
    for line in lines:
        try:
            found.append(_frame(text, line, found[-1] if found else None))
        except ValueError as error:
            raise ValueError(f"{error}, in: {line}") from None
    return found


def _frame(text: str, line: str, previous: Frame | None) -> Frame:
    actors, verb, *rest = (cell.strip() for cell in line.split("|"))
    wording, nth = _counted(verb.lstrip("".join(KINDS)))
    # A word that lies inside an earlier verb's object is rarely the next verb.
    later = [s for s in _places(text, wording) if not previous or s[0] >= previous.predicate.end]
    free = [s for s in later if not previous or not _overlaps(s, previous.arguments)]
    choices = later if nth else free or later
    if len(choices) < (nth or 1):
        raise ValueError(f"verb {wording!r} does not follow the previous verb")
    marks = [Mark(KINDS.get(verb[0], "must"), *choices[(nth or 1) - 1])]
    cells = [("actor", actors), *(("object", cell) for cell in rest[:1])]
    for cell in filter(None, rest[1:]):
        if cell[0] not in EXTRAS:
            raise ValueError(f"an extra starts with one of {''.join(EXTRAS)}")
        cells.append((EXTRAS[cell[0]], cell[1:].strip()))
    for role, cell in cells:
        if cell == "=":
            marks += [m for m in (previous.arguments if previous else ()) if m.label == role]
        elif cell not in ("-", ""):
            for piece in cell.split(" + "):
                marks.append(Mark(role, *_nearest(text, piece.strip(), role, marks)))
    return Frame(marks[0], tuple(marks[1:]))


def _nearest(text: str, piece: str, role: str, taken: list[Mark]) -> Span:
    wording, nth = _counted(piece)
    _, start, end = taken[0]
    places = _places(text, wording)[nth - 1 : nth] if nth else _places(text, wording)
    places = [s for s in places if not _overlaps(s, taken)]
    if not places:
        raise ValueError(f"{wording!r} is not in the paragraph, or overlaps another span")
    # Actors mostly precede their verb, and objects follow it.
    behind, ahead = (1, 20) if role == "actor" else (4, 1) if role == "object" else (1, 1)
    return min(
        places, key=lambda s: (start - s[1]) * behind if s[1] <= start else (s[0] - end) * ahead
    )


def _counted(piece: str) -> tuple[str, int]:
    match = re.fullmatch(r"(.+)@(\d+)", piece)
    return (match[1], int(match[2])) if match else (piece, 0)


def _places(text: str, wording: str) -> list[Span]:
    pattern = ".*?".join(_whole(part.strip()) for part in wording.split("…"))
    return [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)]


def _whole(part: str) -> str:
    before = "(?<![A-Za-z])" if re.match("[A-Za-z]", part) else ""
    after = "(?![A-Za-z])" if re.search("[A-Za-z]$", part) else ""
    return before + re.escape(part) + after


def _overlaps(span: Span, arguments: Sequence[Mark]) -> bool:
    return any(span[0] < end and start < span[1] for _, start, end in arguments)
