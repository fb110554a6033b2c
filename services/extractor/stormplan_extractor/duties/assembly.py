"""Join what a clause says with what its place says: its lead-in, table row and headings."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from stormplan.model.duty import ActorSource, Duty, Modality, Span
from stormplan.model.language import Language, language_of, lexicon, pattern, sentences
from stormplan.model.reading import Clause, Reading, Unread
from stormplan_extractor.duties.descriptions import describes
from stormplan_extractor.duties.mending import mended
from stormplan_extractor.duties.negations import without_idioms
from stormplan_extractor.duties.omissions import (
    named_tasks,
    terse_verbs,
    with_approvers,
    with_missed_verbs,
)
from stormplan_extractor.duties.scopes import with_conditions, with_times
from stormplan_extractor.duties.seasons import is_off_season
from stormplan_extractor.duties.subjects import with_subjects
from stormplan_extractor.duties.times import Kind, stated
from stormplan_extractor.duties.wording import Wording
from stormplan_extractor.tagging.scheme import Frame
from stormplan_extractor.tagging.tagger import Tagged

DOUBT = 0.08
"""A sentence without a duty is unread if the tagger gave any of its words this much chance."""
SECOND_DOUBT = 0.15
"""With this much, so is one that gave other duties."""
LONGEST_LIST = 240
"""Characters of a list of things that are copied into the duty that introduces it."""


class _Inherited(NamedTuple):
    """What a lead-in passes down to its list."""

    actors: Sequence[str] = ()
    modality: Modality = "must"
    leads: Sequence[Wording] = ()


def bodies(reading: Reading) -> list[int]:
    """Return the indices of the clauses to tag."""
    return [at for at, clause in enumerate(reading.clauses) if clause.kind == "body"]


def with_duties(
    reading: Reading, tagged: Sequence[Tagged], confidence: Callable[[Frame], float], model: str
) -> Reading:
    """Fill an outline's duties and unread clauses from the tags of its `bodies`."""
    tags = dict(zip(bodies(reading), tagged, strict=True))
    things = _lists_of_things(reading, tags)
    listed = {at for items in things.values() for at in items}
    duties: list[Duty] = []
    unread = list(reading.unread)
    passed: dict[int | None, _Inherited] = {}
    for at, clause in enumerate(reading.clauses):
        above = passed.get(clause.lead_in, _Inherited())
        raw, doubts = tags.get(at, Tagged([], []))
        language = language_of(clause.text)
        spans = sentences(clause.text)
        frames = _completed(clause, spans, raw, language)
        floors = [0, *(frame.predicate.end for frame in frames)]
        completed = zip(frames, floors, strict=False)
        said = [Wording(clause.text, frame, language, floor) for frame, floor in completed]
        closing = clause.text[spans[-1][0] if spans else 0 :]
        passed[at] = _passed_down(clause, closing, said, above, language)
        if clause.kind != "body":
            continue
        doubts = [*doubts, *terse_verbs(clause.text, language)]
        for start, end in spans:
            quote = clause.text[start:end]
            own = [one for one in said if start <= one.frame.predicate.start < end]
            for one in own:
                if one.frame.predicate.label == "lead":
                    continue
                duty = replace(_duty(clause, one, above), quote=quote, clause=at, model=model)
                if one is said[-1] and at in things:
                    duty = _with_list(duty, [reading.clauses[n].text for n in things[at]], language)
                if is_off_season(duty, clause, language):
                    duty = replace(duty, phase="preparedness")
                actors, source = _actors(clause, one, above, duties[-1] if duties else None)
                duty = replace(duty, actor_from=source, confidence=confidence(one.frame))
                duties += [replace(duty, actor=actor) for actor in actors]
            doubt = _doubt([pair for pair in doubts if start <= pair[0] < end], own)
            refused = any(start <= frame.predicate.start < end for frame in raw)
            expected = doubt >= DOUBT or refused or bool(above.leads and at not in listed)
            last = end >= len(clause.text.rstrip())
            if doubt >= SECOND_DOUBT or _is_unread(quote, own, expected, last, language):
                unread.append(_unread(clause, at, quote))
    return replace(reading, duties=tuple(_identified(duties)), unread=tuple(unread))


def _completed(
    clause: Clause, spans: Sequence[tuple[int, int]], raw: Sequence[Frame], language: Language
) -> list[Frame]:
    """Apply the rules to the tagger's frames. An approver is no subject of the verbs after it."""
    text = clause.text
    found = with_missed_verbs(text, raw, language) or named_tasks(clause, language)
    frames = list(mended(text, spans, found, language))
    for rule in (with_subjects, with_conditions, with_times, with_approvers):
        frames = list(rule(text, frames, language))
    return [
        frame
        for start, end in spans
        for frame in frames
        if start <= frame.predicate.start < end
        and not describes(clause, (start, end), frame, language)
    ]


def _doubt(doubts: list[tuple[int, float]], own: list[Wording]) -> float:
    """Return the greatest chance of a verb among the words that no duty accounts for."""
    marks = [mark for one in own for mark in (one.frame.predicate, *one.frame.arguments)]
    free = (chance for at, chance in doubts if not any(m.start - 2 <= at < m.end for m in marks))
    return max(free, default=0)


