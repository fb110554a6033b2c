"""Corrections carried to a new edition. Where the two disagree, the edition wins, with a note."""

from collections.abc import Sized
from dataclasses import replace

from stormplan.model.correction import Carried
from stormplan.model.duty import Duty
from stormplan.model.reading import Group, Reading
from stormplan.model.review import Review
from stormplan_compiler.reviewing.cells import key
from stormplan_compiler.reviewing.editions import FIELDS, changed_fields, counterparts


def carry(review: Review, edition: Reading) -> Carried:
    carrier = _Carrier(review, edition)
    edited = [duty for old in review.edited if (duty := carrier.edit(old))]
    deleted = [name for old in review.deleted if (name := carrier.deletion(old))]
    ids = carrier.ids
    orders = [
        replace(order, before=ids[order.before], after=ids[order.after])
        for order in review.orders
        if carrier.has("an order", order.before) and carrier.has("an order", order.after)
    ]
    details = [
        replace(detail, duty=ids[detail.duty])
        for detail in review.details
        if carrier.has("its details", detail.duty)
    ]
    unread = {key(clause.quote): clause.quote for clause in edition.unread}
    dismissed = [unread[key(quote)] for quote in review.dismissed if key(quote) in unread]
    carried = replace(
        review,
        reading=edition,
        edited=tuple(edited),
        deleted=tuple(deleted),
        orders=tuple(orders),
        details=tuple(details),
        groups=tuple(map(carrier.group, review.groups)),
        dismissed=tuple(dismissed),
    )
    kept: tuple[Sized, ...] = (
        edited,
        deleted,
        orders,
        details,
        dismissed,
        review.groups,
        review.types,
        review.merges,
    )
    return Carried(review=carried, kept=sum(map(len, kept)), notes=tuple(carrier.notes))


class _Carrier:
    def __init__(self, review: Review, edition: Reading) -> None:
        self.old, self.new = review.reading, edition
        self.read = {duty.id: duty for duty in review.reading.duties}
        self.duties = self.read | {duty.id: duty for duty in review.edited}
        self.became = counterparts(review.reading.duties, edition.duties)
        self.ids = {name: duty.id for name, duty in self.became.items()}
        taken = set(self.ids.values())
        self.fresh = {_demand(duty): duty for duty in edition.duties if duty.id not in taken}
        self.used = {duty.id for duty in edition.duties}
        self.texts = [key(clause.text) for clause in edition.clauses]
        self.notes: list[str] = []

    def edit(self, mine: Duty) -> Duty | None:
        if mine.id not in self.became:
            return self._own(mine)
        base, theirs = self.read[mine.id], self.became[mine.id]
        revised = changed_fields(base, theirs)
        corrected = [name for name in FIELDS if getattr(base, name) != getattr(mine, name)]
        for name in changed_fields(mine, theirs, [name for name in corrected if name in revised]):
            self._note(mine, f'its {name} is now "{getattr(theirs, name)}", in place of yours')
        values = {name: getattr(mine, name) for name in corrected if name not in revised}
        if "actor" in values:
            values["actor_from"] = mine.actor_from
        if values:
            values["spans"] = ()
        if revised or key(base.quote) != key(theirs.quote):
            self._note(mine, "its clause changed; check it again")
            return replace(theirs, **values) if values else None
        return replace(theirs, **values, confidence=mine.confidence)

    def _own(self, mine: Duty) -> Duty | None:
        """Carry a duty that the officer added, or that the new reading lacks."""
        if twin := self.fresh.pop(_demand(mine), None):
            self.ids[mine.id] = twin.id
            return replace(twin, confidence=mine.confidence)
        quote = key(mine.quote)
        holders = [index for index, text in enumerate(self.texts) if quote and quote in text]
        if mine.clause is not None and mine.clause < len(self.old.clauses):
            was = self.old.clauses[mine.clause]
            holders = [
                index
                for index in holders
                if (self.new.clauses[index].hazard, self.new.clauses[index].levels)
                == (was.hazard, was.levels)
            ]
        if not holders and mine.id in self.read:
            self._note(mine, "is not in the new edition, and your correction went with it")
            return None
        if not holders and mine.clause is not None:
            self._note(mine, "was added by you and is kept, but its clause is gone")
        if mine.level and mine.level not in self.new.levels:
            self._note(mine, f"is at level {mine.level}, which the new edition lacks")
        name = mine.id
        while name in self.used:
            name += "x"
        self.ids[mine.id] = name
        if not holders:
            return replace(mine, id=name, clause=None, spans=())
        clause = self.new.clauses[holders[0]]
        return replace(
            mine, id=name, clause=holders[0], section=clause.section, page=clause.page, spans=()
        )

    def deletion(self, name: str) -> str | None:
        if name in self.became and changed_fields(
            self.read[name], self.became[name], (*FIELDS, "quote")
        ):
            self._note(self.read[name], "was deleted by you, and is back because it changed")
            return None
        return self.ids.get(name)

    def has(self, what: str, name: str) -> bool:
        if name not in self.ids and name in self.duties:
            self._note(self.duties[name], f"is not in the new edition, and {what} went with it")
        return name in self.ids

    def group(self, mine: Group) -> Group:
        base, theirs = (
            next((group.members for group in reading.groups if group.name == mine.name), ())
            for reading in (self.old, self.new)
        )
        if set(base) == set(theirs):
            return mine
        self.notes.append(f'the edition changed the group "{mine.name}"; check its members')
        stayed = [name for name in mine.members if name in theirs or name not in base]
        joined = [name for name in theirs if name not in base]
        return replace(mine, members=tuple(dict.fromkeys(stayed + joined)))

    def _note(self, duty: Duty, news: str) -> None:
        words = " ".join(filter(None, (duty.section, duty.actor, duty.action, duty.object)))
        self.notes.append(f"{words}: {news}")


def _demand(duty: Duty) -> tuple[str, ...]:
    return tuple(key(str(getattr(duty, name))) for name in FIELDS if name != "timing")
