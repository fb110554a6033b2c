"""What an officer can do to a review, what is flagged in it, and how two editions differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from stormplan.model.duty import Duty
from stormplan.model.reading import Group
from stormplan.model.review import Merge, Order, Review, Term

ReviewFormat = Literal["xlsx", "csv", "yaml"]

CELLS = (
    "hazard", "level", "phase", "actor", "modality", "action", "object", "recipient", "condition",
    "exception", "every", "within", "timing", "duration", "preconditions", "effects", "uses",
    "after", "not_after", "quote", "section",
)  # fmt: skip
"""What can be set on a duty, as a person types it. Lists are separated by semicolons."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EditDuty:
    """Set some of a duty's `CELLS`; an empty text clears one. With none, confirm it as it is."""

    duty: str
    cells: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class AddDuty:
    """Add a duty. Given the quote of a clause, it takes that clause's place, level and hazard."""

    cells: Mapping[str, str]
    id: str = ""
    """Derived from the cells if empty."""
    like: str = ""
    """A duty whose values fill the cells that are not given."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DeleteDuty:
    duty: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RestoreDuty:
    """Bring back a deleted duty; one that is not deleted goes back to how it was read."""

    duty: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SplitDuty:
    """Make one duty of each part's cells. The first keeps the id, and all keep the orders."""

    duty: str
    parts: tuple[Mapping[str, str], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class MergeDuties:
    """Fold duties into the first, which takes their verbs, objects, details and orders."""

    duties: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class DismissClause:
    """Say that an unread clause holds no duty, or with `undone` take that back."""

    quote: str
    undone: bool = False


Correction = (
    EditDuty | AddDuty | DeleteDuty | RestoreDuty | SplitDuty | MergeDuties | DismissClause
    | Order | Group | Term | Merge
)  # fmt: skip
"""An `Order`, a `Group`, a `Term` or a `Merge` replaces the earlier word on the same thing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Corrections:
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Flag:
    """Something to settle before a review is approved."""

    kind: Literal["cycle", "empty_group", "no_actor", "unread", "unmet_precondition", "doubtful"]
    message: str
    subject: str = ""
    """The group's name, the clause, or the precondition."""
    duties: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class DutyChange:
    """A duty that is new (no `old`), gone (no `new`) or changed in `fields`."""

    old: Duty | None = None
    new: Duty | None = None
    fields: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class TextChange:
    """A start condition, ladder, group or unread clause that is new, gone or changed."""

    kind: Literal["trigger", "levels", "group", "unread"]
    where: str = ""
    old: str | None = None
    new: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class EditionDiff:
    duties: tuple[DutyChange, ...] = ()
    texts: tuple[TextChange, ...] = ()
    unchanged: int = 0
    """How many duties are the same but for their section's number or page."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Carried:
    """A new edition with the old one's corrections."""

    review: Review
    kept: int = 0
    notes: tuple[str, ...] = ()
    """Each correction that the edition overtook or left without its duty."""
