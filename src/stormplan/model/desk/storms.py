"""Storms and alerts as the record holds them."""

from dataclasses import dataclass
from datetime import datetime

from stormplan.model.alerts import StandingAlert
from stormplan.model.assessment import Assessment
from stormplan.model.storms import Approach, Fix, Site, Storm


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedStorm:
    key: str
    id: str
    name: str = ""
    agency: str
    latest: Fix
    """The last fix that is no forecast."""
    until: datetime
    source: str = ""
    received: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Following:
    """An officer's choice of an incident's storm and place."""

    storm: str = ""
    """A storm's key; empty for none."""
    site: Site | None = None
    """By default the location in the feeds file."""
    schedules: bool = True
    """Each forecast moves the incident's landfall, until an officer sets that by hand."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StormWatch:
    """What an incident's map shows."""

    at: datetime
    storm: Storm | None = None
    followed: bool = False
    """False if the storm was only matched by the incident's name."""
    schedules: bool = False
    """Whether the next forecast will move the incident's landfall."""
    site: Site | None = None
    approach: Approach | None = None
    alerts: tuple[StandingAlert, ...] = ()
    """Those in force or about to be, but for those that are known to be for elsewhere."""
    assessment: Assessment | None = None
    """The recommended level and its trigger."""
    notes: tuple[str, ...] = ()
