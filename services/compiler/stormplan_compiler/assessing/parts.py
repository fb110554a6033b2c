"""The phrases of a trigger as tests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

from stormplan.model.passage import (
    ANY,
    LANDFALL,
    Mention,
    Passage,
    cue,
    pattern,
)
from stormplan_compiler.assessing.conditions import Test
from stormplan_compiler.assessing.estimates import provinces_in
from stormplan_compiler.assessing.outlook import ground_of, period_of
from stormplan_compiler.assessing.statements import has_content, remark

_ASIDE = 6
"""Words beside a time or an impact; more than that are a condition of their own."""

Joint = Literal["", "and", "or", ", or", "; or"]
"""What stands before a test: nothing, or a connective with the stop that precedes it."""


@dataclass(frozen=True, slots=True)
class Below:
    """What the less severe levels' triggers say, which settles two ambiguous wordings."""

    weakest_class: float = 99.0
    """Above a level for tropical storms, "typhoon" is a class, and not any storm."""
    hours_after: float = 0.0
    """A timetable's row "+48 hours" starts where the row before it ends."""
    hours_before: float = inf
    """Of the row before. Rows count down, so a greater time with no sign is after landfall."""

    def is_past(self, passage: Passage, time: Mention) -> bool:
        is_bare = len(passage.mentions) == 1 and not has_content(bare(passage.rest))
        is_signed = cue("counts_down").search(passage.text)
        return time.name == "past" or (is_bare and not is_signed and time.high > self.hours_before)

    def including(self, passage: Passage) -> "Below":
        classes = [m.low for m in passage.of("class") if m.name != "loose"]
        past = [m.high for m in passage.of("hours") if self.is_past(passage, m)]
        ahead = [0] if past else [m.high for m in passage.of("hours")]
        if [mention.low for mention in passage.mentions] == [LANDFALL]:
            ahead = [0]
        return Below(
            min([self.weakest_class, *classes]),
            max([self.hours_after, *past]),
            min(ahead, default=self.hours_before),
        )


class Part(NamedTuple):
    start: int
    end: int
    test: Test
    is_class: bool = False


def parts_of(passage: Passage, below: Below) -> list[Part]:
    """Return the tests that a trigger asks for, in the order of its words."""
    is_storm = bool(passage.of("class", "cyclone", "wind")) and not _is_other_hazard(passage)
    parts = [
        Part(mention.start, mention.end, test, mention.kind == "class")
        for mention in passage.mentions
        if (test := _test(passage, mention, below))
    ]
    parts = _with_statements(passage, _without_labels(passage, parts), is_storm)
    if any(part.test.subject and "response" not in part.test.name for part in parts):
        # Beside other conditions, a response that starts is this plan's own.
        parts = [part for part in parts if not part.test.name.endswith("response warning")]
    return parts


def _is_other_hazard(passage: Passage) -> bool:
    """Whether a wind only comes with a cold wave or the like, which no storm bears out."""
    return "other weather" in remark(passage.text).events and not passage.of("class", "cyclone")


def _test(passage: Passage, mention: Mention, below: Below) -> Test | None:
    kind, low, name = mention.kind, mention.low, mention.name
    clause = passage.clause(mention.start)
    is_excluded = kind == "hours" and cue("not_within").search(passage.before(mention.start))
    if is_excluded or (kind in ("impact", "sea", "class") and passage.denies(mention)):
        return None
    match kind:
        case "class":
            weaker = [m.low for m in passage.of("class") if m.name != "loose"]
            if name == "loose" and (low < 30 or min([below.weakest_class, *weaker]) >= low):
                return None
            return Test("wind", 0 if passage.says("below", mention) else low, "centre")
        case "wind" if passage.says("ceiling", mention) and passage.of("class"):
            return None
        case "wind":
            # A bare figure is a storm's own where the storm is named, else the area's.
            storms = [m for m in passage.of("class", "cyclone") if m.start < mention.end + 8]
            is_own = (storms or not clause.isascii()) and not _defines_signal(passage, mention)
            name = name or ("centre" if is_own else "local")
            is_ceiling = not _is_floor(passage, mention)
            # Of "force 8 or more and under force 10", only the floor starts the level.
            earlier = (wind for wind in passage.of("wind") if wind.start < mention.start)
            if is_ceiling and any(_is_floor(passage, wind) for wind in earlier):
                return None
            ground = ground_of(passage, mention) if name == "local" else set()
            return Test("wind", 0 if is_ceiling else low, name, places=frozenset(ground))
        case "hours" if below.is_past(passage, mention):
            return Test("since", low if low < mention.high else min(low - 1, below.hours_after))
        case "hours" if name != "period" and not 0 < mention.high < 1:
            is_open_ended = passage.says("over", mention) and not passage.says("ahead", mention)
            return Test("within", 24 * 365 if is_open_ended else mention.high)
        case "impact" if passage.says("anchor", mention) and passage.of("distance"):
            # In "5 days before landfall, a track within 300 km", landfall only sets the clock.
            return None
        case "impact" if low > 0:
            # "Under a typhoon's influence, tides reach..." gives the cause of what follows.
            is_cause = low == ANY and re.search("^(?:因|当)?受", clause) and clause.endswith(",")
            places = provinces_in(clause) | ({"*"} if cue("anywhere").search(clause) else set())
            return None if is_cause else Test("impact", low, places=frozenset(places))
        case "warning":
            return Test("warning", low, f"{name or 'any'} warning")
        case "measure":
            return Test("measure", low, name)
        case "rain":
            return Test("rain", low, of=period_of(passage, mention))
        case "distance" if not passage.says("over", mention):
            is_track = cue("track").search(clause)
            if is_track or passage.of("class", "cyclone"):
                is_ahead = bool(is_track or cue("forecast").search(clause))
                return Test("distance", mention.high, "forecast" * is_ahead)
        case "sea" if cue("enters").search(clause):
            return Test("sea", name=name)
    return None


