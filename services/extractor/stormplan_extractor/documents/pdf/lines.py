"""Words into lines, and lines into paragraphs."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from stormplan.model.language import HAN
from stormplan_extractor.documents.blocks import EMPHASISED, Aside, Paragraph, join_lines, tidy
from stormplan_extractor.documents.contents import says
from stormplan_extractor.documents.markers import is_bare_marker, marker_of
from stormplan_extractor.documents.pdf.pages import Word
from stormplan_extractor.documents.plain import ENDED
from stormplan_extractor.documents.site import links_alone

_HAN = re.compile(f"[{HAN}]")


@dataclass(slots=True)
class Line:
    words: list[Word]
    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    bold: bool
    margin: float = 0
    """How far right it could have run."""
    depth: float = 0
    """How far down its page it stands, from 0 to 1."""
    asides: list[Aside] = field(default_factory=list)


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    """Group words, taken in the order in which they were drawn, by their baseline."""
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        reach = max(word.size, last.size) if last else 0
        if last and abs(word.y - last.y) < 0.55 * reach and word.left > last.left - reach:
            note = word.text.isdigit() and word.size < 0.8 * last.size and word.y < last.y - 1
            if note:
                last.note += word.text * (not last.note.endswith(word.text))
            else:
                groups[-1].append(word)
        else:
            groups.append([word])
    return [line for group in groups if (line := line_of(group, page)).text]


def line_of(words: list[Word], page: int) -> Line:
    main = max(words[::-1], key=lambda word: len(word.text))
    worded = [word for word in words[len(words) > 1 :] if any(map(str.isalpha, word.text))]
    bold = all(word.bold for word in worded or words)
    text = _text(words)
    return Line(words, text, page, words[0].left, words[-1].right, main.y, main.size, bold)


def _text(words: Sequence[Word]) -> str:
    parts = [word.text for word in words[:1]]
    for before, word in pairwise(words):
        gap = (word.left - before.right) / word.size
        # Chinese is spread out to fill a line and around figures; PDFium takes that for spaces.
        chinese = _HAN.search(before.text + word.text)
        numbered = before is words[0] and before.text[-1:].isascii()
        spaced = word.spaced and (numbered or not chinese)
        parts.append(f" {word.text}" if spaced or gap > 0.45 else word.text)
    return tidy("".join(parts))


@dataclass(frozen=True, slots=True)
class Typography:
    """How a document sets its running text."""

    size: float
    leading: float
    """From one baseline to the next, in multiples of the type size."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Typography":
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[round(line.size * 2) / 2] += len(line.text) ** 2
        steps = Counter(
            round((b.y - a.y) / b.size, 1)
            for a, b in pairwise(lines)
            if 0.9 < (b.y - a.y) / b.size < 3 and _is_full(a, b) and not ENDED.search(a.text)
        )
        size = sizes.most_common(1)[0][0] if sizes else 10
        return cls(size, steps.most_common(1)[0][0] if steps else 1.25)

    def rank(self, line: Line) -> int | None:
        if line.size > 1.08 * self.size:
            return max(2, EMPHASISED - 2 * round(8 * math.log2(line.size / self.size) + 1))
        return EMPHASISED if line.bold else None


def paragraphs(lines: Sequence[Line], typography: Typography) -> list[Paragraph]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _goes_on(groups[-1], line, typography):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_paragraph(group, typography) for group in groups]


def _paragraph(lines: list[Line], typography: Typography) -> Paragraph:
    first, texts = lines[0], [line.text for line in lines]
    marker = marker_of(first.text)
    words = [word for line in lines[:2] for word in line.words]
    words = words[1:] if marker and words[0].text == marker.text else words
    lead = _text(list(takewhile(lambda word: word.bold, words)))
    rank = typography.rank(first) if all(map(typography.rank, lines)) else None
    # In the same type, a numbered heading stands above one without a number.
    if rank and not marker and rank < EMPHASISED:
        rank += 1
    indent = 2 * first.left / typography.size
    asides = [aside for line in lines for aside in line.asides]
    parts = (*texts,) * (len(texts) > 1)
    links = links_alone([(word.text, word.link) for line in lines for word in line.words])
    return Paragraph(join_lines(texts), first.page, rank, indent, lead, parts, links, asides)


