"""From semantic roles to subject, predicate and object."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from stormplan.model.language import Language, language_of, lexicon
from stormplan.model.triple import Triple
from stormplan_extractor.tagging.scheme import Frame, Mark

BARE = ("auxiliary", "noun")
"""Kinds of predicate that give no triple, and so need no arguments."""

_CORE = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "C-ARG1")
_IN_PREDICATE = ("ARGM-MOD", "ARGM-NEG", "C-V")
_DROPPED = ("R-ARG0", "R-ARG1", "ARGM-DIS", "ARGM-LVB")


def triples(line: int, text: str, frames: Sequence[Frame]) -> Iterator[Triple]:
    language = language_of(text)
    for frame in frames:
        if frame.predicate.label not in BARE and (triple := _triple(line, text, frame, language)):
            yield triple


def _triple(line: int, text: str, frame: Frame, language: Language) -> Triple | None:
    words = lexicon(language, "triples")
    verb = frame.predicate

    def of(mark: Mark | None) -> str:
        return text[mark.start : mark.end].strip(" ,，") if mark else ""

    marks = [mark for mark in frame.arguments if mark.label not in _DROPPED]
    core = [mark for mark in marks if mark.label in _CORE]
    confidence = frame.presence * frame.certainty**0.3
    if verb.label == "apposition":
        if len(core) != 2:
            return None
        first, second = map(of, core)
        place = {"line": line, "start": verb.start, "confidence": round(0.8 * confidence, 4)}
        return Triple(subject=first, predicate=words["copula"], object=second, **place)
    subject = _subject(verb, core, of(verb) in words["reporting"])
    group = _verb_group(text, verb, subject, marks, language)
    inside = [m for m in marks if m.label in _IN_PREDICATE or group.start <= m.start < verb.start]
    pieces = sorted(
        [group, *(m for m in inside if not group.start <= m.start < group.end)],
        key=lambda m: m.start,
    )
    predicate = ("" if language == "zh" else " ").join(map(of, pieces))
    rest = [mark for mark in marks if mark != subject and mark not in inside]
    target = min(rest, key=lambda m: (m.label not in _CORE, m.start < verb.start), default=None)
    if not (subject or target):
        return None
    first, _, others = of(target).partition(" ")
    leads = others and first.lower() in words["prepositions"]
    if not subject:
        confidence *= 0.05
    elif subject.label == "ARG1" and group == verb and not any(m.label in _CORE for m in rest):
        confidence *= 0.7
    if not target:
        confidence *= 0.3
    roles = {mark.label: of(mark) for mark in reversed(marks)}
    return Triple(
        line=line,
        subject=of(subject),
        predicate=f"{predicate} {first}" if leads else predicate,
        object=others if leads else of(target),
        modifiers=tuple(of(mark) for mark in rest if mark != target),
        confidence=round(confidence, 4),
        time=roles.get("ARGM-TMP"),
        place=roles.get("ARGM-LOC"),
        negated="ARGM-NEG" in roles or _negated(text[group.start : verb.start], of(subject), words),
        start=verb.start,
    )


def _subject(verb: Mark, core: list[Mark], reporting: bool) -> Mark | None:
    """Return the core argument nearest before the verb, or a speaker who follows it."""
    speakers = [mark for mark in core if mark.label == "ARG0"] if reporting else []
    before = [mark for mark in core if mark.start < verb.start]
    agents = [mark for mark in before if mark.label == "ARG0"]
    return next(iter([*speakers, *agents[::-1], *before[::-1]]), None)


def _verb_group(
    text: str, verb: Mark, subject: Mark | None, marks: list[Mark], language: Language
) -> Mark:
    """Widen the verb over the auxiliaries, negations and adverbs before it."""
    floor = subject.end if subject and subject.end <= verb.start else 0
    floor = max(floor, verb.start - 60)
    match = _helpers(language).search(text, floor, verb.start)
    return verb._replace(start=match.start()) if match else verb


def _negated(group: str, subject: str, words: dict[str, Any]) -> bool:
    found = {*group.lower().split(), *subject.lower().split()[:1]}
    return not found.isdisjoint(words["negations"]) or group.endswith(("n't ", "n’t "))


@cache
def _helpers(language: Language) -> re.Pattern[str]:
    words = lexicon(language, "triples")
    either = "|".join(sorted([*words["auxiliaries"], *words["negations"]], key=len, reverse=True))
    if language == "zh":
        return re.compile(f"(?:{either})+$")
    return re.compile(
        rf"(?<!\w)(?:(?:{either})(?:n['’]t)? +(?:(?:\w+ly|also|then|now|still) +)?)+$", re.I
    )
