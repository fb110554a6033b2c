"""One retelling against its exemplar: what it tells, what it gets wrong, and in what order."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from stormplan.model.advice import Approach, EventMatch, Fault, Finding, Match, PlotEvent
from stormplan.model.language import language_of, pattern
from stormplan_advisor import events, faults, order, passages, plot, words
from stormplan_advisor.matching import alignment, duties, facts, relevance
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference

TOLD = 0.5
"""The chance from which a segment counts as told."""
DOUBT = 0.2
"""A chance this near to that is a close call."""
UNRELATED = 0.2
"""A passage with no higher cosine to any segment takes no part in the alignment."""
ON_TOPIC = 1.0
"""The log odds of being relevant, taken alone, from which a passage can earn credit."""
TRANSLATED = 0.35
"""The cosine from which a passage in the other language tells its nearest segment."""
REPEATED = 0.8
"""A passage with this share of its phrases said before is a repeat, however it was cut."""
_RANKED: tuple[Match, ...] = ("exact", "synonym", "partial")


@dataclass(frozen=True, slots=True)
class Told:
    """A retelling's passages, less those that only repeat or have nothing to do with it."""

    segments: list[str]
    passages: list[Encoded]
    owners: list[list[int]]
    """The segments that each passage is in: its own, then those that repeat it."""
    like: Likeness
    index: Index
    length: float
    """Of the whole text, in words."""
    translated: bool
    copies: bool
    """Whether most of it keeps a plan's "shall" and "will"."""


class Standing(NamedTuple):
    """What the score rests on. Of these, only `disorder` depends on the order of telling."""

    nearness: Floats
    """For each segment that is rightly told, the cosine of its nearest passage; else -1."""
    faulty: set[str]
    """The passages that get something wrong."""
    disorder: Floats
    """For each segment, about the share of the others told that are on its wrong side."""


@dataclass(frozen=True, slots=True)
class Comparison:
    told: Told
    chances: Floats
    """That each passage tells each segment; 0 where there is no link."""
    findings: list[Finding]
    events: list[EventMatch]
    standing: Standing

    @property
    def present(self) -> list[int]:
        return [one.segment for one in self.findings if one.match not in ("missing", "wrong")]

    @property
    def links(self) -> list[tuple[int, int]]:
        pairs = np.argwhere(self.chances).tolist()
        return sorted({(owner, to) for at, to in pairs for owner in self.told.owners[at]})


@cache
def weights() -> dict[str, Floats]:
    stored = json.loads((files(__package__) / "models" / "weights.json").read_bytes())
    return {name: np.array(values) for name, values in stored["weights"].items()}


def read(reference: Reference, segments: list[str], sifted: bool = True) -> Told:
    """The weights are fitted on text that is not `sifted` for relevance, which needs weights."""
    text = " ".join(segments)
    translated = language_of(text) != reference.language and words.length(text) > 0
    index = reference.bilingual if translated else reference.index
    texts, owners = _fresh(segments, index, prose=reference.kind != "duties")
    modal = pattern(reference.language, "retelling", "intention")
    encoded = index.encode([words.respelt(one, index.vocabulary) for one in texts])
    like = index.compare(encoded)
    kept = np.flatnonzero(like.nearness.max(axis=1) > UNRELATED).tolist()
    if sifted and kept and reference.kind == "story" and not translated:
        kept = sorted({*kept} & {*relevance.relevant(index, encoded, like, weights()["relevance"])})
    return Told(
        segments=segments,
        passages=[encoded[at] for at in kept],
        owners=[owners[at] for at in kept],
        like=Likeness(*(matrix[kept] for matrix in like)),
        index=index,
        length=words.length(text),
        translated=translated,
        copies=2 * sum(bool(modal.search(one)) for one in texts) > len(texts),
    )


