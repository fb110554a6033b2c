"""Official alerts in the Common Alerting Protocol, and which of them are in force."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from stormplan.model.messages import Point

AlertStatus = Literal["Actual", "Exercise", "System", "Test", "Draft"]
AlertType = Literal["Alert", "Update", "Cancel", "Ack", "Error"]
AlertState = Literal["live", "pending", "expired", "replaced", "cancelled", "cleared", "notice"]
"""`cleared` is an all-clear, and `notice` a Cancel, Ack or Error, which warns of nothing."""

LIFETIME = timedelta(hours=72)
"""Of an alert that names no expiry, which CAP leaves to the receiver."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Circle:
    lat: float
    lon: float
    radius_km: float


@dataclass(frozen=True, slots=True, kw_only=True)
class AlertArea:
    name: str
    polygons: tuple[tuple[Point, ...], ...] = ()
    circles: tuple[Circle, ...] = ()
    geocodes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class AlertInfo:
    """One language's, or one area's, part of an alert."""

    language: str = "en-US"
    categories: tuple[str, ...] = ()
    event: str = ""
    responses: tuple[str, ...] = ()
    urgency: str = "Unknown"
    severity: str = "Unknown"
    certainty: str = "Unknown"
    effective: datetime | None = None
    onset: datetime | None = None
    expires: datetime | None = None
    sender_name: str = ""
    headline: str = ""
    description: str = ""
    instruction: str = ""
    web: str = ""
    """Only ever http or https."""
    parameters: tuple[tuple[str, str], ...] = ()
    areas: tuple[AlertArea, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Alert:
    version: str = "1.2"
    identifier: str
    sender: str
    sent: datetime
    status: AlertStatus
    msg_type: AlertType
    scope: str = "Public"
    note: str = ""
    references: tuple[tuple[str, str], ...] = ()
    """Sender and identifier. Issuers get a reference's time wrong, so it is not kept."""
    infos: tuple[AlertInfo, ...] = ()
    faults: tuple[str, ...] = ()
    """Where it breaks the standard, and was read all the same."""

    @property
    def real(self) -> bool:
        return self.status == "Actual"

    @property
    def withdraws(self) -> set[tuple[str, str]]:
        """What it replaces or cancels. Some issuers' updates refer to themselves."""
        if self.msg_type == "Update":
            return set(self.references) - {(self.sender, self.identifier)}
        return set(self.references) if self.msg_type == "Cancel" else set()

    @property
    def until(self) -> datetime:
        return max(map(self._expiry, self.infos), default=self.sent + LIFETIME)

    def warnings(self, now: datetime) -> list[AlertInfo]:
        """Return the parts that have not expired and are no all-clear."""
        current = [info for info in self.infos if self._expiry(info) > now]
        return [info for info in current if "AllClear" not in info.responses]

    def state(self, now: datetime, withdrawn_by: Iterable[str] = ()) -> AlertState:
        """`withdrawn_by` has the types of the messages, as real as this one, that withdraw it."""
        if self.msg_type not in ("Alert", "Update"):
            return "notice"
        if types := set(withdrawn_by):
            return "cancelled" if "Cancel" in types else "replaced"
        if self.until <= now:
            return "expired"
        if not (warnings := self.warnings(now)):
            return "cleared" if self.infos else "notice"
        return "live" if any((w.effective or self.sent) <= now for w in warnings) else "pending"

    def _expiry(self, info: AlertInfo) -> datetime:
        return info.expires or max(self.sent, info.onset or info.effective or self.sent) + LIFETIME


@dataclass(frozen=True, slots=True, kw_only=True)
class StandingAlert:
    """An alert, and what has become of it."""

    alert: Alert
    state: AlertState
    real: bool
    """False for a test, exercise, draft or system message."""
    covers: bool | None = None
    """Whether it is for the site; None if there is no site, or no telling."""
    source: str = ""
