"""A review's duties as the compiler understands them, whatever the situation."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from hashlib import blake2b
from typing import Literal

from stormplan.errors import BadInput
from stormplan.model.duty import Duty, Phase
from stormplan.model.language import Language
from stormplan.model.reading import Clause
from stormplan.model.review import Detail, Review, TermType
from stormplan.model.signals import fact_of, of_hazard
from stormplan.model.task import Timing
from stormplan_compiler import verbs
from stormplan_compiler.citations import Citation, citations_in
from stormplan_compiler.conditions import Conditions, condition_key, is_after_storm
from stormplan_compiler.levels import find_level, hours_from_landfall
from stormplan_compiler.sections import Sections, ungraded
from stormplan_compiler.terms import Terms, tier
from stormplan_compiler.timing import timing_of
from stormplan_compiler.words import Tokens, cues, fold, hazards_in, message, plain, stem, tokens

MAX_SHARES = 100_000
REACH = 200
"""How many characters on each side of a verb can govern it."""
SEASON = timedelta(days=90)
"""Work that recurs no more often than this belongs to no one storm."""
DECLARING = ("declare", "open", "approve", "request")
_STOPS = re.compile(r"[;。!?]|\.(?= [A-Z])")


@dataclass(slots=True, eq=False, kw_only=True)
class Provision:
    duty: Duty
    number: int
    """Its place in the document's order."""
    actor: str | None
    recipient: str | None
    what: str
    """Its object, merged."""
    kind: TermType
    schema: str
    verb: Tokens
    words: Tokens = frozenset()
    """The content of its object, without the names of levels."""
    lead: str
    tail: str
    """The words of its sentence before and after the verb."""
    hazard: str | None
    phase: Phase | Literal["passed"]
    levels: tuple[str, ...]
    triggered: bool = False
    """Whether a storm class or the like, not a level, heads it."""
    stage: str = ""
    """For the phase `passed`, the heading that says so."""
    outlasts: bool = False
    """Whether it waits for the storm to be over, and so stays when the response ends."""
    declares: tuple[str, ...] = ()
    """The levels whose declaration it is to propose, sign or make."""
    conditions: tuple[str, ...] = ()
    detail: Detail | None = None
    timing: Timing
    bearers: tuple[tuple[str, str | None], ...] = ()
    """The id of each step that it gives, and who does it."""
    group: str | None = None
    presumed: bool = False
    """Whether the group is a general name, whose bodies the compiler inferred."""
    from_winds: bool = False
    """Whether its time counts from the arrival of the winds, and not of the centre."""
    chair: str | None = None
    """The tier whose response the actor chairs in this clause."""

    @property
    def title(self) -> str:
        duty = self.duty
        return " ".join(filter(None, (duty.actor, duty.action, duty.object)))