def _is_unread(
    quote: str, own: list[Wording], expected: bool, last: bool, language: Language
) -> bool:
    """Whether a sentence looks binding and gave no duty, or forbids and gave no prohibition."""
    if duties := [one for one in own if one.frame.predicate.label != "lead"]:
        forbidden = any(one.modality == "must_not" for one in duties)
        bans = pattern(language, "duties", "prohibition").search(without_idioms(quote, language))
        return not forbidden and bool(bans)
    if own:
        return not last
    return expected or bool(pattern(language, "duties", "binding").search(quote))


def _unread(clause: Clause, at: int, quote: str) -> Unread:
    return Unread(
        quote=quote,
        section=clause.section,
        page=clause.page,
        hazard=clause.hazard,
        level=next(iter(clause.levels), None),
        clause=at,
    )


def _duty(clause: Clause, said: Wording, above: _Inherited) -> Duty:
    speakers = [said, *above.leads]

    def time(kind: Kind) -> tuple[str, str] | None:
        own = next(filter(None, (one.time(kind) for one in speakers)), None)
        return own or stated(kind, clause.when, said.language)

    every, within = time("every"), time("within")
    timing = [words for one in speakers for words in one.all("time")]
    timing += [clause.when] if clause.when else []
    timing += [t[1] for t in (every, within) if t and not any(t[1] in words for words in timing)]
    conditions = [words for one in reversed(speakers) for words in one.all("condition")]
    verb, arguments = said.frame.predicate, said.frame.arguments
    return Duty(
        id="",
        hazard=clause.hazard,
        level=next(iter(clause.levels), None),
        levels=clause.levels if len(clause.levels) > 1 else (),
        phase=clause.phase,
        action=said.of(verb),
        object=said.object,
        modality=above.modality if said.modality == "must" else said.modality,
        recipient=said.recipient,
        condition=lexicon(said.language, "duties")["joiner"].join(conditions) or None,
        exception=next(filter(None, (one.joined("exception") for one in speakers)), None),
        every=every[0] if every else None,
        within=within[0] if within else None,
        timing=tuple(timing),
        section=clause.section,
        page=clause.page,
        spans=tuple(
            Span(role=role, start=start, end=end)
            for role, start, end in (verb._replace(label="action"), *arguments)
        ),
    )


def _actors(
    clause: Clause, said: Wording, above: _Inherited, last: Duty | None
) -> tuple[Sequence[str | None], ActorSource]:
    if named := said.actors:
        return [_referent(actor, said, last) for actor in named], "text"
    if above.actors:
        return above.actors, "lead-in"
    if clause.actors:
        return clause.actors, "table" if clause.in_table else "heading"
    if said.all("actor") and last and last.actor and last.section == clause.section:
        return [last.actor], "text"
    return [None], "nobody"


def _referent(actor: str, said: Wording, last: Duty | None) -> str:
    """Return the ships that "these ships" are, where the last duty of the paragraph named them."""
    pointing = pattern(said.language, "duties", "pointing").fullmatch(actor)
    if pointing and last and last.actor and last.quote in said.text:
        return last.actor if pointing[1].lower() in last.actor.lower() else actor
    return actor


def _passed_down(
    clause: Clause, closing: str, said: list[Wording], above: _Inherited, language: Language
) -> _Inherited:
    """The last verb before a list governs it; a lead-in's also lends its condition and time."""
    if clause.kind not in ("body", "heading"):
        return above
    modality = above.modality
    if pattern(language, "duties", "forbids_list").search(closing):
        modality = "must_not"
    elif pattern(language, "duties", "allows_list").search(closing):
        modality = "may"
    leads = [one for one in said[-1:] if one.frame.predicate.label == "lead"]
    actors = said[-1].actors if said else []
    return _Inherited(actors or above.actors, modality, [*leads, *above.leads])


def _lists_of_things(reading: Reading, tags: dict[int, Tagged]) -> dict[int, list[int]]:
    """Return, by the clause that introduces it, each list in which no item has a verb."""
    lists: dict[int, list[int]] = {}
    for at, clause in enumerate(reading.clauses):
        if clause.lead_in is not None:
            lists.setdefault(clause.lead_in, []).append(at)
    return {
        lead: items
        for lead, items in lists.items()
        if not any(at in tags and tags[at].frames for at in items)
    }


def _with_list(duty: Duty, items: list[str], language: Language) -> Duty:
    """Complete "inform the following agencies" or "send reports to:" with what is listed."""
    listing = lexicon(language, "duties")["joiner"].join(item.rstrip(";；,，.。") for item in items)
    following = pattern(language, "duties", "following")
    if len(listing) > LONGEST_LIST:
        return duty
    if duty.recipient and following.search(duty.recipient):
        return replace(duty, recipient=listing)
    if not duty.recipient and duty.quote.rstrip(":; ").endswith(" to"):
        return replace(duty, recipient=listing)
    return replace(duty, object=f"{duty.object}: {listing}" if duty.object else listing)


def _identified(duties: list[Duty]) -> Iterator[Duty]:
    seen: Counter[str] = Counter()
    for duty in duties:
        parts = (duty.hazard, duty.level, duty.section, duty.actor, duty.action, duty.object)
        key = repr((*parts, duty.modality))
        seen[key] += 1
        # The letter keeps a spreadsheet from reading an id as a number.
        yield replace(duty, id="d" + hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:10])
