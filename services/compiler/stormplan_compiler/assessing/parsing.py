"""A trigger's words as a condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from stormplan.model.passage import (
    ANY,
    LANDFALL,
    Mention,
    Passage,
    cue,
    pattern,
)
from stormplan_compiler.assessing.conditions import Branch, Choice, Test
from stormplan_compiler.assessing.estimates import provinces_in
from stormplan_compiler.assessing.outlook import period_of
from stormplan_compiler.assessing.statements import has_content, remark

MAX_TRIGGER = 3000
"""Characters; a longer trigger is left unjudged."""

IMMINENT = 6.0
"""Hours: less than the last timed level of any usual ladder."""

_REMEMBERED = 4096
"""A plan is assessed again at each fix of a track."""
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

    def including(self, quote: str) -> "Below":
        passage = _passage(quote)
        classes = [m.low for m in passage.of("class") if m.name != "loose"]
        past = [m.high for m in passage.of("hours") if m.name == "past"]
        return Below(min([self.weakest_class, *classes]), max([self.hours_after, *past]))


@lru_cache(_REMEMBERED)
def _passage(quote: str) -> Passage:
    return Passage(" ".join(quote[:MAX_TRIGGER].split()))


class _Part(NamedTuple):
    start: int
    end: int
    test: Test
    is_class: bool = False


def is_lead_in(quote: str) -> bool:
    """Whether `quote` only introduces a list: "when any of the following holds"."""
    return bool(pattern("triggers", "lead_in").search(_passage(quote).text))


def has_threshold(quote: str) -> bool:
    return bool(_passage(quote).of("wind", "warning"))


def is_catch_all(quote: str) -> bool:
    passage = _passage(quote)
    is_open = pattern("triggers", "catch_all").search(passage.text)
    return bool(is_open) and not passage.of("wind", "warning", "hours", "measure", "rain")


@lru_cache(_REMEMBERED)
def parse(quote: str, below: Below | None = None) -> tuple[Branch, ...]:
    """Return the branches, any of which meets the trigger; none if it was not understood."""
    if len(quote) > MAX_TRIGGER:
        return ()
    passage = _passage(quote)
    is_storm = bool(passage.of("class", "cyclone", "wind"))
    parts = [
        _Part(mention.start, mention.end, test, mention.kind == "class")
        for mention in passage.mentions
        if (test := _test(passage, mention, below or Below()))
    ]
    parts = _with_statements(passage, _without_labels(passage, parts), is_storm)
    if any(part.test.subject and "response" not in part.test.name for part in parts):
        # Beside other conditions, a response that starts is this plan's own.
        parts = [part for part in parts if not part.test.name.endswith("response warning")]
    storms = [mention.start for mention in passage.of("class", "cyclone")]
    branches = []
    found = list(_branches(passage, parts))
    for start, end, choices in found:
        # In "a storm within 24 hours or a typhoon within 48 will land", both must land.
        if choices[-1][0].kind == "within" and any(c[0].kind == "wind" for c in choices):
            choices = choices + [c for c in found[-1][2][-1:] if c[0].kind == "impact"]
        # A storm that is named before the first test is the subject of every branch.
        names_storm = any(start <= at < end or at < parts[0].start for at in storms)
        branches.append(_finished(passage, choices, names_storm))
    return tuple(branches)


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
            is_ceiling = passage.says("below", mention) or passage.says("ceiling", mention)
            return Test("wind", 0 if is_ceiling else low, name)
        case "hours" if name == "past":
            return Test("since", low if low < mention.high else min(low - 1, below.hours_after))
        case "hours" if name != "period" and not 0 < mention.high < 1:
            is_open_ended = passage.says("over", mention) and not passage.says("ahead", mention)
            return Test("within", 24 * 365 if is_open_ended else mention.high)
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


def _defines_signal(passage: Passage, wind: Mention) -> bool:
    """Whether a wind is given as warning signals give the area's: "force 8, or gusts of 10"."""
    gusts = [m for m in passage.of("wind") if m.name == "gust" and m.start >= wind.end]
    return bool(gusts) and _joint(passage.text[wind.end : gusts[0].start]).endswith("or")


def _without_labels(passage: Passage, parts: list[_Part]) -> list[_Part]:
    """Drop a class that only labels the wind beside it, as in "a typhoon of force 14"."""
    labels = set()
    for one, other in pairwise(parts):
        joint = _joint(passage.unignored[one.end : other.start])
        if (one.test.kind, one.test.name) != ("wind", "centre") or other.test.name != "centre":
            continue
        if one.is_class != other.is_class and not joint.endswith("or"):
            labels.add(one if one.is_class else other)
        elif one.is_class and other.is_class and joint == "":
            labels.add(min(one, other, key=lambda part: part.test.value))
    return [part for part in parts if part not in labels]