class Model:
    """All that follows from a review alone; one serves every situation."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self.reading = review.reading
        self.language: Language = review.reading.language
        self.terms = Terms(review)
        self.sections = Sections(review.reading)
        ladders = review.reading.ladders + review.reading.scales
        self.levels = list(dict.fromkeys(level for ladder in ladders for level in ladder.levels))
        self._rows = [row for row in map(hours_from_landfall, self.levels) if row is not None]
        self._conditions = Conditions(review, self.levels)
        self._details = {detail.duty: detail for detail in review.details}
        self._members: dict[str, tuple[tuple[str, str], ...]] = {}
        duties = review.duties
        actors = Counter(self.terms.name(duty.actor or "") for duty in duties)
        if sum(n * (len(self._members_of(name)) or 1) for name, n in actors.items()) > MAX_SHARES:
            raise BadInput(f"the duties of all members come to over {MAX_SHARES:,}; split the plan")
        self.provisions = [self._read(duty, n) for n, duty in enumerate(duties)]
        self.bare = self._part_warnings()
        """For each condition that was given its hazard's name, its own words."""
        self.by_id = {provision.duty.id: provision for provision in self.provisions}
        self.by_clause: dict[int | None, list[Provision]] = defaultdict(list)
        for provision in self.provisions:
            self.by_clause[provision.duty.clause].append(provision)
        for provisions in self.by_clause.values():
            _share_declarations(provisions)
        chair, convenes = (cues(self.language, "verbs", name) for name in ("chair", "convenes"))
        chairs = {
            (p.duty.clause, p.actor)
            for p in self.provisions
            if p.levels and (chair(p.duty.action) or convenes(p.title))
        }
        for provision in self.provisions:
            if provision.actor and (provision.duty.clause, provision.actor) in chairs:
                provision.chair = tier(provision.actor, self.language)

    def _part_warnings(self) -> dict[str, str]:
        """Name the hazard in "on an orange warning", where the sections of several say that."""
        language, colour = self.language, cues(self.language, "force", "scales", "colour")
        users: dict[str, list[tuple[Provision, str]]] = defaultdict(list)
        for provision in self.provisions:
            for words in provision.conditions if provision.hazard else ():
                if colour(plain(words)) and not hazards_in(words, language):
                    users[condition_key(words, language)].append((provision, words))
        bare = {}
        for same in users.values():
            for provision, words in same if len({p.hazard for p, _ in same}) > 1 else ():
                bare[named := of_hazard(words, provision.hazard or "")] = words
                provision.conditions = tuple(
                    named if c == words else c for c in provision.conditions
                )
        scales = self.reading.scales
        return bare | {fact_of(grade, one, scales): grade for one in scales for grade in one.levels}

    def warning(self, level: str | None, hazard: str | None) -> str | None:
        """Return the fact that records a hazard's warning, or None if `level` is no warning."""
        scales = self.reading.scales
        own = [scale for scale in scales if level in scale.levels]
        if not (level and own):
            return None
        return fact_of(level, min(own, key=lambda s: (s.hazard != hazard, bool(s.hazard))), scales)

    def clause(self, number: int | None) -> Clause | None:
        clauses = self.reading.clauses
        return clauses[number] if number is not None and 0 <= number < len(clauses) else None

    def _read(self, duty: Duty, number: int) -> Provision:
        terms, language, clause = self.terms, self.language, self.clause(duty.clause)
        what, action = terms.merged(duty.object), terms.merged(duty.action)
        kind = terms.type(duty.object) if duty.object else "matter"
        lead, tail = _surroundings(duty, clause)
        schema = verbs.verb_class(action, what, kind, language)
        if schema == verbs.GENERAL and not self.levels:
            schema = self._own_schema(action)
        detail = self._details.get(duty.id)
        given = detail.duration if detail else None
        near = f"{re.split('[,、]', lead)[-1][-20:]}{duty.action} {duty.object[:16]}"
        written = duty.levels if duty.level in duty.levels else (duty.level,) if duty.level else ()
        # A level that the plan does not have would keep the duty out of force for good.
        levels = tuple(filter(None, map(self._level, written)))
        provision = Provision(
            duty=duty,
            number=number,
            actor=duty.actor and terms.name(duty.actor),
            recipient=duty.recipient and terms.name(duty.recipient),
            what=what,
            kind=kind,
            schema=schema,
            verb=verbs.parts(action, language, action not in terms.kept_apart),
            lead=lead,
            tail=tail,
            hazard=duty.hazard,
            phase="level" if levels else "response" if duty.phase == "level" else duty.phase,
            levels=levels,
            detail=detail,
            timing=timing_of(duty, schema, near, given, language, self._rows),
        )
        if provision.timing.earliest is not None or provision.timing.latest is not None:
            said = " ".join((*duty.timing, duty.condition or "", duty.level or ""))
            provision.from_winds = cues(language, "order", "time", "winds_arrive")(plain(said))
        if self.levels:
            self._place(provision, clause)
            provision.declares = self._declared_by(provision)
        # The level or storm class that a duty names is all that its versions differ in.
        named = cues(language, "force", "level_mention").any.sub(" ", plain(what))
        provision.words = tokens(
            ungraded(named, language) if provision.triggered else named, language
        )
        provision.conditions += tuple(
            self._conditions.of(duty, provision.phase, provision.title, lead)
        )
        provision.outlasts = provision.phase == "response" and any(
            is_after_storm(condition, language) for condition in provision.conditions
        )
        # A text without levels is in force as a whole, but for what was set apart duty by duty.
        is_apart = duty.phase == "preparedness" and not (clause and clause.phase == duty.phase)
        if is_apart and not self.levels:
            provision.conditions += (message(language, "off_season"),)
        if self.levels and provision.phase == "recovery" and self._ends_response(provision):
            provision.phase = "response"
            provision.conditions = provision.conditions or (message(language, "ending"),)
        members = self._members_of(provision.actor) if provision.actor else ()
        provision.group = provision.actor if members else None
        provision.presumed = provision.actor in terms.presumed
        if provision.presumed:
            # Of the commands of all tiers that report to the city's, the city's is not one.
            members = tuple(pair for pair in members if pair[1] != provision.recipient)
        provision.bearers = tuple((duty.id + suffix, member) for suffix, member in members) or (
            (duty.id, provision.actor),
        )
        return provision

    def _ends_response(self, provision: Provision) -> bool:
        """Whether it is to propose or sign the end, which must be done before recovery opens."""
        ending, ended = (cues(self.language, "force", name) for name in ("ending", "ended"))
        quote = plain(provision.duty.quote)
        return ending(quote) and not ended(quote)

    def _level(self, name: str) -> str | None:
        return name if name in self.levels else find_level(name, self.levels)

    def _own_schema(self, action: str) -> str:
        """Name a schema after a how-to text's verb, which the classes of response work lack."""
        word = action.casefold().partition(" ")[0]
        known = word.isascii() and word.isalpha() and stem(word) not in self._agency_words
        return f"do-{word}" if known else verbs.GENERAL

    @cached_property
    def _agency_words(self) -> set[str]:
        return {stem(fold(name)) for name in self.terms.agencies}

    def _members_of(self, actor: str) -> tuple[tuple[str, str], ...]:
        if actor not in self._members:
            self._members[actor] = tuple(
                (f".{blake2b(member.encode(), digest_size=4).hexdigest()}", member)
                if member != actor
                else ("", member)
                for member in self.terms.members(actor)
            )
        return self._members[actor]

    def _place(self, provision: Provision, clause: Clause | None) -> None:
        """Move a duty to the level or stage that its own words or its headings give it."""
        duty = provision.duty
        said = [plain(text) for text in (*duty.timing, duty.condition or "", provision.lead)]
        if not provision.hazard and duty.timing:
            provision.hazard = self._conditions.hazard_of(duty)
        if level := self._conditions.level_of(duty, provision.lead, provision.tail):
            provision.phase, provision.levels = "level", (level,)
        elif any(map(cues(self.language, "force", "ended"), said)):
            provision.phase, provision.levels = "recovery", ()
        elif provision.levels:
            if level := self.sections.level_started_by(provision.levels[0], provision.hazard):
                provision.levels, provision.triggered = (level, *provision.levels), True
        elif provision.phase == "response" and (provision.timing.every or timedelta()) >= SEASON:
            provision.phase = "preparedness"
        elif not clause:
            return
        elif stage := self.sections.stage(clause):
            provision.phase, provision.stage = "passed", stage
        elif provision.phase != "recovery" and (grade := self.sections.grade(clause)):
            provision.hazard = grade.hazard or provision.hazard
            if grade.level:
                provision.phase, provision.levels = "level", (grade.level,)
                provision.triggered = True
            else:
                provision.conditions = (grade.words,)

    def _declared_by(self, provision: Provision) -> tuple[str, ...]:
        what, language = plain(provision.what), self.language
        if provision.schema in ("declare", "approve") and not what:
            # "Levels II to IV: the deputy signs."
            return (
                provision.levels
                if cues(language, "force", "signing")(provision.duty.action)
                else ()
            )
        if provision.schema not in DECLARING or not cues(language, "force", "declaring")(what):
            return ()
        mentions = cues(language, "force", "level_mention").any.findall(what)
        return tuple(filter(None, (find_level(mention, self.levels) for mention in mentions)))

    @cached_property
    def citations(self) -> list[Citation]:
        return list(citations_in(self))

    def placed(self, clause: Clause) -> Provision:
        """Return a provision that says only where a clause applies."""
        place = Duty(
            id="",
            action="",
            hazard=clause.hazard,
            level=clause.levels[0] if clause.levels else None,
            levels=clause.levels,
            phase=clause.phase,
        )
        provision = self._read(place, -1)
        if self.levels:
            self._place(provision, clause)
        return provision

    @cached_property
    def schemas(self) -> list[str]:
        """The schemas that the duties of any level need."""
        return sorted({verbs.GENERAL, *(provision.schema for provision in self.provisions)})


def _share_declarations(provisions: list[Provision]) -> None:
    """In "propose level III; the deputy checks, the chief decides", all are about that level."""
    declared = {p.duty.quote: p.declares for p in provisions if p.declares and p.levels}
    for provision in provisions if declared else ():
        is_bare = not provision.what or provision.kind == "agency"
        is_formality = provision.schema in ("approve", "report") or not provision.verb
        if is_bare and is_formality and not (provision.declares or provision.duty.timing):
            provision.declares = declared.get(provision.duty.quote, ())


def _surroundings(duty: Duty, clause: Clause | None) -> tuple[str, str]:
    """Return the words of a duty's sentence before and after its verb."""
    marked = (
        (clause.text, span.start)
        for span in duty.spans
        if clause and clause.text[span.start : span.end] == duty.action
    )
    text, start = next(marked, (duty.quote, duty.quote.find(duty.action)))
    if start < 0 or not duty.action:
        return "", ""
    end = start + len(duty.action)
    before, after = plain(text[max(0, start - REACH) : start]), plain(text[end : end + REACH])
    return _STOPS.split(before)[-1].strip(), _STOPS.split(after)[0]
