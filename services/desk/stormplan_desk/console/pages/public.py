"""The public page, and choosing what it shows."""

from threading import Condition
from typing import NamedTuple

from cachetools import TTLCache, cached
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.errors import BadInput, NotFound
from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.storms import StormWatch
from stormplan.model.plan import zone_named
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.pages.storms import shapes_of
from stormplan_desk.console.visit import Anyone, User, Visit

router = APIRouter()
PUBLIC = Caller(name="service:public-page", role="viewer")
GUIDANCE_CHARACTERS = 4000


class Published(NamedTuple):
    incident: Incident
    document: Document
    watch: StormWatch


@router.get("/incidents/{id}/public")
def publish_form(v: User, id: str) -> Response:
    shown = v.office.accounts.setting("public") == id
    guidance = v.office.accounts.setting("guidance")
    return show(v, "publish", v.sp.desk.incident(id), shown=shown, guidance=guidance)


@router.post("/incidents/{id}/public")
def publish(v: User, id: str) -> Response:
    """An admin opens the page. An officer may keep its guidance true, or take it down."""
    accounts, incident = v.office.accounts, v.sp.desk.incident(id)
    v.caller.require("officer" if accounts.setting("public") == id else "admin", "publishing")
    guidance = v["guidance"].replace("\r\n", "\n").replace("\0", "") if v["shown"] else ""
    if len(guidance) > GUIDANCE_CHARACTERS:
        raise BadInput("The guidance has at most 4,000 characters. Shorten it.")
    accounts.publish(id if v["shown"] else "", incident.name, guidance, v.caller.name)
    return v.done(f"/incidents/{id}", stay=True)


@cached(TTLCache(1, 5), key=lambda sp, id: id, condition=Condition())
def _published(sp: Client, id: str) -> Published:
    """However many people ask, the storm is worked out once in five seconds."""
    incident, watch = sp.desk.incident(id), sp.desk.storm_watch(id)
    alerts = tuple(one for one in watch.alerts if one.alert.scope == "Public")
    watch = StormWatch(at=watch.at, storm=watch.storm, alerts=alerts)
    return Published(incident, sp.desk.document(incident.document), watch)


def _public(v: Visit) -> Published:
    if not (id := v.office.accounts.setting("public")):
        raise NotFound("Nothing is published here at present.")
    return _published(v.office.client_for(PUBLIC), id)


@router.get("/public")
def public(v: Anyone) -> Response:
    shown, guidance = _public(v), v.office.accounts.setting("guidance")
    zone = zone_named(shown.incident.zone)
    return v.page("public", 200, zone=zone, guidance=guidance, **shown._asdict())


@router.get("/public/map.json")
def public_map(v: Anyone) -> Response:
    return JSONResponse({"shapes": shapes_of(_public(v).watch), "clusters": []})
