"""Storms and alerts from the terminal."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from stormplan.cli import to_json, write_file
from stormplan.cli.storms import (
    Areas,
    Near,
    Radius,
    alert_lines,
    approach_lines,
    assessment_lines,
    site,
    storm_line,
)
from stormplan.model.desk.storms import Following, StormWatch
from stormplan.model.plan import zone_named
from stormplan_desk.commands.session import (
    IncidentName,
    Key,
    Seen,
    Session,
    When,
    command,
    fold,
    moment,
    only,
)

Past = Annotated[bool, typer.Option("--all", help="Also those that have ended.")]


@command
def storms(session: Session, past: Past = False) -> None:
    found = session.sp.desk.storms(past=past)
    lines = [
        f"{one.key}  {one.name}  {one.latest.time:%Y-%m-%d %H:%M} UTC  "
        f"{one.latest.lat:g},{one.latest.lon:g}  {one.latest.wind_kt or '-'} kt  from {one.source}"
        for one in found
    ]
    session.show(found, lines or ["No storm is active."])


@command
def follow(
    session: Session,
    storm: Annotated[str, typer.Argument(help='Its key, id or name, or "none".')],
    near: Near = None,
    radius: Radius = 100,
    areas: Areas = None,
    schedule: Annotated[bool, typer.Option(help="Let each forecast move the landfall.")] = True,
    incident: IncidentName = "",
    seen: Seen = None,
    key: Key = "",
) -> None:
    desk, chosen, wanted = session.sp.desk, session.incident(incident), ""
    if fold(storm) != "none":
        every = desk.storms(past=True)
        named = [one for one in every if fold(storm) in map(fold, (one.key, one.id, one.name))]
        active = {one.key for one in desk.storms()}
        named = [one for one in named if one.key in active] or named
        wanted = only(named, every, "storm", storm, lambda one: f"{one.key} ({one.name})").key
    place = site(near, radius, areas) or desk.storm_watch(chosen.id).site
    following = Following(storm=wanted, site=place, schedules=schedule)
    desk.follow_storm(chosen.id, following, seen=chosen.revision if seen is None else seen, key=key)
    watch = desk.storm_watch(chosen.id)
    session.show(watch, _lines(watch, chosen.zone))


@command
def storm(
    session: Session,
    now: When = None,
    out: Annotated[Path | None, typer.Option(help="Write the map as GeoJSON.")] = None,
    incident: IncidentName = "",
) -> None:
    chosen = session.incident(incident, reading=True)
    watch = session.sp.desk.storm_watch(chosen.id, moment(now, chosen.zone))
    if out:
        from stormplan.model.geography.shapes import geojson

        shapes = geojson(filter(None, [watch.storm]), filter(None, [watch.approach]), watch.alerts)
        write_file(out, to_json(shapes))
    session.show(watch, _lines(watch, chosen.zone))


@command
def alerts(
    session: Session,
    past: Past = False,
    tests: Annotated[bool, typer.Option("--tests", help="Also tests and exercises.")] = False,
) -> None:
    found = session.sp.desk.alerts(past=past, tests=tests)
    lines = [line for one in found for line in alert_lines(one)]
    session.show(found, lines or ["No alert is in force."])


@command
def cap(
    session: Session,
    sender: Annotated[str, typer.Option(help="The office's identifier, such as its e-mail.")],
    area: Annotated[str, typer.Option(help="The area's name; by default the plan's title.")] = "",
    hazard: Annotated[str, typer.Option(help="By default the last declaration's.")] = "",
    public: Annotated[bool, typer.Option("--public", help="Otherwise it is Restricted.")] = False,
    out: Annotated[Path | None, typer.Option(help="By default standard output.")] = None,
    incident: IncidentName = "",
) -> None:
    chosen = session.incident(incident, reading=True)
    data = session.sp.desk.export_alert(chosen.id, sender, area, hazard=hazard, public=public)
    if out:
        write_file(out, data)
    if out or session.json:
        session.show({"cap": data.decode()}, [f"Wrote {out}"])
    else:
        sys.stdout.buffer.write(data)


def _lines(watch: StormWatch, zone: str) -> Iterator[str]:
    yield storm_line(watch.storm) if watch.storm else "No storm; use: stormplan desk follow NAME"
    if watch.approach:
        yield from (f"  {line}" for line in approach_lines(watch.approach, zone_named(zone)))
    for one in watch.alerts:
        yield from alert_lines(one, zone_named(zone))
    if watch.assessment:
        yield from assessment_lines(watch.assessment)
    yield from (f"Note: {note}" for note in watch.notes)
