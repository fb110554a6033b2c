"""What the world sends during an invented typhoon. All of it follows from a seed and a start.

A night is cut into scenes, and a scene into two waves. Each wave has work for every service.
"""

import math
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import product
from pathlib import Path
from random import Random

from stormplan.model.messages import GaugeReading, Post
from stormplan.model.storms import Site

PLAN = Path(__file__).parents[1] / "examples/haibin.md"
CITY = Site(lat=21.75, lon=111.95)
GAUGES = ("upper", "middle", "lower")
CAPACITY = 1000.0
FEWEST = 20
"""Messages in a scene."""
ROAD, SORTED, ERASED = 0, 5, 10
"""The places, in each scene, of the reports that an officer acts on in the next."""

_ROADS = ["".join(name) + "路" for name in product("东南西北中新长金", "港湾山河江源湖海")]
_REPORTS = (
    "救命！东湾村{number}号有{few}名老人被困在屋顶，水还在涨，请求救援",
    "城西{number}号变压器附近大片停电，{few}根电线杆被风刮倒了",
    "编号{number}的渔船失联，船上有{few}名渔民，家属正在寻找",
    "志愿者正在给{number}号安置点运送{few}车饮用水和食品",
    "今晚在家看了{few}部电影，外卖订单{number}还没到",
    "A family of {few} is trapped by floodwater at house {number} in Yangjiang and needs rescue",
    "The wind tore the roof off block {number} and injured {few} people",
    "Volunteers have moved {few} families from estate {number} to higher ground",
    "Just scored {number} points after {few} tries, best game ever",
)
_SECOND_WAVE = 50
"""The most messages in a scene's second wave; the first has the flood."""
_READINGS = 4
"""Of each gauge in a wave, six hours apart."""


def _this_hour() -> datetime:
    return datetime.now(UTC).replace(minute=0, second=0, microsecond=0)


