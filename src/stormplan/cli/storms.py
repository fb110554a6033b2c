"""What the commands on storms and alerts share: a site's options, and lines for a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from typing import Annotated

import typer

from stormplan.errors import BadInput
from stormplan.model.alerts import StandingAlert
from stormplan.model.assessment import Assessment
from stormplan.model.storms import Approach, Passage, Site, Storm

Near = Annotated[
    str | None, typer.Option(metavar="LAT,LON", help="The office: 22.3,114.2 or 18.1S,178.4E.")
]
Radius = Annotated[float, typer.Option(metavar="KM", help="How far the office's area reaches.")]
Areas = Annotated[
    list[str] | None,
    typer.Option("--area", help="The office's geocode or name in alerts; may be repeated."),
]
_PLACE = re.compile(r"([-+]?\d+(?:\.\d+)?)°? ?([NS]?)[,; ]+([-+]?\d+(?:\.\d+)?)°? ?([EW]?)")


def point(near: str) -> tuple[float, float]:
    if not (match := _PLACE.fullmatch(unicodedata.normalize("NFKC", near).strip().upper())):
        raise BadInput(f"--near {near[:40]!r} is no place; write 22.3,114.2 or 18.1S,178.4E")
    lat, lon = float(match[1]), float(match[3])
    lat, lon = -abs(lat) if match[2] == "S" else lat, -abs(lon) if match[4] == "W" else lon
    return lat, lon - 360 * (180 < lon <= 360)


def site(near: str | None, radius: float, areas: Iterable[str] | None = None) -> Site | None:
    if near is None:
        if areas:
            raise BadInput("--area needs the office's place too: --near LAT,LON")
        return None
    lat, lon = point(near)
    return Site(lat=lat, lon=lon, radius_km=radius, areas=tuple(areas or ()))


def moment(option: str, text: str | None) -> datetime | None:
    """Read "now" or an ISO 8601 time, which is in UTC unless it names an offset."""
    if text is None:
        return None
    try:
        time = datetime.now(UTC) if text.strip() == "now" else datetime.fromisoformat(text.strip())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput(f"{option} {text[:40]!r} is no time; write 2027-09-08T14:00+08:00") from None


def say(lines: Iterable[str]) -> None:
    """Print lines. What a file holds cannot steer the terminal."""
    for line in lines:
        print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).rstrip())


def storm_line(storm: Storm) -> str:
    peak = max((fix.wind for fix in storm.fixes if fix.wind), default=None)
    wind = f"peak {peak:g} {storm.wind_unit}" if peak else "no winds"
    span = " to ".join(f"{storm.fixes[end].time:%Y-%m-%d %H:%M}" for end in (0, -1))
    count = f"{len(storm.fixes)} fix{'es' * (len(storm.fixes) > 1)}"
    whose = f"{storm.agency}, {storm.wind_avg_min}-minute"
    return f"{storm.id} {storm.name}: {count}, {span} UTC, {wind} ({whose})"


def approach_lines(found: Approach, zone: tzinfo = UTC) -> Iterator[str]:
    def clock(time: datetime) -> str:
        hours = (time - found.at).total_seconds() / 3600
        apart = f"in {hours:,.0f} h" if hours >= 0 else f"{-hours:,.0f} h ago"
        return f"{time.astimezone(zone):%Y-%m-%d %H:%M %Z} ({apart})"

    def passing(one: Passage) -> str:
        wind = f", {one.wind_kt:.0f} kt" if one.wind_kt else ""
        return f"{clock(one.time)}, {one.distance_km:,.0f} km away{wind}"

    none = "none on this track" if found.closest else "unknown"
    yield f"Centre:    {passing(found.centre)}"
    yield f"Closest:   {passing(found.closest) if found.closest else 'unknown'}"
    yield f"Landfall:  {passing(found.landfall) if found.landfall else f'in the area, {none}'}"
    none = "none on this track" if found.spared else "unknown"
    until = f" until {clock(found.gales_until)}" if found.gales_until else ""
    yield f"Gales:     {f'from {clock(found.gales_from)}{until}' if found.gales_from else none}"
    if found.gales_earliest:
        yield f"At worst:  gales from {clock(found.gales_earliest)}, if it heads straight here"
    yield from (f"Note: {note}" for note in found.notes)


def assessment_lines(assessment: Assessment) -> Iterator[str]:
    if assessment.level:
        yield f"Recommended level: {assessment.level}. A person declares it."
        yield f"Trigger: {assessment.trigger}"
    elif assessment.unjudged:
        yield "No level can be recommended."
    else:
        yield "No level's start condition is met."
    yield from (f"Assumed, please confirm: {part}" for part in assessment.assumed)
    yield from (f"Not judged, and could raise the level: {one}" for one in assessment.unjudged)


def alert_lines(standing: StandingAlert, zone: tzinfo = UTC) -> Iterator[str]:
    alert = standing.alert
    unreal = "" if standing.real else f"{alert.status.upper()}, NOT REAL: "
    place = {True: ", for this area", False: ", for elsewhere", None: ""}[standing.covers]
    sent = f"{alert.sent.astimezone(zone):%Y-%m-%d %H:%M %Z}"
    yield f"{unreal}{standing.state}{place}: {alert.msg_type} from {alert.sender}, {sent}"
    for info in alert.infos:
        areas = ", ".join(area.name for area in info.areas)
        yield f"  {info.event} ({info.severity}): {info.headline[:200]} [{areas[:100]}]"
    yield from (f"  Fault: {fault}" for fault in alert.faults)
