"""Tracks, wind fields and alerts' areas as shapes, and as GeoJSON that is cut at the date line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

import numpy as np

from stormplan.model.alerts import Alert, AlertArea, AlertInfo, StandingAlert
from stormplan.model.geography.sphere import Array, around, distance, encloses, unwrap
from stormplan.model.messages import Point
from stormplan.model.storms import Approach, Fix, Site, Storm, WindRadii

Feature = dict[str, Any]
_BEARINGS = np.concatenate([np.linspace(start, start + 90, 10) for start in (0, 90, 180, 270)])


def wind_field(fix: Fix, radii: WindRadii) -> Array:
    """Return the outline of a wind's reach, as (longitude, latitude)."""
    return around(fix.lat, fix.lon, _BEARINGS, np.repeat([km or 0 for km in radii.quadrants], 10))


def circle(lat: float, lon: float, km: float) -> Array:
    return around(lat, lon, np.arange(0, 360, 6), km)


def standing(
    alert: Alert, at: datetime, withdrawn_by: Iterable[str], site: Site | None, source: str
) -> StandingAlert:
    """Return an alert with its state at `at`, and whether it is for the site."""
    infos = alert.warnings(at) or alert.infos
    here = _any([covers(info, site) for info in infos]) if site else None
    state = alert.state(at, withdrawn_by)
    return StandingAlert(alert=alert, state=state, real=alert.real, covers=here, source=source)


def covers(info: AlertInfo, site: Site) -> bool | None:
    """Whether an alert is for any of the site's area; None if it has only others' codes."""
    return _any([_area_covers(area, site) for area in info.areas])


def _any(verdicts: list[bool | None]) -> bool | None:
    return True if True in verdicts else False if verdicts and None not in verdicts else None


def _area_covers(area: AlertArea, site: Site) -> bool | None:
    names = {name.casefold() for name in site.areas}
    if names & {text.casefold() for text in (area.name, *(code for _, code in area.geocodes))}:
        return True
    for one in area.circles:
        if distance(one.lat, one.lon, site.lat, site.lon) <= one.radius_km + site.radius_km:
            return True
    rim = circle(site.lat, site.lon, site.radius_km)
    for ring in map(_ring, area.polygons):
        if distance(ring[:, 1], ring[:, 0], site.lat, site.lon).min() <= site.radius_km:
            return True
        starts, steps = ring[:-1], np.diff(ring, axis=0)
        if ring[:, 1].min() <= rim[:, 1].max() and ring[:, 1].max() >= rim[:, 1].min():
            points = ((site.lon, site.lat), *rim[::3])
            if any(encloses(starts, steps, lat, lon) for lon, lat in points):
                return True
    return False if area.circles or area.polygons else None


def _ring(polygon: Sequence[Point]) -> Array:
    points = np.array(polygon, float)[:, ::-1]
    points[:, 0] = unwrap(points[:, 0])
    return points


def geojson(
    storms: Iterable[Storm] = (),
    approaches: Iterable[Approach] = (),
    alerts: Iterable[StandingAlert] = (),
) -> Feature:
    """Return an RFC 7946 collection. Each feature's property `shows` says what it is."""
    features = [
        *(feature for alert in alerts for feature in _alert(alert)),
        *(feature for storm in storms for feature in _storm(storm)),
        *(feature for found in approaches for feature in _approach(found)),
    ]
    return {"type": "FeatureCollection", "features": features}


def legs(storm: Storm) -> dict[str, Sequence[Fix]]:
    """Return the track so far and the forecast, which starts where the track ends."""
    past = sum(fix.kind != "forecast" for fix in storm.fixes)
    return {"track": storm.fixes[:past], "forecast": storm.fixes[max(past - 1, 0) :]}


