"""The most severe level that a situation meets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from stormplan.errors import BadInput
from stormplan.model.assessment import Assessment, Judgement, Verdict, Weather
from stormplan.model.language import lexicon
from stormplan.model.language.figures import plain
from stormplan.model.passage import pattern
from stormplan.model.reading import Ladder, Reading, Trigger
from stormplan.model.script import Script, as_usual, as_written
from stormplan_compiler.assessing.conditions import Branch, Choice, Test, Truth, described
from stormplan_compiler.assessing.definitions import with_definitions
from stormplan_compiler.assessing.estimates import Home, Outlook, provinces_in
from stormplan_compiler.assessing.findings import Finding, judge, of_too_weak_storm
from stormplan_compiler.assessing.outlook import outlook
from stormplan_compiler.assessing.parsing import (
    has_threshold,
    is_catch_all,
    is_lead_in,
    parse,
    passage_of,
)
from stormplan_compiler.assessing.parts import Below
from stormplan_compiler.assessing.signing import signer
from stormplan_compiler.reviewing.cells import key, unknown, words

MAX_SITUATION = 5000
"""Characters."""
MAX_TRIGGERS = 2000
NO_LEVELS = "No response levels were found in this plan, so none can be recommended."
NO_CONDITION = "no start condition was found"
_OVER = "the danger is over"


def assess(
    reading: Reading, situation: str = "", weather: Weather | None = None, hazard: str | None = None
) -> Assessment:
    weather = weather or Weather()
    if not situation.strip() and weather == Weather():
        raise BadInput("the situation is empty; describe the storm, or give its figures")
    if len(situation) > MAX_SITUATION:
        raise BadInput(f"the situation is over {MAX_SITUATION:,} characters; give the latest only")
    if len(reading.triggers) > MAX_TRIGGERS:
        raise BadInput(f"the plan has over {MAX_TRIGGERS:,} start conditions; split it")
    known = outlook(as_usual(situation, reading.script), weather, _home(reading))
    return _as_written(_assess(reading, known, hazard), reading.script)


def _assess(reading: Reading, known: Outlook, hazard: str | None) -> Assessment:
    ladders = _ladders(reading)
    lead_ins = _lead_ins(reading)
    judged = {
        own: _judge_ladder(own, triggers, lead_ins, _timed_winds(reading, own), known)
        for own, triggers in ladders.items()
    }
    main = {ladder: judged[ladder] for ladder in reading.ladders}
    if (ladder := _chosen(main, hazard, known)) is None:
        return Assessment(
            unjudged=(NO_LEVELS, *_loose(reading)), understood=tuple(described(known))
        )
    judgements = judged.pop(ladder)
    best = _best(judgements)
    rank = ladder.levels.index(best.trigger.level) if best else -1
    above = (j for j in judgements if ladder.levels.index(j.trigger.level) > rank)
    unjudged = [judgement for judgement in above if judgement.verdict == "unjudged"]
    quotes = [judgement.trigger.quote for judgement in unjudged]
    if unstarted := [j.trigger.level for j in unjudged if j.missing == (NO_CONDITION,)]:
        quotes += _loose(reading, unstarted)
    assessment = Assessment(
        hazard=ladder.hazard,
        unjudged=tuple(dict.fromkeys(quotes)),
        others=tuple(other.trigger for own in judged.values() if (other := _best(own))),
        understood=tuple(described(known)),
        judgements=tuple(judgements),
    )
    if best is None:
        return assessment
    who, quote = signer(reading, ladder, best.trigger.level)
    return replace(
        assessment,
        level=best.trigger.level,
        trigger=best.trigger.quote,
        section=best.trigger.section,
        assumed=best.missing,
        signer=who,
        signer_quote=quote,
    )


def _as_written(assessment: Assessment, script: Script | None) -> Assessment:
    """Give the quotes of a plan in traditional characters back in its own."""

    def own(trigger: Trigger) -> Trigger:
        return replace(trigger, quote=as_written(trigger.quote, script))

    return replace(
        assessment,
        trigger=assessment.trigger and as_written(assessment.trigger, script),
        signer=assessment.signer and as_written(assessment.signer, script),
        signer_quote=assessment.signer_quote and as_written(assessment.signer_quote, script),
        unjudged=tuple(as_written(quote, script) for quote in assessment.unjudged),
        others=tuple(map(own, assessment.others)),
        judgements=tuple(replace(j, trigger=own(j.trigger)) for j in assessment.judgements),
    )


def _loose(reading: Reading, levels: Sequence[str] = ()) -> list[str]:
    """Return the clauses on the weather that may be what starts `levels`, or any level."""
    found = []
    for clause in reading.clauses:
        is_near = any(level in clause.levels or level in clause.text for level in levels)
        if (is_near or not levels) and (clause.kind == "trigger" or has_threshold(clause.text)):
            found.append(clause.text)
    return found


def _home(reading: Reading) -> Home:
    if named := provinces_in(reading.title):
        return Home(reading.title, frozenset(named))
    text = "".join(clause.text for clause in reading.clauses)
    counts = Counter({name: text.count(name) for name in lexicon("zh", "triggers")["provinces"]})
    (first, most), (_, second) = counts.most_common(2)
    return Home(reading.title, frozenset([first] if most > 2 * second + 1 else []))


def _ladders(reading: Reading) -> dict[Ladder, list[Trigger]]:
    """Return each ladder's triggers. One that several hazards share joins each of theirs."""
    ladders: dict[Ladder, list[Trigger]] = {own: [] for own in reading.ladders + reading.scales}
    stated = {(trigger.hazard, trigger.level) for trigger in reading.triggers}
    for trigger in with_definitions(reading):
        if is_lead_in(trigger.quote):
            continue
        fitting = [ladder for ladder in ladders if trigger.level in ladder.levels]
        own = [ladder for ladder in fitting if ladder.hazard == trigger.hazard]
        shared = [ladder for ladder in fitting if None in (ladder.hazard, trigger.hazard)]
        own += [o for o in shared if own and o.hazard and (o.hazard, trigger.level) not in stated]
        for ladder in own or shared or fitting:
            ladders[ladder].append(trigger)
    for ladder, triggers in ladders.items():
        # A timetable's row is its own trigger; any other level without one stays unjudged.
        absent = [level for level in ladder.levels if all(t.level != level for t in triggers)]
        triggers += [Trigger(hazard=ladder.hazard, level=level, quote=level) for level in absent]
    return ladders