def _is_floor(passage: Passage, wind: Mention) -> bool:
    return not (passage.says("below", wind) or passage.says("ceiling", wind))


def _defines_signal(passage: Passage, wind: Mention) -> bool:
    """Whether a wind is given as warning signals give the area's: "force 8, or gusts of 10"."""
    gusts = [m for m in passage.of("wind") if m.name == "gust" and m.start >= wind.end]
    return bool(gusts) and joint_of(passage.text[wind.end : gusts[0].start]).endswith("or")


def _without_labels(passage: Passage, parts: list[Part]) -> list[Part]:
    """Drop a class that only labels the wind beside it, as in "a typhoon of force 14"."""
    loose = {m.start for m in passage.of("class") if m.name == "loose"}
    centre = [part for part in parts if (part.test.kind, part.test.name) == ("wind", "centre")]
    labels = set()
    for one, other in pairwise(centre):
        between = passage.unignored[one.end : other.start]
        joint, is_next = joint_of(between), parts.index(other) == parts.index(one) + 1
        if loose & {one.start, other.start} and not pattern("triggers", "or").search(between):
            labels.add(one if one.start in loose else other)
        elif is_next and one.is_class != other.is_class and not joint.endswith("or"):
            labels.add(one if one.is_class else other)
        elif is_next and one.is_class and other.is_class and joint == "":
            labels.add(min(one, other, key=lambda part: part.test.value))
    return [part for part in parts if part not in labels]


def _with_statements(passage: Passage, parts: list[Part], is_storm: bool) -> list[Part]:
    """Add each clause that has no weather figure as a statement to match by its words."""
    kept = []
    for start, end in _pieces(passage):
        own = [part for part in parts if start <= part.start < end]
        words, rest = (bare(text[start:end]) for text in (passage.unignored, passage.rest))
        is_figure = any(part.test.subject for part in own)
        statement = Part(end, end, _statement(words))
        if is_figure or not has_content(rest) or (own and is_storm and not words.isascii()):
            kept += own
        elif own and words.isascii() and not remark(words).events:
            is_long = len(rest.split()) > _ASIDE
            kept += own + [statement._replace(test=_statement(rest))] * is_long
        elif not is_storm or not any(start <= m.start < end for m in passage.of("impact")):
            kept.append(statement._replace(start=start))
    return kept


def bare(text: str) -> str:
    words = pattern("triggers", "filler").sub("", text.replace("\0", "").strip())
    return " ".join(words.strip(" :=()").split())


def _statement(words: str) -> Test:
    return Test("statement", name=words, remark=remark(words))


def _pieces(passage: Passage) -> Iterator[tuple[int, int]]:
    """Yield the clauses, also cut at an "or" that has a whole statement before it."""
    text, start = passage.unignored, 0
    verbs, ors = pattern("triggers", "verbs"), pattern("triggers", "or").pattern
    marks = (
        rf"(?:[,;。]|(?<!no)\.(?!\d)|{pattern('triggers', 'and').pattern}) ?(?:{ors})?|({ors})|$"
    )
    for mark in re.finditer(marks, text):
        if mark[1]:
            following = re.split("[,;。]", text[mark.end() : mark.end() + 80])[0]
            is_whole = remark(text[start : mark.start()][-80:]).events and mark[1] != "、"
            has_weather = any(0 <= m.start - mark.end() < len(following) for m in passage.mentions)
            if not (is_whole and (verbs.search(following[2:]) or has_weather)):
                continue
        yield start, mark.start()
        start = mark.end()


def joint_of(between: str) -> Joint:
    has_or, has_and = (list(pattern("triggers", word).finditer(between)) for word in ("or", "and"))
    if has_and and not (has_or and has_or[-1].start() > has_and[-1].start()):
        return "and"
    if has_or and pattern("triggers", "attached").match(between[has_or[-1].end() :].lstrip()):
        return "and"
    if re.search(r"[;。]|\.(?!\d)", between):
        return "; or" if has_or or ";" in between else "and"
    if has_or and re.search(rf", ?{pattern('triggers', 'or').pattern}", between):
        return ", or"
    return "and" if "," in between else "or" if has_or else ""
