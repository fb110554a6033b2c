"""A planning task compiled from a review and a situation, and what its PDDL stands for."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from stormplan.model.duty import Duty
from stormplan.model.language import Language
from stormplan.model.reading import Unread
from stormplan.model.review import Merge
from stormplan.model.script import Script
from stormplan.model.situation import Capacity, Tick

Method = Literal["stormplan", "storyframer"]
Reason = Literal["stated", "inferred", "added"]
LinkKind = Literal["order", "information", "approval", "shelter", "fact"]
Basis = Literal["level", "inherited", "carried", "response", "trigger", "cited", "phase"]
"""Why a duty is in force: it is written under this level; under a lower one that the text says
is `inherited`, or that is `carried` forward by inference; for any `response`; under this level's
`trigger`; in a section that is `cited`; or for this `phase` (preparedness, recovery)."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Timing:
    duration: timedelta = timedelta(minutes=30)
    assumed: bool = True
    """Whether the duration is the compiler's guess, not the officer's."""
    opens: datetime | None = None
    """When it came into force, if known: its level was declared or its condition met."""
    every: timedelta | None = None
    clock: tuple[str, ...] = ()
    """Local times of day by which it is due: "08:00"."""
    within: timedelta | None = None
    """Its deadline, counted from `opens`, or from its links' end if `within_of_links`."""
    within_of_links: bool = False
    earliest: timedelta | None = None
    """It starts no sooner than landfall plus this, which is negative before landfall."""
    latest: timedelta | None = None
    """It is finished by landfall plus this, or else missed."""
    continuous: bool = False
    """It stays active once begun; `duration` is the time to set it going."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Need:
    """One ground precondition, so that a blocked step can name its cause."""

    atom: str
    """As in the problem: "(available harbour-master)"."""
    kind: Literal["level", "available", "condition", "link"]
    text: str
    """The level, the name of the agency or resource, the condition, or the providing step's id."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One body's share of a duty in force. A `may` is a decision, and is never overdue."""

    id: str
    """The same at every level at which this clause binds this body. A restated duty has its own."""
    duty: Duty
    actor: str | None = None
    """Whose checklist it is on: the duty's actor after merging, or one member of that group."""
    group: str | None = None
    presumed: bool = False
    """Whether the compiler inferred that the group, a general name, means this actor."""
    atom: str = ""
    """The one ground action that performs it, as a line of a plan: "(report d1 a x r l)"."""
    schema: str = ""
    """The verb class: "report", "evacuate"."""
    hazard: str | None = None
    level: str | None = None
    """The level that brought it into force."""
    basis: Basis = "level"
    cited_by: str = ""
    """The section that cites it, if that is its basis."""
    timing: Timing = Timing()
    needs: tuple[Need, ...] = ()
    uses: tuple[str, ...] = ()
    ticks: tuple[Tick, ...] = ()
    """The ticks that count, which leaves out those from before its level was declared anew."""
    done: bool = False
    """Ticked and not recurring: the problem starts with it done, so no plan holds its action."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """Step `after` needs what step `before` brings about. The PDDL enforces each; none loop."""

    before: str
    after: str
    reason: Reason
    kind: LinkKind = "order"
    words: str = ""
    """The text's words on the order, the officer's fact, or the matter that the two share."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Waiting:
    """A step that is not planned until someone says whether its condition holds."""

    step: Step
    condition: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    """A section that is not in force yet, such as the one for when the storm has passed."""

    condition: str
    section: str = ""
    duties: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class SetAside:
    """A duty of the levels in force that is on no checklist, and why."""

    duty: Duty
    why: Literal["replaced", "duplicate", "ruled_out"]
    by: str = ""
    """The id of the duty that stands for it, or the condition that does not hold."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What the last declaration did to one step, restriction or waiting duty."""

    kind: Literal["new", "changed", "restated", "ended"]
    step: Step
    was: Step | None = None
    """The step that a changed or restated one takes the place of."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """A hazard's level, in the document's spelling; None in a document without levels."""

    hazard: str | None = None
    level: str | None = None
    since: datetime | None = None
    phase: Literal["preparedness", "response", "recovery"] = "response"


@dataclass(frozen=True, slots=True, kw_only=True)
class Name:
    """A PDDL object, and the text that it stands for."""

    symbol: str
    text: str
    type: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    domain: str
    problem: str
    """Its goal is every step, those that an outage blocks included."""
    title: str = ""
    language: Language = "en"
    method: Method = "stormplan"
    standings: tuple[Standing, ...] = ()
    """One for each hazard, the one declared last first."""
    steps: tuple[Step, ...] = ()
    """In the document's order."""
    links: tuple[Link, ...] = ()
    waiting: tuple[Waiting, ...] = ()
    restrictions: tuple[Step, ...] = ()
    """Prohibitions. They are never planned, so they have no atom."""
    later: tuple[Stage, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    changes: tuple[Change, ...] = ()
    """Empty until there is a second declaration."""
    unread: tuple[Unread, ...] = ()
    """Of the hazards and levels in force."""
    warnings: tuple[str, ...] = ()
    """What the compiler could not honour, in the document's language: every output shows them."""
    capacities: tuple[Capacity, ...] = ()
    """The situation's, under the names that `Step.actor` and `Step.uses` have."""
    merges: tuple[Merge, ...] = ()
    names: tuple[Name, ...] = ()
    script: Script | None = None
    """For `as_written`, which every text of a plan in traditional characters is shown through."""

    @property
    def level(self) -> str | None:
        """The level that was declared last."""
        return self.standings[0].level if self.standings else None