def _is_full(line: Line, following: Line) -> bool:
    """Whether the first word of the following line would not have fitted on this one."""
    word = following.words[0]
    slack = 2 * line.size if _HAN.match(word.text) else 0.6 * line.size
    return line.right + (word.right - word.left) + slack > line.margin


def _goes_on(held: list[Line], line: Line, typography: Typography) -> bool:
    before, first = held[-1], held[0]
    if before is first and is_bare_marker(first.text) and not marker_of(line.text):
        return True
    if abs(line.size - before.size) > 0.12 * line.size:
        return False
    step = (line.y - before.y) / line.size
    turned = line.page != before.page or step < 0
    leading = (before.y - held[-2].y) / line.size if len(held) > 1 else 0
    leading = leading if 0.9 < leading < 3 else typography.leading
    apart = not turned and step > leading + 0.25
    ended = bool(ENDED.search(before.text[-6:]))
    unfinished = says("unfinished", before.text[-12:], whole=False)
    full = _is_full(before, line)
    if marker_of(line.text):
        return (
            full and not apart and (_inline(held, line) or (not ended and _in_passing(held, line)))
        )
    if line.text[0].islower() and not ended:
        return turned or step < 2 * leading + 0.5
    if apart and not (unfinished and full and step < 2.5):
        return False
    if before.bold != line.bold and (line.bold or (first.bold and not full)) and not unfinished:
        return (
            full and not ended and line.words[0].bold and not marker_of(first.text) and not turned
        )
    if not full:
        return unfinished and not before.text.endswith(",")
    if not ended:
        return not (turned and line.left < before.left - 3 * line.size and len(held) > 1)
    return _is_in_line(held, line, turned) and before.text[-1] not in ":："


def _is_in_line(held: list[Line], line: Line, turned: bool) -> bool:
    """Whether `line` starts where the next line of this paragraph would."""
    first, before = held[0], held[-1]
    if turned and line.page == before.page:
        return False
    if len(held) > 1:
        return abs(line.left - before.left) < 0.8 * line.size
    if _HAN.search(first.text):
        return line.left < first.left - line.size or (bool(marker_of(first.text)) and (
            line.left > first.left + line.size / 2
        ))  # fmt: skip
    if marker_of(first.text):
        return abs(line.left - first.left) > line.size / 2
    return line.left < first.left + 0.8 * line.size


def _inline(held: list[Line], line: Line) -> bool:
    """Whether `line` opens with the "(2)" of a sentence that has its "(1)" in mid-line."""
    number = re.match(r"\((\d)\) [a-z]", line.text)
    return number is not None and any(f" ({int(number[1]) - 1}) " in o.text for o in held[-6:])


def _in_passing(held: list[Line], line: Line) -> bool:
    """Whether a number that opens a wrapped line belongs to the sentence."""
    marker = marker_of(line.text)
    rest = line.text[marker.end :] if marker else ""
    if marker and marker.bullet:
        return marker.text in "+–—" and not held[0].text.startswith(marker.text) and (
            (abs(line.left - held[-1].left) < 0.5 * line.size and len(held) > 1)
            or held[-1].text.count("(") > held[-1].text.count(")")
        )  # fmt: skip
    if re.match("[条款节项章，。、,]", rest):
        return True
    if line.bold or re.search(r"[;,] (and|or)$", held[-1].text):
        return False
    if len(held) > 1 and abs(line.left - held[-1].left) > 0.5 * line.size:
        return False
    opened = marker_of(held[0].text)
    if opened and abs(line.left - held[0].left) < 0.5 * line.size:
        return False
    return says("unfinished", held[-1].text[-12:], whole=False) or len(held) > 1
