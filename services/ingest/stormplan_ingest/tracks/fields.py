"""The values that every track format has. A bad one is a ValueError, for `located` to place."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from stormplan.errors import BadInput
from stormplan.model.storms import MILE_KM, Fix, WindRadii

_DEGREES = re.compile(r"(-?\d{1,4}(?:\.\d+)?) ?([NSEW])", re.IGNORECASE)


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


def lettered(lat: str, lon: str, per_degree: int = 1) -> tuple[float, float]:
    """Read a position such as 22.2N 83.7W, or in tenths 222N 837W."""
    north, east = _DEGREES.fullmatch(lat), _DEGREES.fullmatch(lon)
    if not (north and east and north[2] in "NSns" and east[2] in "EWew"):
        raise ValueError(f"{lat[:20]!r}, {lon[:20]!r} is no position")
    return position(
        float(north[1]) / (per_degree if north[2] in "Nn" else -per_degree),
        float(east[1]) / (per_degree if east[2] in "Ee" else -per_degree),
    )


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


def radii(knots: int, miles: Sequence[str]) -> list[WindRadii]:
    """Return the radii NE, SE, SW and NW, if they say anything.

    Four zeros are left out: a weaker storm has none, and a stronger one's were not measured.
    """
    ne, se, sw, nw = map(_km, miles)
    if not (ne or se or sw or nw):
        return []
    return [WindRadii(wind_kt=knots, ne_km=ne, se_km=se, sw_km=sw, nw_km=nw)]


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