def compare(reference: Reference, told: Told, approach: Approach = "stormplan") -> Comparison:
    if approach == "paper":
        return _by_words(reference, told)
    chances = _chances(reference, told)
    doubtful = np.abs(chances.max(axis=0, initial=0) - TOLD) < DOUBT
    chances = np.where(chances >= TOLD, chances, 0)
    linked = {at: np.flatnonzero(column).tolist() for at, column in enumerate(chances.T)}
    matches = plot.compare(reference.events, _events(reference, told), linked)
    by_segment: dict[int, list[tuple[EventMatch, PlotEvent | None]]] = {at: [] for at in linked}
    for match in matches:
        by_segment[reference.events[match[0].event].segment].append(match)
    strength = (chances > 0) * (told.like.nearness + told.like.recall)
    times = np.array([strength[:, at].argmax() if some else -1 for at, some in linked.items()])
    places = order.places(reference.precedes, times)
    findings = []
    for at, (place, other) in enumerate(places):
        finding = Finding(segment=at, doubtful=bool(doubtful[at]))
        if linked[at]:
            fault, passage = _fault(reference, told, at, strength[:, at], by_segment[at])
            kinds = {match.match for match, _ in by_segment[at]}
            best: Match = next((kind for kind in _RANKED if kind in kinds), "paraphrase")
            finding = replace(
                finding,
                match="wrong" if fault else best,
                place=place,
                fault=fault,
                told=told.passages[passage].text,
                other=other,
            )
        findings.append(finding)
    settled = [_settled(m, findings[reference.events[m.event].segment]) for m, _ in matches]
    if reference.kind == "story" and told.passages and not told.translated:
        standing = _story_standing(reference, told, findings)
    else:
        standing = _standing(told, chances, findings, order.disorder(reference.precedes, times))
    # Words' vectors are most of the memory that a class would take.
    told = replace(told, passages=[replace(one, term_vectors=None) for one in told.passages])
    return Comparison(told, chances, findings, settled, standing)


def _standing(told: Told, chances: Floats, findings: list[Finding], disorder: Floats) -> Standing:
    right = [one.match not in ("missing", "wrong") for one in findings]
    nearest = ((chances > 0) * told.like.nearness).max(axis=0, initial=0)
    faulty = {one.told for one in findings if one.fault}
    return Standing(np.where(right, nearest, -1), faulty, disorder)


def _story_standing(reference: Reference, told: Told, findings: list[Finding]) -> Standing:
    """Link and judge again, free of the order of telling, or a shuffle could gain by chance."""
    odds = relevance.features(told.index, told.passages, told.like) @ weights()["relevance"]
    linked, rows = np.zeros(told.like.whole.shape, bool), odds > ON_TOPIC
    if rows.any():
        like = Likeness(*(matrix[rows] for matrix in told.like))
        linked[rows] = alignment.link_sorted(told.index, like, weights()) >= TOLD
    strength = linked * (told.like.nearness + told.like.recall)
    judged = [Finding(segment=at) for at in range(len(reference))]
    for at in np.flatnonzero(linked.any(axis=0)).tolist():
        fault, passage = _fault(reference, told, at, strength[:, at], [])
        match: Match = "wrong" if fault else "paraphrase"
        judged[at] = Finding(segment=at, match=match, fault=fault, told=told.passages[passage].text)
    # Who did what to whom hangs on pronouns, which only the text as written can resolve.
    judged = [one if one.fault == "roles" else judged[one.segment] for one in findings]
    times = np.where(linked.any(axis=0), strength.argmax(axis=0), -1)
    return _standing(told, 1.0 * linked, judged, order.disorder(reference.precedes, times))


