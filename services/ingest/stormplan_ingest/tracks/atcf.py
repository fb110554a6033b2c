"""ATCF decks: best tracks (b-decks) and forecasts (a-decks)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.model.storms import Fix, Storm, WindRadii
from stormplan_ingest.tracks import fields

LINE = re.compile(r"^ *[A-Z]{2} *, *\d\d? *, *\d{10} *,", re.MULTILINE | re.IGNORECASE)
OFFICIAL = ("OFCL", "JTWC")
ANALYSES = ("BEST", "CARQ")
NEW_STORM = timedelta(days=30)
NEW_DISTURBANCE = timedelta(days=5)
"""The gap after which a number stands for another system; 90 to 99 come round in weeks."""
_DECK = re.compile(r"[ab]([a-z]{2})(\d\d)(\d{4})\b", re.IGNORECASE)
_TECHNIQUE = re.compile(r"[!-~]{1,6}")
_TURNS = {"": 0, "NEQ": 0, "SEQ": 1, "SWQ": 2, "NWQ": 3}
_AFTER_RADII, _NAME = 17, 27
_BLANK = [""] * _AFTER_RADII
_NOWHERE = re.compile("(?:0+[NS]?)?,0+[EW]?")


class Line(NamedTuple):
    start: datetime
    technique: str
    number: int
    text: str

    def cells(self) -> list[str]:
        return [*map(str.strip, self.text.split(",", _AFTER_RADII)), *_BLANK]

    def name(self) -> str:
        return "".join(self.text.split(",", _NAME + 1)[_NAME : _NAME + 1]).strip()


def read(text: str, name: str, technique: str = "") -> list[Storm]:
    systems = _systems(text, name)
    deck = _DECK.match(name)
    named = (deck[1].upper(), int(deck[2])) if deck else None
    if named in systems and _take_turns(list(systems.values())):
        # One storm's deck may change its basin, or number, on the way.
        systems = {named: [line for lines in systems.values() for line in lines]}
    storms, offered = [], set()
    for (basin, number), every in systems.items():
        for lines in _spells(every, NEW_DISTURBANCE if number >= 90 else NEW_STORM):
            year = fields.season(basin, lines[0].start)
            if deck and (basin, number) == named and abs(int(deck[3]) - year) <= 1:
                year = int(deck[3])
            offered |= {line.technique for line in lines}
            if storm := _storm(f"{basin}{number:02}{year}", lines, technique, name):
                storms.append(storm)
    if not storms:
        wanted = f"no track by {technique[:20]}" if technique else "no best or official track"
        raise BadInput(f"{name}: {wanted}; choose a series of: {', '.join(sorted(offered))[:700]}")
    return storms


def _systems(text: str, name: str) -> dict[tuple[str, int], list[Line]]:
    systems: dict[tuple[str, int], list[Line]] = defaultdict(list)
    heads: dict[tuple[str, ...], tuple[list[Line], datetime]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split(",", 5)
        try:
            # A cycle has thousands of lines that start alike.
            if (head := heads.get(tuple(cells[:3]))) is None:
                if not LINE.match(line):
                    if re.search(r"\d{6}|\d[NS] *,", line) and (systems or len(cells) > 5):
                        raise ValueError("it does not start with a basin, a number and a time")
                    continue
                start = fields.moment(cells[2].strip())
                key = cells[0].strip().upper(), int(cells[1])
                head = heads[tuple(cells[:3])] = systems[key], start
            if not _TECHNIQUE.fullmatch(technique := cells[4].strip().upper()):
                raise ValueError(f"{technique[:20]!r} is no technique, such as BEST")
            head[0].append(Line(head[1], technique, number, line))
        except (ValueError, IndexError) as error:
            raise fields.located(name, number, error) from None
    return systems


def _take_turns(systems: Sequence[Sequence[Line]]) -> bool:
    spans = sorted((min(lines).start, max(lines).start) for lines in systems)
    return all(timedelta() <= b[0] - a[1] <= timedelta(days=1) for a, b in pairwise(spans))


def _spells(lines: list[Line], gap: timedelta) -> Iterator[list[Line]]:
    lines = sorted(lines, key=lambda line: line.start)
    cuts = [i for i in range(1, len(lines)) if lines[i].start - lines[i - 1].start > gap]
    for first, last in pairwise([0, *cuts, len(lines)]):
        yield lines[first:last]


def _storm(id: str, lines: list[Line], technique: str, name: str) -> Storm | None:
    by_technique = defaultdict(list)
    for line in lines:
        by_technique[line.technique].append(line)
    usual = (one for one in (*OFFICIAL, *ANALYSES) if one in by_technique)
    chosen = technique or next(usual, lines[0].technique if len(by_technique) == 1 else "")
    if not (cycles := _cycles(by_technique.get(chosen, []), name, chosen in ANALYSES)):
        return None
    issued = None if chosen in ANALYSES else max(cycles)
    # Of an older cycle, only where the storm was is still true.
    fixes = [
        fix
        for start, cycle in cycles.items()
        for fix in cycle.values()
        if fix.kind == "analysis" or start == issued
    ]
    if not technique and issued and "BEST" in by_technique:
        best = [
            f for one in _cycles(by_technique["BEST"], name, True).values() for f in one.values()
        ]
        last = max((fix.time for fix in best), default=issued)
        fixes = [*(fix for fix in fixes if fix.kind == "analysis" or fix.time > last), *best]
    if not fixes:
        return None
    official = chosen in (*OFFICIAL, *ANALYSES)
    namers = [line for line in lines if line.technique in (*ANALYSES, *OFFICIAL, chosen)]
    names = (line.name() for line in reversed(namers))
    notes = {
        "There is no official forecast; this is the working analysis.": (
            chosen == "CARQ" and not technique
        ),
        f"{chosen} is a model's guidance, not the official forecast.": not official,
    }
    return Storm(
        id=id,
        name=next(filter(None, names), ""),
        agency=fields.agency(id[:2]) if official else chosen,
        format="atcf",
        wind_avg_min=1,
        issued=issued,
        fixes=fields.in_order(fixes),
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def _cycles(lines: list[Line], name: str, analysed: bool) -> dict[datetime, dict[datetime, Fix]]:
    """Return each cycle's fixes by time. A fix has a line for each wind that has radii."""
    cycles: dict[datetime, dict[datetime, Fix]] = defaultdict(dict)
    for _, group in groupby(lines, key=lambda line: line.text.split(",", 8)[:8]):
        alike = list(group)
        if (fix := _fix(alike, analysed, name)) is None:
            continue
        cycle = cycles[alike[0].start]
        if other := cycle.get(fix.time):
            wind = fix.wind or other.wind
            fix = replace(
                fix,
                wind=wind,
                wind_kt=wind,
                pressure_hpa=fix.pressure_hpa or other.pressure_hpa,
                radii=_one_for_each_wind(other.radii + fix.radii),
            )
        cycle[fix.time] = fix
    return cycles


