"""A storm's track as one agency gives it, and what it means for one place."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from stormplan.errors import BadInput
from stormplan.model.assessment import Weather

KNOT_MS = 1852 / 3600
MILE_KM = 1.852
GALE_KT = 34
TrackFormat = Literal["atcf", "jtwc", "cma", "jma", "ibtracs", "hurdat2"]


@dataclass(frozen=True, slots=True, kw_only=True)
class WindRadii:
    """How far winds of `wind_kt` reach in each quadrant. None is unknown, not zero."""

    wind_kt: int
    ne_km: float | None = None
    se_km: float | None = None
    sw_km: float | None = None
    nw_km: float | None = None

    @property
    def quadrants(self) -> tuple[float | None, ...]:
        return self.ne_km, self.se_km, self.sw_km, self.nw_km


@dataclass(frozen=True, slots=True, kw_only=True)
class Fix:
    time: datetime
    lat: float
    lon: float
    """From -180 to 180."""
    wind_kt: float | None = None
    """Over the storm's own averaging period: only the unit is ever converted."""
    pressure_hpa: float | None = None
    wind: float | None = None
    """As published, in the storm's `wind_unit`."""
    stage: str = ""
    """The agency's own class."""
    kind: Literal["analysis", "interpolated", "forecast"] = "analysis"
    radii: tuple[WindRadii, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Storm:
    id: str
    name: str = ""
    agency: str
    format: TrackFormat
    wind_unit: Literal["kt", "m/s"] = "kt"
    wind_avg_min: int
    issued: datetime | None = None
    """When the forecast starts; None for a best track."""
    fixes: tuple[Fix, ...]
    """In time order, and never empty."""
    notes: tuple[str, ...] = ()
    """What was odd in the file, or assumed in reading it."""

    @property
    def key(self) -> str:
        """Unique in the record. CMA's numbers restart each year, and a sub-centre shares one."""
        if self.format != "cma":
            return f"{self.agency}:{self.id}"
        centre = "".join(self.name.partition("(-)")[1:])
        return f"{self.agency}:{self.fixes[0].time.year}:{self.id}{centre}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Site:
    """The place that an office answers for."""

    lat: float
    lon: float
    radius_km: float = 100
    """A landfall this near is a landfall in the area."""
    areas: tuple[str, ...] = ()
    """Its geocodes and names, for alerts that have no geometry."""

    def __post_init__(self) -> None:
        if not (abs(self.lat) <= 90 and abs(self.lon) <= 180):
            raise BadInput(f"{self.lat:g},{self.lon:g} is no place; give latitude, then longitude")
        if not 0 < self.radius_km <= 2000:
            raise BadInput("an area's radius is above 0 and at most 2,000 km")


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """Where the centre is at one moment, seen from a site."""

    time: datetime
    lat: float
    lon: float
    distance_km: float
    wind_kt: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Approach:
    """What a track brings to a site. All of it is inferred."""

    site: Site
    at: datetime
    centre: Passage
    closest: Passage | None = None
    """None if the track ends while the storm is still closing in."""
    landfall: Passage | None = None
    """The crossing of the coast in the site's area."""
    landfalls: tuple[Passage, ...] = ()
    """Every crossing of a coast, anywhere."""
    gales_from: datetime | None = None
    gales_until: datetime | None = None
    gales_earliest: datetime | None = None
    """If the storm heads straight for the site from now on."""
    stale: bool = False
    """The track ended too long before `at` to say anything of it."""
    spared: bool = False
    """No gales are to come on this track. Without it, no `gales_from` means unknown."""
    weather: Weather
    notes: tuple[str, ...] = ()

    @property
    def for_assess(self) -> Weather:
        """`weather` keeps to finite numbers, which JSON can hold."""
        return replace(self.weather, hours_to_gales=math.inf) if self.spared else self.weather

    @property
    def zero_hour(self) -> datetime | None:
        """What a plan's hours count from: landfall, or a closest approach before it."""
        times = [passage.time for passage in (self.landfall, self.closest) if passage]
        return min(times) if times and not self.stale else None
