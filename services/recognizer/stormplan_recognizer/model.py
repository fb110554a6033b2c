"""What is learned: a net for each goal, the history, and what feedback has said since."""

import gzip
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal

import msgspec

from stormplan.archives import gunzipped
from stormplan.errors import BadInput, require_known
from stormplan.model.goals import GoalSettings, Policy
from stormplan_recognizer.nets.net import Example, Net
from stormplan_recognizer.scoring.evidence import Calibration

MAX_GOALS = 500
MAX_CELLS = 1_000_000
"""Distinct activities times goals."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """What adaptation carries from one piece of feedback to the next."""

    policy: Policy = "closed"
    feedback: int = 0
    expected: float | None = None
    """The precision that the model is known to reach, from half of a trace."""
    measured: int = 0
    """How many cases of feedback that rests on."""
    shortfall: float = 0.0
    """The cumulative sum of precision below `expected`, less a slack."""
    suspect: tuple[Example, ...] = ()
    """The cases since `shortfall` was last 0."""
    pending: tuple[Example, ...] = ()
    """The cases that the next re-learning takes in."""
    retired: tuple[tuple[Example, ...], ...] = ()
    """Histories that drift put out of date, kept in case their environment returns."""
    receipts: tuple[str, ...] = ()
    """The ids of the latest deliveries of feedback, so that none counts twice."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    format: Literal["stormplan goal model"] = "stormplan goal model"
    version: Literal[1] = 1
    settings: GoalSettings
    nets: Mapping[str, Net]
    origin: Literal["log", "nets", "plan"]
    """Where the nets came from. A plan's goals are levels, least severe first."""
    history: tuple[Example, ...] = ()
    calibration: Calibration | None = None
    """None where the nets, not a history, give the probabilities."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Words for activities that are ids."""
    memory: Memory = Memory()

    def __post_init__(self) -> None:
        check(self.settings, list(self.nets), self.history)
        memory = self.memory
        kept = (self.history, memory.suspect, memory.pending, *memory.retired)
        if any(e.goal not in self.nets or not 0 < e.weight < 1e9 for part in kept for e in part):
            raise ValueError("a trace has no net, or a weight out of range")

    @property
    def goals(self) -> list[str]:
        return list(self.nets)


class _Heading(msgspec.Struct):
    version: int


def check(settings: GoalSettings, goals: Sequence[str], history: Iterable[Example]) -> None:
    """Refuse what cannot make a model."""
    for name, value, least, most in (
        ("keep", settings.keep, 0.01, 1),
        ("phi", settings.phi, 0, 1e6),
        ("lambda", settings.lam, 1, 100),
        ("delta", settings.delta, 0, 10),
        ("theta", settings.theta, 0, 1),
    ):
        if not least <= value <= most:
            raise BadInput(f"{name} is {value:g}; use a number from {least:g} to {most:g}")
    if not 0 < len(goals) <= MAX_GOALS:
        raise BadInput(
            f"there are {len(goals):,} goals, and a model takes 1 to {MAX_GOALS}; "
            "check that the goal column holds goals"
        )
    activities = len({activity for example in history for activity in example.trace})
    if activities * len(goals) > MAX_CELLS:
        raise BadInput(
            f"{activities:,} distinct activities times {len(goals)} goals is over {MAX_CELLS:,}; "
            "take times and ids out of the activities' names"
        )


def dump(model: Model) -> bytes:
    """Return the model's file: gzipped JSON, the same bytes for the same model."""
    return gzip.compress(msgspec.json.encode(model), compresslevel=4, mtime=0)


def load(data: bytes, name: str) -> Model:
    text = gunzipped(data, name)
    try:
        require_known(msgspec.json.decode(text, type=_Heading).version, 1, name)
        return msgspec.json.decode(text, type=Model)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise BadInput(f"{name}: not a goal model; make one with `stormplan goals learn`") from None


def version(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
