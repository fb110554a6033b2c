"""The map's data, and choosing an incident's storm."""

import gzip
import json
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from stormplan.errors import BadInput
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.desk.storms import Following, StormWatch
from stormplan.model.geography import land, shapes
from stormplan.model.storms import Site
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User, Visit

router = APIRouter()
MAPPED_CLUSTERS = 300


@cache
def _coast() -> bytes:
    rings = [[ring[:, ::-1].round(2).tolist() for ring in one] for one in land.polygons()]
    return gzip.compress(json.dumps(rings, separators=(",", ":")).encode(), 4)


@router.get("/coast.json")
def coast() -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=86400"}
    return Response(_coast(), headers=headers, media_type="application/json")


def shapes_of(watch: StormWatch) -> dict[str, Any]:
    storms, approaches = filter(None, [watch.storm]), filter(None, [watch.approach])
    return shapes.geojson(storms, approaches, watch.alerts)


@router.get("/incidents/{id}/map.json")
def map_data(v: User, id: str) -> Response:
    wanted = ClusterFilter(states=("new", "taken", "confirmed"), informative=True, placed=True)
    clusters = [
        {
            "at": one.at,
            "count": one.count,
            "urgency": one.head.triage.urgency,
            "text": one.head.text,
        }
        for one in v.sp.desk.clusters(wanted, limit=MAPPED_CLUSTERS).clusters
    ]
    return JSONResponse({"shapes": shapes_of(v.sp.desk.storm_watch(id)), "clusters": clusters})


@router.get("/incidents/{id}/storm")
def storm_form(v: User, id: str) -> Response:
    return _storm_form(v, id, [])


def _storm_form(v: Visit, id: str, sent: list[str], *, ended: bool = False) -> Response:
    desk = v.sp.desk
    storms, watch = desk.storms(), desk.storm_watch(id)
    new = [one.key for one in storms if one.key in sent]
    chosen = new[0] if new else watch.storm and watch.storm.key
    values = {"storms": storms, "watch": watch, "chosen": chosen, "ended": ended}
    return show(v, "storm", desk.incident(id), unseen=sent and not new, **values)


@router.post("/incidents/{id}/storm")
def follow(v: User, id: str) -> Response:
    try:
        site = Site(lat=float(v["lat"]), lon=float(v["lon"])) if v["lat"] or v["lon"] else None
    except ValueError:
        raise BadInput("Give both latitude and longitude, in degrees.") from None
    if site and (old := v.sp.desk.storm_watch(id).site):
        site = replace(old, lat=site.lat, lon=site.lon)
    following = Following(storm=v["storm"], site=site, schedules=bool(v["schedules"]))
    v.sp.desk.follow_storm(id, following, seen=v.number("seen"), key=v.key)
    return v.done(f"/incidents/{id}", stay=True)


@router.post("/bulletins")
def post_bulletin(v: User) -> Response:
    """After a track, offer its storm, which reaches the record by the bus."""
    desk, id = v.sp.desk, v["incident"]
    keys = v.sp.ingest.post_bulletin("alert" if v["kind"] == "alert" else "track", *v.file())
    if v["kind"] == "alert" or not id:
        return v.done("/", stay=True)
    with closing(desk.watch(topics=["storms"])) as notices:
        known = ({one.key for one in desk.storms(past=True)} for _ in islice(notices, 3))
        arrived = any({*keys} <= stored for stored in known)
    return _storm_form(v, id, keys, ended=arrived)
