"""Clones of operators' skill: what they learn from, what they say, and how they score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

Induction = Literal["quin", "quin-pairs", "ep-quin"]
Form = Literal["direct", "tree", "equation", "qualitative"]
"""A direct controller, or the form of an indirect one's generalised trajectory."""
SystemName = Literal["reservoir", "crane", "bicycle", "acrobot", "mountaincar"]
Trial = Literal["varied", "standard", "displaced"]


@dataclass(frozen=True, slots=True)
class ClonerFile:
    data: bytes
    name: str = "the file"


@dataclass(frozen=True, slots=True, kw_only=True)
class Knowledge:
    """What the user knows that the traces may not show."""

    limits: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The least and greatest value of an action or a dependent variable."""
    fixed: tuple[Mapping[str, float], ...] = ()
    """States that the strategy passes through, such as rest at the goal."""
    signs: Mapping[str, int] = field(default_factory=dict)
    """1 or -1 for a variable with which the strategy's output may only rise or only fall."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CloneSettings:
    """What is left empty takes the system's default."""

    system: SystemName | None = None
    form: Form | None = None
    actions: tuple[str, ...] = ()
    dependent: tuple[str, ...] = ()
    """For each action, the state variable that it steers."""
    drop: tuple[str, ...] = ()
    knowledge: Knowledge = field(default_factory=Knowledge)
    capacity: float | None = None
    leaves: int | None = None
    horizon: int | None = None
    """How many steps ahead an indirect controller looks."""
    optimise: bool | None = None
    """Whether to improve the numbers in closed loop; usual for reservoirs and mountain cars."""


@dataclass(frozen=True, slots=True)
class Bound:
    column: str
    op: Literal["<=", ">"]
    value: float


@dataclass(frozen=True, slots=True, kw_only=True)
class StrategyLeaf:
    when: tuple[Bound, ...]
    signs: Mapping[str, int]
    sentence: str
    formula: str = ""
    """Empty in a qualitative tree."""
    share: float = 0.0
    """Of the rows learned from."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Strategy:
    target: str
    leaves: tuple[StrategyLeaf, ...]
    tree: str
    """Drawn in text."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    strategies: tuple[Strategy, ...]
    """One for each table, or for each of a clone's actions."""
    agreement: float | None = None
    """Of two tables: the share of their rows at which both trees have the same signs."""
    differences: tuple[str, ...] = ()
    plot: bytes = b""
    """SVG, if it was asked for."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Clone:
    data: bytes
    """The model's file."""
    strategies: tuple[Strategy, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ReservoirDay:
    date: date
    inflow: float
    storage: float
    """At the start of the day."""
    release: float
    spills: bool = False
    outside: bool = False
    """Whether the day is unlike anything in the traces."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AdvisedSetting:
    action: str
    value: float
    low: float
    high: float
    """Under this rule the operator's own setting lay between `low` and `high` 8 times in 10."""
    rule: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ControlAdvice:
    settings: tuple[AdvisedSetting, ...]
    state: Mapping[str, float]
    outside: tuple[str, ...] = ()
    """How the state differs from anything in the traces; empty if it does not."""
    notes: tuple[str, ...] = ()
    projection: tuple[ReservoirDay, ...] = ()
    gauge: str = ""
    time: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CloneScores:
    figures: Mapping[str, float]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class GaugeClone:
    gauge: str
    model: bytes = b""
    advice: ControlAdvice | None = None
    """For the newest reading."""
    history: bytes = b""