@dataclass(frozen=True, slots=True)
class Night:
    messages: int = 50_000
    scenes: int = 56
    seed: int = 0
    start: datetime = field(default_factory=_this_hour)

    def __post_init__(self) -> None:
        if self.scenes < 1 or self.messages < FEWEST * self.scenes:
            raise ValueError(f"a night has scenes, and at least {FEWEST} messages in each")

    @property
    def waves(self) -> int:
        return 2 * self.scenes

    def random(self, *what: object) -> Random:
        return Random(repr((self.seed, *what)))

    def numbers(self, wave: int) -> range:
        """Return the numbers of a wave's messages."""
        start, stop = self.first(wave // 2), self.first(wave // 2 + 1)
        middle = stop - min((stop - start) // 2, _SECOND_WAVE)
        return range(middle, stop) if wave % 2 else range(start, middle)

    def first(self, scene: int) -> int:
        return self.messages * scene // self.scenes

    def original(self, number: int, scene: int) -> int:
        """Return the report that a message is, or reposts: four in five repost their scene's."""
        place = number - (first := self.first(scene))
        if place % 5 == 0:
            return number
        return first + 5 * self.random("repost", number).randint(0, place // 5)

    def copies(self, scene: int) -> dict[int, list[int]]:
        """Return each of a scene's reports with the messages that say it, itself first."""
        copies: dict[int, list[int]] = {}
        for number in range(self.first(scene), self.first(scene + 1)):
            copies.setdefault(self.original(number, scene), []).append(number)
        return copies

    def posts(self, wave: int) -> list[Post]:
        return [self._post(number, wave // 2) for number in self.numbers(wave)]

    def deleted(self, wave: int) -> list[int]:
        """Return the messages of this wave's scene that their authors delete after it."""
        scene, random = wave // 2, self.random("deleted", wave)
        first = self.first(scene)
        chosen = random.sample(range(first, self.numbers(wave).stop), 4)
        return [n for n in chosen if self.original(n, scene) - first not in (ROAD, SORTED, ERASED)]

    def time(self, number: int) -> datetime:
        """Return a message's time, which no other has."""
        return self.start - timedelta(milliseconds=self.messages - number)

    def road(self, scene: int) -> str:
        """Return the road that is said to be closed in a scene."""
        return _ROADS[scene % len(_ROADS)]

    def mention(self, report: int) -> str:
        """Return what only this report and its reposts contain."""
        return str(10**7 + report)

    def readings(self, wave: int) -> list[GaugeReading]:
        readings = []
        for step, gauge in product(range(_READINGS * wave, _READINGS * (wave + 1)), GAUGES):
            random = self.random(gauge, step)
            time = self.start - timedelta(hours=6 * (_READINGS * self.waves - step))
            values = {"inflow": random.uniform(5, 40), "storage": random.uniform(450, 700)}
            readings.append(GaugeReading(gauge=gauge, time=time, values=values))
        return readings

    def operator(self) -> bytes:
        """Return two years of a reservoir whose operator releases more as it fills."""
        random, storage, rows = self.random("operator"), 550.0, ["date,inflow,storage,release"]
        for day in range(730):
            inflow = 20 + 12 * math.sin(day / 58) + random.uniform(-6, 6)
            release = max(2.0, 20 + (storage - 550) / 10)
            rows.append(f"{date(2020, 1, 1) + timedelta(day)},{inflow},{storage},{release}")
            storage += inflow - release
        return "\n".join(rows).encode()

    def last_wind(self, wave: int) -> int:
        """Return the knots at the end of a wave's forecast, which tell it from the one before."""
        return 40 + wave % 20

    def track(self, wave: int) -> bytes:
        """Return a warning in ATCF. Every third one moves the landfall by an hour or two."""
        issued, delay = 48 * wave // self.waves - 48, wave // 3 % 3
        time, lines = self.start + timedelta(hours=issued), []
        for hour in (issued, 0, 12, 24, 36, 48):
            knots = self.last_wind(wave) if hour == 48 else 75 + hour // 3
            to_go = 36 + delay - hour
            lat, lon = 21.7 - to_go * 0.05, 111.9 + to_go * 0.2
            lines.append(
                f"WP, 88, {time:%Y%m%d%H}, , JTWC, {hour - issued}, {lat * 10:.0f}N, "
                f"{lon * 10:.0f}E, {knots}, {1015 - knots * 2 // 3}, TY, 34, NEQ, "
                "100, 100, 100, 100, 0, 0, 0, 0, 0, W, 0, , 0, 0, DRILL,\n"
            )
        return "".join(lines).encode()

    def alert(self, wave: int) -> bytes:
        """Return a CAP alert that updates the last wave's."""
        sent, before = (self.start + timedelta(seconds=n - self.waves) for n in (wave, wave - 1))
        updated = f"<references>met@example.org,drill-{wave - 1},{before.isoformat()}</references>"
        return f"""<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
<identifier>drill-{wave}</identifier><sender>met@example.org</sender>
<sent>{sent.isoformat()}</sent><status>Actual</status>
<msgType>{"Update" if wave else "Alert"}</msgType><scope>Public</scope>{updated if wave else ""}
<info><category>Met</category><event>台风预警</event><urgency>Expected</urgency>
<severity>Severe</severity><certainty>Likely</certainty>
<expires>{(self.start + timedelta(days=2)).isoformat()}</expires>
<area><areaDesc>海滨市</areaDesc><circle>{CITY.lat},{CITY.lon} 80</circle></area></info>
</alert>""".encode()

    def annex(self, wave: int) -> bytes:
        """Return a small plan of one duty."""
        return f"# Annex {wave}\n\nThe harbour master shall close gate {wave + 1}.\n".encode()

    def _post(self, number: int, scene: int) -> Post:
        report = self.original(number, scene)
        random = self.random("report", report)
        text = random.choice(_REPORTS)
        if report == self.first(scene) + ROAD:
            text = self.road(scene) + "已封闭，车辆请绕行，通告{number}"
        text = text.format(number=self.mention(report), few=random.randint(2, 9))
        # Messages are triaged together only if they come from near each other.
        at = CITY.lat + random.uniform(-0.04, 0.04), CITY.lon + random.uniform(-0.04, 0.04)
        return Post(
            id=str(number),
            text=text if report == number else f"RT @citizen{report % 997}: {text}",
            time=self.time(number),
            author=f"citizen{number % 997}",
            at=at if report % 3 else None,
        )
