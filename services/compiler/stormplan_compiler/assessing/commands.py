"""`stormplan assess`."""

from pathlib import Path
from typing import Annotated, cast, get_args

import typer

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, read_file, working
from stormplan.errors import BadInput
from stormplan.model.assessment import Assessment, Impact, Weather
from stormplan.model.passage import Passage
from stormplan_compiler.assessing.judging import NO_CONDITION
from stormplan_compiler.reviewing.files import is_review_file

Text = str | None
Figure = float | None


def assess(
    document: Annotated[Path, typer.Argument(help="A plan, or a review file.")],
    situation: Annotated[str, typer.Option(help="In Chinese or English.")] = "",
    hazard: Annotated[Text, typer.Option(help="By default the situation's.")] = None,
    wind: Annotated[Text, typer.Option(help='Near the centre, with a unit: "85 kt".')] = None,
    wind_force: Annotated[int | None, typer.Option(help="The same as a Beaufort force.")] = None,
    storm_class: Annotated[Text, typer.Option("--class", help='Such as "tropical storm".')] = None,
    local_wind: Annotated[Text, typer.Option(help="In the area, with a unit.")] = None,
    landfall_in: Annotated[Figure, typer.Option(help="Hours; negative once it is past.")] = None,
    gales_in: Annotated[Figure, typer.Option(help="Hours until gales reach the area.")] = None,
    impact: Annotated[Text, typer.Option(help=f"One of {', '.join(get_args(Impact))}.")] = None,
    distance: Annotated[Figure, typer.Option(help="Of the centre, in km.")] = None,
    surge: Annotated[Figure, typer.Option(help="In metres.")] = None,
    tide: Annotated[Text, typer.Option(help="The colour of the tide level reached.")] = None,
    warning: Annotated[Text, typer.Option(help="The colour of the typhoon warning.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show every trigger.")] = False,
    server: Server = None,
    json: Json = False,
) -> None:
    if impact not in (None, *get_args(Impact)):
        raise BadInput(f'--impact "{impact}" is unknown; use one of {", ".join(get_args(Impact))}')
    weather = Weather(
        wind_ms=_speed("--wind", wind),
        force=wind_force,
        storm_class=storm_class,
        local_wind_ms=_speed("--local-wind", local_wind),
        hours_to_landfall=landfall_in,
        hours_to_gales=gales_in,
        impact=cast(Impact | None, impact),
        distance_km=distance,
        surge_m=surge,
        tide=tide,
        warning=warning,
    )
    if not situation.strip() and weather == Weather():
        raise BadInput('give --situation "..." or figures such as --wind-force and --landfall-in')
    data, name = read_file(document), file_name(document)
    with stormplan.connect(server) as sp, working("Reading"):
        if is_review_file(data, name):
            reading = sp.compiler.open_review(data, name).reading
        else:
            reading = sp.extractor.read(data, name, duties=False)
        assessment = sp.compiler.assess(reading, situation, weather, hazard)
    if json:
        print_json(assessment)
    else:
        print("\n".join(_lines(assessment, explain)))


def _speed(option: str, text: str | None) -> float | None:
    if text is None:
        return None
    if not (winds := Passage(text).of("wind")):
        raise BadInput(f'{option} "{text}" needs a unit: m/s, kt, mph or km/h')
    return winds[0].low if winds[0].banded else winds[0].high


def _lines(assessment: Assessment, explain: bool) -> list[str]:
    if not assessment.judgements:
        return list(assessment.unjudged)
    lines = ["No level's start condition is met."]
    if all(j.missing == (NO_CONDITION,) for j in assessment.judgements):
        lines = ["No start conditions were found in this plan, so no level can be recommended."]
    elif assessment.unjudged:
        lines = ["No level can be recommended: some start conditions could not be judged."]
    if assessment.level:
        hazard = f" ({assessment.hazard})" if assessment.hazard else ""
        lines = [
            f"Recommended level: {assessment.level}{hazard}. A person declares it.",
            f"Trigger: {' '.join(filter(None, (assessment.section, assessment.trigger)))}",
            *(f"Assumed, please confirm: {part}" for part in assessment.assumed),
            f"Signed by: {assessment.signer or 'not found in the plan'}",
            *([f"  {assessment.signer_quote}"] if assessment.signer_quote else []),
        ]
    lines.append(f"Understood: {'; '.join(assessment.understood) or 'no weather figure'}")
    lines += [
        f"Also met: {' '.join(filter(None, (t.hazard, t.level)))}: {t.quote}"
        for t in assessment.others
    ]
    unjudged = [j for j in assessment.judgements if j.trigger.quote in assessment.unjudged]
    if unjudged and not explain:
        lines.append("\nNot judged, and could raise the level:")
    for judgement in assessment.judgements if explain else unjudged:
        verdict = f"[{judgement.verdict.replace('_', ' ')}] " if explain else ""
        lines.append(f"  {judgement.trigger.level}: {verdict}{judgement.trigger.quote}")
        if explain and judgement.condition:
            lines.append(f"      read as: {judgement.condition}")
        if missing := [part for part in judgement.missing if not part.startswith('"')]:
            lines.append(f"      open: {'; '.join(missing)}")
    if loose := [q for q in assessment.unjudged if all(q != j.trigger.quote for j in unjudged)]:
        lines += ["\nThese clauses may hold a start condition that was not found:"]
        lines += [f"  {quote}" for quote in loose]
    return lines
