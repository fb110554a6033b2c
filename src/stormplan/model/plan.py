"""A solved, validated and scheduled plan. Its steps' clauses are in the `Task` that it solves."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from stormplan.errors import BadInput

State = Literal["planned", "overdue", "missed", "blocked", "active", "done"]
"""`missed` work was due before landfall; an `active` step is continuous and has been begun."""
Kind = Literal["added", "dropped", "moved", "done", "blocked", "unblocked", "missed"]
Status = Literal["solved", "unsolvable", "timeout"]
Format = Literal["html", "json", "xlsx", "ics", "svg"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Occurrence:
    number: int = 0
    """What a `Tick` names. Only a recurring step has more than number 0."""
    start: datetime
    end: datetime
    due: datetime | None = None
    latest_start: datetime | None = None
    """The last start at which it and all that follows it meet their deadlines."""

    @property
    def late(self) -> bool:
        return self.due is not None and self.end > self.due


@dataclass(frozen=True, slots=True, kw_only=True)
class Cause:
    """What, at the root, blocks a step."""

    kind: Literal["level", "available", "condition", "link", "other"]
    text: str
    """The level, agency, resource or condition; the missing step's id; or the unmet atom."""
    through: str = ""
    """The blocked step that this one waits for, if the cause is not its own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ScheduledStep:
    id: str
    """The id of the task's `Step`."""
    actor: str | None = None
    title: str = ""
    """Its action and object."""
    state: State = "planned"
    after: tuple[str, ...] = ()
    """The steps of the plan that it is linked after and that are not done yet."""
    occurrences: tuple[Occurrence, ...] = ()
    """Those still to do, the next first. A missed, blocked, active or done step has none."""
    lapsed: int = 0
    """How many occurrences of a recurring step fell due without a tick."""
    causes: tuple[Cause, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """What became of one step since the previous plan."""

    kind: Kind
    step: str
    actor: str | None = None
    title: str = ""
    was: datetime | None = None
    now: datetime | None = None
    """Its start in the previous plan and in this one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    start: datetime
    start_assumed: bool = False
    """True if the situation gave no time, so the plan starts when it was made."""
    landfall: datetime | None = None
    zone: str = "UTC"
    """The zone in which times of day are read and shown: "Asia/Shanghai", "+08:00"."""
    steps: tuple[ScheduledStep, ...] = ()
    """Every step of the task: first those of `actions`, in its order, then blocked and done."""
    actions: tuple[str, ...] = ()
    """The validated ground actions, in order of time."""
    critical_path: tuple[str, ...] = ()
    """The chain of steps that ends with the latest one to miss its deadline, else with the last."""
    differences: tuple[Difference, ...] = ()
    partial_problem: str = ""
    """If steps are blocked: the problem without their goals, which `actions` solves."""

    @property
    def complete(self) -> bool:
        return all(step.state != "blocked" for step in self.steps)


@dataclass(frozen=True, slots=True, kw_only=True)
class Solution:
    """The answer to any classical problem. Its actions have passed the validator."""

    status: Status
    actions: tuple[str, ...] = ()
    cost: float = 0
    engine: str = ""
    reason: str = ""
    """Why there is no plan: the goals out of reach, or the limit that was hit."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    valid: bool
    cost: float = 0
    step: int | None = None
    """The first action that cannot be applied, from 1; None if all can."""
    reason: str = ""


def machine_zone() -> str:
    """Return this machine's offset now, as `zone_named` reads it."""
    offset = datetime.now().astimezone().isoformat()[-6:]
    return "UTC" if offset == "+00:00" else offset


def zone_named(name: str) -> tzinfo:
    """Return the zone for "Asia/Shanghai", "+08:00" or "UTC+8"."""
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    offset = re.fullmatch(r"(?:UTC|GMT)?([-+])(\d\d?)(?::?([0-5]\d))?", name, re.IGNORECASE)
    try:
        if not offset:
            return ZoneInfo(name)
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(span if offset[1] == "+" else -span)
    except (KeyError, ValueError, OSError):
        raise BadInput(
            f'"{name}" is no time zone; write one like Asia/Shanghai or +08:00'
        ) from None
