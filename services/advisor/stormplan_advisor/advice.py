"""Statements for the writer: one on the whole, then one on each of the gravest faults."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from stormplan.model.advice import Finding, Grade, PlotEvent
from stormplan.model.language import lexicon
from stormplan_advisor import events, words
from stormplan_advisor.comparison import Comparison
from stormplan_advisor.reference import Reference
from stormplan_advisor.words import listed

STATEMENTS: dict[Grade, int] = {"excellent": 1, "good": 3, "fair": 5, "poor": 7}
IMPORTANT = 10
CORPUS = 10
"""The fewest retellings whose frequencies say what matters."""
QUOTED = 240

Hint = tuple[str, dict[str, str]]
"""The name of a wording, and what fills it."""


def ranking(reference: Reference, corpus: Sequence[Comparison]) -> list[int]:
    """Return the segments, the most important first."""
    counts = np.zeros(len(reference))
    # That every agency leaves a duty out does not make it unimportant.
    if len(corpus) >= CORPUS and reference.kind != "duties":
        for comparison in corpus:
            counts[comparison.present] += 1
    return sorted(range(len(reference)), key=lambda at: (-counts[at], -reference.importance[at]))


def advise(
    reference: Reference, comparison: Comparison, grade: Grade, ranked: Sequence[int], lines: bool
) -> list[str]:
    """The counts are caps: no fault is invented to fill one."""
    agency = reference.kind == "duties"
    wordings = lexicon(reference.language, "advice")["agency" if agency else "pupil"]
    general = wordings[grade][
        zlib.crc32("".join(comparison.told.segments).encode()) % len(wordings[grade])
    ]
    said = [general.format(present=len(comparison.present), total=len(reference))]
    faulty = [one for at in ranked if _gravity(one := comparison.findings[at], agency) is not None]
    # Errors and the ten that matter most come first; the rest only fill what room is left.
    top = {*ranked[:IMPORTANT], *(one.segment for one in faulty if one.fault)}
    faulty.sort(key=lambda one: (not agency and one.segment not in top, _gravity(one, agency)))
    used: set[tuple[str, ...]] = set()
    turns: Counter[str] = Counter()
    for finding in faulty:
        if len(said) == STATEMENTS[grade]:
            break
        hints = _orders(reference, finding) if agency else _hints(reference, comparison, finding)
        for name, slots in hints:
            if (key := (name, *map(str.lower, slots.values()))) not in used:
                used.add(key)
                text = wordings[name][turns[name] % len(wordings[name])].format(**slots)
                turns[name] += 1
                said.append(re.sub(r" \?$", "?", text) + _cited(reference, finding.segment, lines))
                break
    return said


def _gravity(finding: Finding, agency: bool) -> int | None:
    if finding.match in ("wrong", "missing"):
        return int(finding.match == "missing")
    if finding.place != "in_order":
        return 2
    return 3 if finding.match == "partial" and not agency else None


def _quoted(text: str, most: int = QUOTED) -> str:
    text = " ".join(text.split()).rstrip(".。;；,，")
    return text if len(text) <= most else re.sub(r" [A-Za-z]*$", "", text[:most]) + "…"


def _cited(reference: Reference, at: int, lines: bool) -> str:
    segment, cite = reference.segments[at], lexicon(reference.language, "advice")["cite"]
    name = "line" if lines else "sentence"
    if segment.clause:
        name = "clause" if segment.section else "unnumbered"
    slots = {"section": segment.section, "clause": _quoted(segment.clause)}
    return str(cite[name]).format(number=reference.numbers[at] + 1, **slots)


def _orders(reference: Reference, finding: Finding) -> Iterator[Hint]:
    slots = {"duty": _quoted(reference.texts[finding.segment]), "told": _quoted(finding.told)}
    if finding.other is not None:
        slots["other"] = _quoted(reference.texts[finding.other])
    yield finding.fault or ("missing" if finding.match == "missing" else finding.place), slots


def _hints(reference: Reference, comparison: Comparison, finding: Finding) -> Iterator[Hint]:
    """Yield hints from the most pointed to the plainest, which cannot be ungrammatical."""
    if finding.fault or finding.place in ("early", "late"):
        yield finding.fault or finding.place, {"told": _quoted(finding.told, 100)}
        return
    language, wanted = reference.language, "partial" if finding.told else "missing"
    for match in comparison.events:
        event = reference.events[match.event]
        if event.segment != finding.segment or match.match != wanted:
            continue
        subject, target = _name(event.subject, reference), _name(event.object, reference)
        found = dict(zip(event.entities, match.entities, strict=True))
        if not finding.told:
            for name in filter(None, (subject, target)):
                if _tells_apart(events.head(name), reference, comparison):
                    yield "more", {"entity": name}
        if subject and _plain(event, reference.texts[event.segment]):
            slots = {"subject": subject, "verb": event.verb}
            if not finding.told and target:
                yield "did", slots | {"object": target}
            elif target and language == "en" and found.get(events.head(target)) == "missing":
                yield "what", slots
    if not finding.told:
        text = reference.texts[finding.segment]
        opening = text[:6] if language == "zh" else " ".join(text.split()[:4])
        yield "recall", {"opening": opening.strip('"“”,，.:;?!') + "…"}


def _tells_apart(entity: str, reference: Reference, comparison: Comparison) -> bool:
    """Whether the writer names it, and it points to one part of the text, as its hero does not."""
    places = {event.segment for event in reference.events if entity in event.entities}
    named = any(entity in one.terms or entity in one.text for one in comparison.told.passages)
    return named and len(places) <= 2


def _name(phrase: str, reference: Reference) -> str:
    """Return a noun phrase as it can stand in a question, or "" if it might not."""
    core = events.noun_phrase(phrase)
    if events.head(core) in ("", events.SPEAKER):
        return ""
    if reference.language == "zh":
        return core if re.fullmatch(r"\w{2,8}", core) else ""
    first, *rest = core.split()
    if not re.fullmatch(r"[\w'’ -]+", core) or len(rest) > 3:
        return ""
    if first.lower() in listed("en", "determiners"):
        plain = all(word.lower() not in listed("en", "empty") for word in rest)
        return " ".join(["the", *rest]) if rest and plain else ""
    unknown = words.lemma(first) not in words.thesaurus().known
    inside = re.search(rf"[a-z,] {re.escape(first)}\b", " ".join(reference.texts))
    named = all(word[0].isupper() for word in core.split()) and (unknown or inside)
    return core if named else ""


def _plain(event: PlotEvent, sentence: str) -> bool:
    """Whether the text has the object right after the verb, so a question needs no preposition."""
    language = "en" if event.verb.isascii() else "zh"
    before = sentence.partition(event.object)[0] if event.object else ""
    if event.negated or event.verb in listed(language, "light") or before in ("", sentence):
        return False
    if language == "zh":
        return before.rstrip("了着过").endswith(event.verb)
    last = before.split()[-len(event.verb.split()) :]
    bare = event.object.startswith(events.noun_phrase(event.object))
    return bare and " ".join(map(words.lemma, last)) == event.verb
