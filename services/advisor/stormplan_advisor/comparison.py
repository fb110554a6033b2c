"""One retelling against its exemplar: what it tells, what it gets wrong, and in what order."""

from dataclasses import dataclass, replace

import numpy as np

from stormplan.model.advice import Approach, EventMatch, Fault, Finding, Match, PlotEvent
from stormplan_advisor import events, faults, order, plot, standing
from stormplan_advisor.matching import alignment, duties, facts
from stormplan_advisor.matching.fitted import weights
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference
from stormplan_advisor.standing import Standing
from stormplan_advisor.telling import Told, fault_in, only

TOLD = 0.5
"""The chance from which a segment counts as told."""
DOUBT = 0.2
"""A chance this near to that is a close call."""
TRANSLATED = 0.35
"""The cosine from which a passage in the other language tells its nearest segment."""
_RANKED: tuple[Match, ...] = ("exact", "synonym", "partial")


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


def compare(reference: Reference, told: Told, approach: Approach = "stormplan") -> Comparison:
    judge = _by_words if approach == "paper" else _by_sense
    if reference.kind == "story" and told.passages and not told.translated:
        bearing = reference.topic.bearing(told.passages, told.like, weights())
        kept = bearing.relevant
        found, chances = judge(reference, only(told, kept)), np.zeros(told.like.whole.shape)
        chances[kept] = found.chances
        stands = standing.of_story(reference, told, bearing, found.findings)
        if approach == "paper":
            stands = stands._replace(credit=found.standing.credit, disorder=found.standing.disorder)
        found = replace(found, chances=chances, standing=stands)
    else:
        found = judge(reference, told)
    # Words' vectors are most of the memory that a class would take.
    light = [replace(one, term_vectors=None) for one in told.passages]
    return replace(found, told=replace(told, passages=light))


def _by_sense(reference: Reference, told: Told) -> Comparison:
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
    stands = standing.of_findings(told, findings, standing.disorder(reference, told, times))
    return Comparison(told, chances, findings, settled, stands)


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
    found = None
    # Of passages that are as much about it, the last counts: "will evacuate", then "evacuated".
    for passage in np.flatnonzero(strength >= 0.75 * strength.max())[::-1][:3].tolist():
        fault = fault_in(reference, told, passage, at)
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
    stands = standing.of_findings(told, [*findings.values()], disorder)
    return Comparison(told, chances, [*findings.values()], [one for one, _ in matches], stands)
