"""Removing repeats, and replacing a lower level's version of a duty by the higher's.

A duty that is wrongly replaced is lost, while one that is wrongly kept is only read twice. So a
version must say nearly all that the lower one says, under no further condition.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from stormplan.model.language import Language
from stormplan.model.task import Basis
from stormplan_compiler import verbs
from stormplan_compiler.provisions import Provision
from stormplan_compiler.words import Index, covered, cues, fold, likeness, opposed, tokens

COVERED = 0.8
"""How much of the lower duty's object the higher one's must hold."""
ALIKE = 0.6
"""How alike the two must be, so that a narrow duty does not replace a broad one."""
SAME_MEETING = 0.4


@dataclass(slots=True, eq=False)
class Share:
    """One body's part in a provision that applies."""

    id: str
    provision: Provision
    actor: str | None
    hazard: str | None
    level: str | None
    rank: float
    basis: Basis
    cited_by: str = ""

    @property
    def wording(self) -> Hashable:
        """What two shares have in common if they ask exactly the same."""
        provision, duty = self.provision, self.provision.duty
        return (
            self.terms,
            # "Report" alone means what its sentence is about, and nobody's duty what its place is.
            None if provision.what else fold(duty.quote),
            None if self.actor or provision.levels else duty.section,
        )

    @property
    def terms(self) -> Hashable:
        """What a checklist shows of it."""
        provision, duty = self.provision, self.provision.duty
        return (
            self.actor,
            provision.verb or fold(duty.action),
            fold(provision.what),
            provision.recipient,
            duty.modality,
            provision.conditions,
            duty.exception,
            duty.every,
            duty.within,
            duty.timing,
            provision.detail,
        )


def override(
    shares: Sequence[Share], language: Language, *, ranked: bool = True
) -> tuple[list[Share], dict[str, tuple[Share, Share | None]]]:
    """Return the shares that stand, and each other one with what stands for it.

    Ranks under different hazards do not compare, so without `ranked` only repeats go.
    """
    aside: dict[str, tuple[Share, Share | None]] = {}
    by_wording: dict[Hashable, Share] = {}
    versions = Versions(language)
    by_rank: dict[float, list[Share]] = defaultdict(list)
    for share in shares:
        by_rank[share.rank if ranked else 0].append(share)
    ranks = sorted(by_rank, reverse=True)
    for rank in ranks:
        fresh = []
        for share in by_rank[rank]:
            higher: Share | None = by_wording.setdefault(share.wording, share)
            if higher is share:
                fresh.append(share)
                higher = versions.of(share) if rank != ranks[0] else None
            if higher:
                aside[share.id] = share, aside[higher.id][1] if higher.id in aside else higher
        if rank != ranks[-1]:
            versions.add(fresh)
    aside |= dict(_riders(shares, aside))
    guests = dict(_guests(shares, aside))
    # What a guest stood for goes on to the meeting that has taken its place.
    heirs = {
        step: (old, guests[new.id][1])
        for step, (old, new) in aside.items()
        if new and new.id in guests
    }
    aside |= guests | heirs
    return [share for share in shares if share.id not in aside], aside


def _riders(
    shares: Sequence[Share], aside: dict[str, tuple[Share, Share | None]]
) -> Iterator[tuple[str, tuple[Share, Share | None]]]:
    """Yield what only qualifies a replaced interval: "every six hours, and more if need be"."""
    intervals = {
        (old.actor, old.provision.duty.clause, old.provision.duty.quote, old.provision.schema): new
        for old, new in aside.values()
        if old.provision.timing.every and new and new.rank > old.rank
    }
    for share in shares if intervals else ():
        provision, duty = share.provision, share.provision.duty
        new = intervals.get((share.actor, duty.clause, duty.quote, provision.schema))
        if new and share.id not in aside and (duty.modality == "may" or not provision.words):
            yield share.id, (share, new)


def _guests(
    shares: Sequence[Share], aside: dict[str, tuple[Share, Share | None]]
) -> Iterator[tuple[str, tuple[Share, Share | None]]]:
    """Yield who attends a replaced meeting, if the one in its place says who attends that."""

    def sentence(share: Share) -> Hashable:
        return share.provision.duty.clause, share.provision.duty.quote

    guests = [s for s in shares if s.provision.schema == "staff" and not s.provision.what]
    guests = [share for share in guests if share.provision.chair is None]
    attended = set(map(sentence, guests))
    meetings = {
        sentence(old): new
        for old, new in aside.values()
        if old.provision.schema == "convene" and new and new.rank > old.rank
        if sentence(new) in attended
    }
    for share in guests:
        if share.id not in aside and (new := meetings.get(sentence(share))):
            yield share.id, (share, new)


