"""A reading of a plan, with what an officer decided about it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from stormplan.model.duty import Duty
from stormplan.model.reading import Group, Reading, Unread

TermType = Literal["agency", "people", "place", "resource", "information", "matter", "verb"]
"""What a term names; `matter` is any work or thing that is none of the others."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """An officer's word that one duty comes before another. Both are duty ids."""

    before: str
    after: str
    struck: bool = False
    """True removes the link that the compiler found between the two."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Detail:
    """What an officer adds to one duty that the document does not say."""

    duty: str
    preconditions: tuple[str, ...] = ()
    """Facts in her own words. One that no duty has as an effect is asked of the situation."""
    effects: tuple[str, ...] = ()
    duration: timedelta | None = None
    uses: tuple[str, ...] = ()
    """Routes, places and resources without which it cannot be done."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    """A name, object or verb of the document, and its type."""

    text: str
    type: TermType
    count: int = 0
    """How many duties use it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Merge:
    """Two wordings of one term; plans use `into`."""

    term: str
    into: str
    why: Literal["abbreviation", "spelling", "synonym", "embedding", "added"] = "added"
    undone: bool = False
    """True keeps the two apart, whatever the compiler makes of them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Glossary:
    """A review's terms after merging, and every merge, undone ones too."""

    terms: tuple[Term, ...] = ()
    merges: tuple[Merge, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """The reading stays as the extractor gave it, so corrections can outlive an edition."""

    reading: Reading
    edited: tuple[Duty, ...] = ()
    """Each replaces the reading's duty of the same id, or is added if there is none."""
    deleted: tuple[str, ...] = ()
    orders: tuple[Order, ...] = ()
    details: tuple[Detail, ...] = ()
    types: tuple[Term, ...] = ()
    merges: tuple[Merge, ...] = ()
    groups: tuple[Group, ...] = ()
    """Each replaces the reading's group of the same name, or is added if there is none."""
    dismissed: tuple[str, ...] = ()
    """The quotes of unread clauses that hold no duty."""

    @property
    def duties(self) -> list[Duty]:
        """The duties as corrected: the document's in its order, then the added ones."""
        duties = {duty.id: duty for duty in (*self.reading.duties, *self.edited)}
        deleted = set(self.deleted)
        return [duty for duty in duties.values() if duty.id not in deleted]

    @property
    def unread(self) -> list[Unread]:
        """The unread clauses that have been neither dismissed nor given a duty."""
        deleted, dismissed = set(self.deleted), set(self.dismissed)
        given = {(duty.quote, duty.section) for duty in self.edited if duty.id not in deleted}
        return [
            clause
            for clause in self.reading.unread
            if clause.quote not in dismissed and (clause.quote, clause.section) not in given
        ]

    @property
    def all_groups(self) -> list[Group]:
        """The groups as corrected."""
        return list({group.name: group for group in (*self.reading.groups, *self.groups)}.values())


@dataclass(frozen=True, slots=True, kw_only=True)
class Counterpart:
    """An agency or place of one city, and its counterpart in another."""

    name: str
    counterpart: str = ""
    """Empty while there is none."""
    type: TermType = "agency"
    suggestions: tuple[str, ...] = ()
    """The likeliest counterparts, best first. None applies until it is given as `counterpart`."""
    count: int = 0
    """How many duties name it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Transferred:
    """A review as it applies to another city."""

    review: Review
    mapping: tuple[Counterpart, ...] = ()

    @property
    def unmapped(self) -> list[Counterpart]:
        return [pair for pair in self.mapping if not pair.counterpart]
