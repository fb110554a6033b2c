"""The most severe level that a situation meets."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stormplan.errors import BadInput
from stormplan.model.assessment import Assessment, Judgement, Verdict, Weather
from stormplan.model.language import lexicon
from stormplan.model.language.figures import plain
from stormplan.model.passage import pattern
from stormplan.model.reading import Ladder, Reading, Trigger
from stormplan_compiler.assessing.conditions import Branch, Choice, Test, Truth, described
from stormplan_compiler.assessing.estimates import Home, Outlook, provinces_in
from stormplan_compiler.assessing.outlook import outlook
from stormplan_compiler.assessing.parsing import (
    Below,
    has_threshold,
    is_catch_all,
    is_lead_in,
    parse,
)
from stormplan_compiler.assessing.signing import signer
from stormplan_compiler.reviewing.cells import key, unknown, words

MAX_SITUATION = 5000
"""Characters."""
MAX_TRIGGERS = 2000
NO_LEVELS = "No response levels were found in this plan, so none can be recommended."
NO_CONDITION = "no start condition was found"
_OVER = "the danger is over"


@dataclass(frozen=True, slots=True)
class _Finding:
    verdict: Verdict
    missing: tuple[Choice, ...] = ()
    basis: frozenset[Test] = frozenset()
    """The tests that the situation bears out."""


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
    known = outlook(situation, weather, _home(reading))
    ladders = _ladders(reading)
    lead_ins = _lead_ins(reading)
    judged = {
        own: _judge_ladder(own, triggers, lead_ins, known) for own, triggers in ladders.items()
    }
    main = {ladder: judged[ladder] for ladder in reading.ladders}
    if (ladder := _chosen(main, hazard, known)) is None:
        loose = (c.text for c in reading.clauses if c.kind == "trigger" or has_threshold(c.text))
        return Assessment(unjudged=(NO_LEVELS, *loose), understood=tuple(described(known)))
    judgements = judged.pop(ladder)
    best = _best(judgements)
    rank = ladder.levels.index(best.trigger.level) if best else -1
    above = (j for j in judgements if ladder.levels.index(j.trigger.level) > rank)
    assessment = Assessment(
        hazard=ladder.hazard,
        unjudged=tuple(dict.fromkeys(j.trigger.quote for j in above if j.verdict == "unjudged")),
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
    for trigger in reading.triggers:
        if is_lead_in(trigger.quote):
            continue
        fitting = [ladder for ladder in ladders if trigger.level in ladder.levels]
        own = [ladder for ladder in fitting if ladder.hazard == trigger.hazard]
        shared = [ladder for ladder in fitting if None in (ladder.hazard, trigger.hazard)]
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


def _judge_ladder(
    ladder: Ladder, triggers: list[Trigger], lead_ins: dict[tuple[str, str], str], known: Outlook
) -> list[Judgement]:
    """Return the judgements, most severe first."""
    below, established = Below(), set[Test]()
    judgements: list[Judgement] = []
    for level in ladder.levels:
        own = [trigger for trigger in triggers if trigger.level == level]
        together: defaultdict[str, list[int]] = defaultdict(list)
        judged, bases = [], set[Test]()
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
            branches = _under(lead_in, parse(trigger.quote, below))
            findings = [_judge(b, known, established, level == ladder.levels[0]) for b in branches]
            bases.update(*(finding.basis for finding in findings if finding.verdict == "met"))
            judged.append(_judgement(trigger, branches, findings))
        for indexes in together.values():
            if any(judged[index].verdict != "met" for index in indexes):
                for index in (index for index in indexes if judged[index].verdict == "met"):
                    missing = ("the other conditions of its list",)
                    judged[index] = replace(judged[index], verdict="unjudged", missing=missing)
        established |= bases
        for trigger in own:
            below = below.including(trigger.quote)
        judgements = judged + judgements
    return judgements


def _under(lead_in: str, branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
    """Add the figures that a list's lead-in sets for every item."""
    # What follows "when any of the following holds," is the outcome.
    cause = pattern("triggers", "outcome").sub(r"\1", plain(lead_in))
    shared = parse(cause) if cause else ()
    if len(shared) != 1:
        return branches
    figures = tuple(c for c in shared[0] if c[0].subject or c[0].kind == "within")
    return tuple(figures + branch for branch in branches)


