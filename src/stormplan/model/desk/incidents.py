"""Incidents, what officers change in them, and the state of every duty."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from stormplan.model.desk.documents import Document
from stormplan.model.desk.record import AuditEntry, Job
from stormplan.model.duty import Modality
from stormplan.model.plan import Cause
from stormplan.model.reading import Unread
from stormplan.model.situation import Capacity, Declaration, Directive, Fact, Situation
from stormplan.model.task import Basis, Change, Stage, Standing

MarkState = Literal["done", "blocked", "skipped", "open"]
ItemState = Literal[
    "overdue", "missed", "blocked", "planned", "active", "waiting", "forbidden", "done", "skipped"
]
"""The most pressing first."""
TROUBLE: tuple[ItemState, ...] = ("overdue", "missed", "blocked")
STANDING: tuple[Basis, ...] = ("response", "phase")
"""The bases of the duties that are written under no level."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Incident:
    id: str
    name: str
    drill: bool = False
    document: str
    version: int
    zone: str = "UTC"
    revision: int = 0
    """Counts every change. A write gives it back as `seen`."""
    standings: tuple[Standing, ...] = ()
    situation: Situation = field(default_factory=Situation)
    """Without the ticks."""
    by: str
    opened: datetime
    closed: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Amendment:
    """What an officer changes in a situation. Unset parts stay as they are."""

    declaration: Declaration | None = None
    facts: tuple[Fact, ...] = ()
    landfall: datetime | None = None
    passed: datetime | None = None
    out: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    capacities: tuple[Capacity, ...] = ()
    withdrawn: tuple[str, ...] = ()
    """What is no longer known: "landfall", "passed", or a fact's condition."""
    directive: Directive | None = None
    lifted: tuple[str, ...] = ()
    """The texts of the directives that no longer stand."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview:
    seen: int
    standings: tuple[Standing, ...] = ()
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Mark:
    """A person's word on one occurrence of a step; `open` takes an earlier one back."""

    step: str
    occurrence: int = 0
    state: MarkState = "done"
    note: str = ""
    by: str
    at: datetime
    revision: int


@dataclass(frozen=True, slots=True, kw_only=True)
class BoardItem:
    """One line of a checklist."""

    step: str
    duty: str
    actor: str | None = None
    action: str
    object: str = ""
    modality: Modality = "must"
    recipient: str | None = None
    condition: str | None = None
    every: str | None = None
    quote: str = ""
    section: str = ""
    page: int | None = None
    hazard: str | None = None
    level: str | None = None
    basis: Basis = "level"
    state: ItemState = "planned"
    occurrence: int = 0
    """The next one to do."""
    start: datetime | None = None
    due: datetime | None = None
    lapsed: int = 0
    after: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    mark: Mark | None = None
    presumed_from: str = ""
    """The general name in the plan that was inferred to mean this actor."""
    timing: tuple[str, ...] = ()
    """The clause's own words on time."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    actor: str | None
    states: Mapping[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    """The state of every duty in force, at one moment."""

    incident: Incident
    language: str = "en"
    items: tuple[BoardItem, ...] = ()
    tallies: tuple[Tally, ...] = ()
    later: tuple[Stage, ...] = ()
    unread: tuple[Unread, ...] = ()
    warnings: tuple[str, ...] = ()
    stale: bool = False
    """True while the items do not reflect the last declaration, fact or approval."""
    job: Job | None = None
    cursor: int = 0
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Handover:
    board: Board
    document: Document
    entries: tuple[AuditEntry, ...] = ()
