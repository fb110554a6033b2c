"""Contents pages and page numbers, which repeat a plan's headings and say nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from stormplan.model.language import pattern
from stormplan_extractor.documents.markers import marker_of

_LEADERS = re.compile(r"(?:[.·…_] ?){4}\s*[(（]?(?:\d{1,4}|[ivx]{1,5})[)）]?$|……\s*\d{1,4}$")
_PAGED = re.compile(r"\D\s?\d{1,4}$")
_SENTENCE = re.compile(r"[。；;]|\w{3}\.$")


def says(key: str, line: str, *, whole: bool = True) -> bool:
    """Whether `line` is, or holds, the layout word `key` of either language."""
    return any(
        (regex.fullmatch(line) if whole else regex.search(line))
        for regex in (pattern("en", "layout", key), pattern("zh", "layout", key))
    )


def contents_lines(lines: Sequence[str]) -> set[int]:
    """Return the indexes of the lines that belong to a table of contents."""
    found = {i for i, line in enumerate(lines) if _LEADERS.search(line[-24:])}
    titles = (i for i, line in enumerate(lines) if len(line) < 30 and says("contents", line))
    for index in islice(titles, 20):
        found.update(range(index, _end_of_entries(lines, index + 1)))
    return found | _repeated_headings(lines)


def _end_of_entries(lines: Sequence[str], start: int) -> int:
    end, listed, dotted = start, set(), False
    later = Counter(_squeezed(line) for line in lines[start:] if len(line) < 150)
    for index in range(start, len(lines)):
        line = lines[index]
        leaders = _LEADERS.search(line[-24:])
        if index - end > 2 or (not leaders and (len(line) > 150 or _SENTENCE.search(line))):
            break
        marker = marker_of(line)
        if _squeezed(line) in listed:
            break
        dotted = dotted or bool(leaders)
        if leaders or (not dotted and _PAGED.search(line[marker.end if marker else 0 :])):
            end = index + 1
        elif later[_squeezed(line)] > 1 and index == end and not dotted:
            end = index + 1
            listed.add(_squeezed(line))
    return end


def _repeated_headings(lines: Sequence[str]) -> set[int]:
    """Find contents without page numbers: a run of headings that then starts again."""
    start = None
    for index, line in enumerate(lines[:1000]):
        if start is not None and index - start >= 4 and _squeezed(line) == _squeezed(lines[start]):
            return set(range(start, index)) if _recur(lines[start:index], lines[index:]) else set()
        if len(line) > 150 or _SENTENCE.search(line):
            if start is not None and index - start >= 4:
                break
            start = None
        elif start is None and (marker := marker_of(line)) and not marker.bullet:
            start = index
    return set()


def _recur(entries: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether `entries` are headings of `rest`, and not a checklist that each level repeats."""
    later = {_squeezed(line)[:6] for line in rest}
    headings = 0
    for line in entries:
        marker = marker_of(line)
        if marker and (
            marker.bullet or pattern("en", "outline", "imperative").match(line[marker.end :])
        ):
            return False
        headings += bool(marker) and _squeezed(line)[:6] in later
    return headings >= 0.8 * len(entries)


def _squeezed(line: str) -> str:
    return re.sub(r"\W+", "", line).casefold()