def _lead_ins(reading: Reading) -> dict[tuple[str, str], str]:
    clauses = reading.clauses
    return {
        (clause.section, key(clause.text).rstrip(";")): clauses[clause.lead_in].text
        for clause in clauses
        if clause.kind == "trigger" and clause.lead_in is not None and clause.lead_in < len(clauses)
    }


def _timed_winds(reading: Reading, ladder: Ladder) -> list[Test]:
    """Return the wind in a lead-in such as "conditions are set by the arrival of gales"."""
    before = takewhile(lambda clause: ladder.levels[0] not in clause.levels, reading.clauses)
    text = "".join(clause.text for clause in list(before)[-1:] if not clause.levels)
    tests = (test for branch in parse(text) for choice in branch for test in choice)
    is_timing = passage_of(text).of("arrival")
    return [test for test in tests if is_timing and (test.kind, test.name) == ("wind", "local")]


def _judge_ladder(
    ladder: Ladder,
    triggers: list[Trigger],
    lead_ins: dict[tuple[str, str], str],
    timed: list[Test],
    known: Outlook,
) -> list[Judgement]:
    """Return the judgements, most severe first."""
    below, established = Below(), set[frozenset[Test]]()
    judgements: list[Judgement] = []
    winds = {test.truth(known) for test in timed}
    for level in ladder.levels:
        own = [trigger for trigger in triggers if trigger.level == level]
        together: defaultdict[str, list[int]] = defaultdict(list)
        judged, bases = [], set[frozenset[Test]]()
        tests = (t for trigger in own for b in _parsed(trigger, below) for c in b for t in c)
        winds |= {test.truth(known) for test in tests if test.kind == "wind"}
        for trigger in own:
            lead_in = lead_ins.get((trigger.section, key(trigger.quote).rstrip(";")), "")
            if level == ladder.closing:
                verdict: Verdict = "met" if known.is_over else "not_met"
                judged.append(Judgement(trigger=trigger, verdict=verdict, condition=_OVER))
                continue
            if is_catch_all(trigger.quote):
                judged.append(Judgement(trigger=trigger, verdict="discretion"))
                continue
            if pattern("triggers", "all_of").search(plain(lead_in)):
                together[lead_in].append(len(judged))
            branches = _under(lead_in, _parsed(trigger, below))
            findings = [judge(b, known, established, level == ladder.levels[0]) for b in branches]
            if winds == {Truth.NO}:
                findings = list(map(of_too_weak_storm, findings))
            bases.update(finding.basis for finding in findings if finding.verdict == "met")
            judged.append(_judgement(trigger, branches, findings))
        for indexes in together.values():
            if any(judged[index].verdict != "met" for index in indexes):
                for index in (index for index in indexes if judged[index].verdict == "met"):
                    missing = ("the other conditions of its list",)
                    judged[index] = replace(judged[index], verdict="unjudged", missing=missing)
        established |= bases
        for trigger in own:
            below = below.including(passage_of(trigger.quote))
        judgements = judged + judgements
    return judgements


