"""From semantic roles to subject, predicate and object."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from stormplan.model.language import Language, language_of, lexicon
from stormplan.model.triple import Triple
from stormplan_extractor.tagging.scheme import Frame, Mark, evidence

BARE = ("auxiliary", "noun")
"""Kinds of predicate that give no triple, and so need no arguments."""

_CORE = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "C-ARG1")
_IN_PREDICATE = ("ARGM-MOD", "ARGM-NEG", "C-V")
_DROPPED = ("R-ARG0", "R-ARG1", "ARGM-DIS", "ARGM-LVB")
_EDGES = ' ,，`"“”'
_NEIGHBOURS = 8
"""Predicates on each side among which a clause's parent and children are looked for."""


class Draft(NamedTuple):
    """A triple's fields, and the cues from which its confidence is computed."""

    fields: dict[str, Any]
    cues: list[float]


def triples(
    line: int, text: str, frames: Sequence[Frame], ranking: Sequence[float]
) -> Iterator[Triple]:
    for fields, cues in drafts(text, frames):
        odds = math.exp(sum(weight * cue for weight, cue in zip(ranking, cues, strict=True)))
        yield Triple(line=line, confidence=round(odds / (1 + odds), 4), **fields)


def drafts(text: str, frames: Sequence[Frame]) -> list[Draft]:
    """Return a draft for each verb and apposition, in the text's order."""
    sentence = _Sentence(text)
    frames = [frame for frame in frames if frame.predicate.label not in BARE]
    found = [
        make(frame, frames[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1])
        for kind, make in (("apposition", sentence.apposition), ("verb", sentence.clause))
        for at, frame in enumerate(frames)
        if frame.predicate.label == kind
    ]
    return sorted(filter(None, found), key=lambda draft: draft.fields["start"])