def _with_statements(passage: Passage, parts: list[_Part], is_storm: bool) -> list[_Part]:
    """Add each clause that has no weather figure as a statement to match by its words."""
    kept = []
    for start, end in _pieces(passage):
        own = [part for part in parts if start <= part.start < end]
        words, rest = (_bare(text[start:end]) for text in (passage.unignored, passage.rest))
        is_figure = any(part.test.subject for part in own)
        statement = _Part(end, end, _statement(words))
        if is_figure or not has_content(rest) or (own and is_storm and not words.isascii()):
            kept += own
        elif own and words.isascii() and not remark(words).events:
            is_long = len(rest.split()) > _ASIDE
            kept += own + [statement._replace(test=_statement(rest))] * is_long
        elif not is_storm or not any(start <= m.start < end for m in passage.of("impact")):
            kept.append(statement._replace(start=start))
    return kept


def _bare(text: str) -> str:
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


def _joint(between: str) -> Joint:
    has_or, has_and = (list(pattern("triggers", word).finditer(between)) for word in ("or", "and"))
    if has_and and not (has_or and has_or[-1].start() > has_and[-1].start()):
        return "and"
    if re.search(r"[;。]|\.(?!\d)", between):
        return "; or" if has_or or ";" in between else "and"
    if has_or and re.search(rf", ?{pattern('triggers', 'or').pattern}", between):
        return ", or"
    return "and" if "," in between else "or" if has_or else ""


def _branches(passage: Passage, parts: list[_Part]) -> Iterator[tuple[int, int, list[Choice]]]:
    """Group the tests. An "or" takes over what stood before the kind of test that it repeats."""
    choices: list[Choice] = []
    start, last = 0, None
    for part in parts:
        test = part.test
        between = passage.unignored[last.end if last else 0 : part.start]
        joint = _joint(between) if last else "and"
        if last and last.test.kind == "warning" and between.lstrip().startswith(("(", ":")):
            # What follows defines the warning, so either will do.
            joint = "; or"
        pair = {last.test.kind, test.kind} if last else None
        is_twin = pair == {test.kind} or (joint == "or" and pair == {"sea", "impact"})
        is_same = last is not None and (test.kind != "wind" or last.test.name == test.name)
        if is_twin and (joint == "or" or (joint == "" and is_same and test.kind != "statement")):
            choices[-1] += (test,)
        elif last and joint.endswith("or"):
            kinds = [choice[0].kind for choice in choices]
            if joint == "or" and test.kind in ("within", "impact") and test.kind not in kinds:
                # The "or" joined words that are no tests: "a typhoon or its remnant lands".
                choices.append((test,))
            else:
                yield start, last.end, choices
                is_new_storm = any(last.end <= m.start < part.start for m in passage.of("cyclone"))
                is_repeat = test.kind in kinds and test.kind != "statement" and not is_new_storm
                shared = kinds.index(test.kind) if is_repeat else int(kinds[0] == "within")
                start, choices = last.end, [*choices[: shared * (joint != "; or")], (test,)]
        else:
            choices.append((test,))
        last = part
    if choices:
        yield start, len(passage.text), choices


def _asks_for_observation(passage: Passage) -> bool:
    said = re.split(r"\.(?!\d)", passage.text)
    return any(cue("observed").search(one) and not cue("forecast").search(one) for one in said)


def _finished(passage: Passage, choices: list[Choice], names_storm: bool) -> Branch:
    tests = [test for choice in choices for test in choice]
    kinds = {test.kind for test in tests}
    is_local = any(test.kind == "wind" and test.name in ("local", "gust") for test in tests)
    grade = min((test.value for test in tests if test.kind == "impact"), default=LANDFALL)
    is_timetable = kinds <= {"within", "since", "impact"} and not names_storm
    if is_local or (is_timetable and kinds != {"impact"}):
        # The wind's arrival is the impact; a timetable's landfall only anchors its clock.
        choices = [choice for choice in choices if choice[0].kind != "impact"]
    is_past = passage.text.isascii() or re.search("已|正在", passage.text)
    is_observed = is_past and not cue("forecast").search(passage.text)
    is_landed = is_observed and "impact" in kinds and grade >= LANDFALL
    if not kinds & {"within", "since"} and any(t.kind in ("wind", "impact") for t in tests):
        if cue("imminent").search(passage.text):
            choices = [*choices, (Test("within", IMMINENT),)]
        elif is_landed or _asks_for_observation(passage):
            choices = [*choices, (Test("within"),)]
    if names_storm and "wind" not in kinds:
        choices = [(Test("cyclone"),), *choices]
    to = ANY if is_local or (not is_timetable and "impact" not in kinds) else grade
    timed = (
        tuple(dict.fromkeys(replace(t, of=to) if t.kind == "within" else t for t in choice))
        for choice in choices
    )
    return tuple(dict.fromkeys(timed))
