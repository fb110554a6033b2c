"""What `stormplan up --demo` opens on: a drill with an invented city, storm and messages."""

import tomllib
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import islice
from threading import Event

from stormplan.client import Client
from stormplan.errors import BadInput, StormplanError
from stormplan.model.desk.storms import Following
from stormplan.model.messages import Post
from stormplan.model.situation import Declaration
from stormplan.model.storms import Site

CITY = Site(lat=21.75, lon=111.95)
TRACK = (
    (-48, 17.2, 128.6, 35), (-36, 17.9, 126.4, 45), (-24, 18.6, 124.1, 55), (-12, 19.2, 121.9, 65),
    (0, 19.8, 119.4, 75), (12, 20.4, 116.8, 85), (24, 21.0, 114.2, 90), (36, 21.7, 111.9, 85),
    (48, 22.4, 109.4, 45),
)  # fmt: skip
"""Hours from now, degrees north and east, and knots."""


def stage(sp: Client) -> None:
    """Open the drill at level IV, with a storm that calls for more."""
    if sp.desk.documents():
        raise BadInput("--demo needs an empty record; leave out --data, or name a new folder")
    plan = sp.desk.upload(files(__name__).joinpath("haibin.md").read_bytes(), "haibin.md")
    now = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    (storm,) = sp.ingest.post_bulletin("track", _deck(now), "demo.dat")
    if failed := sp.desk.wait(document=plan.id):
        raise StormplanError(f"the demo's plan was not read: {failed[0].reason}")
    sp.desk.approve(plan.id, version=1)
    drill = sp.desk.open_incident(plan.id, "Demo 演示", drill=True, zone="Asia/Shanghai")
    drill = sp.desk.amend(drill.id, Declaration(level="IV"), seen=drill.revision)
    with closing(sp.desk.watch(topics=["storms"])) as notices:
        # The track comes by the bus. The desk speaks every five seconds, so this ends.
        any(sp.desk.storms() for _ in islice(notices, 24))
    sp.desk.follow_storm(drill.id, Following(storm=storm, site=CITY), seen=drill.revision)


def play(sp: Client, stop: Event) -> None:
    """Send the messages, a few seconds apart."""
    text = files(__name__).joinpath("messages.toml").read_text(encoding="utf-8")
    for number, (words, north, east) in enumerate(tomllib.loads(text)["messages"]):
        at = CITY.lat + north, CITY.lon + east
        with suppress(StormplanError):
            sp.ingest.submit([Post(id=str(number), text=f"[DEMO 模拟] {words}", at=at)], "demo")
        if stop.wait(number):
            return


def _deck(now: datetime) -> bytes:
    """Write the track in ATCF: the past as analyses, the rest as one forecast."""
    lines = []
    for hours, lat, lon, knots in TRACK:
        time = now + timedelta(hours=min(hours, 0))
        technique, miles = "BEST" if hours < 0 else "JTWC", ", ".join([str(knots + 30)] * 4)
        lines.append(
            f"WP, 89, {time:%Y%m%d%H}, , {technique}, {max(hours, 0)}, {lat * 10:.0f}N, "
            f"{lon * 10:.0f}E, {knots}, {1015 - knots * 2 // 3}, TY, 34, NEQ, {miles}, "
            "0, 0, 0, 0, 0, W, 0, , 0, 0, DEMO,\n"
        )
    return "".join(lines).encode()
