"""Read the line notation of `labels/README.md` into character spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

Span = tuple[int, int]

KINDS = {"?": "may", "!": "must_not", ":": "lead"}
EXTRAS = {"R": "recipient", "C": "condition", "T": "time", "X": "exception"}


@dataclass
class Labelled:
    """One predicate with its arguments, as (role, start, end) in characters."""

    kind: str
    predicate: Span
    arguments: list[tuple[str, int, int]] = field(default_factory=list)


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


def frames(text: str, lines: list[str]) -> list[Labelled]:
    """Place each line's spans in `text`, or raise ValueError naming the line."""
    found: list[Labelled] = []
    for line in lines:
        try:
            found.append(_frame(text, line, found[-1] if found else None))
        except ValueError as error:
            raise ValueError(f"{error}, in: {line}") from None
    return found


def _frame(text: str, line: str, previous: Labelled | None) -> Labelled:
    actors, verb, *rest = (cell.strip() for cell in line.split("|"))
    wording, nth = _counted(verb.lstrip("".join(KINDS)))
    # A word that lies inside an earlier verb's object is rarely the next verb.
    later = [s for s in _places(text, wording) if not previous or s[0] >= previous.predicate[1]]
    free = [s for s in later if not previous or not _overlaps(s, previous.arguments)]
    choices = later if nth else free or later
    if len(choices) < (nth or 1):
        raise ValueError(f"verb {wording!r} does not follow the previous verb")
    frame = Labelled(KINDS.get(verb[0], "must"), choices[(nth or 1) - 1])
    cells = [("actor", actors), *(("object", cell) for cell in rest[:1])]
    for cell in filter(None, rest[1:]):
        if cell[0] not in EXTRAS:
            raise ValueError(f"an extra starts with one of {''.join(EXTRAS)}")
        cells.append((EXTRAS[cell[0]], cell[1:].strip()))
    for role, cell in cells:
        if cell == "=":
            frame.arguments += [a for a in (previous.arguments if previous else []) if a[0] == role]
        elif cell not in ("-", ""):
            for piece in cell.split(" + "):
                frame.arguments.append((role, *_nearest(text, piece.strip(), role, frame)))
    return frame


def _nearest(text: str, piece: str, role: str, frame: Labelled) -> Span:
    wording, nth = _counted(piece)
    start, end = frame.predicate
    places = _places(text, wording)[nth - 1 : nth] if nth else _places(text, wording)
    places = [s for s in places if not _overlaps(s, [("", start, end), *frame.arguments])]
    if not places:
        raise ValueError(f"{wording!r} is not in the paragraph, or overlaps another span")
    # Actors mostly precede their verb, and objects follow it.
    behind, ahead = (1, 20) if role == "actor" else (4, 1) if role == "object" else (1, 1)
    return min(places, key=lambda s: (start - s[1]) * behind if s[1] <= start else (s[0] - end) * ahead)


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


def _overlaps(span: Span, arguments: list[tuple[str, int, int]]) -> bool:
    return any(span[0] < end and start < span[1] for _, start, end in arguments)
