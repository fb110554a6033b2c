"""Which duties are in force: a level's own, those it inherits and those it cites."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from stormplan.model.reading import Ladder
from stormplan.model.signals import fact_of
from stormplan.model.task import Basis, Standing
from stormplan_compiler.levels import DEFAULT_HAZARD, Standings, ladder_of, scale_of, scales_of
from stormplan_compiler.overriding import Share, override
from stormplan_compiler.provisions import Model, Provision
from stormplan_compiler.words import cues, message, plain

ANY_LEVEL = -1
"""The rank of a duty that is under no level, so that any level's version replaces it."""
UNWARNED = -2
"""The rank of a duty under a warning that nobody has confirmed, which replaces nothing."""


@dataclass(slots=True)
class InForce:
    shares: dict[str, Share] = field(default_factory=dict)
    """By step id, in the document's order."""
    aside: dict[str, tuple[Share, Share | None]] = field(default_factory=dict)
    """What was replaced or repeated, with the share that stands for it."""
    warnings: list[str] = field(default_factory=list)

    def successor(self, step: str) -> str:
        """Return the id of the step that stands for one that is set aside, or ""."""
        _, share = self.aside.get(step, (None, None))
        return share.id if share else ""


class Scope:
    """Tells whether, and why, a provision applies where one hazard stands."""

    def __init__(self, model: Model, standing: Standing, warned: Collection[str] = ()) -> None:
        """`warned` holds the facts of the warnings that are in force beside the level."""
        self.model, self.standing = model, standing
        self.whole = not model.levels and standing.phase == "response"
        ladder = ladder_of(model.reading, standing)
        levels = ladder.levels[: ladder.levels.index(standing.level) + 1] if ladder else ()
        self.is_shared = ladder is not None and ladder.hazard is None
        self.closing = ladder is not None and ladder.closing == standing.level
        self.ranks: dict[str, float] = {
            level: rank
            for rank, level in enumerate(levels)
            if not self.closing or level == standing.level
        }
        self.lower: Basis = "inherited" if ladder and _inherits(model, ladder) else "carried"
        # A warning's version of a duty replaces the general one, and yields to any level's.
        self.beside: dict[str | None, float] = {}
        for scale in () if self.closing else scales_of(model.reading, standing.hazard):
            for rank, grade in enumerate(scale.levels, 1):
                fact = fact_of(grade, scale, model.reading.scales)
                self.beside[fact] = ANY_LEVEL + rank / 100 if fact in warned else UNWARNED

    def _warnings(self, provision: Provision) -> Iterator[tuple[float, str, Basis]]:
        """Yield the place of each warning that the provision is written under."""
        for level in provision.levels if self.beside else ():
            fact = self.model.warning(level, provision.hazard or self.standing.hazard)
            if fact in self.beside:
                yield self.beside[fact], level, "trigger"

    def concerns(self, provision: Provision) -> bool:
        hazard = self.standing.hazard
        # A typhoon brings rain, so "on a rainstorm warning" needs no second declaration.
        is_brought = (hazard, provision.hazard) == (DEFAULT_HAZARD, "flood") and self.is_shared
        waits = provision.phase == "response" and bool(provision.conditions)
        return hazard is None or provision.hazard in (None, hazard) or (is_brought and waits)

    def outdates(self, provision: Provision) -> bool:
        """Whether the duty is to declare another level, and not a higher one from this."""
        if not provision.declares or self.standing.level in provision.declares:
            return False
        return not provision.levels or all(level in self.ranks for level in provision.declares)

    def place(self, provision: Provision) -> tuple[float, str | None, Basis] | None:
        """Return the provision's rank, the level that brings it in and its basis, or None."""
        if not self.concerns(provision):
            return None
        if self.standing.phase != "response":
            is_late = provision.phase == "passed" or provision.outlasts
            ended = self.standing.phase == "recovery" and is_late
            if ended or provision.phase == self.standing.phase:
                return ANY_LEVEL, None, "phase"
            # A warning often comes before any response is declared, and may outlast it.
            return next((place for place in self._warnings(provision) if place[0] > UNWARNED), None)
        if self.whole or provision.phase == "response":
            return ANY_LEVEL, None, "response"
        if self.closing and provision.phase in ("recovery", "passed"):
            return ANY_LEVEL, None, "phase"
        reached = [level for level in provision.levels if level in self.ranks]
        if not reached:
            return next(self._warnings(provision), None)
        level = max(reached, key=self.ranks.__getitem__)
        own: Basis = "trigger" if provision.triggered else "level"
        return self.ranks[level], level, own if level == self.standing.level else self.lower