class _Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.language = language_of(text)
        self.words = lexicon(self.language, "triples")
        self.apposed: dict[int, tuple[Mark, Mark]] = {}
        """By where an apposition begins: its second half, and the half that names the thing."""

    def of(self, mark: Mark | None) -> str:
        return self.text[mark.start : mark.end].strip(_EDGES) if mark else ""

    def apposition(self, frame: Frame, near: Sequence[Frame]) -> Draft | None:
        """Turn "the mayor, Ana Cruz" into "Ana Cruz is the mayor"."""
        halves = [mark for mark in frame.arguments if mark.label in _CORE]
        if len(halves) != 2:
            return None
        first, second = halves
        name, what = halves[::-1] if self._is_name(second) > self._is_name(first) else halves
        self.apposed[first.start] = (second, name)
        fields = {
            "subject": self.of(name),
            "predicate": self.words["copula"],
            "object": self.of(what),
            "start": frame.predicate.start,
        }
        return Draft(fields, self._cues(frame, fields, near))

    def clause(self, frame: Frame, near: Sequence[Frame]) -> Draft | None:
        verb, words, of = frame.predicate, self.words, self.of
        marks = [
            mark
            for mark in frame.arguments
            if mark.label not in _DROPPED
            and (mark.label in _CORE or of(mark).lower() not in words["linking"])
        ]
        core = [mark for mark in marks if mark.label in _CORE]
        reporting = of(verb) in words["reporting"]
        subject = _subject(verb, core, reporting)
        group = _verb_group(self.text, verb, subject, marks, self.language)
        if core and not subject and self._word_before(group) in words["expletives"]:
            subject = core[0]
        inside = [
            m for m in marks if m.label in _IN_PREDICATE or group.start <= m.start < verb.start
        ]
        pieces = [group, *(m for m in inside if not group.start <= m.start < group.end)]
        predicate = [of(piece) for piece in sorted(pieces, key=lambda m: m.start)]
        rest = [mark for mark in marks if mark != subject and mark not in inside]
        target = min(rest, key=lambda m: (m.label not in _CORE, m.start < verb.start), default=None)
        if not (subject or target):
            return None
        if subject and group == verb and self._is_bare_passive(frame, subject, near):
            predicate.insert(0, words["passive"])
        object_ = of(target)
        if subject and reporting and not target:
            object_ = self._speech_around(subject, group)
        first, _, others = object_.partition(" ")
        if target and others and first.lower() in words["prepositions"]:
            predicate.append(first)
            object_ = others
        roles = {mark.label: of(mark) for mark in reversed(marks)}
        helpers = self.text[group.start : verb.start]
        fields = {
            "subject": self._without_asides(subject) if subject else "",
            "predicate": ("" if self.language == "zh" else " ").join(predicate),
            "object": object_,
            "modifiers": tuple(of(mark) for mark in rest if mark != target),
            "time": roles.get("ARGM-TMP"),
            "place": roles.get("ARGM-LOC"),
            "negated": "ARGM-NEG" in roles or _negated(helpers, of(subject), words),
            "start": verb.start,
        }
        return Draft(fields, self._cues(frame, fields, near))

    def _cues(self, frame: Frame, fields: dict[str, Any], near: Sequence[Frame]) -> list[float]:
        modifiers = fields.get("modifiers", ())
        counts = (
            not fields["subject"],
            not fields["object"],
            fields["subject"].lower() in self.words["pronouns"],
            self.of(frame.predicate) in self.words["reporting"],
            _is_relative(frame),
            len(modifiers),
            sum(part.count(",") for part in (fields["object"], *modifiers)),
            len(near),
            sum(_holds(other, frame.predicate) for other in near),
            sum(_holds(frame, other.predicate) for other in near),
        )
        return [*evidence(frame), *map(math.log1p, counts)]

    def _is_name(self, mark: Mark) -> bool:
        words = [w for w in self.of(mark).split() if w[0].isalpha()]
        return bool(words) and all(w[0].isupper() or w in self.words["particles"] for w in words)

    def _word_before(self, mark: Mark) -> str:
        return self.text[max(0, mark.start - 20) : mark.start].rstrip().rpartition(" ")[2].lower()

    def _is_bare_passive(self, frame: Frame, subject: Mark, near: Sequence[Frame]) -> bool:
        """Tell "the houses damaged in May" from "the river flooded in May"."""
        verb = frame.predicate
        return (
            self.of(verb).endswith(tuple(self.words["participle_endings"]))
            and subject.label in ("ARG1", "ARG2")
            and 0 <= verb.start - subject.end <= len(" , ")
            and not _is_relative(frame)
            and all(mark.label != "ARG1" or mark == subject for mark in frame.arguments)
            and any(
                _holds(other, verb._replace(start=subject.start))
                for other in near
                if self.of(other.predicate) not in self.words["reporting"]
            )
        )

    def _speech_around(self, speaker: Mark, verb: Mark) -> str:
        """Return what is said in "The dam, officials said, will hold", if the two interrupt it."""
        start, end = min(speaker.start, verb.start), max(speaker.end, verb.end)
        before, after = self.text[:start].rstrip(), self.text[end:].lstrip()
        if not (before.endswith(",") and after.startswith(",")):
            return ""
        return f"{before.strip(_EDGES)} {after.strip(_EDGES + '.')}"

    def _without_asides(self, subject: Mark) -> str:
        second, name = self.apposed.get(subject.start, (None, subject))
        phrase = self.of(
            name if second and second.start < subject.end <= second.end + 3 else subject
        )
        head, _, remark = phrase.partition(", ")
        is_aside = remark.partition(" ")[0] in self.words["asides"] and ", and " not in phrase
        return head.rstrip() if is_aside else phrase


def _holds(frame: Frame, part: Mark) -> bool:
    return any(mark.start <= part.start and part.end <= mark.end for mark in frame.arguments)


def _is_relative(frame: Frame) -> bool:
    return any(mark.label.startswith("R-") for mark in frame.arguments)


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
