"""`stormplan track` and `stormplan ingest track`."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    working,
    write_file,
)
from stormplan.cli.storms import (
    Near,
    Radius,
    approach_lines,
    assessment_lines,
    moment,
    say,
    site,
    storm_line,
)
from stormplan.errors import BadInput, NotFound
from stormplan.model.assessment import Assessment, Weather
from stormplan.model.storms import Approach, Storm

if TYPE_CHECKING:
    from stormplan.client import Client

PICTURE, SHAPES = (".png",), (".geojson", ".json")
Text = str | None


def track(
    file: Annotated[
        Path, typer.Argument(help="ATCF, a JTWC warning, CMA, JMA, IBTrACS or HURDAT2.")
    ],
    out: Annotated[
        list[Path] | None, typer.Option(help="Write map.png or track.geojson; may be repeated.")
    ] = None,
    storm: Annotated[Text, typer.Option(help="Only this one, by name or id.")] = None,
    series: Annotated[
        str, typer.Option(help="An a-deck's technique, or an agency in IBTrACS.")
    ] = "",
    issued: Annotated[Text, typer.Option(help="The date of a warning that names no month.")] = None,
    near: Near = None,
    radius: Radius = 100,
    now: Annotated[
        Text, typer.Option(help='Judge as of this time, or "now"; by default the track\'s start.')
    ] = None,
    clearance: Annotated[
        float | None,
        typer.Option(min=0, max=240, help="Hours that evacuation takes, with its margin."),
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Recommend a level of this plan or review file.")
    ] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    if odd := [path for path in out or () if path.suffix.lower() not in (*PICTURE, *SHAPES)]:
        raise BadInput(f"{odd[0]}: --out writes .png or .geojson")
    place, when = site(near, radius), moment("--now", now)
    if not place and (plan or when or clearance is not None):
        raise BadInput("--plan, --now and --clearance need the office's place: --near LAT,LON")
    approaches: list[Approach] = []
    assessment = None
    with stormplan.connect(server) as sp, working("Reading"):
        data, dated = read_file(file), moment("--issued", issued)
        storms = sp.ingest.read_tracks(data, file_name(file), series=series, issued=dated)
        storms = _chosen(storms, storm, file, one=plan is not None)
        if place:
            from stormplan.model.geography.approach import approach

            approaches = [approach(one, place, when) for one in storms]
        if plan:
            assessment = _assess(sp, plan, approaches[0])
    for path in out or ():
        write_file(path, _drawn(path, storms, approaches))
    if json:
        parts = {"approaches": [_shown(found, clearance) for found in approaches]} if place else {}
        print_json({"storms": storms} | parts | ({"assessment": assessment} if plan else {}))
    else:
        say(_lines(storms, approaches, clearance))
        say(assessment_lines(assessment) if assessment else ())
        say(f"Wrote {path}" for path in out or ())


def send(
    files: Annotated[list[Path], typer.Argument(help="Track files, in any of the formats.")],
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    with connect_to_record(server, data) as sp:
        keys = [
            k for f in files for k in sp.ingest.post_bulletin("track", read_file(f), file_name(f))
        ]
    if json:
        print_json({"storms": keys})
    else:
        say(f"Sent {key}" for key in keys)


def _chosen(storms: list[Storm], name: str | None, file: Path, *, one: bool) -> list[Storm]:
    wanted = (name or "").strip().casefold()
    found = [
        storm
        for storm in storms
        if not wanted or wanted in map(str.casefold, (storm.name, storm.id, *storm.id.split("/")))
    ]
    choices = ", ".join(f"{storm.id} {storm.name}" for storm in found or storms)[:400]
    if not found:
        raise NotFound(f"{file}: it has no storm {name!r}; it has {choices}")
    if one and len(found) > 1:
        raise BadInput(f"{file}: choose one with --storm: {choices}")
    return found


def _assess(sp: "Client", plan: Path, found: Approach) -> Assessment:
    if found.weather == Weather():
        raise BadInput(f"no level can be recommended. {found.notes[0]}")
    review = sp.compiler.open_review(read_file(plan), file_name(plan))
    return sp.compiler.assess(review.reading, weather=found.for_assess)


def _drawn(path: Path, storms: list[Storm], approaches: list[Approach]) -> str | bytes:
    if path.suffix.lower() in PICTURE:
        from stormplan_ingest.tracks.picture import png

        return png(storms, approaches)
    from stormplan.model.geography.shapes import geojson

    return to_json(geojson(storms, approaches))


def _starts(found: Approach, clearance: float | None) -> dict[str, datetime | None]:
    """Return the latest safe start of an evacuation, which must end before the gales."""
    if clearance is None:
        return {}
    gales = {"start_by": found.gales_from, "start_by_at_worst": found.gales_earliest}
    return {name: time and time - timedelta(hours=clearance) for name, time in gales.items()}


def _shown(found: Approach, clearance: float | None) -> dict[str, object]:
    parts = {name: getattr(found, name) for name in Approach.__dataclass_fields__}
    return parts | _starts(found, clearance)


def _lines(
    storms: list[Storm], approaches: list[Approach], clearance: float | None
) -> Iterator[str]:
    for index, storm in enumerate(storms):
        yield storm_line(storm)
        yield from (f"  Note: {note}" for note in storm.notes)
        for fix in storm.fixes if len(storms) == 1 and not approaches else ():
            wind = f"{fix.wind:g} {storm.wind_unit}" if fix.wind else "-"
            pressure = f"{fix.pressure_hpa:g} hPa" if fix.pressure_hpa else "-"
            kind = "" if fix.kind == "analysis" else fix.kind
            where = f"{fix.time:%Y-%m-%d %H:%M}  {fix.lat:5.1f} {fix.lon:6.1f}"
            yield f"  {where} {wind:>7} {pressure:>9}  {fix.stage} {kind}"
        for found in approaches[index : index + 1]:
            yield from (f"  {line}" for line in approach_lines(found))
            for name, time in _starts(found, clearance).items():
                if time:
                    late = ", which has passed" if time < found.at else ""
                    words = "At worst, start" if "worst" in name else "Start evacuating"
                    yield f"  {words} by {time:%Y-%m-%d %H:%M} UTC{late}"