def _judgement(trigger: Trigger, branches: tuple[Branch, ...], found: list[_Finding]) -> Judgement:
    is_name = trigger.quote == trigger.level
    # "Red Alert" may be the plan's own, which a yellow warning from outside does not rule out.
    is_colour = is_name and any(c[0].name == "any warning" for b in branches for c in b)
    if not branches or (is_colour and found[0].verdict != "met"):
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


def _judge(branch: Branch, known: Outlook, established: set[Test], is_lowest: bool) -> _Finding:
    """Judge one branch. It is met if its gist is borne out and nothing speaks against the rest.

    What is taken as true never raises the level by itself: if the facts that bear a branch out
    have all met less severe triggers, it stays unjudged.
    """
    truths = {test: test.truth(known) for choice in branch for test in choice}
    truth = {choice: max(map(truths.__getitem__, choice)) for choice in branch}
    if Truth.NO in truth.values():
        return _Finding("not_met")
    basis = frozenset(test for test in truths if truths[test] == Truth.YES)
    missing = tuple(choice for choice in branch if truth[choice] != Truth.YES)
    is_met = not missing or (
        _has_gist(branch, basis, missing, known)
        and not all(any(old.implies(test) for old in established) for test in basis)
        and all(_is_assumable(choice, truth[choice], basis, known, is_lowest) for choice in missing)
    )
    # A storm that comes as the least severe trigger describes is taken to bring its warning.
    is_described = {"cyclone", "impact"} <= {test.kind for test in basis}
    if is_lowest and is_described and all(truth[choice] == Truth.OPEN for choice in missing):
        is_met |= all(choice[0].subject == "storm" for choice in missing)
    inferred = tuple(
        choice
        for choice in branch
        if choice not in missing and all(test.name in known.inferred for test in basis & {*choice})
    )
    return _Finding("met" if is_met else "unjudged", missing + inferred, basis)


def _has_gist(
    branch: Branch, basis: frozenset[Test], missing: tuple[Choice, ...], known: Outlook
) -> bool:
    if any(choice[0].subject for choice in branch):
        # A storm's strength says nothing until something ties the storm to the area.
        is_felt = "impact" in known.values and known.is_coming
        is_untied = {test.kind for test in basis} <= {"wind", "cyclone"} and not is_felt
        needs_tie = any(choice[0].kind in ("within", "impact", "sea") for choice in missing)
        return any(test.subject for test in basis) and not (is_untied and needs_tie)
    gist = [choice for choice in branch if choice[0].kind != "cyclone"]
    if gist and gist[0][0].kind == "statement":
        return gist[0] not in missing
    return any(choice not in missing for choice in gist) and not any(
        test.kind == "cyclone" or (test.remark and test.remark.is_graded)
        for choice in missing
        for test in choice
    )


def _is_assumable(
    choice: Choice, truth: Truth, basis: frozenset[Test], known: Outlook, is_lowest: bool
) -> bool:
    if choice == (Test("within"),) and known.is_forecast:
        return False
    if truth == Truth.OPEN:
        subjects = {None, *(test.subject for test in basis)}
        return choice[0].subject in subjects or (choice[0].kind == "rain" and "storm" in subjects)
    # A bare "affects" gives no grade: it suffices where a warning or a tide has set the level,
    # and to open the least severe response.
    is_graded_otherwise = any(test.kind in ("warning", "measure", "rain") for test in basis)
    is_felt = choice[0].kind == "impact" and (known.values["impact"].likely or 0) >= 2
    return is_felt and (is_lowest or is_graded_otherwise) and min(t.value for t in choice) < 5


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
