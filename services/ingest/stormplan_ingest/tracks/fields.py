"""The values that every track format has. A bad one is a ValueError, for `located` to place."""

import math
import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from stormplan.errors import BadInput
from stormplan.model.storms import MILE_KM, Fix, WindRadii

_DEGREES = re.compile(r"(-?\d{1,4}(?:\.\d+)?) ?([NSEW])")


def _askew(direction: int, middle: int) -> tuple[float, float]:
    """Return the cosine and sine of the angle from a direction to a quadrant's nearer side."""
    angle = math.radians(max(abs((45 * direction - middle + 180) % 360 - 180) - 45, 0))
    return math.cos(angle), math.sin(angle)


_ASKEW = {str(n): [_askew(n, middle) for middle in (45, 135, 225, 315)] for n in range(1, 9)}


def located(name: str, line: int, error: Exception) -> BadInput:
    cause = "it has too few fields" if isinstance(error, IndexError) else str(error)[:120]
    return BadInput(f"{name}: line {line}: {cause}")


def moment(digits: str) -> datetime:
    """Read YYYYMMDDHH, with or without minutes."""
    try:
        if len(digits) in (10, 12) and digits.isdigit() and "1800" <= digits < "2200":
            return datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}Z")
    except ValueError:
        pass
    raise ValueError(f"{digits[:20]!r} is no date and hour")


def number(text: str, what: str) -> float:
    try:
        if abs(value := float(text)) < 1e6:
            return value
    except ValueError:
        pass
    raise ValueError(f"the {what} {text[:20]!r} is no number")


def position(lat: float, lon: float) -> tuple[float, float]:
    if not (abs(lat) <= 90 and abs(lon) <= 360):
        raise ValueError(f"{lat:g}, {lon:g} is no position")
    return lat + 0.0, lon + 0.0 if abs(lon) <= 180 else round((lon + 180) % 360 - 180, 4)


@lru_cache(8192)
def latitude(text: str, per_degree: int = 1, unlettered: str = "") -> float:
    """Read one such as 22.2N or, in tenths, 222N. One with no letter is `unlettered`."""
    return _degrees(text, unlettered, "NS", per_degree, 90) + 0.0


@lru_cache(8192)
def longitude(text: str, per_degree: int = 1, unlettered: str = "") -> float:
    return position(0, _degrees(text, unlettered, "EW", per_degree, 360))[1]


def _degrees(text: str, unlettered: str, letters: str, per_degree: int, most: int) -> float:
    match = _DEGREES.fullmatch(text.upper() + unlettered * text[-1:].isdigit())
    if not match or match[2] not in letters or abs(float(match[1])) > most * per_degree:
        raise ValueError(f"{text[:20]!r} is no {'latitude' if most == 90 else 'longitude'}")
    return float(match[1]) / (-per_degree if match[2] == letters[1] else per_degree)


@lru_cache(1024)
def wind(text: str) -> float | None:
    """Blank, zero, negative and 999 all stand for a missing value."""
    value = number(text or "0", "wind")
    if 300 < value != 999:
        raise ValueError(f"no wind is as strong as {value:g}")
    return value if 0 < value < 999 else None


@lru_cache(1024)
def pressure(text: str) -> float | None:
    value = number(text or "0", "pressure")
    return value if 800 <= value <= 1100 else None


@lru_cache(8192)
def radii(knots: int, *miles: str) -> tuple[WindRadii, ...]:
    """Return the radii NE, SE, SW and NW, if they say anything.

    Four zeros are left out: a weaker storm has none, and a stronger one's were not measured.
    """
    ne, se, sw, nw = map(_km, miles)
    if not (ne or se or sw or nw):
        return ()
    return (WindRadii(wind_kt=knots, ne_km=ne, se_km=se, sw_km=sw, nw_km=nw),)


@lru_cache(8192)
def lopsided(knots: int, direction: str, longest: str, shortest: str) -> tuple[WindRadii, ...]:
    """Return each quadrant's widest reach of a circle that is off the centre, as JMA gives it.

    The longest radius points in `direction`: 1 is NE, and so on clockwise to 8; 9 is a circle.
    """
    long = number(longest or "0", "wind radius") * MILE_KM
    if long <= 0:
        return ()
    short = number(shortest or "0", "wind radius") * MILE_KM
    short = min(short, long) if direction in _ASKEW and short >= 0 else long
    radius, offset = (long + short) / 2, (long - short) / 2
    ne, se, sw, nw = [
        round(offset * cos + math.sqrt(radius**2 - (offset * sin) ** 2), 1)
        for cos, sin in _ASKEW.get(direction, _ASKEW["1"])
    ]
    return (WindRadii(wind_kt=knots, ne_km=ne, se_km=se, sw_km=sw, nw_km=nw),)


@lru_cache(1024)
def _km(miles: str) -> float | None:
    value = number(miles or "-1", "wind radius")
    return round(value * MILE_KM, 1) if 0 <= value < 999 else None


def in_order(fixes: Iterable[Fix]) -> tuple[Fix, ...]:
    """Return one fix for each time: the last that was given."""
    by_time = {fix.time: fix for fix in fixes}
    return tuple(by_time[time] for time in sorted(by_time))


def season(basin: str, start: datetime) -> int:
    """A southern season runs from July, and takes the later year."""
    return start.year + (basin == "SH" and start.month >= 7)


def agency(basin: str) -> str:
    return {"AL": "NHC", "SL": "NHC", "EP": "NHC", "CP": "CPHC"}.get(basin, "JTWC")
