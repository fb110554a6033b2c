"""A review and a situation in, a planning task out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from stormplan.errors import BadInput
from stormplan.model.language import lexicon
from stormplan.model.reading import Clause, Unread
from stormplan.model.review import Review
from stormplan.model.script import Script, as_usual
from stormplan.model.situation import Capacity, Situation
from stormplan.model.task import Method, SetAside, Stage, Task, Waiting
from stormplan_compiler import storyframer
from stormplan_compiler.changes import changes
from stormplan_compiler.force import scopes_of
from stormplan_compiler.levels import ladders_of
from stormplan_compiler.links import link
from stormplan_compiler.pddl import Writer, prohibitions
from stormplan_compiler.provisions import Model
from stormplan_compiler.state import State
from stormplan_compiler.timing import duration
from stormplan_compiler.words import message


def compile_task(
    review: Review | Model, situation: Situation | None = None, method: str = "stormplan"
) -> Task:
    """Compile a review; a `Model` of it saves work from one situation to the next."""
    if method not in get_args(Method):
        raise BadInput(f'there is no method "{method}"; use {" or ".join(get_args(Method))}')
    model = review if isinstance(review, Model) else Model(review)
    state = State(model, _in_usual_characters(situation or Situation(), model.reading.script))
    return replace(
        _compile(state) if method == "stormplan" else storyframer.frame(state),
        title=model.reading.title,
        language=model.language,
        script=model.reading.script,
        standings=state.standings,
        unread=tuple(_unread(state)),
        capacities=tuple(
            Capacity(name=model.terms.name(capacity.name), teams=capacity.teams)
            for capacity in state.situation.capacities
        ),
    )


def _in_usual_characters(situation: Situation, script: Script | None) -> Situation:
    usual = partial(as_usual, script=script)
    return replace(
        situation,
        declarations=tuple(
            replace(
                one,
                level=one.level and usual(one.level),
                hazard=one.hazard and usual(one.hazard),
                converts=one.converts and usual(one.converts),
            )
            for one in situation.declarations
        ),
        facts=tuple(replace(fact, condition=usual(fact.condition)) for fact in situation.facts),
        unavailable=tuple(map(usual, situation.unavailable)),
        capacities=tuple(replace(one, name=usual(one.name)) for one in situation.capacities),
    )


def _compile(state: State) -> Task:
    warnings = [*state.force.warnings]
    planned, links = link(state, warnings)
    live = [draft for draft in state.drafts if not draft.ruled_out]
    forbidding = [draft for draft in live if draft.share.provision.duty.modality == "must_not"]
    waiting = [d for d in live if d.unknown and d.share.provision.duty.modality != "must_not"]
    writer = Writer(state, [*planned, *waiting], links)
    steps = writer.steps | {draft.share.id: draft.step() for draft in forbidding}
    return Task(
        domain=writer.domain,
        problem=writer.problem(state.model.reading.title) + prohibitions(forbidding),
        steps=tuple(steps[draft.share.id] for draft in planned),
        links=tuple(links),
        waiting=tuple(Waiting(step=steps[d.share.id], condition=d.unknown or "") for d in waiting),
        restrictions=tuple(steps[draft.share.id] for draft in forbidding),
        later=tuple(_later(state)),
        set_aside=tuple(_set_aside(state)),
        changes=tuple(changes(state, steps)),
        warnings=tuple(dict.fromkeys([*warnings, *state.warnings(), *_faults(state)])),
        merges=tuple(state.model.terms.merges),
        names=tuple(writer.symbols.names),
    )


def _later(state: State) -> Iterator[Stage]:
    model = state.model
    stages = Counter(
        (provision.stage, provision.duty.section)
        for provision in model.provisions
        if provision.stage
        and provision.hazard in (None, *state.hazards)
        and provision.bearers[0][0] not in state.force.shares
        and provision.bearers[0][0] not in state.force.aside
    )
    for (condition, section), duties in stages.items() if state.hazards else ():
        yield Stage(condition=condition, section=section, duties=duties)
    # Where hazards share their levels, the flood's own sections are easily forgotten in a typhoon.
    declared = {None, *(standing.hazard for standing in state.standings)}
    if state.standings[0].level and state.standings[0].hazard and ladders_of(model.reading, None):
        others: dict[str, list[str]] = defaultdict(list)
        listed = {share.provision for share in state.force.shares.values()}
        listed |= {share.provision for share, _ in state.force.aside.values()}
        for provision in model.provisions:
            is_elsewhere = provision.hazard not in declared and provision not in listed
            if is_elsewhere and provision.phase in ("response", "level"):
                others[provision.hazard or ""].append(provision.duty.section)
        names = lexicon(state.language, "plan")["hazards"]
        for hazard, sections in others.items():
            condition = message(state.language, "other_hazard", names.get(hazard, hazard).lower())
            yield Stage(condition=condition, section=sections[0], duties=len(sections))


def _set_aside(state: State) -> Iterator[SetAside]:
    listed = {draft.share.provision for draft in state.drafts if not draft.ruled_out}
    for draft in state.drafts:
        if draft.ruled_out and draft.share.provision not in listed:
            listed.add(draft.share.provision)
            yield SetAside(duty=draft.share.provision.duty, why="ruled_out", by=draft.ruled_out)
    for old, new in sorted(state.force.aside.values(), key=lambda pair: pair[0].provision.number):
        if old.provision not in listed:
            listed.add(old.provision)
            yield SetAside(
                duty=old.provision.duty,
                why="duplicate" if new and new.wording == old.wording else "replaced",
                by=new.provision.duty.id if new else "",
            )


def _faults(state: State) -> Iterator[str]:
    """Yield what is amiss in the duties in force."""
    terms, language = state.model.terms, state.language
    provisions = dict.fromkeys(draft.share.provision for draft in state.drafts)
    for actor in dict.fromkeys(p.actor for p in provisions if p.actor and not p.group):
        if terms.is_group(actor):
            yield message(language, "no_members", actor)
    for provision in provisions:
        for text in (provision.duty.every, provision.duty.within):
            if text and not duration(text):
                yield message(language, "bad_time", provision.title, text)


def _unread(state: State) -> Iterator[Unread]:
    """Yield the unread clauses that would be in force; one with no known place always is."""
    model = state.model
    scopes = scopes_of(model, state.standings)
    cited = {
        number
        for citation in model.citations
        if any(scope.place(citation.place) for scope in scopes)
        for number in model.sections.clauses_of(citation.section)
    }
    for unread in model.review.unread:
        clause = model.clause(unread.clause)
        levels = (unread.level,) if unread.level else ()
        place = model.placed(clause or Clause(text="", hazard=unread.hazard, levels=levels))
        if (
            any(scope.place(place) for scope in scopes)
            or (place.stage and state.passed)
            or unread.clause in cited
            or not (clause or unread.hazard or unread.level)
        ):
            yield unread