def _parsed(trigger: Trigger, below: Below) -> tuple[Branch, ...]:
    """In "Red Alert means that gales are near", the level's name is no further condition."""
    name = re.compile(rf"\b{re.escape(trigger.level)}(?: alert| warning)?\b", re.IGNORECASE)
    named = name.search(trigger.quote) if trigger.level.isascii() else None
    if named and passage_of(named[0]).of("warning"):
        rest = name.sub("it", trigger.quote)
        if passage_of(rest).of("wind", "hours", "distance", "warning"):
            return parse(named[0]) + parse(rest, below)
    return parse(trigger.quote, below)


def _under(lead_in: str, branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
    """Add the figures that a list's lead-in sets for every item."""
    # What follows "when any of the following holds," is the outcome.
    cause = pattern("triggers", "outcome").sub(r"\1", plain(lead_in))
    shared = parse(cause) if cause else ()
    if len(shared) != 1:
        return branches
    figures = tuple(c for c in shared[0] if c[0].subject or c[0].kind == "within")
    return tuple(figures + branch for branch in branches)


def _judgement(trigger: Trigger, branches: tuple[Branch, ...], found: list[Finding]) -> Judgement:
    is_name = trigger.quote == trigger.level
    # "Red Alert" may be the plan's own, which a yellow warning from outside does not rule out.
    is_colour = is_name and any(c[0].name == "any warning" for b in branches for c in b)
    is_bare = is_name and not passage_of(trigger.quote).mentions
    if is_bare or not branches or (is_colour and found[0].verdict != "met"):
        cause = NO_CONDITION if is_name else "its wording was not understood"
        return Judgement(trigger=trigger, verdict="unjudged", missing=(cause,))
    order = ("met", "unjudged", "not_met")
    best = min(found, key=lambda finding: (order.index(finding.verdict), len(finding.missing)))
    return Judgement(
        trigger=trigger,
        verdict=best.verdict,
        condition="; or ".join(", ".join(map(_words, branch)) for branch in branches),
        missing=tuple(map(_words, best.missing)),
    )


def _words(choice: Choice) -> str:
    return " or ".join(dict.fromkeys(map(str, choice)))


def _best(judgements: list[Judgement]) -> Judgement | None:
    met = [judgement for judgement in judgements if judgement.verdict == "met"]
    top = (judgement for judgement in met if judgement.trigger.level == met[0].trigger.level)
    return min(top, key=lambda judgement: len(judgement.missing), default=None)


def _chosen(
    judged: dict[Ladder, list[Judgement]], hazard: str | None, known: Outlook
) -> Ladder | None:
    """Return the ladder of the hazard asked for, else the one that the situation is about."""
    ladders = list(judged)
    if hazard:
        name = words("hazard").get(key(hazard), hazard)
        ladders = [own for own in judged if own.hazard == name]
        if not (ladders := ladders or [own for own in judged if own.hazard is None]):
            raise unknown("hazard", hazard, dict.fromkeys(str(own.hazard) for own in judged))

    def weight(ladder: Ladder) -> Iterator[float]:
        best = _best(judged[ladder])
        yield best is not None
        yield bool(known.cyclone) and ladder.hazard == "typhoon"
        yield (ladder.levels.index(best.trigger.level) + 1) / len(ladder.levels) if best else 0
        yield sum(judgement.verdict == "not_met" for judgement in judged[ladder])
        yield sum(bool(judgement.condition) for judgement in judged[ladder])

    return max(ladders, key=lambda ladder: tuple(weight(ladder)), default=None)
