"""What the situation makes of each duty in force: conditions, ticks, and when it opened."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain

from stormplan.model.review import Detail
from stormplan.model.signals import fact_of
from stormplan.model.situation import Directive, Fact, Situation, Tick
from stormplan.model.task import Need, Step, Timing
from stormplan_compiler.conditions import condition_key, is_after_storm, is_storm_coming
from stormplan_compiler.force import InForce, in_force, scopes_of
from stormplan_compiler.levels import DEFAULT_HAZARD, Standings, history, scale_of
from stormplan_compiler.overriding import Share
from stormplan_compiler.provisions import Model
from stormplan_compiler.terms import name_key
from stormplan_compiler.timing import WINDS_LEAD, ahead_of_landfall
from stormplan_compiler.words import fold, message

USING = frozenset({"dispatch", "evacuate", "open", "supply", "rescue"})
"""Classes that need the places and resources they name; closing or mending a road does not."""


@dataclass(slots=True, eq=False, kw_only=True)
class Draft:
    """A step before it has its place in the PDDL."""

    share: Share
    timing: Timing
    detail: Detail | None = None
    conditions: tuple[str, ...] = ()
    unknown: str | None = None
    """The first of its conditions that nobody has settled."""
    ruled_out: str | None = None
    uses: tuple[str, ...] = ()
    ticks: tuple[Tick, ...] = ()
    done: bool = False
    out: bool = False
    """Whether its actor, or something that it uses, is unavailable, or it is withheld."""
    withheld: str = ""
    """What it waits for, if an order forbids it: the lifting of that order."""

    def step(self, atom: str = "", needs: tuple[Need, ...] = ()) -> Step:
        share, provision = self.share, self.share.provision
        is_member = share.actor != provision.group
        return Step(
            id=share.id,
            duty=provision.duty,
            actor=share.actor,
            group=provision.group if is_member else None,
            presumed=provision.presumed and is_member,
            atom=atom,
            schema=provision.schema,
            hazard=share.hazard,
            level=share.level,
            basis=share.basis,
            cited_by=share.cited_by,
            timing=self.timing,
            needs=needs,
            uses=self.uses,
            ticks=self.ticks,
            done=self.done,
        )


class State:
    """One review in one situation."""

    def __init__(self, model: Model, situation: Situation) -> None:
        self.model, self.situation, self.language = model, situation, model.language
        self.past = history(model.reading, situation.declarations)
        self.standings = self.past[-1]
        self.hazards = {now.hazard for now, *_ in self.past if now.phase != "preparedness"}
        self._said: dict[str, Fact] = {}
        for fact in situation.facts:
            key = condition_key(fact.condition, self.language)
            if key not in self._said or self._said[key].holds != fact.holds:
                self._said[key] = fact
        # A warning that is raised keeps the time from which those below it have held.
        warned: dict[str, Fact] = {}
        for standings in self.past:
            warned = {f.condition: warned.get(f.condition, f) for f in self._warned(standings)}
        self._facts = self._said | {
            condition_key(warning, self.language): fact for warning, fact in warned.items()
        }
        self._ticks: dict[str, list[Tick]] = defaultdict(list)
        for tick in situation.ticks:
            self._ticks[tick.step].append(tick)
        self._forces: dict[object, InForce] = {}
        self.force = self.force_at(self.standings)
        self.out = {model.terms.name(name): name for name in situation.unavailable if fold(name)}
        self._felt: set[str] = set()
        self.directives = list(map(self._kept_up, situation.directives))
        self._withheld = {step: d.text for d in self.directives for step in d.withheld}

    def _kept_up(self, directive: Directive) -> Directive:
        """An order goes on binding a duty that a higher level repeats word for word."""

        def current(step: str) -> str:
            old, new = self.force.aside.get(step, (None, None))
            return new.id if old and new and old.terms == new.terms else step

        stages = tuple(tuple(map(current, stage)) for stage in directive.stages)
        return replace(directive, stages=stages, withheld=tuple(map(current, directive.withheld)))

    def force_at(self, standings: Standings) -> InForce:
        key = tuple((now.hazard, now.level, now.phase) for now in standings)
        if key not in self._forces:
            warned = {fact.condition for fact in self._warned(standings)}
            self._forces[key] = in_force(
                self.model, scopes_of(self.model, standings, warned), self.passed
            )
        return self._forces[key]

    def _warned(self, standings: Standings) -> Iterator[Fact]:
        """Yield each warning that is declared or confirmed, with those below it."""
        reading = self.model.reading
        for scale in reading.scales:
            names = [fact_of(level, scale, reading.scales) for level in scale.levels]
            facts = (self._among(self._said, name) for name in names)
            since = {
                level: fact.at
                for level, fact in zip(scale.levels, facts, strict=True)
                if fact and fact.holds
            }
            since |= {
                s.level: s.since for s in standings if s.level and scale_of(reading, s) == scale
            }
            for place, condition in enumerate(names):
                if implying := [since[name] for name in scale.levels[place:] if name in since]:
                    yield Fact(condition=condition, at=implying[0])

    @cached_property
    def passed(self) -> set[str | None]:
        """The hazards whose sections for after the storm are open, even after a conversion."""
        stages = {p.stage for p in self.model.provisions if p.stage}
        confirmed = any((fact := self.fact(stage)) and fact.holds for stage in stages)
        return self.hazards if self.situation.passed or confirmed else set()

    def fact(self, condition: str) -> Fact | None:
        return self._among(self._facts, condition) if self._facts else None

    def _among(self, facts: dict[str, Fact], condition: str) -> Fact | None:
        """A warning that is confirmed with no hazard's name counts for every hazard."""
        bare = self.model.bare.get(condition, condition)
        own, general = (facts.get(condition_key(c, self.language)) for c in (condition, bare))
        return own or general

    @cached_property
    def _opened(self) -> dict[str, datetime | None]:
        """When each step last came into force, or was restated by a higher level."""
        opened: dict[str, datetime | None] = {}
        before: dict[str, Share] = {}
        for standings in self.past:
            shares = self.force_at(standings).shares
            for step, share in shares.items():
                if step not in before or before[step].rank < share.rank:
                    opened[step] = standings[0].since
            before = shares
        return opened

    @cached_property
    def _details(self) -> dict[str, Detail]:
        """The details that steps take over from the versions that they replace."""
        return {
            new.id: old.provision.detail
            for old, new in self.force.aside.values()
            if new and old.provision.detail
        }

    @cached_property
    def drafts(self) -> list[Draft]:
        shares = self.force.shares.values()
        details = [share.provision.detail or self._details.get(share.id) for share in shares]
        provided = {
            condition_key(effect, self.language)
            for share, detail in zip(shares, details, strict=True)
            if detail and share.provision.duty.modality != "must_not"
            for effect in detail.effects
        }
        return [self._draft(*pair, provided) for pair in zip(shares, details, strict=True)]

    def _draft(self, share: Share, detail: Detail | None, provided: set[str]) -> Draft:
        provision, timing = share.provision, share.provision.timing
        if provision.from_winds and self.situation.landfall:
            timing = ahead_of_landfall(timing)
        draft = Draft(share=share, timing=timing, detail=detail, conditions=provision.conditions)
        if warning := self.model.warning(share.level, provision.hazard or share.hazard):
            draft.conditions = (warning, *draft.conditions)
        if detail:
            wanted = detail.preconditions
            asked = (fact for fact in wanted if condition_key(fact, self.language) not in provided)
            draft.conditions += tuple(asked)
            draft.uses = tuple(dict.fromkeys(map(self.model.terms.name, detail.uses)))
            if detail.duration is not None:
                timing = replace(timing, duration=detail.duration, assumed=False)

        opened, arose = self._opened[share.id], self._settle(draft)
        if provision.stage and self.passed:
            fact = self.fact(provision.stage)
            opened = self.situation.passed or (fact and fact.at) or opened
        since = max(filter(None, (opened, arose)), default=None)
        # A deadline runs from its event, even if the level came later.
        opens = arose if arose and timing.within else since
        draft.timing = replace(timing, opens=opens) if opens else timing
        if ticks := self._ticks.get(share.id):
            draft.ticks = tuple(t for t in ticks if not (t.at and since and t.at < since))
            draft.done = bool(draft.ticks) and not (timing.every or len(timing.clock) > 1)
        if self.out:
            draft.uses += tuple(name for name in self._named_in(share) if name not in draft.uses)
            missed = self.out.keys() & {share.actor, provision.group, *draft.uses}
            draft.out = bool(missed)
            self._felt |= missed
        if order := self._withheld.get(share.id):
            draft.withheld, draft.out = message(self.language, "withheld", order), True
        return draft

    def _settle(self, draft: Draft) -> datetime | None:
        """Mark the conditions that are unknown or false, and return when the last came true."""
        times = []
        share, language = draft.share, self.language
        in_its_phase = share.basis == "phase"
        is_over = self.passed or (in_its_phase and share.provision.outlasts)
        for condition in draft.conditions:
            fact = self.fact(share.id) or self.fact(share.provision.duty.id) or self.fact(condition)
            if fact is None and is_over and is_after_storm(condition, language):
                at = self.situation.passed if self.passed else self.standings[0].since
                fact = Fact(condition=condition, at=at)
            if fact is None and in_its_phase and condition == message(language, "off_season"):
                continue
            if fact is None and self._is_storm and is_storm_coming(condition, self.language):
                continue
            if fact is None:
                draft.unknown = draft.unknown or condition
            elif not fact.holds:
                draft.ruled_out = draft.ruled_out or condition
            elif fact.at:
                times.append(fact.at)
        return max(times, default=None)

    @cached_property
    def _is_storm(self) -> bool:
        return any(now.hazard == DEFAULT_HAZARD and now.level for now in self.standings)

    def _named_in(self, share: Share) -> Iterator[str]:
        """Yield the unavailable places and resources that a step's own words need."""
        provision = share.provision
        if provision.schema in USING:
            edge = " " if self.language == "en" else ""
            words = name_key(f"{provision.what} {provision.recipient or ''}", self.language)
            for name in self.out.keys() - self._actors:
                if f"{edge}{name_key(name, self.language)}{edge}" in f"{edge}{words}{edge}":
                    yield name

    @cached_property
    def _actors(self) -> set[str | None]:
        return {share.actor for share in self.force.shares.values()}

    def warnings(self) -> Iterator[str]:
        """Yield what the situation says that matched nothing, and what it leaves to be assumed."""
        model, language = self.model, self.language
        used = {draft.share.id for draft in self.drafts}
        for name in (spelt for name, spelt in self.out.items() if name not in self._felt):
            yield message(language, "unknown_name", name)
        if self.situation.landfall and any(d.share.provision.from_winds for d in self.drafts):
            yield message(language, "winds_lead", str(WINDS_LEAD.seconds // 3600))
        for scope in scopes_of(model, self.standings):
            if scale_of(model.reading, scope.standing):
                yield message(language, "no_level", scope.standing.level or "")
        for directive in self.directives:
            if not used.issuperset(chain(directive.withheld, *directive.stages)):
                yield message(language, "stale_directive", directive.text)
        if self._facts or self._ticks:
            used |= {step for provision in model.provisions for step, _ in provision.bearers}
            for step in sorted(self._ticks.keys() - used):
                yield message(language, "unknown_tick", step)
        if self._facts:
            used |= {*model.by_id, *model.bare, *model.bare.values()}
            used |= {text for p in model.provisions for text in (*p.conditions, p.stage)}
            used |= {fact for detail in model.review.details for fact in detail.preconditions}
            known = {condition_key(text, language) for text in used}
            for key, fact in self._facts.items():
                if key not in known:
                    yield message(language, "unknown_fact", fact.condition)