def _inherits(model: Model, ladder: Ladder) -> bool:
    """Whether the text itself says that a level includes those below it."""
    builds_on = cues(model.language, "force", "builds_on")
    return bool(ladder.inherits) or any(
        builds_on(plain(clause.text)) for clause in model.reading.clauses if clause.levels
    )


def scopes_of(model: Model, standings: Standings, warned: Collection[str] = ()) -> list[Scope]:
    """Return a scope for each hazard: its response level's, if it has one beside a warning."""
    by_hazard: dict[str | None, Standing] = {}
    for standing in standings:
        if standing.hazard not in by_hazard or not scale_of(model.reading, standing):
            by_hazard[standing.hazard] = standing
    return [Scope(model, standing, warned) for standing in by_hazard.values()]


def in_force(model: Model, scopes: Sequence[Scope], passed: Collection[str | None] = ()) -> InForce:
    """Return what applies; `passed` holds the hazards whose storm has left."""
    result = InForce()
    shares: dict[str, Share] = {}
    for scope in scopes:
        found = {share.id: share for share in _written(model, scope)}
        for share in _cited(model, scope, result.warnings):
            if share.id not in found or found[share.id].rank < share.rank:
                found[share.id] = share
        kept, aside = override(list(found.values()), model.language)
        aside |= {share.id: (share, None) for share in kept if scope.outdates(share.provision)}
        shares = {share.id: share for share in kept if share.id not in aside} | shares
        result.aside |= aside
    for provision in model.provisions if passed else ():
        if provision.phase == "passed" and (provision.hazard is None or provision.hazard in passed):
            later = _shares(provision, provision.hazard, None, ANY_LEVEL, "phase")
            shares |= {share.id: share for share in later if share.id not in shares}
    kept = list(shares.values())
    if len(scopes) > 1:
        kept, aside = override(kept, model.language, ranked=False)
        result.aside |= aside
    kept.sort(key=lambda share: share.provision.number)
    result.shares = {share.id: share for share in kept}
    result.aside = {step: pair for step, pair in result.aside.items() if step not in result.shares}
    return result


def _shares(
    provision: Provision,
    hazard: str | None,
    level: str | None,
    rank: float,
    basis: Basis,
    cited_by: str = "",
) -> list[Share]:
    return [
        Share(step, provision, actor, hazard, level, rank, basis, cited_by)
        for step, actor in provision.bearers
    ]


def _written(model: Model, scope: Scope) -> Iterator[Share]:
    for provision in model.provisions:
        if place := scope.place(provision):
            rank, level, basis = place
            yield from _shares(provision, scope.standing.hazard, level, rank, basis)


def _cited(model: Model, scope: Scope, warnings: list[str]) -> Iterator[Share]:
    """Yield what the clauses in force cite, and what those duties' clauses cite in turn."""
    by_clause: dict[int, list[int]] = {}
    for number, citation in enumerate(model.citations):
        by_clause.setdefault(id(citation.clause), []).append(number)
    for first, origin in enumerate(model.citations):
        if not (place := scope.place(origin.place)):
            continue
        rank, level, _ = place
        if not origin.cited:
            warnings.append(
                message(model.language, "no_section", origin.clause.section, origin.section)
            )
        queue = [first]
        for number in queue:
            for provision in model.citations[number].cited:
                if provision.triggered and not any(map(scope.ranks.__contains__, provision.levels)):
                    continue
                # Half a rank down: the citing level's own wording of a duty replaces the cited.
                section = origin.clause.section
                yield from _shares(
                    provision, scope.standing.hazard, level, rank - 0.5, "cited", section
                )
                further = by_clause.get(id(model.clause(provision.duty.clause)), ())
                queue += [citation for citation in further if citation not in queue]
