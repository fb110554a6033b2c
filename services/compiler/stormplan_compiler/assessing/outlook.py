"""A situation, in words or fields, as estimates of what triggers ask about."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.model.assessment import Weather
from stormplan.model.language import lexicon
from stormplan_compiler.assessing.mentions import (
    ANY,
    BEAUFORT,
    DIRECT,
    LANDFALL,
    SERIOUS,
    Mention,
    Passage,
    cue,
    looked_up,
    pattern,
    provinces_in,
)
from stormplan_compiler.assessing.statements import Remark, remarks
from stormplan_compiler.figures import plain

GRADES = {
    "none": 0.0, "slight": 1.0, "affects": ANY, "considerable": 3.0, "serious": SERIOUS,
    "landfall": LANDFALL, "direct": DIRECT,
}  # fmt: skip
CYCLONE_WARNINGS = ("typhoon", "signal")
_ROUNDING = 0.5
"""In m/s. A gale starts at 17.2 m/s, 39 mph or 34 knots; naming the band meets all three."""
_UNTIED = -1.0
"""The grade of a time that is tied to no impact."""


class Estimate(NamedTuple):
    likely: float | None
    worst: float
    """The gravest value that the words still allow."""


class Arrival(NamedTuple):
    """When an impact of some grade comes, in hours."""

    grade: float
    likely: float
    soonest: float


@dataclass(frozen=True, slots=True)
class Home:
    """Where a plan applies, as far as its title and text tell."""

    title: str = ""
    provinces: frozenset[str] = frozenset()


@dataclass(slots=True)
class Outlook:
    cyclone: bool | None = None
    values: dict[str, Estimate] = field(default_factory=dict)
    """By the names that conditions use: `centre`, `impact`, `typhoon warning` and so on."""
    arrivals: list[Arrival] = field(default_factory=list)
    rain: list[tuple[float | None, float]] = field(default_factory=list)
    """Hours and millimetres."""
    seas: dict[str, bool] = field(default_factory=dict)
    landfalls: set[str] = field(default_factory=set)
    """The provinces in which the storm lands."""
    remarks: list[Remark] = field(default_factory=list)

    def hours_to(self, grade: float) -> Estimate | None:
        """Return the time until an impact of at least `grade`, else until whatever comes."""
        if not self.arrivals:
            return None
        tied = [arrival for arrival in self.arrivals if arrival.grade >= 0]
        fitting = [a for a in tied if a.grade >= min(grade, LANDFALL)] or tied or self.arrivals
        soonest = min(a.soonest for a in (*fitting, *(a for a in self.arrivals if a.grade < 0)))
        if grade <= ANY and all(arrival.grade >= LANDFALL for arrival in fitting):
            # Gales come up to a day ahead of the centre.
            soonest -= 24
        return Estimate(min(arrival.likely for arrival in fitting), soonest)


def outlook(text: str, weather: Weather, home: Home) -> Outlook:
    passage, found = Passage(text), Outlook(remarks=remarks(text))
    storms = passage.of("class", "cyclone")
    if storms:
        found.cyclone = not all(map(passage.denies, storms))
    _winds(passage, found)
    _course(passage, found, home)
    _figures(passage, found)
    _fields(weather, found)
    _consequences(found)
    return found


def _estimate(mention: Mention) -> Estimate:
    if not mention.banded:
        return Estimate(mention.high, mention.high)
    if mention.kind == "class" or mention.high == 99:
        return Estimate(mention.low + _ROUNDING, mention.high)
    return Estimate(mention.high + _ROUNDING, BEAUFORT[bisect_right(BEAUFORT, mention.high)] - 0.1)


def _greatest(estimates: list[Estimate]) -> Estimate:
    return Estimate(max(e.likely or 0 for e in estimates), max(e.worst for e in estimates))


def _winds(passage: Passage, found: Outlook) -> None:
    said, limits = [], []
    for mention in passage.of("wind", "class"):
        is_named = mention.kind == "class" or mention.high == 99
        if passage.says("below", mention) or (is_named and passage.denies(mention)):
            limits.append(mention)
        elif not cue("later").search(passage.clause(mention.start)):
            said.append(mention)
    winds = [mention for mention in said if mention.kind == "wind"]
    centre = [m for m in said if m.name in ("centre", "")]
    for role in ("local", "gust"):
        own = [m for m in winds if m.name == role]
        # In "gale force winds of 40 knots" the figure says more than the name.
        if estimates := [_estimate(m) for m in [m for m in own if m.high < 99] or own]:
            least = max(mention.low for mention in own) if role == "local" else 0
            found.values[role] = _greatest([*estimates, Estimate(least, least)])
        elif caps := [m.low - 0.1 for m in limits if m.kind == "wind" and m.name in (role, "")]:
            found.values[role] = Estimate(min(caps), min(caps))
    loose = [mention for mention in said if mention.name == "loose"]
    if not (centre := centre or loose):
        return
    turns = [turn.start() for turn in cue("final").finditer(passage.text)]
    final = [mention for mention in centre if turns and mention.start > turns[-1]] or centre
    figures = [mention for mention in centre if mention.kind == "wind"]
    likely = _greatest([_estimate(mention) for mention in final]).likely or 0
    worst = _greatest([_estimate(m) for m in figures or centre]).worst
    ceiling = _greatest([Estimate(0, _estimate(m).likely or 0) for m in centre]).worst
    found.values["centre"] = Estimate(likely, max(worst, ceiling))


def _course(passage: Passage, found: Outlook, home: Home) -> None:
    """Read what the storm does to the area, and when."""
    local = [m for m in passage.of("wind") if m.name in ("local", "gust")]
    windy = {passage.clause_at(mention.start) for mention in passage.of("wind") if not mention.name}
    windy |= {passage.clause_at(mention.start) for mention in local}
    grades: dict[Mention, float | None] = {}
    spoken, doubtful, lands = [], False, True
    for mention in passage.of("impact", "arrival"):
        clause = passage.clause(mention.start)
        grade: float | None = mention.low
        if mention.kind == "arrival":
            grade = ANY if passage.clause_at(mention.start) in windy else SERIOUS
        places = provinces_in(clause)
        is_ours = bool(cue("home").search(clause) or places & home.provinces)
        if passage.denies(mention):
            lands &= mention.low < LANDFALL
            is_total = mention.low == ANY or (mention.kind == "arrival" and is_ours)
            spoken += [0.0] if is_total else [1.0] * (ANY < mention.low < LANDFALL)
            grade = None
        elif mention.low >= LANDFALL:
            found.landfalls |= places
            if _is_elsewhere(passage, mention, home):
                grade, doubtful = _UNTIED, True
        elif places and not is_ours and home.provinces:
            grade, doubtful = _UNTIED, True
        elif mention.kind == "impact" and (is_ours or mention.low < ANY):
            spoken.append(mention.low)
        grades[mention] = grade
    grades |= {m: None if m.high == 99 and passage.denies(m) else ANY for m in local}
    stated = [grade for grade in grades.values() if grade is not None and grade >= 0]
    if spoken and not any(_is_surely_home(passage, m, home) for m in grades if grades[m]):
        # A landfall that names no place of ours says less than the words on our own area.
        doubtful |= max(stated, default=0) > max(spoken)
        stated = [max(spoken)]
    if stated or spoken:
        likely = max(stated + spoken)
        worst = {0.0: 0.0, 1.0: ANY, ANY: DIRECT, LANDFALL: DIRECT}.get(likely, likely + 0.5)
        worst = DIRECT if doubtful and likely else worst
        found.values["impact"] = Estimate(likely, worst if lands else max(likely, min(worst, 4.5)))
    elif doubtful or not lands:
        found.values["impact"] = Estimate(ANY if doubtful else 1.0, 4.5)
    found.arrivals = _arrivals(passage, grades)


def _landfall_words(passage: Passage, mention: Mention) -> str:
    """Return the words around a landfall, up to the next impact."""
    rest = passage.after(mention.end)
    ends = [m.start - mention.end for m in passage.of("impact") if m.start >= mention.end]
    is_last = not ends or ends[0] >= len(rest)
    return passage.before(mention.start) + (
        rest if is_last else re.split("[并后对]", rest)[0][: ends[0]]
    )


def _is_elsewhere(passage: Passage, mention: Mention, home: Home) -> bool:
    words = _landfall_words(passage, mention)
    places = provinces_in(words)
    if not places or cue("home").search(words):
        return False
    return not places & home.provinces if home.provinces else places == {"境外"}


def _is_surely_home(passage: Passage, mention: Mention, home: Home) -> bool:
    if mention.kind != "impact" or mention.low < LANDFALL:
        return mention.kind != "impact" and bool(cue("home").search(passage.clause(mention.start)))
    words = _landfall_words(passage, mention)
    provinces = lexicon("zh", "triggers")["provinces"]
    towns = [t for p in home.provinces for t in re.findall(provinces[p], home.title)]
    is_named = (
        any(town in words for town in towns) if towns else provinces_in(words) & home.provinces
    )
    return bool(is_named or cue("home").search(words))


def _arrivals(passage: Passage, grades: dict[Mention, float | None]) -> list[Arrival]:
    times = [mention for mention in passage.of("hours") if mention.name != "period"]
    times = times or _stamps(passage)
    arrivals, timed = [], set()

    def near(time: Mention, clause: int) -> list[Mention]:
        own = [event for event in grades if passage.clause_at(event.start) == clause]
        return sorted(own, key=lambda m: max(m.start - time.end, time.start - m.end))

    def tie(time: Mention, events: list[Mention]) -> None:
        grade = grades[events[0]] if events else _UNTIED
        timed.update(events)
        if time.name == "past" and not events and cue("later").search(passage.clause(time.start)):
            grade = LANDFALL
        if grade is None or (time.name == "past" and grade < 0 and events):
            return
        if time.name != "past":
            beyond = 0.1 * passage.says("over", time)
            # Of "in 24 to 36 hours" the earlier counts; of "tomorrow", the likely hour.
            likely = time.low if time.kind == "hours" and time.low else time.high
            arrivals.append(
                Arrival(grade, likely + beyond, min(likely, time.low or likely) + beyond)
            )
        elif grade >= 0 or not cue("past_before").search(passage.before(time.start)):
            arrivals.append(Arrival(LANDFALL, -time.high, -time.high))

    loose = []
    for time in times:
        if events := near(time, passage.clause_at(time.start)):
            tie(time, events)
        else:
            loose.append(time)
    for time in loose:
        clause = passage.clause_at(time.start)
        beside = [m for step in (-1, 1) for m in near(time, clause + step) if m not in timed]
        is_own = any(passage.clause_at(m.start) == clause for m in passage.of("sea", "class"))
        tie(time, [] if is_own else [m for m in beside if grades[m] is not None])
    if not any(arrival.grade >= 0 for arrival in arrivals):
        for day in passage.of("day"):
            events = near(day, passage.clause_at(day.start))
            grade = grades[events[0]] if events else _UNTIED if day.name else None
            if grade is not None and not passage.denies(day) and not (day.name and arrivals):
                timed.update(events)
                arrivals.append(Arrival(grade, day.high, day.low))
    for event, grade in grades.items():
        clause = passage.clause(event.start)
        is_now = cue("now").search(clause) and not cue("forecast").search(clause)
        is_first = not arrivals or (grade or 0) < min(arrival.grade for arrival in arrivals)
        if grade and grade > 0 and event not in timed and is_now and is_first:
            arrivals.append(Arrival(grade, 0, 0))
    return arrivals


def _stamps(passage: Passage) -> list[Mention]:
    """Return a bulletin's dates as hours from its first, which is the time of the fix."""
    stamps = list(pattern("weather", "stamp").finditer(passage.rest))
    stamps = [s for s in stamps if "日" in s[0] or not s[0].endswith("号")]
    if len(stamps) < 2:
        return []
    (day, hour), times = stamps[0].groups("12"), []
    for stamp in stamps[1:]:
        start = (int(stamp[1]) - int(day)) % 30 * 24 - int(hour)
        late = 12 * bool(re.search("下午|晚|夜", stamp[0]) and int(stamp[2] or 0) < 12)
        hours = max(0, start + int(stamp[2] or 6) + late)
        times.append(Mention("hours", *stamp.span(), hours, hours))
    return times


