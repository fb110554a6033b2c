"""Corrections, applied to a review."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from stormplan.errors import BadInput
from stormplan.model.correction import (
    CELLS,
    AddDuty,
    Correction,
    DeleteDuty,
    DismissClause,
    EditDuty,
    MergeDuties,
    RestoreDuty,
    SplitDuty,
)
from stormplan.model.duty import Duty
from stormplan.model.language import language_of
from stormplan.model.reading import Group
from stormplan.model.review import Detail, Merge, Order, Review, Term
from stormplan_compiler.reviewing import cells as cell
from stormplan_compiler.reviewing.values import Values

ORDERS = {"after": False, "not_after": True}
"""The cells that hold orders, and whether theirs are struck."""
_MUST_AGREE = ("hazard", "level", "modality", "condition", "exception")
_MAY_BE_ABSENT = ("actor", "recipient", "every", "within")


def correct(review: Review, corrections: Iterable[Correction]) -> Review:
    draft = Draft(review)
    for correction in corrections:
        draft.apply(correction)
    return draft.review()


class Draft:
    """A review while it is being corrected, indexed so that each correction is quick."""

    def __init__(self, review: Review) -> None:
        self.reading, self.values = review.reading, Values(review.reading)
        self.read = {duty.id: duty for duty in review.reading.duties}
        self.edited = {duty.id: duty for duty in review.edited}
        self.deleted = dict.fromkeys(review.deleted)
        self.dismissed = dict.fromkeys(review.dismissed)
        self.details = {detail.duty: detail for detail in review.details}
        self.types = {term.text: term for term in review.types}
        self.merges = {frozenset((merge.term, merge.into)): merge for merge in review.merges}
        self.groups = {group.name: group for group in review.groups}
        self.ids = {cell.key(name): name for name in (*self.read, *self.edited)}
        self.earlier: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for order in review.orders:
            self.earlier[order.after][order.before] = order.struck

    def review(self) -> Review:
        return Review(
            reading=self.reading,
            edited=tuple(self.edited.values()),
            deleted=tuple(self.deleted),
            dismissed=tuple(self.dismissed),
            orders=tuple(
                Order(before=before, after=after, struck=struck)
                for after, befores in self.earlier.items()
                for before, struck in befores.items()
            ),
            details=tuple(d for d in self.details.values() if d != Detail(duty=d.duty)),
            types=tuple(self.types.values()),
            merges=tuple(self.merges.values()),
            groups=tuple(self.groups.values()),
        )

    def duty(self, name: str) -> Duty:
        name = (
            name if name in self.read or name in self.edited else self.ids.get(cell.key(name), name)
        )
        if duty := self.edited.get(name) or self.read.get(name):
            return duty
        raise cell.unknown("duty", name, self.ids.values())

    def cells(self, duty: Duty) -> dict[str, str]:
        earlier = self.earlier.get(duty.id, {})
        return cell.cells_of(duty, self.details.get(duty.id)) | {
            name: cell.joined(before for before in earlier if earlier[before] == struck)
            for name, struck in ORDERS.items()
        }

    def apply(self, correction: Correction) -> None:
        match correction:
            case EditDuty(duty=name, cells=cells):
                self._set(self.duty(name), cells, confirm=not cells)
            case AddDuty():
                self.add(correction)
            case DeleteDuty(duty=name):
                self.deleted[self.duty(name).id] = None
            case RestoreDuty(duty=name):
                if (name := self.duty(name).id) in self.deleted:
                    del self.deleted[name]
                elif name in self.read:
                    self.edited.pop(name, None)
            case SplitDuty(duty=name, parts=parts):
                if len(parts) < 2:
                    raise BadInput(f'duty "{name}" must be split into two parts or more')
                for part in parts[1:]:
                    self.add(AddDuty(cells=part, like=name))
                self._set(self.duty(name), parts[0], confirm=True)
            case MergeDuties(duties=names):
                self._merge_duties([*{(d := self.duty(name)).id: d for name in names}.values()])
            case DismissClause(quote=quote, undone=undone):
                if quote not in self._unread:
                    raise BadInput(f'no unread clause is worded "{quote[:60]}"')
                self.dismissed[quote] = None
                if undone:
                    del self.dismissed[quote]
            case Order(before=before, after=after, struck=struck):
                self._order(before, after, struck)
            case Group():
                self._group(correction)
            case Term(text=text):
                self.types[_needed("a term", text)] = replace(correction, count=0)
            case Merge():
                self._merge_terms(correction)

    def add(self, addition: AddDuty) -> str:
        """Return the id of the new duty."""
        name = cell.shown(addition.id) or self._new_id(addition)
        if cell.key(name) in self.ids:
            raise BadInput(f'there is already a duty with the id "{name}"')
        self.ids[cell.key(name)] = name
        if addition.like:
            duty = self.duty(addition.like)
            self.details[name] = replace(self._detail(duty.id), duty=name)
            self._copy_orders(duty.id, name)
        else:
            duty = Duty(id=name, action="", actor_from="nobody")
            duty = replace(
                duty, **self.values.place(addition.cells.get("quote", ""), addition.cells)
            )
        self.edited[name] = duty = replace(duty, id=name)
        self._set(duty, addition.cells, confirm=True)
        return name

    def _new_id(self, addition: AddDuty) -> str:
        digest = repr((addition.like, sorted(addition.cells.items())))
        while True:
            digest = hashlib.sha256(digest.encode()).hexdigest()
            if cell.key(name := f"added-{digest[:8]}") not in self.ids:
                return name

    def _set(self, duty: Duty, cells: Mapping[str, str], *, confirm: bool) -> None:
        if stray := sorted(cells.keys() - set(CELLS)):
            raise cell.unknown("cell", stray[0], CELLS)
        if long := [name for name, text in cells.items() if len(text) > cell.MAX_CELL]:
            raise BadInput(f"{long[0]} is longer than {cell.MAX_CELL:,} characters")
        changed = self.values.changed(duty, cells)
        _needed("action", changed.action)
        if changed != duty or confirm:
            self.edited[duty.id] = replace(changed, confidence=1.0)
        details: dict[str, Any] = {n: cell.listed(cells[n]) for n in cell.LISTS if n in cells}
        if "duration" in cells:
            details["duration"] = cell.duration("duration", cell.typed(cells["duration"]))
        self.details[duty.id] = replace(self._detail(duty.id), **details)
        for name, struck in ORDERS.items():
            if name in cells:
                earlier = self.earlier[duty.id]
                self.earlier[duty.id] = {b: s for b, s in earlier.items() if s != struck}
                for before in cell.listed(cells[name], commas=True):
                    self._order(before, duty.id, struck)

    def _merge_duties(self, duties: list[Duty]) -> None:
        if len(duties) < 2:
            raise BadInput("a merge needs two different duties or more")
        if gone := [duty.id for duty in duties if duty.id in self.deleted]:
            raise BadInput(f'duty "{gone[0]}" is deleted or already merged, and cannot be merged')
        first, values = duties[0], dict[str, Any]()
        for name in (*_MUST_AGREE, *_MAY_BE_ABSENT):
            given = {getattr(duty, name) for duty in duties}
            if len(given := given - {None} if name in _MAY_BE_ABSENT else given) > 1:
                ids = " and ".join(duty.id for duty in duties)
                raise BadInput(f"duties {ids} differ in {name}; make it the same, then merge")
            values[name] = next(iter(given), None)
        mark = "、" if language_of(first.action) == "zh" else " and "
        for name in ("action", "object"):
            values[name] = mark.join(
                dict.fromkeys(filter(None, (getattr(d, name) for d in duties)))
            )
        values["timing"] = tuple(dict.fromkeys(t for duty in duties for t in duty.timing))
        self.edited[first.id] = replace(first, **values, spans=(), confidence=1.0)
        details = [self._detail(duty.id) for duty in duties]
        lists: dict[str, Any] = {
            name: tuple(dict.fromkeys(item for detail in details for item in getattr(detail, name)))
            for name in cell.LISTS
        }
        # What one part gave another is now inside the duty, and would make it wait for itself.
        lists["preconditions"] = tuple(
            p for p in lists["preconditions"] if p not in lists["effects"]
        )
        longest = max((detail.duration for detail in details if detail.duration), default=None)
        self.details[first.id] = Detail(duty=first.id, duration=longest, **lists)
        for duty in duties[1:]:
            self._copy_orders(duty.id, first.id)
            self.deleted[duty.id] = None
            self.details.pop(duty.id, None)
            self.earlier.pop(duty.id, None)
            for earlier in self.earlier.values():
                earlier.pop(duty.id, None)
        self.earlier[first.id].pop(first.id, None)

    def _copy_orders(self, source: str, target: str) -> None:
        self.earlier[target] |= self.earlier[source]
        for earlier in self.earlier.values():
            if source in earlier:
                earlier[target] = earlier[source]

    def _order(self, before: str, after: str, struck: bool) -> None:
        before, after = self.duty(before).id, self.duty(after).id
        if before == after:
            raise BadInput(f'duty "{after}" cannot come after itself')
        self.earlier[after][before] = struck

    def _group(self, group: Group) -> None:
        name = _needed("a group's name", group.name)
        members = tuple(dict.fromkeys(filter(None, map(cell.shown, group.members))))
        if members == (name,):
            raise BadInput(f'the group "{name}" cannot be a member of itself')
        quote = group.quote or next((g.quote for g in self.reading.groups if g.name == name), "")
        self.groups[name] = Group(name=name, members=members, quote=quote)

    def _merge_terms(self, merge: Merge) -> None:
        term, into = _needed("a merged term", merge.term), _needed("what it means", merge.into)
        if term == into:
            raise BadInput(f'"{term}" cannot be merged into itself')
        if not merge.undone:
            self.merges = {p: m for p, m in self.merges.items() if m.term != term or m.undone}
        self.merges[frozenset((term, into))] = replace(merge, term=term, into=into)

    def _detail(self, name: str) -> Detail:
        return self.details.get(name) or Detail(duty=name)

    @cached_property
    def _unread(self) -> set[str]:
        return {clause.quote for clause in self.reading.unread}


def _needed(what: str, text: str) -> str:
    if not text.strip():
        raise BadInput(f"{what} is empty; fill it in")
    return text.strip()
