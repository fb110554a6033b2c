"""A situation, in words or fields, as estimates of what triggers ask about."""

import math
from bisect import bisect_right

from stormplan.errors import BadInput
from stormplan.model.assessment import Weather
from stormplan.model.language import lexicon
from stormplan.model.language.figures import plain
from stormplan.model.passage import (
    ANY,
    BEAUFORT,
    DIRECT,
    LANDFALL,
    SERIOUS,
    Mention,
    Passage,
    cue,
    looked_up,
)
from stormplan_compiler.assessing.course import last_landfall, read_course
from stormplan_compiler.assessing.estimates import (
    GRADES,
    GUST_FACTOR,
    Arrival,
    Estimate,
    Home,
    Outlook,
    provinces_in,
)
from stormplan_compiler.assessing.statements import remarks

CYCLONE_WARNINGS = ("typhoon", "signal")
_FAR = 200
"""Kilometres, from which a storm's own winds say nothing of the area's, unless it is to land."""
_ROUNDING = 0.5
"""In m/s. A gale starts at 17.2 m/s, 39 mph or 34 knots; naming the band meets all three."""


def outlook(text: str, weather: Weather, home: Home) -> Outlook:
    forms = lexicon("zh", "weather")
    text = text.translate(str.maketrans(forms["traditional"], forms["simplified"]))
    passage, found = Passage(text), Outlook(remarks=remarks(text))
    storms = passage.of("class", "cyclone")
    if storms:
        found.cyclone = not all(map(passage.denies, storms))
    _winds(passage, found, home)
    read_course(passage, found, home)
    _figures(passage, found)
    found.is_forecast = bool(cue("forecast").search(passage.text))
    is_ahead = any(0 < arrival.likely < math.inf for arrival in found.arrivals)
    found.is_over = bool(passage.reports("ended")) and not (
        is_ahead or cue("still").search(passage.text)
    )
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


def _is_after_landfall(passage: Passage, mention: Mention, home: Home, landed: float) -> bool:
    """Whether a strength is the storm's once it has landed here, when the harm is done."""
    before = passage.before(mention.start)
    is_later = cue("later").search(
        before if not before.isascii() else passage.clause(mention.start)
    )
    places = provinces_in(before)
    if is_later:
        return not places or bool(places & home.provinces)
    # A bulletin follows the storm's course: it lands, and then it weakens.
    is_weaker = mention.start >= landed and cue("weakens").search(before)
    return bool(is_weaker) and not cue("first").search(passage.clause(mention.start))


def _winds(passage: Passage, found: Outlook, home: Home) -> None:
    said, limits = [], []
    landed = last_landfall(passage, home)
    for mention in passage.of("wind", "class"):
        is_named = mention.kind == "class" or mention.high == 99
        if passage.says("below", mention) or (is_named and passage.denies(mention)):
            limits.append(mention)
        elif not _is_after_landfall(passage, mention, home, landed):
            said.append(mention)
    winds = [mention for mention in said if mention.kind == "wind"]
    centre = [m for m in said if m.name in ("centre", "")]
    for role in ("local", "gust"):
        own = [m for m in winds if m.name == role]
        # "Under 20 knots now, and 60 knots tonight" puts no bound on tonight's gusts.
        felt = found.values.get("local", Estimate(0, 0)).likely or 0
        bounds = (m for m in limits if m.kind == "wind" and m.name in (role, ""))
        caps = [bound.low - 0.1 for bound in bounds if bound.low > felt]
        # In "gale force winds of 40 knots" the figure says more than the name.
        if estimates := [_estimate(m) for m in [m for m in own if m.high < 99] or own]:
            least = max(mention.low for mention in own) if role == "local" else 0
            found.values[role] = _greatest([*estimates, Estimate(least, least)])
        elif caps:
            found.values[role] = Estimate(min(caps), min(caps))
    local = [mention for mention in winds if mention.name == "local"]
    if at_sea := [mention for mention in local if ground_of(passage, mention) == {"at sea"}]:
        ashore = [_estimate(mention) for mention in local if mention not in at_sea]
        found.values["at sea"] = sea = _greatest([_estimate(mention) for mention in at_sea])
        found.values["on land"] = _greatest(ashore) if ashore else Estimate(None, sea.worst)
        found.inferred |= {"at sea", "on land"}
    implied = [m.low + _ROUNDING for m in passage.of("implied wind") if not passage.denies(m)]
    if implied and "local" not in found.values:
        found.values["local"] = Estimate(max(implied), 99)
        found.inferred.add("local")
    loose = [mention for mention in said if mention.name == "loose"]
    if loose and not centre:
        found.inferred.add("centre")
    if not (centre := centre or loose):
        return
    turns = [turn.start() for turn in cue("final").finditer(passage.text)]
    turns = [turn for turn in turns if any(mention.start > turn for mention in centre)]
    final = [mention for mention in centre if not turns or mention.start > turns[-1]]
    figures = [mention for mention in centre if mention.kind == "wind"]
    likely = _greatest([_estimate(mention) for mention in final]).likely or 0
    worst = _greatest([_estimate(m) for m in figures or centre]).worst
    ceiling = _greatest([Estimate(0, _estimate(m).likely or 0) for m in centre]).worst
    found.values["centre"] = Estimate(likely, max(worst, ceiling))


