"""The text of JTWC's warnings. Its times have a day and no month."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from stormplan.errors import BadInput
from stormplan.model.storms import Fix, Storm, WindRadii
from stormplan.tables import MONTHS
from stormplan_ingest.tracks import fields

POSITION = re.compile(r"WARNING\s+POSITION ?:")
BASINS = {"W": "WP", "A": "IO", "B": "IO", "S": "SH", "P": "SH", "E": "EP", "C": "CP", "L": "AL"}
RECENT = timedelta(days=3)
"""How old a warning that names no month may be, to be dated by today."""

_STAGES = "SUPER TYPHOON|TYPHOON|HURRICANE|(?:SUB)?TROPICAL (?:STORM|DEPRESSION|CYCLONE)"
_TITLE = re.compile(
    rf"(?:({_STAGES}) )?\b(\d\d)([WABSPECL]) (?:\(([^()]{{1,30}})\) )?"
    r"(?:[A-Z]+ )?WARNING (?:NR|NUMBER)"
)
_FIX = re.compile(r"\b(\d\d)(\d\d)(\d\d)Z\d? -+ (?:NEAR )?([\d.]+ ?[NS])\d? ([\d.]+ ?[EW])")
_WIND = re.compile(r"MAX SUSTAINED WINDS - (\d+) KT")
_RADII = re.compile(
    r"RADIUS OF (\d{1,3}) KT WINDS -((?: \d+ NM(?: (?!RADIUS|VECTOR)[A-Z]+){0,6})+)"
)
_MONTH = "|".join(MONTHS).upper()
_DATE = re.compile(rf"\b(\d\d)(?:\d{{4}}Z)? ?({_MONTH}) ?((?:19|20)\d\d|\d\d)\b")
_QUADRANTS = ("NORTHEAST", "SOUTHEAST", "SOUTHWEST", "NORTHWEST")


def read(text: str, name: str, issued: datetime | None = None) -> list[Storm]:
    """Return a storm for each warning in the text."""
    parts = POSITION.split(" ".join(text.upper().split()))
    storms = []
    for before, after in pairwise(parts):
        head = before.rpartition(" NNNN ")[2]
        try:
            storms.append(_storm(head, after.partition(" NNNN")[0], name, issued))
        except ValueError as error:
            raise BadInput(f"{name}: warning {len(storms) + 1}: {error}") from None
    return storms


def _storm(head: str, rest: str, name: str, issued: datetime | None) -> Storm:
    body, remarked, remarks = rest.partition("REMARKS:")
    marks = list(_FIX.finditer(body))
    if not (titles := _TITLE.findall(head)):
        raise ValueError('it has no title such as "TYPHOON 06W (KHANUN) WARNING NR 017"')
    if not remarked:
        raise ValueError("it is cut short before its remarks; fetch it again")
    if len(marks) != body.count("VALID AT:") + 1:
        raise ValueError('a position does not read as "310600Z --- 22.8N 131.6E"')
    stage, number, letter, called = titles[-1]
    time, notes = _start(marks[0], f"{remarks} {head}", name, issued)
    fixes: list[Fix] = []
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(body)], strict=True):
        # Each forecast is within days of the fix before, so the month rolls over by itself.
        time = _nearest(mark, time)
        fixes.append(_fix(mark, body[mark.end() : end], time))
    central = re.search(r"MINIMUM CENTRAL PRESSURE AT \d{6}Z IS (\d+) ?MB", remarks)
    pressure = fields.pressure(central[1]) if central else None
    fixes[0] = replace(fixes[0], kind="analysis", stage=stage.lower(), pressure_hpa=pressure)
    basin = BASINS[letter]
    return Storm(
        id=f"{basin}{number}{fields.season(basin, fixes[0].time)}",
        name=called,
        agency=fields.agency(basin),
        format="jtwc",
        wind_avg_min=1,
        issued=fixes[0].time,
        fixes=fields.in_order(fixes),
        notes=notes,
    )


def _start(
    mark: re.Match[str], words: str, name: str, issued: datetime | None
) -> tuple[datetime, tuple[str, ...]]:
    """Date the warning by its own words, the date given, its file's name, or today."""
    written = [
        f"{year if len(year) > 2 else ('19' if year > '50' else '20') + year}"
        f"{MONTHS.index(month.lower()) + 1:02}{day}"
        for day, month, year in _DATE.findall(words)
    ]
    filed = ["".join(date) for date in re.findall(r"((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)", name)]
    guesses = [
        *((day, "") for day in written),
        *([(f"{issued:%Y%m%d}", "the date given")] if issued else []),
        *((day, "the file's name") for day in filed),
        *([] if issued else [(f"{datetime.now(UTC):%Y%m%d}", "today's date")]),
    ]
    _nearest(mark, datetime(2000, 1, 16, tzinfo=UTC))
    for day, source in guesses:
        try:
            noon = fields.moment(f"{day}12")
            time = _nearest(mark, noon)
        except ValueError:
            continue
        if -RECENT <= time - noon <= timedelta(days=1.5) or source == "the date given":
            return time, (f"The warning names no month; it is dated by {source}.",) * bool(source)
    raise ValueError("it names no month or year; say when it was issued (--issued YYYY-MM-DD)")


def _nearest(mark: re.Match[str], near: datetime) -> datetime:
    day, hour, minute = map(int, mark.group(1, 2, 3))
    if not (1 <= day <= 31 and hour < 24 and minute < 60):
        raise ValueError(f"{mark[0][:7]} is no day and time")
    days = (near + timedelta(days=apart) for apart in sorted(range(-31, 32), key=abs))
    return next(one for one in days if one.day == day).replace(hour=hour, minute=minute)


def _fix(mark: re.Match[str], block: str, time: datetime) -> Fix:
    lat, lon = fields.latitude(mark[4]), fields.longitude(mark[5])
    wind = fields.wind(said[1]) if (said := _WIND.search(block)) else None
    radii = [one for knots, words in _RADII.findall(block) for one in _radii(int(knots), words)]
    radii.sort(key=lambda one: one.wind_kt)
    return Fix(
        time=time, lat=lat, lon=lon, wind=wind, wind_kt=wind, kind="forecast", radii=tuple(radii)
    )


def _radii(knots: int, words: str) -> tuple[WindRadii, ...]:
    """Older warnings give semicircles and "elsewhere"; what is no quadrant takes their widest."""
    given = re.findall(r"\b(\d+) NM(?: (\w+) QUADRANT)?", words)
    sides = {side: miles for miles, side in given}
    other = max((miles for miles, side in given if side not in _QUADRANTS), key=int, default="")
    return fields.radii(knots, *(sides.get(side, other) for side in _QUADRANTS))
