"""When a storm comes closest to a site, makes landfall there, and brings it gales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.assessment import Impact, Weather
from stormplan.model.geography import land
from stormplan.model.geography.sphere import Array, bearing, distance, unwrap, wrap
from stormplan.model.storms import GALE_KT, KNOT_MS, Approach, Fix, Passage, Site, Storm

HOUR = 3600
STEP = 300
"""Seconds between the moments that are looked at."""
LONGEST = timedelta(days=120)
STALE = timedelta(hours=24)
OLD_FORECAST = timedelta(hours=12)
ASSUMED_GALES_KM = 300.0
"""For a track that gives no radii. It is a large storm's, since a late warning costs more."""
CORE_KM = 40.0
"""How far from the centre the strongest wind is taken to blow."""
SLOWEST_KMH = 10.0
"""A storm that has stalled may start again."""
HEAD_ON_KM = 50
_IMPACTS: tuple[tuple[float, Impact], ...] = (
    (48, "serious"), (GALE_KT, "considerable"), (22, "affects"), (17, "slight"), (0, "none"),
)  # fmt: skip
"""By the wind at the site in knots: Beaufort force 10, 8, 6 and 5."""


@dataclass(frozen=True)
class _Course:
    """A track at every step, as the site sees it."""

    site: Site
    times: Array
    lats: Array
    lons: Array
    winds: Array
    """Of the storm; NaN if the track has none."""
    distances: Array

    def passage(self, time: float) -> Passage:
        lat, lon, wind = (
            float(np.interp(time, self.times, part)) for part in (self.lats, self.lons, self.winds)
        )
        return Passage(
            time=_moment(time),
            lat=round(lat, 2),
            lon=round(wrap(lon), 2),
            distance_km=round(float(distance(lat, lon, self.site.lat, self.site.lon)), 1),
            wind_kt=None if math.isnan(wind) else round(wind, 1),
        )


def approach(storm: Storm, site: Site, at: datetime | None = None) -> Approach:
    """Return what the track brings from `at` on; by default from its forecast's or own start."""
    fixes = storm.fixes
    if fixes[-1].time - fixes[0].time > LONGEST:
        raise BadInput(f"{storm.id}: its track spans over {LONGEST.days} days; check its dates")
    at = at or storm.issued or fixes[0].time
    stamps = np.array([fix.time.timestamp() for fix in fixes])
    lats, lons = np.array([fix.lat for fix in fixes]), unwrap([fix.lon for fix in fixes])
    now = float(np.clip(at.timestamp(), stamps[0], stamps[-1]))
    times = np.union1d(np.arange(stamps[0], stamps[-1], STEP), [*stamps, now])
    lat, lon = np.interp(times, stamps, lats), np.interp(times, stamps, lons)
    winds = _along(times, stamps, [fix.wind_kt for fix in fixes])
    course = _Course(site, times, lat, lon, winds, distance(lat, lon, site.lat, site.lon))
    first = int(np.searchsorted(times, now))

    crossed = np.interp(land.landings(lats, lons), np.arange(len(fixes)), stamps)
    landfalls = tuple(map(course.passage, crossed))
    closest = _closest(course, first)
    landfall = _landfall(landfalls, site, closest or course.passage(times[-1]))

    reaches = _reaches(course, fixes, stamps)
    assumed = GALE_KT not in reaches
    reach = reaches.get(GALE_KT, np.full(len(times), ASSUMED_GALES_KM))
    reach = np.where(winds < GALE_KT, 0, reach)
    blowing = (course.distances <= reach) & (reach > 0)
    start, end = _spell(blowing, first)
    found = Approach(
        site=site,
        at=at,
        centre=course.passage(now),
        closest=closest,
        landfall=landfall,
        landfalls=landfalls,
        gales_from=None if start is None else _moment(times[start]),
        gales_until=None if end is None else _moment(times[end]),
        stale=at - fixes[-1].time > STALE,
        weather=Weather(),
    )
    found = replace(found, notes=tuple(_notes(storm, found, assumed)))
    if found.stale:
        return found
    local = _local_winds(course, reaches | {GALE_KT: reach})[first:]
    ahead = bool(blowing[first:].any())
    weather = _weather(found, fixes, float(local.max()), ahead, assumed)
    return replace(
        found,
        spared=not ahead and weather.local_wind_ms is not None,
        gales_earliest=None if blowing[first] else _earliest(course, first, fixes, found, ahead),
        weather=weather,
    )


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(round(time / 60) * 60, UTC)


