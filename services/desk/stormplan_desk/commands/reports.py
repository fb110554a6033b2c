"""Filing agencies' reports, and reading the advice on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from stormplan.cli import file_name, read_file
from stormplan.model.advice import FiledReport
from stormplan_desk.commands.session import IncidentName, Key, Session, command


@command
def report(
    session: Session,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The report: text, Word or PDF.")],
    actor: Annotated[str, typer.Option(help="The agency whose report it is.")],
    incident: IncidentName = "",
    key: Key = "",
) -> None:
    found = session.incident(incident, reading=True)
    text = session.sp.extractor.text(read_file(file), file_name(file))
    filed = session.sp.desk.file_report(found.id, actor, text, key=key)
    session.show(filed, [f"Filed as {filed.id}. For the advice: stormplan desk reports"])


@command
def reports(session: Session, incident: IncidentName = "") -> None:
    filed = session.sp.desk.reports(session.incident(incident, reading=True).id)
    session.show(filed, [line for one in filed for line in _lines(one)] or ["No reports yet."])


def _lines(report: FiledReport) -> Iterator[str]:
    heading = f"{report.id} {report.actor}, filed by {report.by}"
    if report.marking is None:
        yield f"{heading}: {'FAILED: ' + report.failure if report.failure else 'waiting'}"
        return
    (feedback,) = report.marking.feedback
    yield f"{heading}: {feedback.grade}{' (ALERT)' * feedback.alert}"
    yield from (f"  {statement}" for statement in feedback.advice)
