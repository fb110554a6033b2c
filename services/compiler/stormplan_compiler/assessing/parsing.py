"""A trigger's words as a condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from stormplan_compiler.assessing.conditions import Branch, Choice, Test
from stormplan_compiler.assessing.mentions import (
    ANY,
    LANDFALL,
    Mention,
    Passage,
    cue,
    pattern,
    provinces_in,
)
from stormplan_compiler.assessing.outlook import period_of
from stormplan_compiler.assessing.statements import has_content, remark

MAX_TRIGGER = 3000
"""Characters; a longer trigger is left unjudged."""

Joint = Literal["", "and", "or", ", or", "; or"]
"""What stands before a test: nothing, or a connective with the stop that precedes it."""


@dataclass(slots=True)
class Below:
    """What the less severe levels' triggers say, which settles two ambiguous wordings."""

    weakest_class: float = 99.0
    """Above a level for tropical storms, "typhoon" is a class, and not any storm."""
    hours_after: float = 0.0
    """A timetable's row "+48 hours" starts where the row before it ends."""

    def learn(self, quote: str) -> None:
        passage = Passage(quote[:MAX_TRIGGER])
        classes = [m.low for m in passage.of("class") if m.name != "loose"]
        self.weakest_class = min([self.weakest_class, *classes])
        past = [m.high for m in passage.of("hours") if m.name == "past"]
        self.hours_after = max([self.hours_after, *past])


class _Part(NamedTuple):
    start: int
    end: int
    test: Test
    is_class: bool = False


def is_catch_all(quote: str) -> bool:
    passage = Passage(quote[:MAX_TRIGGER])
    is_open = pattern("triggers", "catch_all").search(passage.text)
    return bool(is_open) and not passage.of("wind", "warning", "hours", "measure", "rain")


def parse(quote: str, below: Below | None = None) -> tuple[Branch, ...]:
    """Return the branches, any of which meets the trigger; none if it was not understood."""
    if len(quote) > MAX_TRIGGER:
        return ()
    passage = Passage(" ".join(quote.split()))
    is_storm = bool(passage.of("class", "cyclone", "wind"))
    parts = [
        _Part(mention.start, mention.end, test, mention.kind == "class")
        for mention in passage.mentions
        if (test := _test(passage, mention, below or Below()))
    ]
    parts = _with_statements(passage, parts, is_storm)
    storms = [mention.start for mention in passage.of("class", "cyclone")]
    branches = []
    for start, end, choices in _branches(passage, parts):
        # A storm that is named before the first test is the subject of every branch.
        names_storm = any(start <= at < end or at < parts[0].start for at in storms)
        branches.append(_finished(passage, choices, names_storm))
    return tuple(branches)


def _test(passage: Passage, mention: Mention, below: Below) -> Test | None:
    kind, low, name = mention.kind, mention.low, mention.name
    clause = passage.clause(mention.start)
    if kind in ("impact", "sea", "class") and passage.denies(mention):
        return None
    match kind:
        case "class":
            weaker = [m.low for m in passage.of("class") if m.name != "loose"]
            if name == "loose" and (low < 30 or min([below.weakest_class, *weaker]) >= low):
                return None
            return Test("wind", 0 if passage.says("below", mention) else low, "centre")
        case "wind":
            return Test("wind", 0 if passage.says("below", mention) else low, name)
        case "hours" if name == "past":
            return Test("since", low if low < mention.high else min(low - 1, below.hours_after))
        case "hours" if name != "period":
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
        case "distance" if passage.of("class", "cyclone") and not passage.says("over", mention):
            return Test("distance", mention.high, "forecast" * bool(cue("forecast").search(clause)))
        case "sea" if cue("enters").search(clause):
            return Test("sea", name=name)
    return None


def _with_statements(passage: Passage, parts: list[_Part], is_storm: bool) -> list[_Part]:
    """Add each clause that has no weather figure as a statement to match by its words."""
    kept = []
    for start, end in _pieces(passage):
        own = [part for part in parts if start <= part.start < end]
        words = pattern("triggers", "filler").sub("", passage.text[start:end].strip())
        words = " ".join(words.strip(" :=()").split())
        rest = pattern("triggers", "filler").sub("", passage.rest[start:end].strip())
        is_timetable = words.isascii() and not remark(words).events
        is_weather = is_storm or is_timetable or any(part.test.subject for part in own)
        if (own and is_weather) or not has_content(rest):
            kept += own
        elif not any(start <= m.start < end for m in passage.of("impact")) or not is_storm:
            kept.append(_Part(start, end, Test("statement", name=words, remark=remark(words))))
    return kept


def _pieces(passage: Passage) -> Iterator[tuple[int, int]]:
    """Yield the clauses, also cut at an "or" that has a whole statement before it."""
    text, start = passage.unignored, 0
    verbs, ors = pattern("triggers", "verbs"), pattern("triggers", "or").pattern
    marks = rf"(?:[,;。]|\.(?!\d)|{pattern('triggers', 'and').pattern}) ?(?:{ors})?|({ors})|$"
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
        joint = _joint(passage.unignored[last.end : part.start]) if last else "and"
        is_twin = last is not None and last.test.kind == test.kind
        if last and is_twin and joint in ("", "and") and test.kind == "wind":
            choices[-1:] = _same_wind(choices[-1], last, part, joint)
        elif is_twin and (joint == "or" or (joint == "" and test.kind != "statement")):
            choices[-1] += (test,)
        elif last and joint.endswith("or"):
            kinds = [choice[0].kind for choice in choices]
            if joint == "or" and test.kind in ("within", "impact") and test.kind not in kinds:
                # The "or" joined words that are no tests: "a typhoon or its remnant lands".
                choices.append((test,))
            else:
                yield start, last.end, choices
                is_repeat = test.kind in kinds and test.kind != "statement"
                shared = kinds.index(test.kind) if is_repeat else int(kinds[0] == "within")
                start, choices = last.end, [*choices[: shared * (joint != "; or")], (test,)]
        else:
            choices.append((test,))
        last = part
    if choices:
        yield start, len(passage.text), choices


def _same_wind(choice: Choice, last: _Part, part: _Part, joint: Joint) -> list[Choice]:
    """Join two wordings of one wind: a figure overrides a class, and units are alternatives."""
    names = {last.test.name, part.test.name} - {""}
    if len(names) > 1:
        return [choice, (part.test,)]
    name = next(iter(names), "")
    if last.is_class != part.is_class:
        figures = (part.test,) if last.is_class else choice
        return [tuple(replace(test, name=name) for test in figures)]
    if joint == "and" and not part.is_class:
        return [choice, (part.test,)]
    return [tuple(replace(test, name=name) for test in (*choice, part.test))]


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
    if is_observed and "impact" in kinds and grade >= LANDFALL and not kinds & {"within", "since"}:
        choices = [*choices, (Test("within"),)]
    if names_storm and "wind" not in kinds:
        choices = [(Test("cyclone"),), *choices]
    to = ANY if is_local or (not is_timetable and "impact" not in kinds) else grade
    timed = (
        tuple(dict.fromkeys(replace(t, of=to) if t.kind == "within" else t for t in choice))
        for choice in choices
    )
    return tuple(dict.fromkeys(timed))
