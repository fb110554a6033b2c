"""Best tracks that give each storm a header and then its lines: CMA, JMA and HURDAT2."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.model.storms import KNOT_MS, MILE_KM, Fix, Storm, WindRadii
from stormplan_ingest.tracks import fields

CMA_GRADES = {
    "1": "tropical depression", "2": "tropical storm", "3": "severe tropical storm",
    "4": "typhoon", "5": "severe typhoon", "6": "super typhoon", "9": "extratropical",
}  # fmt: skip
JMA_GRADES = {
    "2": "tropical depression", "3": "tropical storm", "4": "severe tropical storm",
    "5": "typhoon", "6": "extratropical", "9": "tropical storm or stronger",
}  # fmt: skip


class Season(NamedTuple):
    sign: re.Pattern[str]
    """What tells a file of this format."""
    is_header: re.Pattern[str]
    header: Callable[[str], tuple[Storm, int]]
    """Gives the storm without fixes, and how many lines it should have."""
    fix: Callable[[str], Fix]


def read(text: str, name: str, season: Season) -> list[Storm]:
    found: list[tuple[Storm, int, list[Fix]]] = []
    # CMA's files lack a last line break, so joining two runs a header into a fix.
    text = re.sub(r"66666 (?<=\S.{6})", r"\n\g<0>", text)
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if season.is_header.match(line):
                found.append((*season.header(line), []))
            elif found and line.strip("\x1a\0, "):
                found[-1][2].append(season.fix(line))
            elif re.match(r"\d{8}", line):
                raise ValueError("a fix comes before any storm's header")
        except (ValueError, IndexError) as error:
            raise fields.located(name, number, error) from None
    if not found:
        raise BadInput(f"{name}: no storm's header was found")
    last, promised, fixes = found[-1]
    if len(fixes) < max(promised, 1):
        raise BadInput(f"{name}: cut short: {last.id} has {len(fixes)} of its {promised} lines")
    return [
        replace(storm, fixes=fields.in_order(fixes), notes=_miscount(promised, len(fixes)))
        for storm, promised, fixes in found
        if fixes
    ]


def _miscount(promised: int, given: int) -> tuple[str, ...]:
    return () if promised == given else (f"The header counts {promised} lines of {given}.",)


def _count(text: str) -> int:
    return int(fields.number(text, "count of lines"))


def _tenths(lat: str, lon: str) -> tuple[float, float]:
    return fields.position(
        fields.number(lat, "latitude") / 10, fields.number(lon, "longitude") / 10
    )


def _cma_header(line: str) -> tuple[Storm, int]:
    cells = line.split()
    name = " ".join(cell for cell in cells[7:] if not re.fullmatch(r"\d{8}", cell))
    id = f"{cells[3]}/{cells[4]}"
    storm = Storm(
        id=id, name=name, agency="CMA", format="cma", wind_unit="m/s", wind_avg_min=2, fixes=()
    )
    return storm, _count(cells[2])


def _cma_fix(line: str) -> Fix:
    """A wind of 9 means "under 10 m/s". A seventh column is the wind on the coast."""
    cells = line.split()
    (lat, lon), wind = _tenths(cells[2], cells[3]), fields.wind(cells[5])
    return Fix(
        time=fields.moment(cells[0]),
        lat=lat,
        lon=lon,
        wind=wind,
        wind_kt=wind and round(wind / KNOT_MS, 1),
        pressure_hpa=fields.pressure(cells[4]),
        stage=CMA_GRADES.get(cells[1], ""),
    )


def _jma_header(line: str) -> tuple[Storm, int]:
    cells = line.split()
    name = " ".join(cell for cell in cells[3:] if not cell.isdigit())
    storm = Storm(id=cells[1], name=name, agency="JMA", format="jma", wind_avg_min=10, fixes=())
    return storm, _count(cells[2])


def _jma_fix(line: str) -> Fix:
    """Only trailing fields are ever blank, so spaces part the fixed columns."""
    cells = line.rstrip("# ").split()
    (lat, lon), wind = _tenths(cells[3], cells[4]), fields.wind("".join(cells[6:7]))
    pairs = zip((50, 30), cells[7::2], cells[8::2], strict=False)
    radii = [r for knots, long, short in pairs for r in lopsided(knots, long[0], long[1:], short)]
    return Fix(
        time=fields.moment(("19" if cells[0][:2] > "50" else "20") + cells[0]),
        lat=lat,
        lon=lon,
        wind=wind,
        wind_kt=wind,
        pressure_hpa=fields.pressure(cells[5]),
        stage=JMA_GRADES.get(cells[2], ""),
        radii=tuple(reversed(radii)),
    )


def lopsided(knots: int, direction: str, longest: str, shortest: str) -> list[WindRadii]:
    """Return each quadrant's widest reach of a circle that is off the centre, as JMA gives it.

    The longest radius points in `direction`: 1 is NE, and so on clockwise to 8; 9 is a circle.
    """
    long, short = (fields.number(nm or "0", "wind radius") * MILE_KM for nm in (longest, shortest))
    if long <= 0:
        return []
    short = min(short, long) if direction in tuple("12345678") and short >= 0 else long
    radius, offset = (long + short) / 2, (long - short) / 2

    def reach(middle: int) -> float:
        if not offset:
            return round(radius, 1)
        apart = abs((45 * int(direction) - middle + 180) % 360 - 180)
        angle = math.radians(max(apart - 45, 0))
        aside = offset * math.sin(angle)
        return round(offset * math.cos(angle) + math.sqrt(radius**2 - aside**2), 1)

    ne, se, sw, nw = map(reach, (45, 135, 225, 315))
    return [WindRadii(wind_kt=knots, ne_km=ne, se_km=se, sw_km=sw, nw_km=nw)]


def _hurdat_header(line: str) -> tuple[Storm, int]:
    cells = [cell.strip() for cell in line.split(",")]
    id, name = cells[0].upper(), cells[1]
    agency = fields.agency(id[:2])
    storm = Storm(id=id, name=name, agency=agency, format="hurdat2", wind_avg_min=1, fixes=())
    return storm, _count(cells[2])


def _hurdat_fix(line: str) -> Fix:
    """The file is edited by hand: a comma, or the N that every latitude has, may be missing."""
    cells = _NO_COMMA.sub("N,", line).replace(" ", "").split(",")
    north = cells[4] + "N" * cells[4][-1:].isdigit()
    (lat, lon), wind = fields.lettered(north, cells[5]), fields.wind(cells[6])
    miles = (cells[8:20] + [""] * 12)[:12]
    sets = zip((34, 50, 64), (miles[:4], miles[4:8], miles[8:]), strict=True)
    return Fix(
        # A spreadsheet drops the hour's zeros.
        time=fields.moment(cells[0] + cells[1].zfill(4)),
        lat=lat,
        lon=lon,
        wind=wind,
        wind_kt=wind,
        pressure_hpa=fields.pressure(cells[7]),
        stage=cells[3],
        radii=tuple(one for knots, four in sets for one in fields.radii(knots, four)),
    )


_NO_COMMA = re.compile(r"N +(?=\d)")
_SIXES = re.compile(r"66666\s")
_HURDAT = re.compile(r"^[ \t]*[A-Z]{2}\d{6} *,", re.MULTILINE | re.IGNORECASE)
FORMATS = (
    Season(re.compile(r"^[ \t]*\d{8}\s+002\s", re.MULTILINE), _SIXES, _jma_header, _jma_fix),
    Season(re.compile(r"^[ \t]*66666\s", re.MULTILINE), _SIXES, _cma_header, _cma_fix),
    Season(_HURDAT, _HURDAT, _hurdat_header, _hurdat_fix),
)
