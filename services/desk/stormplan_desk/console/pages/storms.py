"""The map's data, choosing an incident's storm, and the public page."""

import gzip
import json
from dataclasses import replace
from functools import cache
from threading import Condition
from typing import Any

from cachetools import TTLCache, cached
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.errors import BadInput, NotFound
from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.desk.storms import Following, StormWatch
from stormplan.model.geography import land, shapes
from stormplan.model.storms import Site
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import Anyone, User, Visit

router = APIRouter()
PUBLIC = Caller(name="service:public-page", role="viewer")
MAPPED_CLUSTERS = 300


@cache
def _coast() -> bytes:
    rings = [[ring[:, ::-1].round(2).tolist() for ring in one] for one in land.polygons()]
    return gzip.compress(json.dumps(rings, separators=(",", ":")).encode(), 4)


@router.get("/coast.json")
def coast() -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=86400"}
    return Response(_coast(), headers=headers, media_type="application/json")


def _shapes(watch: StormWatch) -> dict[str, Any]:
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
    return JSONResponse({"shapes": _shapes(v.sp.desk.storm_watch(id)), "clusters": clusters})


@router.get("/incidents/{id}/storm")
def storm_form(v: User, id: str) -> Response:
    desk = v.sp.desk
    return show(v, "storm", desk.incident(id), storms=desk.storms(), watch=desk.storm_watch(id))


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
    v.sp.ingest.post_bulletin("alert" if v["kind"] == "alert" else "track", *v.file())
    return v.done("/", stay=True)


@router.post("/incidents/{id}/public")
def publish(v: User, id: str) -> Response:
    v.caller.require("admin", "the public page")
    v.office.accounts.set("public", v.sp.desk.incident(id).id if v["shown"] else "")
    return v.done(f"/incidents/{id}", stay=True)


@cached(TTLCache(1, 5), key=lambda sp, id: id, condition=Condition())
def _published(sp: Client, id: str) -> tuple[Incident, StormWatch]:
    """However many people ask, the desk is asked once in five seconds."""
    watch = sp.desk.storm_watch(id)
    alerts = tuple(one for one in watch.alerts if one.alert.scope == "Public")
    return sp.desk.incident(id), StormWatch(at=watch.at, storm=watch.storm, alerts=alerts)


def _public(v: Visit) -> tuple[Incident, StormWatch]:
    if not (id := v.office.accounts.setting("public")):
        raise NotFound("Nothing is published here at present.")
    return _published(v.office.client_for(PUBLIC), id)


@router.get("/public")
def public(v: Anyone) -> Response:
    incident, watch = _public(v)
    return show(v, "public", incident, watch=watch)


@router.get("/public/map.json")
def public_map(v: Anyone) -> Response:
    return JSONResponse({"shapes": _shapes(_public(v)[1]), "clusters": []})