class Versions:
    """Shares of higher levels, among which a lower one's replacement is looked up."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._chair = cues(language, "verbs", "chair")
        self._is_open = cues(language, "verbs", "stays_open")
        self._by_role: dict[Hashable, Index[Share]] = defaultdict(Index)
        self._by_office: dict[Hashable, list[Share]] = defaultdict(list)

    def add(self, shares: Sequence[Share]) -> None:
        for share in shares:
            for role in self._roles(share):
                self._by_role[role].add(share.provision.words, share)
            for office in self._offices(share):
                self._by_office[office].append(share)
            if share.provision.schema == "close" and share.provision.duty.modality == "must":
                self._by_office["closes", share.actor].append(share)

    @staticmethod
    def _roles(share: Share) -> list[Hashable]:
        chair = share.provision.chair
        return [share.actor] if chair is None else [share.actor, ("chair", chair)]

    def _offices(self, share: Share) -> Iterator[tuple[Hashable, ...]]:
        """Yield what makes a duty the same as another, however their objects are worded."""
        provision, timing = share.provision, share.provision.timing
        if provision.declares and provision.levels:
            yield ("declares", share.actor, provision.schema)
        if provision.chair is not None and (word := self._chair.any.search(provision.duty.action)):
            yield ("chairs", provision.chair, word[0])
        if provision.schema in verbs.TELLS and (timing.every or timing.clock or timing.continuous):
            yield ("reports", share.actor, provision.recipient)

    def of(self, share: Share) -> Share | None:
        """Return the higher version of `share`, the closest in wording if there are several."""
        lower = share.provision
        found = [
            higher
            for office in self._offices(share)
            for higher in self._by_office.get(office, ())[:50]
            if self._succeeds(office[0], higher.provision, lower)
        ]
        for role in self._roles(share) if not found else ():
            near = self._by_role[role].near(lower.words, COVERED) if role in self._by_role else ()
            found += [higher for higher in near if self._restates(higher.provision, lower)]
        if not found and lower.levels and self._is_open(f"{lower.duty.action} {lower.what}"):
            closures = self._by_office.get(("closes", share.actor), ())[:50]
            found = [higher for higher in closures if _shuts(higher.provision, lower)]
        return max(found, key=lambda s: likeness(s.provision.words, lower.words), default=None)

    def _succeeds(self, office: Hashable, higher: Provision, lower: Provision) -> bool:
        if office == "declares":
            return True
        alike = likeness(higher.words, lower.words)
        weaker = higher.duty.modality != lower.duty.modality and higher.duty.modality != "must"
        if office == "chairs":
            alike = 1 if alike >= SAME_MEETING or not (higher.words and lower.words) else 0
        return alike >= ALIKE and not weaker and _as_binding(higher, lower)

    def _restates(self, higher: Provision, lower: Provision) -> bool:
        language = self._language
        same_class = higher.schema == lower.schema
        same_verb = bool(lower.verb) and lower.verb == higher.verb
        if not (same_verb or (same_class and lower.verb <= higher.verb)):
            return False
        forbids = "must_not" in (higher.duty.modality, lower.duty.modality)
        repeated = higher.duty.quote == lower.duty.quote and lower.verb == higher.verb
        # "Attend" alone is about its level's meeting.
        by_level = repeated or higher.chair is not None or higher.schema == "staff"
        if not (by_level or lower.words):
            quotes = (tokens(one.duty.quote, language) for one in (lower, higher))
            by_level = covered(*quotes) >= COVERED
        return (
            (
                covered(lower.words, higher.words) >= COVERED
                or (not lower.words and not higher.words and by_level)
            )
            and likeness(lower.words, higher.words) >= (1 if forbids else 0 if repeated else ALIKE)
            and _as_binding(higher, lower)
            and not opposed(higher.what, lower.what, language)
            and not _figures_dropped(higher, lower)
            and (
                lower.recipient in (None, higher.recipient)
                or tokens(lower.recipient or "", language)
                <= tokens(higher.recipient or "", language)
            )
        )


def _shuts(higher: Provision, lower: Provision) -> bool:
    """Whether what a lower level leaves open is closed outright."""
    return covered(lower.words, higher.words) >= 0.5 and not higher.conditions


def _figures_dropped(higher: Provision, lower: Provision) -> bool:
    """Whether they name different numbered things, such as gate 3 and gate 4."""
    return any(word.isdigit() or len(word) == 1 for word in lower.words - higher.words)


def _as_binding(higher: Provision, lower: Provision) -> bool:
    """Whether the higher version applies whenever the lower does, and has a time if that has."""
    ours, theirs = higher.timing, lower.timing
    conditions = {fold(higher.duty.condition or "")} - {"", fold(lower.duty.condition or "")}
    return not (
        (higher.duty.modality == "may" and lower.duty.modality != "may" and not lower.levels)
        or (higher.conditions and (conditions or not lower.conditions))
        or ((theirs.every or theirs.clock) and not (ours.every or ours.clock or ours.continuous))
        or (theirs.within and not ours.within)
        or (
            higher.duty.exception and not lower.duty.exception and lower.duty.modality == "must_not"
        )
    )