def _fresh(segments: list[str], index: Index, prose: bool) -> tuple[list[str], list[list[int]]]:
    """Return the passages that say something new, and the segments that say each."""
    # What the exemplar itself says twice may be said twice.
    refrains = Counter(_bare(part.text) for part in index.parts)
    texts: list[str] = []
    owners: list[list[int]] = []
    seen: dict[object, int] = {}
    for number, segment in enumerate(segments):
        for passage in passages.passages(segment):
            key, phrases = _bare(passage), passages.trigrams(passage)
            refrains[key] -= 1
            old = [seen[phrase] for phrase in phrases if phrase in seen]
            first = seen.get(key)
            if first is None and prose and len(old) >= max(REPEATED * len(phrases), 8):
                first = old[0]
            if first is not None and refrains[key] < 0:
                owners[first].append(number)
            elif not (prose and _keywords(passage)):
                seen |= dict.fromkeys((key, *phrases), len(texts))
                texts.append(passage)
                owners.append([number])
    return texts, owners


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def _keywords(passage: str) -> bool:
    """Whether it is a list of words: prose of any length has small ones between them."""
    spelt = re.findall("[a-z]+", passage.lower())
    return len(spelt) >= 10 and words.listed("en", "empty").isdisjoint(spelt)


def _chances(reference: Reference, told: Told) -> Floats:
    index, like = told.index, told.like
    if not told.passages:
        return like.whole
    if told.translated:
        nearest = like.nearness == like.nearness.max(axis=1, keepdims=True)
        sure = alignment.logistic(duties.SHARPNESS * (like.nearness - TRANSLATED))
        return np.where(nearest, sure, 0)
    infer = reference.reader.entailer.infer if reference.language == "en" else None
    if reference.kind == "duties":
        return duties.link(index, told.passages, infer)
    if reference.kind == "facts":
        return facts.link(index, told.passages, like, infer, weights())
    return alignment.link(index, like, weights())


def _events(reference: Reference, told: Told) -> list[PlotEvent]:
    texts = [passage.text for passage in told.passages]
    return events.events(reference.reader.triples(texts), [some[0] for some in told.owners])


def _fault(
    reference: Reference,
    told: Told,
    at: int,
    strength: Floats,
    matches: list[tuple[EventMatch, PlotEvent | None]],
) -> tuple[Fault | None, int]:
    """Return what is wrong with a segment's telling, if anything, and the passage that decides."""
    for match, event in matches:
        if event and faults.swapped(reference.events[match.event], event):
            return "roles", event.time

    def contradiction(premise: str, hypothesis: str) -> float:
        return reference.reader.entailer.infer(premise, hypothesis).contradiction

    english = reference.language == "en" and not told.translated
    claim, found = replace(reference.claim(at), quotable=told.copies), None
    # Of passages that are as much about it, the last counts: "will evacuate", then "evacuated".
    for passage in np.flatnonzero(strength >= 0.75 * strength.max())[::-1][:3].tolist():
        fault = faults.fault(claim, told.passages[passage].text, contradiction if english else None)
        if fault and (found is None or fault != "intended"):
            found = fault, passage
        if fault is None and found is None:
            break
    return found or (None, int(strength.argmax()))


def _settled(match: EventMatch, finding: Finding) -> EventMatch:
    """An event that was found takes its segment's fault, and its sturdier place in the order."""
    if match.match == "missing":
        return match
    return replace(match, match="wrong" if finding.fault else match.match, place=finding.place)


def _by_words(reference: Reference, told: Told) -> Comparison:
    matches = plot.compare(reference.events, _events(reference, told))
    chances = np.zeros(told.like.whole.shape)
    findings = {at: Finding(segment=at) for at in range(len(reference))}
    for kind in reversed(_RANKED):
        for match, event in matches:
            if event and match.match == kind and set(match.entities) != {"missing"}:
                at, text = reference.events[match.event].segment, told.passages[event.time].text
                chances[event.time, at] = 1
                findings[at] = Finding(segment=at, match=kind, place=match.place, told=text)
    disorder = np.array([one.place == "early" for one in findings.values()], float)
    standing = _standing(told, chances, [*findings.values()], disorder)
    return Comparison(told, chances, [*findings.values()], [one for one, _ in matches], standing)
