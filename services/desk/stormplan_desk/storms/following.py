"""An incident's storm and place, and the landfall that each forecast gives its schedule."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from stormplan.errors import BadInput
from stormplan.model.desk.incidents import Amendment, Incident
from stormplan.model.desk.storms import Following, StormWatch
from stormplan.model.geography.approach import approach
from stormplan.model.storms import Site
from stormplan_desk import amendments, incidents, limits, packing
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Moment, Write, column, metadata
from stormplan_desk.storms import alerts, tracks

WORTH_REPLANNING = timedelta(minutes=15)
MAX_AREAS = 500

table = sa.Table(
    "followings",
    metadata,
    column("incident", key=True),
    column("storm"),
    column("landfall", Moment, null=True),
    column("data", sa.LargeBinary),
)


class Followed(NamedTuple):
    following: Following
    schedules: bool
    """False also once the landfall is not the one that a forecast last gave."""


def follow(write: Write, id: str, seen: int, following: Following) -> Following:
    incident = incidents.get_open(write.db, id, seen)
    if following.storm:
        tracks.get(write.db, following.storm)
        if not (following.site or tracks.office(write.db)):
            raise BadInput("the office's place is unknown; give it, or set location in feeds.toml")
    if site := following.site:
        if len(site.areas) > MAX_AREAS:
            raise BadInput(f"a site has at most {MAX_AREAS} geocodes and names")
        areas = tuple(limits.text(area, "an area's code or name") for area in site.areas)
        following = replace(following, site=replace(site, areas=areas))
    acts = [amendments.Act(thing, "", "", {}) for thing in ("landfall", "the storm")]
    amendments.check_unchanged(write.db, id, seen, acts)
    row = {"storm": following.storm, "landfall": incident.situation.landfall}
    write.put(table, incident=id, **row, data=packing.pack(following))
    incident = incidents.advance(write, incident)
    change = {"incident": id, "revision": incident.revision, "by": write.by, "at": write.at}
    write.put(amendments.table, **change, things=["the storm"])
    place = site and f"{site.lat:g},{site.lon:g}"
    details = {"site": place, "schedules": following.schedules}
    audit.log(write, "followed", following.storm or "no storm", incident=incident, details=details)
    feed.announce(write, "storms", following.storm, incident=id)
    _reschedule(write, incident)
    return following


def track_changed(write: Write, key: str) -> None:
    for id in write.db.scalars(sa.select(table.c.incident).filter_by(storm=key)).all():
        if not (incident := incidents.get(write.db, id)).closed:
            _reschedule(write, incident)


def _followed(db: sa.Connection, incident: Incident) -> Followed | None:
    if (row := db.execute(table.select().filter_by(incident=incident.id)).first()) is None:
        return None
    following = packing.unpack(Following, row.data)
    untouched = row.landfall == incident.situation.landfall
    return Followed(following, bool(following.storm) and following.schedules and untouched)


def site_of(db: sa.Connection, incident: Incident) -> Site | None:
    followed = _followed(db, incident)
    return (followed.following.site if followed else None) or tracks.office(db)


def _reschedule(write: Write, incident: Incident) -> None:
    followed = _followed(write.db, incident)
    if not followed or not followed.schedules:
        return
    if not (site := site_of(write.db, incident)):
        return
    storm, was = tracks.get(write.db, followed.following.storm), incident.situation.landfall
    found = approach(storm, site, write.at)
    if (time := found.zero_hour) is None or (was and abs(time - was) < WORTH_REPLANNING):
        return
    what = "landfall" if found.landfall and found.landfall.time == time else "closest approach"
    note = f"The {what} on {storm.agency}'s track of {storm.name or storm.id}."
    amendments.amend(write, incident.id, incident.revision, Amendment(landfall=time), note)
    write.put(table, incident=incident.id, landfall=time)


def watch(db: sa.Connection, incident: Incident, at: datetime) -> StormWatch:
    """Return all that an incident's map shows, but for the recommended level."""
    followed = _followed(db, incident)
    site = site_of(db, incident)
    key = followed.following.storm if followed else namesake(db, incident, at)
    storm = tracks.get(db, key) if key else None
    current = alerts.listed(db, at, site, tests=incident.drill)
    shown = tuple(
        one
        for one in current
        if one.covers is not False and one.alert.status in ("Actual", "Exercise")
    )
    unplaced = sum(one.covers is None for one in shown)
    notes = {
        "The office's place is unknown; give it, or set location in feeds.toml.": not site,
        "The storm was matched by the incident's name; follow it to confirm.": key and not followed,
        "The landfall was set by hand, so forecasts no longer move it; follow the storm again.": (
            key and followed and followed.following.schedules and not followed.schedules
        ),
        f"{unplaced} of the alerts cannot be placed, and were not judged.": unplaced,
    }
    return StormWatch(
        at=at,
        storm=storm,
        followed=bool(followed and key),
        schedules=bool(followed and followed.schedules),
        site=site,
        approach=approach(storm, site, at) if storm and site else None,
        alerts=shown,
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def namesake(db: sa.Connection, incident: Incident, at: datetime) -> str:
    """Return the active storm that the incident is named for, on the track that sees furthest."""
    words = set(re.findall(r"[a-z0-9]+(?:-[a-z]+)*", incident.name.casefold()))
    active = tracks.listed(db, at)
    return next((one.key for one in active if words & {one.name.casefold(), one.id.casefold()}), "")