def _storm(storm: Storm) -> Iterator[Feature]:
    own = {"storm": storm.id, "name": storm.name, "agency": storm.agency}
    for shows, fixes in legs(storm).items():
        if len(fixes) > 1:
            lines = _cut_line(_ring([(fix.lat, fix.lon) for fix in fixes]))
            yield _feature("MultiLineString", lines, shows, **own)
    for fix in storm.fixes:
        when = own | {"time": _iso(fix.time), "kind": fix.kind}
        for radii in fix.radii:
            if parts := _cut_ring(wind_field(fix, radii)):
                yield _feature("MultiPolygon", parts, "winds", **when, wind_kt=radii.wind_kt)
        figures = {"wind_kt": fix.wind_kt, "pressure_hpa": fix.pressure_hpa, "stage": fix.stage}
        figures["wind_avg_min"] = storm.wind_avg_min
        yield _feature("Point", [fix.lon, fix.lat], "fix", **when, **figures)


def _approach(found: Approach) -> Iterator[Feature]:
    site = found.site
    yield _feature("Point", [site.lon, site.lat], "site", radius_km=site.radius_km)
    for shows in ("centre", "closest", "landfall"):
        if one := getattr(found, shows):
            about = {"time": _iso(one.time), "distance_km": one.distance_km, "wind_kt": one.wind_kt}
            yield _feature("Point", [one.lon, one.lat], shows, **about)


def _alert(standing: StandingAlert) -> Iterator[Feature]:
    own = {"alert": standing.alert.identifier, "state": standing.state, "real": standing.real}
    for info in standing.alert.infos:
        about = own | {"event": info.event, "severity": info.severity, "language": info.language}
        for area in info.areas:
            circles = [circle(one.lat, one.lon, one.radius_km) for one in area.circles]
            rings = [*map(_ring, area.polygons), *circles]
            if parts := [part for ring in rings for part in _cut_ring(ring)]:
                yield _feature("MultiPolygon", parts, "alert", **about, area=area.name)


def _feature(shape: str, coordinates: object, shows: str, /, **properties: object) -> Feature:
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"shows": shows} | properties}


def _iso(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")


def _turn(lon: float) -> int:
    """Return the longitude of the middle of the copy of the world that `lon` lies in."""
    return 360 * math.floor((lon + 180) / 360)


def _split(points: Array) -> Array:
    """Return the line with a point added wherever it crosses the date line."""
    split = [points[0]]
    for start, end in pairwise(points):
        if (meridian := _turn(max(start[0], end[0])) - 180) > min(start[0], end[0]):
            share = (meridian - start[0]) / (end[0] - start[0])
            split.append(np.array([meridian, start[1] + share * (end[1] - start[1])]))
        split.append(end)
    return np.array(split)


def _cut_line(points: Array) -> list[list[list[float]]]:
    lines: list[list[list[float]]] = []
    was = None
    for start, end in pairwise(_split(points).round(4).tolist()):
        if start == end and lines:
            continue
        if (turn := _turn((start[0] + end[0]) / 2)) != was:
            lines.append([[round(start[0] - turn, 4), start[1]]])
        lines[-1].append([round(end[0] - turn, 4), end[1]])
        was = turn
    return lines


def _cut_ring(ring: Array) -> list[list[list[list[float]]]]:
    """Return a polygon for each side of the date line, closed and anticlockwise."""
    ring = np.vstack([ring, ring[:1]])
    turns = range(_turn(ring[:, 0].min()), _turn(ring[:, 0].max()) + 1, 360)
    ring, parts = _split(ring) if len(turns) > 1 else ring, []
    for turn in turns:
        part = (ring[np.abs(ring[:, 0] - turn) <= 180] - (turn, 0)).round(4)
        part = np.vstack([part, part[:1]])
        part = part[np.append(True, np.diff(part, axis=0).any(axis=1))]
        area = np.dot(part[:-1, 0], part[1:, 1]) - np.dot(part[1:, 0], part[:-1, 1])
        if len(part) > 3 and abs(area) > 1e-9:
            parts.append([(part if area > 0 else part[::-1]).tolist()])
    return parts
