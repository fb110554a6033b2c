"""Cases, their events, and what the recognizer makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Method = Literal["default", "paper"]
Miner = Literal["dfm", "inductive", "split"]
Policy = Literal["closed", "open", "repair", "none"]
NetFormat = Literal["pnml", "dot", "svg"]

LEVELS = "levels/"


def levels_model(document: str, hazard: str | None, actor: str) -> str:
    """Name the model whose goals are a plan's levels and whose activities are `actor`'s steps."""
    return f"{LEVELS}{document}/{hazard or ''}/{actor}"


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseEvent:
    case: str
    sequence: int = 0
    """Its place in the case, from 1 and without gaps."""
    activity: str = ""
    """Empty in an event that only declares or retracts."""
    model: str = ""
    declared: str = ""
    """The goal that the case ought to be working towards."""
    retracts: int = 0
    """The sequence number of an earlier event that was a mistake."""
    incident: str = ""
    actor: str = ""
    time: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredModel:
    name: str
    revision: int
    data: bytes


@dataclass(frozen=True, slots=True)
class GoalFile:
    """A model's or a net's file, and its name for messages."""

    data: bytes
    name: str = "the file"


@dataclass(frozen=True, slots=True)
class EventLog:
    """A log's file, and its columns or attributes if they are not the usual ones."""

    data: bytes
    name: str = "the log"
    case: str = ""
    activity: str = ""
    goal: str = ""
    time: str = ""
    """Sorts each case by this column; without it, by a table's usual one, if it has one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalSettings:
    method: Method = "default"
    miner: Miner = "dfm"
    keep: float = 0.8
    """The share of behaviour that the miner keeps."""
    phi: float = 50.0
    lam: float = 1.1
    delta: float = 1.0
    theta: float = 0.8
    """The published weight's parameters, which only `paper` uses, and the selection's threshold."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalNet:
    goal: str
    traces: int
    places: int
    transitions: int
    states: int


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalModel:
    data: bytes
    """The model's file."""
    version: str
    method: Method
    goals: tuple[GoalNet, ...]
    warnings: tuple[str, ...] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    """Words for activities that are ids."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalAnswer:
    case: str = ""
    probabilities: Mapping[str, float]
    goals: tuple[str, ...]
    """The selected goals, likeliest first."""
    fits: bool = True
    """False if the steps are unlike every goal's; `goals` are then only the nearest."""
    costs: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, int] = field(default_factory=dict)
    """By goal: the cost of an optimal alignment and, in paper mode, its weight."""
    matched: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    unexpected: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    """These four come from an optimal alignment with the likeliest goal."""
    declared: str = ""
    lagging: bool = False
    """The declared goal is a level above every selected one."""
    missing: tuple[str, ...] = ()
    """Steps that the declared goal always takes and that the case has not taken."""
    sequence: int = 0
    events: int = 0
    """Of two answers, that with the greater (sequence, events) is the newer."""
    awaited: tuple[int, ...] = ()
    lost: tuple[int, ...] = ()
    """Sequence numbers that have not arrived: those still awaited, and those that timed out."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Words for steps that are ids; left out of the answers to streamed events."""
    version: str = ""
    incident: str = ""
    actor: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class DriftNotice:
    kind: Literal["drift", "relearned", "restored", "repaired"]
    feedback: int
    """How many cases of feedback the model had had."""
    text: str
    model: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Adapted:
    model: GoalModel
    notices: tuple[DriftNotice, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalScore:
    observed: int
    """The percentage of each trace that was seen; 0 in a mean over percentages."""
    cases: int
    precision: float
    recall: float
    f1: float
    accuracy: float
    calibration_error: float


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalEvaluation:
    levels: tuple[GoalScore, ...]
    mean: GoalScore
