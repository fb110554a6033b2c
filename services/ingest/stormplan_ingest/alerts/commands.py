"""`stormplan alert` and `stormplan ingest alert`."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import (
    Data,
    Json,
    Server,
    connect_to_record,
    file_name,
    print_json,
    read_file,
    to_json,
    write_file,
)
from stormplan.cli.storms import Areas, Near, Radius, alert_lines, moment, say, site

Files = Annotated[list[Path], typer.Argument(help="CAP 1.1 or 1.2 messages, in any order.")]


def alert(
    files: Files,
    near: Near = None,
    radius: Radius = 100,
    areas: Areas = None,
    now: Annotated[str, typer.Option(help="Judge as of this time.")] = "now",
    out: Annotated[Path | None, typer.Option(help="Write their areas as GeoJSON.")] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    from stormplan.model.geography.shapes import geojson, standing

    place, when = site(near, radius, areas), moment("--now", now) or datetime.now(UTC)
    with stormplan.connect(server) as sp:
        alerts = [sp.ingest.read_alert(read_file(file), file_name(file)) for file in files]
    withdrawers = defaultdict(list)
    for one in alerts:
        for named in one.withdraws if now == "now" or one.sent <= when else ():
            withdrawers[one.real, *named].append(one)
    found = []
    for one, file in zip(alerts, files, strict=True):
        others = withdrawers[one.real, one.sender, one.identifier]
        by = [other.msg_type for other in others if other.sent >= one.sent]
        found.append(standing(one, when, by, place, file_name(file)))
    if out:
        write_file(out, to_json(geojson(alerts=found)))
    if json:
        print_json({"alerts": found})
    else:
        say(line for one in found for line in alert_lines(one))


def send(files: Files, server: Server = None, data: Data = None, json: Json = False) -> None:
    with connect_to_record(server, data) as sp:
        keys = [
            k for f in files for k in sp.ingest.post_bulletin("alert", read_file(f), file_name(f))
        ]
    if json:
        print_json({"alerts": keys})
    else:
        say(f"Sent {key}" for key in keys)