def _figures(passage: Passage, found: Outlook) -> None:
    for mention in passage.of("warning", "measure"):
        name = mention.name
        if mention.kind == "warning":
            name = f"{name or ('typhoon' if found.cyclone else 'any')} warning"
        is_lifted = mention.kind == "warning" and passage.denies(mention)
        value = mention.low - 1 if is_lifted or passage.says("below", mention) else mention.high
        earlier = found.values.get(name, Estimate(value, value))
        is_lowered = cue("lowered").search(passage.before(mention.start))
        value = value if is_lowered else max(value, earlier.worst)
        found.values[name] = Estimate(value, value)
        if not is_lifted and (mention.name in CYCLONE_WARNINGS or "notice" in mention.name):
            found.cyclone = True
    for mention in passage.of("distance"):
        value = min(mention.low, found.values.get(mention.name or "distance", (0, math.inf))[1])
        found.values[mention.name or "distance"] = Estimate(value, value)
    found.rain = [(period_of(passage, mention), mention.high) for mention in passage.of("rain")]
    found.seas = {mention.name: not passage.denies(mention) for mention in passage.of("sea")}


def period_of(passage: Passage, rain: Mention) -> float | None:
    """Return the hours over which an amount of rain falls."""
    clause = passage.clause_at(rain.start)
    spans = [m for m in passage.of("hours") if passage.clause_at(m.start) == clause]
    earlier = [span for span in spans if span.start < rain.start]
    return (earlier[-1] if earlier else spans[0]).high if spans else None


