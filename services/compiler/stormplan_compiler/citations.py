"""Cross-references: the duties that a clause takes on from another section."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stormplan.model.reading import Clause
from stormplan_compiler.terms import name_key

if TYPE_CHECKING:
    from stormplan_compiler.provisions import Model, Provision


@dataclass(frozen=True, slots=True)
class Citation:
    """A clause's duties take on those of another section."""

    clause: Clause
    place: Provision
    """Where the citing clause applies."""
    section: str
    cited: tuple[Provision, ...]


def citations_in(model: Model) -> Iterator[Citation]:
    """Yield every cross-reference, found in the clauses so that it needs no duty to be read."""
    for number, clause in enumerate(model.reading.clauses):
        for section, lead in model.sections.citations(clause) if clause.kind == "body" else ():
            cited = _cited(model, number, section, lead)
            yield Citation(clause, model.placed(clause), section, tuple(cited))


def _cited(model: Model, number: int, section: str, lead: str) -> list[Provision]:
    """Return a section's duties for the bodies that cite it; all, if the clause names none."""
    places = [place for place in model.sections.clauses_of(section) if place != number]
    provisions = [provision for place in places for provision in model.by_clause.get(place, ())]
    names = {p.actor for p in model.by_clause.get(number, ()) if p.actor}
    subject = name_key(lead, model.language)
    # English words before a citation are its verb, so there only a duty's actor names a body.
    if not (names or (subject and model.language == "zh")):
        return provisions
    # An agency's whole item is its own, also where a sentence in it names its units.
    openings = {
        place: name_key(model.reading.clauses[place].text[:40], model.language) for place in places
    }
    shared = max((_common_start(subject, start) for start in openings.values()), default=0)
    items = {
        place
        for place, start in openings.items()
        if _common_start(subject, start) == shared >= max(4, len(subject) // 2)
    }
    return [p for p in provisions if p.duty.clause in items or p.actor in names]


def _common_start(one: str, other: str) -> int:
    differ = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differ, min(len(one), len(other)))