def _one_for_each_wind(radii: tuple[WindRadii, ...]) -> tuple[WindRadii, ...]:
    by_wind = {one.wind_kt: one for one in radii}
    return tuple(by_wind[knots] for knots in sorted(by_wind))


def _fix(lines: list[Line], analysed: bool, name: str) -> Fix | None:
    """Read lines that agree in time and place."""
    wind, pressure, radii = None, None, tuple[WindRadii, ...]()
    try:
        for line in lines:
            cells = line.cells()
            # Models of intensity alone give no position.
            if cells[7][:1] == "0" and _NOWHERE.fullmatch(f"{cells[6]},{cells[7]}"):
                return None
            wind, pressure = fields.wind(cells[8]) or wind, fields.pressure(cells[9]) or pressure
            if (knots := int(fields.number(cells[11] or "0", "wind threshold"))) > 0:
                radii += fields.radii(knots, *_quadrants(cells[12], cells[13:17]))
                radii = _one_for_each_wind(radii) if len(radii) > 3 else radii
        lat, lon = fields.latitude(cells[6], 10), fields.longitude(cells[7], 10)
        lead = fields.number(cells[5] or "0", "lead time")
        minutes = fields.number(cells[3] or "0", "minute") if line.technique == "BEST" else 0
        if abs(lead) > 1000 or not 0 <= minutes < 60:
            raise ValueError("its lead time or minute is out of range")
    except ValueError as error:
        raise fields.located(name, line.number, error) from None
    return Fix(
        time=line.start + timedelta(hours=lead, minutes=minutes),
        lat=lat,
        lon=lon,
        wind=wind,
        wind_kt=wind,
        pressure_hpa=pressure,
        stage=cells[10].upper(),
        kind="forecast" if lead > 0 and not analysed else "analysis",
        radii=_one_for_each_wind(radii),
    )


def _quadrants(code: str, miles: list[str]) -> list[str]:
    """Return the radii from NE on. Older decks start elsewhere, or give semicircles."""
    if (turn := _TURNS.get(code.upper())) is not None:
        return miles[-turn:] + miles[:-turn]
    widest = max(miles, key=lambda text: fields.number(text or "0", "wind radius"))
    return [miles[0] if code.upper() == "AAA" else widest] * 4
