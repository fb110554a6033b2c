"""Seeded tracks, alerts, event logs, gauge records and planning problems, as their files."""

import math
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from random import Random

from benchmarks.interfaces.texts import place

CAPACITY = 1000.0
EVACUATION = """
(define (domain evacuation) (:requirements :strips :typing) (:types bus group town)
  (:predicates (road ?a ?b - town) (at ?b - bus ?t - town) (in ?g - group ?t - town)
               (aboard ?g - group ?b - bus))
  (:action drive :parameters (?b - bus ?from ?to - town)
    :precondition (and (at ?b ?from) (road ?from ?to))
    :effect (and (not (at ?b ?from)) (at ?b ?to)))
  (:action board :parameters (?g - group ?b - bus ?t - town)
    :precondition (and (at ?b ?t) (in ?g ?t)) :effect (and (not (in ?g ?t)) (aboard ?g ?b)))
  (:action alight :parameters (?g - group ?b - bus ?t - town)
    :precondition (and (at ?b ?t) (aboard ?g ?b)) :effect (and (not (aboard ?g ?b)) (in ?g ?t))))
"""


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in (header, *rows))


def evacuation(chance: Random, groups: int) -> str:
    """Return a problem in which three buses take groups to other towns, along a tree of roads."""
    towns = range(12)
    roads = [(town, chance.randrange(town)) for town in towns[1:]]
    trips = [chance.sample(towns, 2) for _ in range(groups)]
    facts = [f"(road t{a} t{b}) (road t{b} t{a})" for a, b in roads]
    facts += [f"(in g{n} t{start})" for n, (start, _) in enumerate(trips)]
    return (
        "(define (problem night) (:domain evacuation) (:objects b0 b1 b2 - bus "
        f"{' '.join(f't{n}' for n in towns)} - town "
        f"{' '.join(f'g{n}' for n in range(groups))} - group) "
        f"(:init (at b0 t0) (at b1 t1) (at b2 t2) {' '.join(facts)}) "
        f"(:goal (and {' '.join(f'(in g{n} t{end})' for n, (_, end) in enumerate(trips))})))"
    )


def ibtracs(chance: Random, fixes: int) -> str:
    """Return storms of 50 fixes. As in the archive, most of 174 columns are empty."""
    radii = [f"USA_R{knots}_{side}" for knots in (34, 50, 64) for side in ("NE", "SE", "SW", "NW")]
    header = ["SID", "NAME", "ISO_TIME", "NATURE", "LAT", "LON", "USA_WIND", "USA_PRES", *radii]
    others = [f"OTHER_{n}" for n in range(174 - len(header))]
    rows = []
    for _ in range(max(1, fixes // 50)):
        start = datetime(1980, 1, 1) + timedelta(days=chance.randrange(16_000))
        lat, lon, wind = chance.uniform(8, 15), chance.uniform(135, 160), 25
        id, name = f"{start:%Y%j}N{chance.randrange(10**5):05}", place(chance).upper()
        for step in range(50):
            lat, lon = lat + chance.uniform(0, 0.5), lon - chance.uniform(0, 0.6)
            wind = min(150, max(15, wind + chance.choice((-5, 0, 0, 5, 5))))
            reach = [
                5 * chance.randint(2, 900 // knots) if wind >= knots else " "
                for knots in (34, 50, 64)
                for _ in range(4)
            ]
            fix = start + timedelta(hours=3 * step), "TS", f"{lat:.1f}", f"{lon:.1f}", wind
            rows.append([id, name, *fix, 1020 - wind, *reach, *[" "] * len(others)])
    return table([*header, *others], rows)


def alert(chance: Random) -> str:
    now, name = datetime.now(UTC).replace(microsecond=0), place(chance)
    lat, lon = chance.uniform(10, 25), chance.uniform(110, 125)
    turns = (step * math.tau / 40 for step in range(40))
    ring = [f"{lat + math.sin(turn):.3f},{lon + math.cos(turn):.3f}" for turn in turns]
    return f"""<?xml version="1.0" encoding="utf-8"?>
<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
<identifier>{chance.randbytes(8).hex()}</identifier><sender>weather@example.org</sender>
<sent>{now.isoformat()}</sent><status>Actual</status><msgType>Alert</msgType><scope>Public</scope>
<info><category>Met</category><event>Typhoon</event><urgency>Expected</urgency>
<severity>Severe</severity><certainty>Likely</certainty>
<expires>{(now + timedelta(hours=12)).isoformat()}</expires>
<headline>Typhoon warning for {name}</headline>
<area><areaDesc>{name}</areaDesc><polygon>{" ".join([*ring, ring[0]])}</polygon></area>
</info></alert>"""


def cases(chance: Random, count: int) -> list[tuple[str, str, str]]:
    """Return case, activity and goal. Each of four goals has a routine, kept to loosely."""
    routines = [Random(goal).sample(range(30), 14) for goal in range(4)]
    events = []
    for number in range(count):
        case, steps = chance.randbytes(6).hex(), routines[number % 4][:]
        for at in chance.sample(range(len(steps) - 1), 3):
            steps[at : at + 2] = steps[at + 1], steps[at]
        kept = (step for step in steps if chance.random() < 0.9)
        events += [(case, f"step {step}", f"goal {number % 4}") for step in kept]
    return events


def reservoir(chance: Random, days: int) -> str:
    """Return the record of an operator who releases more when it is full or the inflow high."""
    storage, wetness, rows = CAPACITY / 2, 0.0, []
    for day in range(days):
        wetness = 0.8 * wetness + chance.gauss(0, 0.4)
        inflow = 5 * math.exp(wetness + math.sin(day * math.tau / 365.25))
        wanted = 2 + 0.3 * inflow + max(0.0, storage - 600) / 20 + chance.gauss(0, 0.3)
        release = min(storage + inflow, max(0.0, wanted, storage + inflow - CAPACITY))
        figures = (f"{value:.3f}" for value in (inflow, storage, release))
        rows.append([date(1900, 1, 1) + timedelta(day), *figures])
        storage += inflow - release
    return table(("date", "inflow", "storage", "release"), rows)


def saddle(chance: Random, rows: int) -> str:
    points = ([round(chance.uniform(-10, 10), 4) for _ in range(4)] for _ in range(rows))
    return table("xyabz", ([x, y, a, b, x * x - y * y + chance.gauss()] for x, y, a, b in points))
