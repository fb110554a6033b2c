"""Jobs, the audit log and the feed of changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

STUCK = timedelta(seconds=10)


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Work that the desk has asked of other services."""

    id: str
    kind: str
    document: str = ""
    incident: str = ""
    hazard: str | None = None
    level: str | None = None
    revision: int = 0
    state: Literal["queued", "running", "done", "failed"] = "queued"
    service: str = ""
    reason: str = ""
    since: datetime

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def pressing(self) -> bool:
        """Whether floods of messages should give way to it; not if it seems to be stuck."""
        return not self.ended and datetime.now(UTC) - self.since < STUCK


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditEntry:
    number: int
    at: datetime
    by: str
    act: str
    document: str = ""
    incident: str = ""
    drill: bool = False
    subject: str = ""
    actor: str = ""
    note: str = ""
    details: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """Says what changed, never how, so that it holds no text that may have to be erased."""

    cursor: int
    at: datetime
    topic: str
    id: str = ""
    document: str = ""
    incident: str = ""
