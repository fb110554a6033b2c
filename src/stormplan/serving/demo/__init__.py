"""What `stormplan up --demo` opens on: a drill in an invented city, with a storm replayed fast."""

import math
import tomllib
from contextlib import closing, suppress
from datetime import UTC, datetime
from importlib.resources import files
from itertools import islice
from threading import Event

from stormplan.client import Client
from stormplan.errors import BadInput, StormplanError
from stormplan.model.cloning import ClonerFile, CloneSettings
from stormplan.model.desk.storms import Following
from stormplan.model.messages import GaugeReading, Post
from stormplan.model.situation import Declaration
from stormplan.model.storms import Site
from stormplan.serving.demo import bulletins
from stormplan.serving.demo.bulletins import MARK

CITY = Site(lat=21.75, lon=111.95)
GAUGE = f"{MARK} 北山水库"
HOURS, SECONDS_AN_HOUR = 42, 12


class Demo:
    def __init__(self, sp: Client) -> None:
        self._sp = sp
        self._script = tomllib.loads(files(__name__).joinpath("replay.toml").read_text("utf-8"))
        self._now = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)

    def stage(self) -> None:
        """Open the drill at level IV, with a storm that calls for more."""
        desk = self._sp.desk
        if desk.documents():
            raise BadInput("--demo needs an empty record; leave out --data, or name a new folder")
        plan = desk.upload(files(__name__).joinpath("haibin.md").read_bytes(), "haibin.md")
        storm = self._move(0)
        if failed := desk.wait(document=plan.id):
            raise StormplanError(f"the demo's plan was not read: {failed[0].reason}")
        desk.approve(plan.id, version=1)
        drill = desk.open_incident(plan.id, "Demo 演示", drill=True, zone="Asia/Shanghai")
        drill = desk.amend(drill.id, Declaration(level="IV"), seen=drill.revision, note=MARK)
        with closing(desk.watch(topics=["storms"])) as notices:
            # The track comes by the bus. The desk speaks every five seconds, so this ends.
            any(desk.storms() for _ in islice(notices, 24))
        desk.follow_storm(drill.id, Following(storm=storm, site=CITY), seen=drill.revision)
        ready = [
            item
            for item in desk.board(drill.id).items
            if item.state == "planned" and not item.after
        ]
        for item in ready[:4]:
            desk.mark(drill.id, item.step, seen=drill.revision, note=MARK)

    def play(self, stop: Event) -> None:
        """Replay the storm until it is ashore. What a service that is down misses is skipped."""
        for hour in range(HOURS):
            with suppress(StormplanError):
                self.advance(hour)
            with suppress(StormplanError):
                self.read_gauge(hour)
            if stop.wait(SECONDS_AN_HOUR):
                return

    def advance(self, hour: int) -> None:
        self._move(hour)
        script, ingest, now = self._script, self._sp.ingest, datetime.now(UTC)
        for number, (at, headline, instruction) in enumerate(script["alerts"]):
            if at == hour:
                alert = bulletins.alert(number, headline, instruction, script["alert_area"], now)
                ingest.post_bulletin("alert", alert, "demo.xml")
        for number, (at, words, north, east) in enumerate(script["messages"]):
            if at == hour:
                place = CITY.lat + north, CITY.lon + east
                ingest.submit([Post(id=str(number), text=f"{MARK} {words}", at=place)], "demo")

    def read_gauge(self, hour: int) -> None:
        if not hour:
            settings = CloneSettings(
                system="reservoir", capacity=bulletins.CAPACITY, optimise=False
            )
            clone = self._sp.cloner.learn(ClonerFile(bulletins.reservoir_record()), settings)
            self._sp.cloner.deploy(GAUGE, clone)
        inflow = 4 + 8 * math.exp(-(((hour - 38) / 10) ** 2))
        values = {"storage": 55 + hour / 3, "inflow": round(inflow, 1)}
        reading = GaugeReading(gauge=GAUGE, time=datetime.now(UTC), values=values)
        self._sp.ingest.submit([reading], "demo")

    def _move(self, hour: int) -> str:
        deck = bulletins.deck(self._script["track"], hour, self._now)
        return self._sp.ingest.post_bulletin("track", deck, "demo.dat")[0]
