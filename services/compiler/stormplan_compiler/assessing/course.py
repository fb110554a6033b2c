"""What a situation says the storm does to the plan's area, and when."""

import re
from math import inf

from stormplan.model.language import lexicon
from stormplan.model.passage import (
    ANY,
    DIRECT,
    LANDFALL,
    SERIOUS,
    Mention,
    Passage,
    cue,
)
from stormplan_compiler.assessing.clocks import clock_times, stamps
from stormplan_compiler.assessing.estimates import Arrival, Estimate, Home, Outlook, provinces_in

_UNTIED = -1.0
"""The grade of a time that is tied to no impact."""


def read_course(passage: Passage, found: Outlook, home: Home) -> None:
    local = [m for m in passage.of("wind") if m.name in ("local", "gust")]
    windy = {passage.clause_at(mention.start) for mention in passage.of("wind") if not mention.name}
    felt = {passage.clause_at(mention.start) for mention in local}
    grades: dict[Mention, float | None] = {}
    spoken, doubtful, lands = [], False, True
    for mention in _lasting(passage, home):
        clause = passage.clause(mention.start)
        grade: float | None = mention.low
        if mention.kind == "arrival":
            at = passage.clause_at(mention.start)
            is_storms = cue("strikes").match(passage.text, mention.start) and at not in felt
            is_slight = at in windy | felt or cue("nears").match(passage.text, mention.start)
            grade = LANDFALL if is_storms else ANY if is_slight else SERIOUS
            # A storm that "reaches" the area may well land there.
            doubtful |= grade == SERIOUS
        places = provinces_in(clause)
        is_ours = bool(cue("home").search(clause) or places & home.provinces)
        if passage.denies(mention):
            lands &= mention.low < LANDFALL
            is_total = mention.low == ANY or (mention.kind == "arrival" and is_ours)
            spoken += [0.0] if is_total else [1.0] * (ANY < mention.low < LANDFALL)
            grade = None
        elif mention.low >= LANDFALL:
            found.landfalls |= places or ({"*"} if cue("elsewhere").search(clause) else set())
            if _is_elsewhere(passage, mention, home):
                grade, doubtful = _UNTIED, True
        elif places and not is_ours and home.provinces:
            grade, doubtful = _UNTIED, True
        elif mention.kind == "impact" and (is_ours or mention.low < ANY or (spoken and not places)):
            spoken.append(mention.low)
        grades[mention] = grade
    grades |= {m: None if m.high == 99 and passage.denies(m) else ANY for m in local}
    stated = [grade for grade in grades.values() if grade is not None and grade >= 0]
    if cue("at_landfall").search(passage.text) and all(
        m.low < LANDFALL for m in passage.of("impact")
    ):
        stated.append(LANDFALL)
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


def last_landfall(passage: Passage, home: Home) -> float:
    """Return where the words on landfalls end, if one of them is in the plan's area."""
    landfalls = [m for m in passage.of("impact") if m.low >= LANDFALL and not passage.denies(m)]
    is_here = any(not _is_elsewhere(passage, landfall, home) for landfall in landfalls)
    return landfalls[-1].end if is_here else inf


def _lasting(passage: Passage, home: Home) -> list[Mention]:
    """Return the impacts, but for a "none so far" that is followed by what is to come."""
    mentions = passage.of("impact", "arrival")
    calm = {m for m in mentions if passage.denies(m) or (m.kind == "impact" and m.low < ANY)}
    coming = (m for m in mentions if m not in calm and not _is_elsewhere(passage, m, home))
    last = max((mention.start for mention in coming), default=0)
    past = {m for m in calm if m.start < last and cue("so_far").search(passage.clause(m.start))}
    return [mention for mention in mentions if mention not in past]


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
    if cue("home").search(words) or not places:
        return not cue("home").search(words) and bool(cue("elsewhere").search(words))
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
    times = [time for time in times if not cue("outdated").search(passage.before(time.start))]
    times = times or stamps(passage) or clock_times(passage)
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
        # In "the advisory, issued 2 hours ago, has gales in 40 hours", nothing has landed.
        if time.name == "past" and any(arrival.likely > 0 for arrival in arrivals):
            continue
        clause = passage.clause_at(time.start)
        beside = [m for step in (-1, 1) for m in near(time, clause + step) if m not in timed]
        is_own = any(passage.clause_at(m.start) == clause for m in passage.of("sea", "class"))
        tie(time, [] if is_own else [m for m in beside if grades[m] is not None])
    if not any(arrival.grade >= 0 for arrival in arrivals):
        for day in passage.of("day"):
            clause = passage.clause_at(day.start)
            # "Tonight, the typhoon lands" gives its time a clause of its own.
            is_alone = all(
                m.kind == "day" for m in passage.mentions if passage.clause_at(m.start) == clause
            )
            events = near(day, clause) or (near(day, clause + 1) if is_alone else [])
            grade = grades[events[0]] if events else _UNTIED if day.name else None
            if grade is not None and not passage.denies(day) and not (day.name and arrivals):
                timed.update(events)
                arrivals.append(Arrival(grade, day.high, day.low))
    for event, grade in grades.items():
        words = passage.clause(event.start)
        is_now = cue("now").search(words) and not cue("forecast").search(words)
        is_first = not arrivals or (grade or 0) < min(arrival.grade for arrival in arrivals)
        if grade and grade > 0 and event not in timed and is_now and is_first:
            arrivals.append(Arrival(grade, 0, 0))
    return arrivals
