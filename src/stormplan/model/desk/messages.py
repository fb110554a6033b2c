"""The queue of public messages, and what they propose for the plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from stormplan.model.messages import Point
from stormplan.model.triage import Category, Triage
from stormplan.model.triple import Triple

ClusterState = Literal["new", "taken", "confirmed", "dismissed"]
ProposalKind = Literal["out", "back", "condition", "done"]
ProposalState = Literal["proposed", "confirmed", "dismissed"]
QueueOrder = Literal["urgency", "newest", "count"]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredMessage:
    number: int
    cluster: int
    source: str
    author: str
    """A pseudonym, or empty."""
    text: str
    time: datetime
    received: datetime
    stored: datetime
    completed: datetime | None
    """None while its triples are still to come."""
    at: Point | None
    triage: Triage
    triples: tuple[Triple, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    """A message with its reposts and near-duplicates."""

    number: int
    count: int
    state: ClusterState
    head: StoredMessage
    """Its most urgent message."""
    first: datetime
    last: datetime
    at: Point | None
    by: str = ""
    proposals: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class ClusterFilter:
    """Unset parts select everything."""

    numbers: tuple[int, ...] = ()
    states: tuple[ClusterState, ...] = ()
    categories: tuple[Category, ...] = ()
    informative: bool | None = None
    min_urgency: float = 0.0
    max_urgency: float | None = None
    source: str = ""
    text: str = ""
    placed: bool | None = None
    since: datetime | None = None
    up_to: int | None = None
    """A queue's `newest`, which leaves out the clusters that came after it was read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ClusterQueue:
    clusters: tuple[Cluster, ...] = ()
    total: int = 0
    categories: Mapping[str, int] = field(default_factory=dict)
    newest: int = 0
    cursor: int = 0
    """Where to watch from."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """What messages say that would change a plan, if an officer confirmed it."""

    number: int
    incident: str
    """Empty if it was made while no incident was open."""
    kind: ProposalKind
    subject: str
    """The name of what is out or back, a duty's condition, or a step's id."""
    statement: str
    state: ProposalState = "proposed"
    by: str = ""
    at: datetime
    count: int = 0
    clusters: tuple[int, ...] = ()
    urgency: float = 0.0