def _along(times: Array, stamps: Array, values: Sequence[float | None]) -> Array:
    """Interpolate over the gaps, and hold the first and last value beyond them."""
    given = np.array(values, float)
    if not (known := ~np.isnan(given)).any():
        return np.full(len(times), np.nan)
    return np.asarray(np.interp(times, stamps[known], given[known]))


def _closest(course: _Course, first: int) -> Passage | None:
    """Return the nearest pass to come; of a storm that is leaving, the one that it has made."""
    distances, last = course.distances, len(course.times) - 1
    index = first + int(distances[first:].argmin())
    if index == first:
        if first == last and (not last or distances[last] <= distances[last - 1]):
            return None
        index = int(distances[: first + 1].argmin())
    return None if index == last else course.passage(course.times[index])


def _landfall(landfalls: Sequence[Passage], site: Site, nearest: Passage) -> Passage | None:
    """Return the first crossing in the area on this pass, for an island comes before the coast."""
    here = [one for one in landfalls if one.distance_km <= site.radius_km]
    return next((one for one in here if abs(one.time - nearest.time) <= timedelta(days=2)), None)


def _reaches(course: _Course, fixes: Sequence[Fix], stamps: Array) -> dict[int, Array]:
    """Return how far each wind that has radii reaches towards the site, at every step."""
    site, reaches = course.site, {}
    quadrant = (bearing(course.lats, course.lons, site.lat, site.lon) // 90).astype(int) % 4
    for knots in {radii.wind_kt for fix in fixes for radii in fix.radii}:
        rows = [_quadrants(fix, knots) for fix in fixes]
        sides = np.array([_along(course.times, stamps, side) for side in zip(*rows, strict=True)])
        # A quadrant that is never given is taken to be as wide as the widest.
        sides = np.where(np.isnan(sides), np.fmax.reduce(sides), sides)
        # JMA's outer radius is of 30 knots, and stands in for that of gales.
        reaches[GALE_KT if knots < 40 else knots] = np.nan_to_num(np.choose(quadrant, sides))
    return reaches


def _quadrants(fix: Fix, knots: int) -> tuple[float | None, ...]:
    given = next((radii.quadrants for radii in fix.radii if radii.wind_kt == knots), None)
    return given or (0.0 if fix.wind_kt is not None and fix.wind_kt < knots else None,) * 4


def _spell(blowing: np.ndarray, first: int) -> tuple[int | None, int | None]:
    """Return the start of the present or next gales, else of the last, and the end of all."""
    if not blowing.any():
        return None, None
    starts = np.flatnonzero(blowing & ~np.append(False, blowing[:-1]))
    coming = starts[starts > first]
    start = coming[0] if len(coming) and not blowing[first] else starts[starts <= first][-1]
    return int(start), None if blowing[-1] else int(np.flatnonzero(blowing)[-1])


def _local_winds(course: _Course, reaches: dict[int, Array]) -> Array:
    """Estimate the site's wind in knots: linear between the radii, and decaying beyond them."""
    distances, winds = np.maximum(course.distances, 1), course.winds
    inner, strength = np.full(len(winds), CORE_KM), winds
    local = np.where(distances <= inner, winds, np.nan)
    for knots in sorted(reaches, reverse=True):
        there = (reaches[knots] > 0) & (winds >= knots)
        outer = np.where(there, np.maximum(reaches[knots], inner + 1), inner)
        share = (distances - inner) / np.maximum(outer - inner, 1)
        between = (distances > inner) & (distances <= outer)
        local = np.where(between, strength + (knots - strength) * share, local)
        inner, strength = outer, np.where(there, knots, strength)
    # A modified Rankine vortex.
    beyond = np.minimum(strength, GALE_KT) * (inner / distances) ** 0.6
    return np.where(distances > inner, beyond, local)


def _earliest(
    course: _Course, first: int, fixes: Sequence[Fix], found: Approach, ahead: bool
) -> datetime | None:
    """Return when gales would come if the storm, at its widest and its speed, turned this way."""
    if first == len(course.times) - 1 and (fixes[-1].wind_kt or GALE_KT) < GALE_KT and not ahead:
        return None
    now, centre = course.times[first], found.centre
    recent = [fix for fix in fixes if fix.time >= centre.time - timedelta(hours=6)]
    radii = [km for fix in recent for one in fix.radii for km in one.quadrants if km]
    speeds = [SLOWEST_KMH]
    for other in np.clip((now - 6 * HOUR, now + 12 * HOUR), *course.times[[0, -1]]):
        if hours := abs(other - now) / HOUR:
            there = course.passage(other)
            speeds.append(distance(centre.lat, centre.lon, there.lat, there.lon) / hours)
    gap = max(centre.distance_km - max(radii, default=ASSUMED_GALES_KM), 0)
    worst = _moment(now + gap / max(speeds) * HOUR)
    return min(worst, found.gales_from) if ahead and found.gales_from else worst


def _weather(
    found: Approach, fixes: Sequence[Fix], local: float, ahead: bool, assumed: bool
) -> Weather:
    """Where the track does not show the whole pass, leave open what could yet be worse."""

    def hours(time: datetime) -> float:
        return round((time - found.at).total_seconds() / HOUR, 1)

    passage, closest = found.landfall or found.closest, found.closest
    coming = passage is not None and passage.time >= found.centre.time
    wind = passage.wind_kt if passage and coming else found.centre.wind_kt
    if found.landfall and coming:
        # A storm keeps its strength until it lands, so the next fix, inland, says too little.
        afloat = [fix.wind_kt for fix in fixes if fix.time <= found.landfall.time and fix.wind_kt]
        wind = max(wind, afloat[-1]) if wind and afloat else wind
    whole = closest is not None and not math.isnan(local)
    sure = whole and not assumed
    impact = next(name for least, name in _IMPACTS if local >= least) if whole else None
    if found.landfall and (coming or ahead):
        impact = "direct" if found.landfall.distance_km <= HEAD_ON_KM else "landfall"
    gales = hours(found.gales_from) if ahead and found.gales_from else None
    return Weather(
        wind_ms=None if wind is None else round(wind * KNOT_MS, 1),
        local_wind_ms=round(local * KNOT_MS, 1) if sure else None,
        hours_to_landfall=hours(found.zero_hour) if found.zero_hour else None,
        hours_to_gales=gales,
        impact=impact,
        distance_km=found.centre.distance_km,
        closest_km=closest.distance_km if closest else None,
    )


def _notes(storm: Storm, found: Approach, assumed: bool) -> list[str]:
    later = [fix for fix in storm.fixes if fix.time > found.at]
    behind = (found.at - storm.fixes[-1].time).total_seconds() / HOUR
    notes = {
        f"The track ended {behind:,.0f} hours ago, and says nothing of the present.": found.stale,
        "There is no forecast beyond the last fix.": not later and not found.stale,
        "The forecast is over 12 hours old.": (
            later and storm.issued and found.at - storm.issued > OLD_FORECAST
        ),
        "Later fixes of this best track stand in for a forecast; nobody knew them at the time.": (
            any(fix.kind != "forecast" for fix in later)
        ),
        "The track ends before the storm has passed, so it may yet come closer.": (
            not found.closest and not found.stale
        ),
        f"No wind radii are given; gales are assumed to reach {ASSUMED_GALES_KM:g} km.": assumed,
        f"Winds are {storm.agency}'s {storm.wind_avg_min}-minute means, not converted.": True,
    }
    return [note for note, applies in notes.items() if applies]
