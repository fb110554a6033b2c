"""The plot comparison of Halpin and Moore (2006): event by event, with a now-point for order."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from stormplan.model.advice import EventMatch, Match, PlotEvent
from stormplan_advisor import words

_WORTH: dict[Match, int] = {"missing": 0, "synonym": 1, "exact": 2}


def compare(
    exemplar: Sequence[PlotEvent],
    told: Sequence[PlotEvent],
    linked: Mapping[int, Collection[int]] | None = None,
) -> list[tuple[EventMatch, PlotEvent | None]]:
    """Return what became of each of the exemplar's events, and the event that told it.

    `linked` gives, for each segment, the times at which its events may be told.
    """
    by_verb = defaultdict(list)
    for event in told:
        by_verb[words.usual(event.verb)].append(event)
    mentioned = {entity for event in told for entity in event.entities}
    matches: list[tuple[EventMatch, PlotEvent | None]] = []
    now = 0
    for at, event in enumerate(exemplar):
        verbs = {words.usual(event.verb), *words.thesaurus().synonyms(event.verb)}
        candidates = [
            one
            for verb in sorted(verbs)
            for one in by_verb.get(verb, ())
            if linked is None or one.time in linked.get(event.segment, ())
        ]
        if not candidates:
            matches.append((EventMatch(event=at, entities=_entities(event, mentioned)), None))
            continue
        best = max((_merit(event, one, now), -n, one) for n, one in enumerate(candidates))[-1]
        by_verb[words.usual(best.verb)].remove(best)
        entities = _entities(event, best.entities)
        match = EventMatch(
            event=at,
            match="partial" if "missing" in entities else alike(event.verb, best.verb),
            entities=entities,
            place="in_order" if best.time >= now else "early",
        )
        matches.append((match, best))
        now = max(now, best.time)
    return matches


def alike(word: str, other: str) -> Match:
    if word == other:
        return "exact"
    if words.usual(word) == words.usual(other) or other in words.thesaurus().synonyms(word):
        return "synonym"
    # A Chinese phrase is not cut down to its head, which is at its end.
    nested = not word.isascii() and (word.endswith(other) or other.endswith(word))
    return "synonym" if nested else "missing"


def _entities(event: PlotEvent, others: Collection[str]) -> tuple[Match, ...]:
    return tuple(
        max((alike(entity, other) for other in others), key=_WORTH.__getitem__, default="missing")
        for entity in event.entities
    )


def _merit(event: PlotEvent, told: PlotEvent, now: int) -> tuple[int, bool, bool, int]:
    found = sum(match != "missing" for match in _entities(event, told.entities))
    return found, event.verb == told.verb, told.time >= now, -abs(told.time - now)