def _fields(weather: Weather, found: Outlook) -> None:
    exact = {
        "local": "local_wind_ms", "gust": "gust_ms", "centre": "wind_ms", "surge": "surge_m",
        "distance": "distance_km", "closest": "closest_km",
    }  # fmt: skip
    for name in (*exact.values(), "force", "rain_mm", "hours_to_landfall", "hours_to_gales"):
        value = getattr(weather, name)
        if value is not None and (math.isnan(value) or (value < 0 and "hours" not in name)):
            raise BadInput(f"{name} is {value}; give a number that is not negative")
    centres = []
    if weather.storm_class is not None:
        if not (classes := Passage(weather.storm_class).of("class")):
            raise BadInput(f'"{weather.storm_class[:40]}" is no storm class; try "tropical storm"')
        centres.append(_estimate(classes[0]))
    if weather.force is not None:
        least = BEAUFORT[min(weather.force, 18)]
        centres.append(_estimate(Mention("wind", 0, 0, least, least, banded=True)))
    if centres:
        found.values["centre"] = Estimate(_greatest(centres).likely, centres[-1].worst)
    for name, source in exact.items():
        if (value := getattr(weather, source)) is not None:
            found.values[name] = Estimate(value, value)
    for name, colour in (("tide warning", weather.tide), ("typhoon warning", weather.warning)):
        if colour is not None:
            text = plain(colour)
            if not (ranks := looked_up("ranks", f"{text} {text}色 {text}级")):
                raise BadInput(f'"{colour[:40]}" is no colour; use blue, yellow, orange or red')
            found.values[name] = Estimate(ranks[0], ranks[0])
    if weather.rain_mm is not None:
        found.rain = [(None, weather.rain_mm)]
    if weather.impact is not None:
        grade = GRADES[weather.impact]
        found.values["impact"] = Estimate(grade, DIRECT if grade == LANDFALL else grade)
    times = ((LANDFALL, weather.hours_to_landfall), (ANY, weather.hours_to_gales))
    if given := [Arrival(grade, hours, hours) for grade, hours in times if hours is not None]:
        found.arrivals = given
        if "impact" not in found.values and weather.closest_km is None:
            grade = max(a.grade if math.isfinite(a.likely) else 1.0 for a in given)
            found.values["impact"] = Estimate(grade, DIRECT)
    if weather.hours_to_gales is not None and "local" not in found.values:
        gale = BEAUFORT[8] + (_ROUNDING if math.isfinite(weather.hours_to_gales) else -0.1)
        found.values["local"] = Estimate(gale, 99 if gale > BEAUFORT[8] else gale)
    if centres or given or weather.wind_ms is not None or weather.warning is not None:
        found.cyclone = True


def _consequences(found: Outlook) -> None:
    """Fill in what follows from the rest."""
    values = found.values
    if found.cyclone is None and ("centre" in values or found.landfalls):
        found.cyclone = True
    if found.cyclone is False and not values.keys() & {"local", "centre"}:
        values["impact"] = values["centre"] = Estimate(0, 0)
    impact = values.get("impact")
    if impact and impact.worst == 0:
        found.arrivals = [Arrival(DIRECT, math.inf, math.inf)]
        values.setdefault("local", Estimate(0, 0))
    centre, local = values.get("centre"), values.get("local")
    if centre and not local:
        is_coming = (impact.likely or 0) >= ANY if impact else bool(found.arrivals)
        is_close = not impact or (impact.likely or 0) >= SERIOUS
        # A storm that only brushes the area is taken to bring gales at most.
        likely = centre.likely if is_close else min(centre.likely or 0, BEAUFORT[8] + _ROUNDING)
        values["local"] = Estimate(likely if is_coming else None, centre.worst)
    elif local and not centre and (local.likely or 0) > 0:
        values["centre"] = Estimate(local.likely, 99)
    for rank in (values.get("hurricane notice warning"),):
        if rank and "tropical storm notice warning" not in values:
            values["tropical storm notice warning"] = rank
