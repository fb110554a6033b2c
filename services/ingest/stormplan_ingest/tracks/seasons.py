"""Best tracks that give each storm a header and then its lines: CMA, JMA and HURDAT2."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.model.storms import KNOT_MS, Fix, Storm
from stormplan_ingest.tracks import fields
from stormplan_ingest.tracks.fields import latitude, longitude, lopsided, moment, pressure, radii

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
    is_header, read_fix = season.is_header.match, season.fix
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            if is_header(line):
                found.append((*season.header(line), []))
            elif found and line.strip("\x1a, "):
                found[-1][2].append(read_fix(line))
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
    wind, knots = _metres_a_second(cells[5])
    return Fix(
        time=moment(cells[0]),
        lat=latitude(cells[2], 10, "N"),
        lon=longitude(cells[3], 10, "E"),
        wind=wind,
        wind_kt=knots,
        pressure_hpa=pressure(cells[4]),
        stage=CMA_GRADES.get(cells[1], ""),
    )


@lru_cache(1024)
def _metres_a_second(text: str) -> tuple[float | None, float | None]:
    wind = fields.wind(text)
    return wind, wind and round(wind / KNOT_MS, 1)


def _jma_header(line: str) -> tuple[Storm, int]:
    cells = line.split()
    name = " ".join(cell for cell in cells[3:] if not cell.isdigit())
    storm = Storm(id=cells[1], name=name, agency="JMA", format="jma", wind_avg_min=10, fixes=())
    return storm, _count(cells[2])


def _jma_fix(line: str) -> Fix:
    """Only trailing fields are ever blank, so spaces part the fixed columns."""
    cells = line.rstrip("# ").split()
    wind = fields.wind(cells[6]) if len(cells) > 6 else None
    storm = lopsided(50, cells[7][0], cells[7][1:], cells[8]) if len(cells) > 8 else ()
    gale = lopsided(30, cells[9][0], cells[9][1:], cells[10]) if len(cells) > 10 else ()
    return Fix(
        time=moment(("19" if line > "51" else "20") + cells[0]),
        lat=latitude(cells[3], 10, "N"),
        lon=longitude(cells[4], 10, "E"),
        wind=wind,
        wind_kt=wind,
        pressure_hpa=pressure(cells[5]),
        stage=JMA_GRADES.get(cells[2], ""),
        radii=gale + storm,
    )


def _hurdat_header(line: str) -> tuple[Storm, int]:
    cells = [cell.strip() for cell in line.split(",")]
    id, name = cells[0].upper(), cells[1]
    agency = fields.agency(id[:2])
    storm = Storm(id=id, name=name, agency=agency, format="hurdat2", wind_avg_min=1, fixes=())
    return storm, _count(cells[2])


def _hurdat_fix(line: str) -> Fix:
    """The file is edited by hand: a comma, or the N that every latitude has, may be missing."""
    line = _NO_COMMA.sub("N,", line) if "N " in line else line
    cells = line.replace(" ", "").split(",")
    wind, miles = fields.wind(cells[6]), cells[8:20] + _UNKNOWN
    return Fix(
        # A spreadsheet drops the hour's zeros.
        time=moment(cells[0] + cells[1].zfill(4)),
        lat=latitude(cells[4], 1, "N"),
        lon=longitude(cells[5]),
        wind=wind,
        wind_kt=wind,
        pressure_hpa=pressure(cells[7]),
        stage=cells[3],
        radii=radii(34, *miles[:4]) + radii(50, *miles[4:8]) + radii(64, *miles[8:12]),
    )


_UNKNOWN = [""] * 12
_NO_COMMA = re.compile(r"N +(?=\d)")
_SIXES = re.compile(r"66666\s")
_HURDAT = re.compile(r"^[ \t]*[A-Z]{2}\d{6} *,", re.MULTILINE | re.IGNORECASE)
FORMATS = (
    Season(re.compile(r"^[ \t]*\d{8}\s+002\s", re.MULTILINE), _SIXES, _jma_header, _jma_fix),
    Season(re.compile(r"^[ \t]*66666\s", re.MULTILINE), _SIXES, _cma_header, _cma_fix),
    Season(_HURDAT, _HURDAT, _hurdat_header, _hurdat_fix),
)