def _figures(passage: Passage, found: Outlook) -> None:
    for mention in passage.of("warning", "measure"):
        name = mention.name
        if mention.kind == "warning":
            name = f"{name or ('typhoon' if found.cyclone else 'any')} warning"
        start, end = passage.reach(mention)
        lifts = passage.reports("lifted", start, end)
        is_lifted = mention.kind == "warning" and passage.denies(mention) and lifts is not False
        is_less = mention.kind == "measure" and passage.says("below", mention)
        value = 0 if is_lifted else mention.high - 0.01 * is_less
        earlier = found.values.get(name, Estimate(value, value))
        is_ended = is_lifted and lifts and earlier.worst == mention.high
        if not (is_ended or passage.reports("replaced", start, mention.start)):
            value = max(value, earlier.worst)
        found.values[name] = Estimate(value, value)
        if not is_lifted and (mention.name in CYCLONE_WARNINGS or "notice" in mention.name):
            found.cyclone = True
    for mention in passage.of("distance"):
        value = min(mention.low, found.values.get(mention.name or "distance", (0, math.inf))[1])
        found.values[mention.name or "distance"] = Estimate(value, value)
    found.rain = [(period_of(passage, mention), mention.high) for mention in passage.of("rain")]
    found.seas = {
        sea.name: not (passage.denies(sea) or passage.says("outside", sea))
        for sea in passage.of("sea")
    }


def ground_of(passage: Passage, wind: Mention) -> set[str]:
    """Return `at sea` or `on land` for a wind that is given for just one of them."""
    found = set(looked_up("grounds", passage.before(wind.start)))
    return found if len(found) == 1 else set()


def period_of(passage: Passage, rain: Mention) -> float | None:
    """Return the hours over which an amount of rain falls; infinite for a storm's total."""
    clause = passage.clause_at(rain.start)
    spans = [m for m in passage.of("hours") if passage.clause_at(m.start) == clause]
    earlier = [span for span in spans if span.start < rain.start]
    if not spans:
        return math.inf if cue("total").search(passage.clause(rain.start)) else None
    return (earlier[-1] if earlier else spans[0]).high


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
    if centres or weather.wind_ms is not None:
        found.inferred.discard("centre")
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
    if not local and (gust := values.get("gust")):
        # Gusts say more of the area's wind than the storm's own strength does.
        values["local"] = Estimate((gust.likely or 0) / GUST_FACTOR, gust.worst)
        found.inferred.add("local")
    elif centre and not local:
        is_close = not impact or (impact.likely or 0) >= SERIOUS
        # A storm that only brushes the area is taken to bring gales at most.
        likely = centre.likely if is_close else min(centre.likely or 0, BEAUFORT[8] + _ROUNDING)
        lands = bool(impact and (impact.likely or 0) >= LANDFALL)
        is_far = values.get("distance", Estimate(0, 0)).worst > _FAR and not lands
        values["local"] = Estimate(likely if found.is_coming and not is_far else None, centre.worst)
        found.inferred.add("local")
    elif local and (local.likely or 0) > ((centre.likely or 0) if centre else 0):
        values["centre"] = Estimate(local.likely, 99)
    colour = values.get("typhoon warning") or values.get("any warning")
    if colour and "cyclone notice warning" not in values:
        # India's cyclone alert, warning and outlook are its yellow, orange and red messages.
        values["cyclone notice warning"] = Estimate(colour.likely, 99)
        found.inferred.add("cyclone notice warning")
    if hurricane := values.get("hurricane notice warning"):
        values.setdefault("tropical storm notice warning", hurricane)
