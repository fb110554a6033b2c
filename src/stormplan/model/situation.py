"""What people have declared, confirmed and done in an incident. Times carry a zone."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Declaration:
    """A person's decision to start, raise, lower, convert or end a response."""

    level: str | None = None
    """In any usual spelling (II, 2, 二级, xray), or `preparedness` for the time before any."""
    hazard: str | None = None
    """None means that of the declaration before, else typhoon, else the plan's only hazard."""
    at: datetime | None = None
    converts: str | None = None
    """The hazard whose response this one takes over from."""
    ends: bool = False
    """True ends the hazard's response, which opens the recovery duties."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """A condition that is known to hold, or known not to."""

    condition: str
    """In the words of a task's `Waiting.condition` or `Stage.condition`, or a duty's id."""
    holds: bool = True
    at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Tick:
    """One occurrence of a step, confirmed as done."""

    step: str
    occurrence: int = 0
    """Counts from 0; only a recurring step has more than one."""
    at: datetime | None = None
    by: str = ""
    skipped: bool = False
    """It was decided not to do it: what follows goes on, but it is not shown as done."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Capacity:
    """How many steps an agency, or a resource that steps use, can carry at once."""

    name: str
    teams: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Directive:
    """An order in words that an officer has accepted, as constraints on steps."""

    text: str
    stages: tuple[tuple[str, ...], ...] = ()
    """The ids of the steps asked for. Those of each stage wait for those of the one before."""
    withheld: tuple[str, ...] = ()
    """The ids of the steps that are not to be done while it stands."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    declarations: tuple[Declaration, ...] = ()
    """The whole history, oldest first. A hazard's level is that of its last declaration."""
    now: datetime | None = None
    landfall: datetime | None = None
    passed: datetime | None = None
    """When the storm left the area, once someone has confirmed that it has."""
    facts: tuple[Fact, ...] = ()
    """Of two facts on one condition the later in the list counts."""
    ticks: tuple[Tick, ...] = ()
    unavailable: tuple[str, ...] = ()
    """Agencies, routes, places and resources that are out, by name."""
    capacities: tuple[Capacity, ...] = ()
    directives: tuple[Directive, ...] = ()
